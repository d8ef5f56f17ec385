/* Jaeger's memory capacity: the sum over delays d of the squared correlation of u(t - d) and its readout. */
#include <math.h>

#include "task/capacity.h"
#include "task/input.h"
#include "task/metrics.h"

enum { LONGEST_DELAY = 100000 };
static const double DEVIATIONS = 6; /* of chance, that the late delays must pass to be followed further */

typedef struct {
    long min_delay, max_delay, initial_max_delay;
    ohp_list input_range;
} config;

static long last_delay(const config *c) {
    return c->max_delay == OHP_UNSET ? c->initial_max_delay : c->max_delay;
}

static ohp_problem problem_shape(const config *c) {
    return (ohp_problem){.target_count = (size_t)(last_delay(c) - c->min_delay) + 1,
                         .target_stride = -1,
                         .history = (size_t)last_delay(c)};
}

/* Read backwards, the input holds every row of targets: u(t - min_delay), u(t - min_delay - 1), ... */
static ohp_status set_targets(ohp_arena *arena, const config *c, ohp_problem *problem, ohp_error *error) {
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
    *problem = problem_shape(c);
    OHP_TRY(ohp_input_draw(arena, task, seed, &c->input_range, 2000, 2000, problem, error));
    return set_targets(arena, c, problem, error);
}

static ohp_status replay(ohp_arena *arena, const ohp_choice *task, const ohp_readings *readings,
                         ohp_problem *problem, ohp_error *error) {
    *problem = problem_shape(task->config);
    OHP_TRY(ohp_input_follow_random(task, readings, problem, error));
    return set_targets(arena, task->config, problem, error);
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
static const ohp_metric LATE_MEMORY = {.name = "late_memory",
                                       .label = "Capacity in the last quarter of the delays",
                                       .secondary = true,
                                       .help = "The part of `memory_capacity_net` from the last quarter of the "
                                               "delays. Unless it is near 0, there is more beyond."};

static void score(const ohp_trials *trials, const ohp_tally *tally, ohp_outcome *outcome) {
    size_t delays = trials->problem->target_count,
           first = (size_t)((const config *)trials->task->config)->min_delay;
    double *curve = OHP_NEW(outcome->arena, double, delays), total = 0, net = 0, late = 0;
    if (!curve) return;
    for (size_t k = 0; k < delays; k++) {
        total += curve[k] = pow(ohp_tally_correlation(tally, k), 2);
        /* By chance alone a delay scores 1 / (n - 1). Taking off (1 - r^2) / (n - 2) makes that 0, and leaves 1
         * at 1. */
        double above_chance = curve[k] - (1 - curve[k]) / (double)(tally->rows - 2);
        net += above_chance;
        if (ohp_is_late(first + k, trials->problem->history)) late += above_chance;
    }
    ohp_outcome_score(outcome, MEMORY_CAPACITY_NET, net);
    ohp_outcome_score(outcome, MEMORY_CAPACITY, total);
    ohp_outcome_score(outcome, LATE_MEMORY, late);
    ohp_outcome_curve(outcome, (ohp_curve){.type = OHP_PROFILE,
                                           .name = "memory",
                                           .x_label = "Delay",
                                           .y_label = "Squared correlation",
                                           .first_x = (double)first,
                                           .points = delays,
                                           .values = curve});
}

/* Each r^2 has the standard deviation sqrt(2) / n by chance. A delay line with wide gaps may leave the late
 * delays empty, and still reach past them. */
static bool lengthen(ohp_arena *arena, const ohp_trials *member, void *values) {
    (void)arena;
    config *c = values;
    double late = ohp_score_named(member->outcomes, LATE_MEMORY.name);
    double chance = sqrt(2 * (double)c->initial_max_delay / 4) / (double)member->problem->test;
    size_t oldest_tap = (member->structure->taps - 1) * member->structure->tap_stride;
    bool more = ohp_is_late(oldest_tap, (size_t)c->initial_max_delay) ||
                (late > DEVIATIONS * chance &&
                 ohp_is_cut_off(late, ohp_score_named(member->outcomes, MEMORY_CAPACITY_NET.name)));
    c->initial_max_delay *= 2;
    return more && c->max_delay == OHP_UNSET && c->initial_max_delay <= LONGEST_DELAY;
}

static ohp_status run(const ohp_trials *trials, ohp_error *error) {
    return ohp_measure_capacity(trials, lengthen, error);
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    if (last_delay(c) < c->min_delay)
        return ohp_blame(error, &c->max_delay, "%ld is below min_delay, %ld", last_delay(c), c->min_delay);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, min_delay), .type = OHP_INTEGER, .fallback = "1",
     .help = "The first delay; 0 is the input just seen.", .min = 0, .max = LONGEST_DELAY},
    {OHP_KEY(config, max_delay), .type = OHP_INTEGER,
     .help =
         "The last delay. The washout is at least this long. By default it is doubled until the memory has run "
         "out.",
     .min = 0, .max = LONGEST_DELAY},
    {OHP_KEY(config, initial_max_delay), .type = OHP_INTEGER, .fallback = "200",
     .help = "Where that doubling starts.", .min = 1, .max = LONGEST_DELAY, .unless = "max_delay"},
    OHP_UNIFORM_INPUT_KEY(config),
    {0},
};

const ohp_task ohp_memory_capacity = {
    .kind = {.name = "memory_capacity",
             .help = "Recall a random input after each delay.",
             .params = PARAMS,
             .size = sizeof(config),
             .check = check,
             .metrics = OHP_METRICS(&MEMORY_CAPACITY_NET, &MEMORY_CAPACITY, &LATE_MEMORY)},
    .pose = pose,
    .run = run,
    .score = score,
    .replay = replay,
};
