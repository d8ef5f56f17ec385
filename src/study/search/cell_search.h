/* Searches within a study's cells, from their candidates' trials to best.yaml. */
#pragma once

#include "study/run/runner.h"

/* Runs each cell's search, if it has one, and then the trials of every cell. A search is a function of its
 * stored trials, so resuming it replays it. The caller commits the store. */
ohp_status ohp_search_and_run(ohp_runner *runner, ohp_error *error);

/* ---- objective.c: what a search makes of one candidate's stored trials ---- */

typedef struct {
    double cost, score; /* the median, with lower better and failures infinite; and in the metric's own terms */
    const char *metric; /* "" if no trial gave it */
    const char *nearest; /* to it, among the metrics that can be optimised; NULL if no trial succeeded */
    ohp_error failure;   /* the first trial's that failed */
} ohp_objective;

/* With a NULL metric, each trial's headline counts. Texts go in the arena. */
ohp_status ohp_objective_read(ohp_arena *arena, ohp_database *database, const ohp_entry *entry,
                              const char *metric, ohp_objective *objective, ohp_error *error);

/* ---- best_spec.c: the winners as a spec ---- */

/* A spec that runs these entries and needs nothing beside it: no sweep or search, no key that it does not use,
 * and absolute paths. The entries of a study with several cells become its cases. */
ohp_status ohp_best_spec(ohp_arena *arena, const ohp_study *study, const ohp_entry *entries, size_t count,
                         const char **text, ohp_error *error);
