#include "task/orbit.h"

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
    return ohp_pose_orbit(arena, task, seed, &(ohp_system){map, 2}, problem, error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, a), OHP_REAL, "1.4", "The next x is 1 - a x^2 + y."},
    {OHP_KEY(config, b), OHP_REAL, "0.3", "The next y is b x."},
    OHP_ORBIT_KEYS,
    {0},
};

const ohp_task ohp_henon = {
    {"henon", "Predict the Henon map, standardised on its training part.", PARAMS, sizeof(config)},
    pose,
    ohp_train_and_test,
    ohp_score_predictions};
