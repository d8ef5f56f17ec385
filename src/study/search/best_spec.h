#pragma once

#include "study/plan/study.h"

/* A spec that runs these entries and needs nothing beside it: no sweep or search, no key that it does not use,
 * and absolute paths. The entries of a study with several cells become its cases. */
ohp_status ohp_best_spec(ohp_arena *arena, const ohp_study *study, const ohp_entry *entries, size_t count,
                         const char **text, ohp_error *error);
