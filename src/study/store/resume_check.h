/* Whether new trials may join those in a store. Each refusal names the difference. */
#pragma once

#include "study/store/store.h"

/* Refuses a store of another version, and a study that gives a stored cell another setting or has no setting in
 * common with the store. */
ohp_status ohp_check_resumable(ohp_database *database, const ohp_manifest *manifest, ohp_error *error);
/* `stored` is a row of the table `defaults`. */
ohp_status ohp_refuse_other_defaults(ohp_database *database, size_t stored, const char *wanted,
                                     ohp_error *error);
