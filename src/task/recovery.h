/* Detect and recompute. A monitor checks one member's states throughout the test. At each alarm a new readout,
 * and a new monitor, are learnt on the calibration stretch that follows, while the old readout stays in use. */
#pragma once

#include "task/task.h"

extern const ohp_kind ohp_recovery_kind;

typedef struct ohp_recovery ohp_recovery;

/* Each refit replaces the learner's weights. */
ohp_status ohp_recovery_start(ohp_arena *arena, const ohp_trials *trials, const ohp_learner *learner,
                              ohp_recovery **recovery, ohp_error *error);
/* Takes the readout's row [1, input, state] at each step after the washout. In testing it also takes what was
 * predicted from it and what was wanted, both padded; in training they are NULL. */
ohp_status ohp_recovery_see(ohp_recovery *recovery, size_t step, const double *row, const double *predicted,
                            const double *wanted, ohp_error *error);
void ohp_recovery_score(const ohp_recovery *recovery, ohp_outcome *outcome);
/* Frees what the refits took. The rest is in the arena. Accepts NULL. */
void ohp_recovery_end(ohp_recovery *recovery);
