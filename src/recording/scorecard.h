/* What a recorded device can compute. This is a built-in study: each task is a case, and the sweep replays the
 * readings as they are, shuffled in time (which scores chance), and with the input in their place (a wire). */
#pragma once

#include "recording/input_correlation.h"
#include "spec/spec.h"
#include "study/analysis/results.h"

enum { OHP_MOST_SCORED_TASKS = 5 };
/* A task's cells, in the order of the sweep. */
enum { OHP_MEASURED, OHP_CHANCE, OHP_WIRE, OHP_REPLAYS };

typedef struct {
    const char *kind, *label;
    const char *headline; /* the name of its main metric among the other tasks' */
    const char *withheld; /* why this input cannot support it, or NULL */
} ohp_scored_task;

typedef struct {
    const char *title;
    ohp_readings recording;
    size_t count;
    ohp_scored_task tasks[OHP_MOST_SCORED_TASKS];
    ohp_results *results; /* task t has the cells from t x OHP_REPLAYS on */
    ohp_lags lags;
} ohp_scorecard;

/* Runs every task, or only the spec's if that names a kind. Even after a failure, the caller frees the results,
 * and the rest lives in the arena. */
ohp_status ohp_scorecard_fill(ohp_arena *arena, const ohp_spec *spec, const ohp_recording *recording,
                              const ohp_options *options, ohp_scorecard *card, ohp_error *error);
/* Whether the scorecard shows this measure for a task, and as which metric. */
bool ohp_scorecard_shows(ohp_arena *arena, const ohp_scorecard *card, size_t task, const ohp_measure *measure,
                         ohp_metric *metric);
