/* Legenstein and Maass's two ranks. The kernel rank is that of the states after different histories: how
 * much a readout has to work with. The generalisation rank is that after histories which end alike, and so
 * should be low. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/denormals.h"
#include "numeric/lapack.h"
#include "task/input.h"
#include "train/scales.h"

typedef struct {
    long length, shared;
    double threshold;
    ohp_list input_range;
} config;

/* The training stretch is random throughout. The test stretch is cut into streams with one common ending. */
static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    const config *c = task->config;
    size_t length = (size_t)c->length, shared = (size_t)c->shared;
    *problem = (ohp_problem){.own = c};
    OHP_TRY(ohp_input_draw(arena, task, seed, &c->input_range, 2000, 1000 * length, problem, error));
    double *streams = (double *)problem->inputs + problem->washout + problem->train;
    for (size_t end = 2 * length; end <= problem->test; end += length)
        memcpy(streams + end - shared, streams + length - shared, shared * sizeof *streams);
    return OHP_OK;
}

/* A recording has no such streams, so it has only a kernel rank. */
static ohp_status replay(ohp_arena *arena, const ohp_choice *task, const ohp_readings *readings,
                         ohp_problem *problem, ohp_error *error) {
    (void)arena;
    *problem = (ohp_problem){0};
    OHP_TRY(ohp_input_follow(task, readings, problem, error));
    if (problem->train > readings->channels) return OHP_OK;
    return ohp_blame(error, readings->blame, "%zu samples cannot show the rank of %zu channels", problem->train,
                     readings->channels);
}

/* The rows [1, state] of one stretch, folded into a factor per member. */
typedef struct {
    const ohp_qr *qr;
    size_t rows;
    double *factors;
} state_sample;

static double *factor_of(const state_sample *c, size_t m) {
    return c->factors + m * c->qr->features * c->qr->stride;
}

/* Takes the state after each of the next `rows` runs of `length` samples. */
static ohp_status gather(ohp_arena *arena, ohp_batch *batch, const ohp_problem *problem, size_t length,
                         state_sample *c, ohp_error *error) {
    size_t features = batch->structure->features, stride = c->qr->stride;
    double *states = OHP_NEW(arena, double, batch->count *features),
           *blocks = OHP_NEW(arena, double, batch->count *OHP_BLOCK_ROWS *stride);
    c->factors = OHP_NEW(arena, double, batch->count * c->qr->features * stride);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t row = 0; row < c->rows; row++) {
        for (size_t i = 0; i < length; i++)
            OHP_TRY(
                ohp_step_together(batch, problem, batch->step, problem->inputs + batch->step, states, error));
        for (size_t m = 0, slot = row % OHP_BLOCK_ROWS; m < batch->count; m++) {
            double *block = blocks + m * OHP_BLOCK_ROWS * stride;
            block[slot * stride] = 1;
            memcpy(block + slot * stride + 1, states + m * features, features * sizeof *block);
            if (slot + 1 == OHP_BLOCK_ROWS || row + 1 == c->rows)
                ohp_qr_absorb(c->qr, factor_of(c, m), block, slot + 1, 0);
        }
    }
    return OHP_OK;
}

/* States in several units are compared by dividing each by the standard deviation in its unit. */
static void find_sizes(const state_sample *c, size_t m, const bool *starts_unit, double *sizes) {
    if (starts_unit) ohp_unit_variances(c->qr, starts_unit, factor_of(c, m), 1, sizes);
    for (size_t i = 0; i < c->qr->features; i++) sizes[i] = starts_unit ? sqrt(sizes[i]) : 1;
}

/* The standard deviations along the principal axes, largest first. With the constant first, the rest of R is
 * the factor of the centred states. What centring leaves of a constant state is rounding, and is set to 0. */
static ohp_status find_spreads(const state_sample *c, size_t m, const double *sizes, double *spreads,
                               ohp_error *error) {
    const double *factor = factor_of(c, m);
    size_t n = c->qr->features - 1;
    double mean = 0;
    for (size_t i = 1; i <= n; i++) mean = hypot(mean, factor[i] / sizes[i]);
    OHP_TRY(ohp_check_factor(c->qr, factor, error));
    OHP_TRY(ohp_singular_values(factor + c->qr->stride + 1, c->qr->stride, n, sizes + 1, spreads, error));
    for (size_t i = 0; i < n; i++)
        spreads[i] = spreads[i] > (double)c->rows * DBL_EPSILON * mean ? spreads[i] / sqrt((double)c->rows) : 0;
    return OHP_OK;
}

static double count_above(const double *spreads, size_t n, double least) {
    size_t count = 0;
    while (count < n && spreads[count] > least) count++;
    return (double)count;
}

/* Roy and Vetterli's: the exponential of the entropy of the spreads. It needs no threshold. */
static double effective_rank(const double *spreads, size_t n) {
    double total = 0, entropy = 0;
    for (size_t i = 0; i < n; i++) total += spreads[i];
    for (size_t i = 0; i < n && spreads[i] > 0; i++) entropy -= spreads[i] / total * log(spreads[i] / total);
    return total > 0 ? exp(entropy) : 0;
}

static const ohp_metric KERNEL_RANK = {.name = "kernel_rank",
                                       .label = "Kernel rank",
                                       .better = OHP_HIGHER,
                                       .max = INFINITY,
                                       .help = "The rank of the states under a random input."};
static const ohp_metric GENERALISATION_RANK = {.name = "generalisation_rank",
                                               .label = "Generalisation rank",
                                               .better = OHP_LOWER,
                                               .max = INFINITY,
                                               .help = "The rank of the last states of inputs that end alike."};
static const ohp_metric RANK_DIFFERENCE = {.name = "rank_difference",
                                           .label = "Kernel less generalisation rank",
                                           .better = OHP_HIGHER,
                                           .help = "The kernel rank less the generalisation rank."};
static const ohp_metric EFFECTIVE_RANK = {.name = "effective_rank",
                                          .label = "Effective rank",
                                          .better = OHP_HIGHER,
                                          .max = INFINITY,
                                          .help =
                                              "The exponential of the entropy of the states' singular values."};

static ohp_status score(const config *c, const state_sample *varied, const state_sample *alike, size_t m,
                        const double *sizes, double *spreads, ohp_outcome *outcome, ohp_error *error) {
    size_t n = varied->qr->features - 1;
    OHP_TRY(find_spreads(varied, m, sizes, spreads, error));
    if (alike->rows) OHP_TRY(find_spreads(alike, m, sizes, spreads + n, error));
    double least = c->threshold * spreads[0], kernel = count_above(spreads, n, least),
           general = count_above(spreads + n, n, least);
    ohp_outcome_score(outcome, KERNEL_RANK, kernel);
    if (alike->rows) {
        ohp_outcome_score(outcome, GENERALISATION_RANK, general);
        ohp_outcome_score(outcome, RANK_DIFFERENCE, kernel - general);
    }
    ohp_outcome_score(outcome, EFFECTIVE_RANK, effective_rank(spreads, n));
    ohp_outcome_curve(outcome, (ohp_curve){.type = OHP_PROFILE,
                                           .name = "spread",
                                           .x_label = "Principal axis",
                                           .y_label = "Standard deviation",
                                           .first_x = 1,
                                           .points = n,
                                           .values = spreads});
    return OHP_OK;
}

static ohp_status run(const ohp_trials *trials, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    OHP_SCRATCH(arena);
    const ohp_problem *problem = trials->problem;
    const config *c = trials->task->config;
    const ohp_task_config *keys = trials->task->common;
    const ohp_setup *setup = &trials->structure->setup;
    size_t features = trials->structure->features;
    ohp_qr qr;
    ohp_batch batch;
    state_sample varied = {.qr = &qr, .rows = problem->train},
                 alike = {.qr = &qr, .rows = problem->own ? problem->test / (size_t)c->length : 0};
    if (varied.rows <= features || (problem->own && alike.rows <= features))
        return ohp_blame(error, varied.rows <= features ? &keys->train : &keys->test,
                         "the ranks of %zu states need over %zu samples to train on and %zu to test on",
                         features, features, (features + 1) * (size_t)c->length - 1);
    double *spreads = OHP_NEW(&arena, double, 2 * features), *sizes = OHP_NEW(&arena, double, 1 + features);
    const bool *units = trials->structure->starts_unit
                            ? ohp_list_units(&arena, 0, trials->structure->starts_unit, features)
                            : NULL;
    OHP_TRY(ohp_qr_start(&arena, setup->kernels->dense, setup->pool, 1 + features, 0, &qr, error));
    OHP_TRY(ohp_batch_start(&arena, trials->structure, trials->reservoirs, trials->count, &batch, error));
    for (size_t t = 0; t < problem->washout; t++)
        OHP_TRY(ohp_step_together(&batch, problem, t, problem->inputs + t, NULL, error));
    OHP_TRY(gather(&arena, &batch, problem, 1, &varied, error));
    OHP_TRY(gather(&arena, &batch, problem, (size_t)c->length, &alike, error));
    for (size_t m = 0; m < batch.count; m++) {
        ohp_outcome *outcome = &trials->outcomes[m];
        find_sizes(&varied, m, units, sizes);
        OHP_TRY(ohp_note_failure(score(c, &varied, &alike, m, sizes, spreads, outcome, error), outcome, error));
        if (outcome->status == OHP_OK) ohp_batch_report(&batch, m, outcome);
    }
    return OHP_OK;
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    if (c->shared >= c->length)
        return ohp_blame(error, &c->shared,
                         "this must be below the length, %ld, or the streams are all the same", c->length);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, length), .type = OHP_INTEGER, .fallback = "20",
     .help = "Samples in each stream of the test stretch, which by default holds 1,000 streams.", .min = 2,
     .max = 1e6},
    {OHP_KEY(config, shared), .type = OHP_INTEGER, .fallback = "10",
     .help = "How many last samples the streams have in common.", .min = 1, .max = 1e6},
    {OHP_KEY(config, threshold), .type = OHP_REAL, .fallback = "1e-3",
     .help = "A direction counts if the states vary along it by this share of their largest variation.",
     .min = 0, .max = 1},
    OHP_UNIFORM_INPUT_KEY(config),
    {0},
};

const ohp_task ohp_rank = {
    .kind = {.name = "rank",
             .help = "The kernel rank, on the training stretch, and the generalisation rank, on the "
                     "test stretch. No readout is trained.",
             .params = PARAMS,
             .size = sizeof(config),
             .check = check,
             .metrics = OHP_METRICS(&KERNEL_RANK, &GENERALISATION_RANK, &RANK_DIFFERENCE, &EFFECTIVE_RANK)},
    .pose = pose,
    .run = run,
    .replay = replay};
