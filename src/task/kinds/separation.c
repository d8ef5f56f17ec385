/* Whether the state tells input histories apart. In each round three copies of a member get different pasts,
 * then the same history but for one sample. The copy that got the odd sample should lie furthest from the
 * others. Where weights keep a trace of the past, or noise blurs the states, it cannot be picked out: different
 * histories collide. */
#include <math.h>

#include "task/input.h"

enum { COPIES = 3 };

typedef struct {
    long past, settle, max_delay;
    ohp_list input_range;
} config;

static size_t round_length(const config *c) { return (size_t)(c->past + c->settle + c->max_delay) + 1; }

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    const config *c = task->config;
    size_t cycle = COPIES * round_length(c);
    *problem = (ohp_problem){0};
    OHP_TRY(ohp_input_draw(arena, task, seed, &c->input_range, 10 * cycle, 10 * cycle, problem, error));
    if (problem->train + problem->test >= cycle) return OHP_OK;
    return ohp_blame(error, &((const ohp_task_config *)task->common)->train,
                     "the three rounds that are needed take %zu samples", cycle);
}

typedef struct {
    double *hits; /* per delay */
    /* Mean squared distances at delay 0: from the odd copy, and between the other two. */
    double different, same;
} separation_sums;

typedef struct {
    const ohp_trials *trials;
    ohp_batch copies[COPIES];
    double *states[COPIES];
    ohp_random random;
    separation_sums sums[OHP_MOST_LANES];
} three_copies;

/* Between the two copies that are not `without`. */
static double squared_distance(const three_copies *s, size_t member, size_t without) {
    size_t n = s->trials->structure->features;
    const double *a = s->states[(without + 1) % COPIES] + member * n,
                 *b = s->states[(without + 2) % COPIES] + member * n;
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum / (double)n;
}

/* The odd copy is picked out if the other two are the closest pair. Ties share the hit. */
static void compare_copies(three_copies *s, size_t member, size_t odd, size_t delay) {
    separation_sums *r = &s->sums[member];
    double same = squared_distance(s, member, odd), one = squared_distance(s, member, (odd + 1) % COPIES),
           other = squared_distance(s, member, (odd + 2) % COPIES);
    if (same <= one && same <= other) r->hits[delay] += 1.0 / (1 + (same == one) + (same == other));
    if (delay == 0) r->different += (one + other) / 2, r->same += same;
}

static ohp_status step(three_copies *s, size_t copy, size_t t, bool own_input, ohp_error *error) {
    double input = s->trials->problem->inputs[t];
    if (own_input)
        ohp_draw_uniform(&s->random, &((const config *)s->trials->task->config)->input_range, &input, 1);
    return ohp_step_together(&s->copies[copy], s->trials->problem, t, &input, s->states[copy], error);
}

static ohp_status run_round(three_copies *s, size_t first, size_t odd, ohp_error *error) {
    const config *c = s->trials->task->config;
    size_t marked = (size_t)(c->past + c->settle);
    for (size_t i = 0; i < round_length(c); i++) {
        for (size_t copy = 0; copy < COPIES; copy++)
            OHP_TRY(step(s, copy, first + i, i < (size_t)c->past || (i == marked && copy == odd), error));
        for (size_t m = 0; i >= marked && m < s->trials->count; m++) compare_copies(s, m, odd, i - marked);
    }
    return OHP_OK;
}

static const ohp_metric SEPARATION = {
    .name = "separation",
    .label = "Separation of histories",
    .better = OHP_HIGHER,
    .min = -0.5,
    .max = 1,
    .help = "How often the changed copy is picked out: 1 always, 0 as by chance."};
static const ohp_metric DISTANCE_DIFFERENT = {
    .name = "distance_different",
    .label = "Distance after a different sample",
    .max = INFINITY,
    .help = "The RMS distance between the states just after a sample that differs."};
static const ohp_metric DISTANCE_SAME = {
    .name = "distance_same",
    .label = "Distance after the same history",
    .better = OHP_LOWER,
    .max = INFINITY,
    .help = "The same distance between copies that differ only in their distant past."};

static ohp_status score(separation_sums *r, size_t delays, double rounds, ohp_outcome *outcome,
                        ohp_error *error) {
    double total = 0;
    if (!isfinite(r->different + r->same)) return ohp_fail(error, OHP_FAILED, "the states diverged");
    for (size_t d = 0; d < delays; d++) total += r->hits[d] = (COPIES * r->hits[d] / rounds - 1) / (COPIES - 1);
    ohp_outcome_score(outcome, SEPARATION, total / (double)delays);
    ohp_outcome_score(outcome, DISTANCE_DIFFERENT, sqrt(r->different / rounds));
    ohp_outcome_score(outcome, DISTANCE_SAME, sqrt(r->same / rounds));
    ohp_outcome_curve(outcome, (ohp_curve){.type = OHP_PROFILE,
                                           .name = "separation",
                                           .x_label = "Delay",
                                           .y_label = "Separation",
                                           .points = delays,
                                           .values = r->hits});
    return OHP_OK;
}

static ohp_status run(const ohp_trials *trials, ohp_error *error) {
    OHP_SCRATCH(arena);
    const ohp_problem *problem = trials->problem;
    const config *c = trials->task->config;
    /* Each copy is the odd one equally often, so that a lasting difference between them scores
     * exactly as chance. */
    size_t delays = (size_t)c->max_delay + 1,
           rounds = (problem->train + problem->test) / round_length(c) / COPIES * COPIES;
    three_copies s = {.trials = trials,
                      .random = ohp_random_stream(trials->structure->setup.seed, "other histories")};
    for (size_t m = 0; m < trials->count; m++) s.sums[m].hits = OHP_NEW(&arena, double, delays);
    for (size_t copy = 0; copy < COPIES; copy++) {
        s.states[copy] = OHP_NEW(&arena, double, trials->count * trials->structure->features);
        OHP_TRY(ohp_batch_start(&arena, trials->structure, trials->reservoirs, trials->count, &s.copies[copy],
                                error));
        /* Washouts of unequal length put the copies at different places in their noise. */
        for (size_t t = 0; t < problem->washout + copy; t++) OHP_TRY(step(&s, copy, 0, true, error));
    }
    for (size_t round = 0; round < rounds; round++)
        OHP_TRY(run_round(&s, problem->washout + round * round_length(c), round % COPIES, error));
    for (size_t m = 0; m < trials->count; m++) {
        ohp_outcome *outcome = &trials->outcomes[m];
        OHP_TRY(ohp_note_failure(score(&s.sums[m], delays, (double)rounds, outcome, error), outcome, error));
        if (outcome->status == OHP_OK) ohp_batch_report(s.copies, m, outcome);
    }
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, past), .type = OHP_INTEGER, .fallback = "30",
     .help = "Samples at the start of a round in which the three inputs differ.", .min = 0, .max = 1e6},
    {OHP_KEY(config, settle), .type = OHP_INTEGER, .fallback = "50",
     .help = "Common samples between those and the odd one.", .min = 0, .max = 1e6},
    {OHP_KEY(config, max_delay), .type = OHP_INTEGER, .fallback = "19",
     .help = "Common samples after the odd one. The states are compared at each.", .min = 0, .max = 1e6},
    OHP_UNIFORM_INPUT_KEY(config),
    {0},
};

const ohp_task ohp_separation = {
    .kind = {.name = "separation",
             .help =
                 "Tell a changed sample in the recent input from a different distant past: 1 always, 0 as by "
                 "chance. By default, 60 rounds over `train` and `test` together. No readout is trained.",
             .params = PARAMS,
             .size = sizeof(config),
             .metrics = OHP_METRICS(&SEPARATION, &DISTANCE_DIFFERENT, &DISTANCE_SAME)},
    .pose = pose,
    .run = run};
