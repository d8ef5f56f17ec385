/* A capacity is a sum over delays, and no one cut-off suits every reservoir. So a member whose last delays
 * still hold some of it is run again with longer ones. */
#pragma once

#include "task/task.h"

/* Whether a delay is in the last quarter of those from 0 to `longest`. */
static inline bool ohp_is_late(size_t delay, size_t longest) { return 4 * delay > 3 * longest; }

/* Changes a copy of the task's config to try longer delays, if the outcome calls for them. Returns
 * whether it did. */
typedef bool ohp_lengthener(ohp_arena *arena, const ohp_trials *member, void *config);

/* ohp_train_and_test, repeated for each member until `lengthen` is content or the samples allow no more. */
ohp_status ohp_measure_capacity(const ohp_trials *trials, ohp_lengthener *lengthen, ohp_error *error);

/* Whether the capacity at the late delays is enough to look further: over 1% of the total. */
static inline bool ohp_is_cut_off(double late, double total) { return late > 0.01 * total && late > 0; }
