/* What a search makes of one candidate's stored trials. */
#pragma once

#include "study/plan/study.h"

typedef struct {
    double cost, score; /* the median, with lower better and failures infinite; and in the metric's own terms */
    const char *metric; /* "" if no trial gave it */
    const char *nearest; /* to it, among the metrics that can be optimised; NULL if no trial succeeded */
    ohp_error failure;   /* the first trial's that failed */
} ohp_objective;

/* With a NULL metric, each trial's headline counts. Texts go in the arena. */
ohp_status ohp_objective_read(ohp_arena *arena, ohp_database *database, const ohp_entry *entry,
                              const char *metric, ohp_objective *objective, ohp_error *error);
