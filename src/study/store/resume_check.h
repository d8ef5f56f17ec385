#pragma once

#include "study/store/store.h"

/* Refuses, with the difference, a study that gives a stored cell another setting or shares none with the store.
 */
ohp_status ohp_check_same_study(ohp_database *database, const char *folder, const ohp_manifest *manifest,
                                ohp_error *error);
