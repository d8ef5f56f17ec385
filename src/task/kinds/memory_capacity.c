/* Jaeger's memory capacity: the sum over delays d of the squared correlation of u(t - d) and its readout. */
#include <math.h>

#include "task/input.h"
#include "task/metrics.h"

typedef struct {
    long min_delay, max_delay;
    ohp_list input_range;
} config;

static ohp_problem outline(const config *c) {
    return (ohp_problem){.target_count = (size_t)(c->max_delay - c->min_delay) + 1,
                         .target_stride = -1,
                         .history = (size_t)c->max_delay};
}

/* Read backwards, the input holds every row of targets: u(t - min_delay), u(t - min_delay - 1), ... */
static ohp_status aim(ohp_arena *arena, const config *c, ohp_problem *problem, ohp_error *error) {
    size_t rows = ohp_problem_rows(problem), skipped = (size_t)c->min_delay;
    double *reversed = OHP_NEW(arena, double, rows + skipped);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t t = 0; t < rows; t++) reversed[rows - 1 - t] = problem->inputs[t];
    problem->targets = reversed + rows - 1 + skipped;
    return OHP_OK;
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    const config *c = task->config;
    *problem = outline(c);
    OHP_TRY(ohp_input_draw(arena, task, seed, &c->input_range, 2000, 2000, problem, error));
    return aim(arena, c, problem, error);
}

static ohp_status replay(ohp_arena *arena, const ohp_choice *task, const ohp_tape *tape, ohp_problem *problem,
                         ohp_error *error) {
    *problem = outline(task->config);
    OHP_TRY(ohp_input_follow_random(task, tape, problem, error));
    return aim(arena, task->config, problem, error);
}

static const ohp_metric MEMORY_CAPACITY_NET = {.name = "memory_capacity_net",
                                               .label = "Memory capacity above chance",
                                               .better = OHP_HIGHER,
                                               .help = "`memory_capacity` less what chance gives."};
static const ohp_metric MEMORY_CAPACITY = {
    .name = "memory_capacity",
    .label = "Memory capacity",
    .better = OHP_HIGHER,
    .max = INFINITY,
    .help = "The sum over the delays of the squared correlation between a past input and its readout."};

static void score(const ohp_trials *trials, const ohp_tally *tally, ohp_outcome *outcome) {
    size_t delays = trials->problem->target_count;
    double *curve = OHP_NEW(outcome->arena, double, delays), total = 0;
    if (!curve) return;
    for (size_t k = 0; k < delays; k++) total += curve[k] = pow(ohp_tally_correlation(tally, k), 2);
    /* By chance alone a delay scores 1 / (n - 1). Taking (1 - r^2) / (n - 2) off each makes that 0, and leaves
     * 1 at 1. */
    double net = total - ((double)delays - total) / (double)(tally->rows - 2);
    ohp_outcome_score(outcome, MEMORY_CAPACITY_NET, net);
    ohp_outcome_score(outcome, MEMORY_CAPACITY, total);
    double first = (double)((const config *)trials->task->config)->min_delay;
    ohp_outcome_curve(outcome,
                      (ohp_curve){OHP_PROFILE, "memory", "Delay", "Squared correlation", first, delays, curve});
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    if (c->max_delay < c->min_delay)
        return ohp_blame(error, &c->max_delay, "%ld is below min_delay, %ld", c->max_delay, c->min_delay);
    return ohp_check_range(&c->input_range, error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, min_delay), OHP_INTEGER, "1", "The first delay; 0 is the input just seen.", 0, 1e5},
    {OHP_KEY(config, max_delay), OHP_INTEGER, "200", "The last delay. The washout is at least this long.", 0,
     1e5},
    OHP_RANGE_KEY(config),
    {0},
};

const ohp_task ohp_memory_capacity = {{"memory_capacity", "Recall a random input after each delay.", PARAMS,
                                       sizeof(config), check,
                                       .metrics = OHP_METRICS(&MEMORY_CAPACITY_NET, &MEMORY_CAPACITY)},
                                      pose,
                                      ohp_train_and_test,
                                      score,
                                      replay};
