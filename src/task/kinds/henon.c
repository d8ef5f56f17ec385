#include "task/chaotic_system.h"

typedef struct {
    ohp_orbit_config orbit;
    double a, b;
} config;

static void map(const void *values, const double *x, double *next) {
    const config *c = values;
    next[0] = 1 - c->a * x[0] * x[0] + x[1];
    next[1] = c->b * x[0];
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    return ohp_pose_orbit(arena, task, seed, &(ohp_system){.rule = map, .variables = 2}, problem, error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, a), .type = OHP_REAL, .fallback = "1.4", .help = "The next x is 1 - a x^2 + y."},
    {OHP_KEY(config, b), .type = OHP_REAL, .fallback = "0.3", .help = "The next y is b x."},
    OHP_ORBIT_KEYS,
    {0},
};

const ohp_task ohp_henon = {.kind = {.name = "henon",
                                     .help = "Predict the Henon map, standardised on its training part.",
                                     .params = PARAMS,
                                     .size = sizeof(config)},
                            .pose = pose,
                            .run = ohp_train_and_test,
                            .score = ohp_score_predictions};
