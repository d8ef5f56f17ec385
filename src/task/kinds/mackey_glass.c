/* dx/dt = beta x(t - tau) / (1 + x(t - tau)^exponent) - gamma x, by fourth-order Runge-Kutta. */
#include <math.h>

#include "task/metrics.h"

enum { STEPS_PER_SAMPLE = 10, SETTLING_SAMPLES = 1000 };
static const double STEP = 1.0 / STEPS_PER_SAMPLE;

typedef struct {
    double tau, beta, gamma;
    long exponent;
    bool squash;
    int mode;
} config;

/* The last `length` steps, in a ring: each value, and its slope. */
typedef struct {
    const config *config;
    size_t length, now;
    double *x, *slope;
} history;

/* The delayed term, `ahead` steps after the present one, by cubic Hermite interpolation. */
static double production(const history *h, double ahead) {
    double back = h->config->tau * STEPS_PER_SAMPLE - ahead, whole = ceil(back), s = whole - back;
    size_t a = (h->now - (size_t)whole) & (h->length - 1), b = (a + 1) & (h->length - 1);
    double rise = h->x[b] - h->x[a];
    double x = h->x[a] + s * rise +
               s * (1 - s) * ((1 - s) * (STEP * h->slope[a] - rise) - s * (STEP * h->slope[b] - rise));
    return h->config->beta * x / (1 + __builtin_powi(x, (int)h->config->exponent));
}

static double advance(history *h) {
    double gamma = h->config->gamma, x = h->x[h->now], middle = production(h, 0.5), end = production(h, 1);
    double k1 = h->slope[h->now], k2 = middle - gamma * (x + STEP / 2 * k1),
           k3 = middle - gamma * (x + STEP / 2 * k2);
    x += STEP / 6 * (k1 + 2 * k2 + 2 * k3 + end - gamma * (x + STEP * k3));
    h->now = (h->now + 1) & (h->length - 1);
    h->slope[h->now] = end - gamma * x;
    return h->x[h->now] = x;
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    static const char *names[] = {"Mackey-Glass"};
    const config *c = task->config;
    *problem = (ohp_problem){.input_count = 1,
                             .target_count = 1,
                             .target_stride = 1,
                             .target_names = names,
                             .free_run = c->mode,
                             .deviation = 1};
    OHP_TRY(ohp_split_generated(task->common, 2000, c->mode ? 200 : 2000, problem, error));
    size_t samples = ohp_problem_rows(problem) + 1,
           length = (size_t)exp2(ceil(log2(c->tau * STEPS_PER_SAMPLE + 2)));
    history h = {.config = c,
                 .length = length,
                 .x = OHP_NEW(arena, double, length),
                 .slope = OHP_NEW(arena, double, length)};
    double *series = OHP_NEW(arena, double, samples);
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_random random = ohp_random_stream(seed, "signal");
    double start = ohp_random_between(&random, 0.5, 1.3);
    for (size_t i = 0; i < length; i++) h.x[i] = start;
    h.slope[0] = production(&h, 0) - c->gamma * start;
    for (size_t t = 0; t < SETTLING_SAMPLES + samples; t++) {
        double x = 0;
        for (size_t step = 0; step < STEPS_PER_SAMPLE; step++) x = advance(&h);
        if (t >= SETTLING_SAMPLES) series[t - SETTLING_SAMPLES] = c->squash ? tanh(x - 1) : x;
    }
    problem->inputs = series;
    problem->targets = series + 1;
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, tau), .type = OHP_REAL, .fallback = "17", .help = "The delay.", .min = 1, .max = 1000},
    {OHP_KEY(config, beta), .type = OHP_REAL, .fallback = "0.2", .help = "The rate of production.", .min = 0,
     .max = 2},
    {OHP_KEY(config, gamma), .type = OHP_REAL, .fallback = "0.1", .help = "The rate of decay.", .min = 0,
     .max = 1, .flags = OHP_ABOVE_MIN},
    {OHP_KEY(config, exponent), .type = OHP_INTEGER, .fallback = "10",
     .help = "How sharply production falls off.", .min = 1, .max = 50},
    {OHP_KEY(config, squash), .type = OHP_FLAG, .fallback = "true",
     .help = "Whether the series is tanh(x - 1), or x itself."},
    OHP_MODE_KEY(config),
    {0},
};

const ohp_task ohp_mackey_glass = {
    .kind = {.name = "mackey_glass",
             .help = "Predict the Mackey-Glass series, one sample per time unit. Each repeat starts it afresh.",
             .params = PARAMS,
             .size = sizeof(config)},
    .pose = pose,
    .run = ohp_train_and_test,
    .score = ohp_score_predictions};
