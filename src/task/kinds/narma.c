/* The NARMA systems. Row t's target is y(t + 1), the first value that u(t) affects. */
#include <math.h>

#include "task/input.h"
#include "task/metrics.h"

enum { MOST_REDRAWS = 100 };
static const double BLOWN_UP = 2;

typedef struct {
    ohp_list order, input_range;
} config;

/* y(t + 1) = a y(t) + b y(t) (y(t) + ... + y(t - n + 1)) + 1.5 u(t - n + 1) u(t) + c */
typedef struct {
    size_t lowest, highest;
    double a, b, c;
    bool squashed;
} form;

static const form FORMS[] = {{.lowest = 2, .highest = 11, .a = 0.3, .b = 0.05, .c = 0.1},
                             {.lowest = 20, .highest = 20, .a = 0.3, .b = 0.05, .c = 0.01, .squashed = true},
                             {.lowest = 30, .highest = 30, .a = 0.2, .b = 0.04, .c = 0.001}};

static const form *form_of(size_t order) {
    for (size_t i = 0; i < OHP_COUNT(FORMS); i++)
        if (order >= FORMS[i].lowest && order <= FORMS[i].highest) return &FORMS[i];
    return NULL;
}

/* Fills every `stride`-th target, starting from rest. Returns false if the system blows up. */
static bool respond(size_t order, const double *u, size_t rows, double *y, size_t stride) {
    const form *f = form_of(order);
    for (size_t t = 0; t < rows; t++) {
        double last = t ? y[(t - 1) * stride] : 0, earlier = 0;
        for (size_t back = ohp_min(order, t); back >= 2; back--) earlier += y[(t - back) * stride];
        double next = order == 2 ? 0.4 * last + 0.4 * last * earlier + 0.6 * u[t] * u[t] * u[t] + 0.1
                                 : f->a * last + f->b * last * (earlier + last) +
                                       (t + 1 >= order ? 1.5 * u[t + 1 - order] * u[t] : 0) + f->c;
        y[t * stride] = f->squashed ? tanh(next) : next;
        if (y[t * stride] >= BLOWN_UP) return false;
    }
    return true;
}

static ohp_problem outline(ohp_arena *arena, const config *c) {
    size_t count = c->order.count;
    const char **names = OHP_NEW(arena, const char *, count);
    for (size_t k = 0; names && k < count; k++) names[k] = ohp_format(arena, "narma%g", c->order.numbers[k]);
    return (ohp_problem){.input_count = 1,
                         .target_count = count,
                         .target_stride = (ptrdiff_t)count,
                         .target_names = names,
                         .deviation = 1};
}

/* Fills the targets. Returns the first order that blows up, or 0. */
static double respond_to_all(const config *c, const double *u, size_t rows, double *y) {
    for (size_t k = 0; k < c->order.count; k++)
        if (!respond((size_t)c->order.numbers[k], u, rows, y + k, c->order.count)) return c->order.numbers[k];
    return 0;
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    const config *c = task->config;
    *problem = outline(arena, c);
    OHP_TRY(ohp_split_generated(task->common, 2000, 2000, problem, error));
    size_t rows = ohp_problem_rows(problem);
    double *u = OHP_NEW(arena, double, rows), *y = OHP_NEW(arena, double, rows * c->order.count);
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_random random = ohp_random_stream(seed, "signal");
    for (;;) {
        for (size_t t = 0; t < rows; t++) u[t] = ohp_random_between(&random, 0, 0.5);
        double blown = respond_to_all(c, u, rows, y);
        if (blown == 0) break;
        if (++problem->redraws == MOST_REDRAWS)
            return ohp_blame(error, &c->order,
                             "order %g blew up on each of %d inputs of %zu samples; use fewer samples, or "
                             "order 20, which is bounded",
                             blown, MOST_REDRAWS, rows);
    }
    const double *range = c->input_range.numbers;
    for (size_t t = 0; t < rows; t++) u[t] = range[0] + (range[1] - range[0]) * 2 * u[t];
    problem->inputs = u;
    problem->targets = y;
    return OHP_OK;
}

/* The recorded input's own range is mapped to [0, 0.5]. */
static ohp_status replay(ohp_arena *arena, const ohp_choice *task, const ohp_readings *readings,
                         ohp_problem *problem, ohp_error *error) {
    const config *c = task->config;
    *problem = outline(arena, c);
    OHP_TRY(ohp_input_follow_random(task, readings, problem, error));
    size_t rows = ohp_problem_rows(problem);
    double *u = OHP_NEW(arena, double, rows), *y = OHP_NEW(arena, double, rows * c->order.count);
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_bounds input = ohp_bounds_of(readings->input, rows, 1);
    for (size_t t = 0; t < rows; t++) u[t] = 0.5 * (readings->input[t] - input.low) / (input.high - input.low);
    problem->targets = y;
    double blown = respond_to_all(c, u, rows, y);
    return blown == 0
               ? OHP_OK
               : ohp_blame(error, readings->blame, "order %g blows up on this input; try order 2 or 20", blown);
}

static const ohp_metric REDRAWS = {.name = "redraws",
                                   .label = "Inputs drawn again",
                                   .max = INFINITY,
                                   .help = "How many inputs were discarded because the target diverged."};

static void score(const ohp_trials *trials, const ohp_tally *tally, ohp_outcome *outcome) {
    ohp_score_predictions(trials, tally, outcome);
    ohp_outcome_score(outcome, REDRAWS, (double)trials->problem->redraws);
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    for (size_t k = 0; k < c->order.count; k++) {
        if (!form_of((size_t)c->order.numbers[k]))
            return ohp_blame(
                error, &c->order,
                "order %g has no published form, and order 10's diverges from 12 up; use 2 to 11, 20 or 30",
                c->order.numbers[k]);
        for (size_t earlier = 0; earlier < k; earlier++)
            if (c->order.numbers[earlier] == c->order.numbers[k])
                return ohp_blame(error, &c->order, "order %g is listed twice", c->order.numbers[k]);
    }
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, order), .type = OHP_INTEGER, .fallback = "10",
     .help = "2 to 11, 20 or 30. A list trains several targets on one run.", .min = 2, .max = 30,
     .flags = OHP_LIST},
    OHP_RANGE_KEY(config, "[0, 0.5]",
                  "The system's input, uniform in [0, 0.5], is mapped to this for the reservoir."),
    {0},
};

const ohp_task ohp_narma = {
    .kind = {.name = "narma",
             .help = "Imitate a nonlinear autoregressive moving average of a random input.",
             .params = PARAMS,
             .size = sizeof(config),
             .check = check,
             .metrics = OHP_METRICS(&REDRAWS)},
    .pose = pose,
    .run = ohp_train_and_test,
    .score = score,
    .replay = replay};
