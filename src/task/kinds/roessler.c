#include "task/chaotic_system.h"

typedef struct {
    ohp_orbit_config orbit;
    double a, b, c;
} config;

static void flow(const void *values, const double *x, double *slope) {
    const config *c = values;
    slope[0] = -x[1] - x[2];
    slope[1] = x[0] + c->a * x[1];
    slope[2] = c->b + x[2] * (x[0] - c->c);
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    return ohp_pose_orbit(arena, task, seed,
                          &(ohp_system){.rule = flow, .variables = 3, .start = {-5, 0, 0.1}, .step = 0.01},
                          problem, error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, a), .type = OHP_REAL, .fallback = "0.2", .help = "dy/dt = x + a y, where dx/dt = -y - z."},
    {OHP_KEY(config, b), .type = OHP_REAL, .fallback = "0.2", .help = "dz/dt = b + z (x - c)."},
    {OHP_KEY(config, c), .type = OHP_REAL, .fallback = "5.7", .help = "The x beyond which z grows."},
    OHP_DT_KEY("0.25"),
    OHP_ORBIT_KEYS,
    {0},
};

const ohp_task ohp_roessler = {
    .kind = {.name = "roessler",
             .help = "Predict the Roessler system, standardised on its training part.",
             .params = PARAMS,
             .size = sizeof(config)},
    .pose = pose,
    .run = ohp_train_and_test,
    .score = ohp_score_predictions};
