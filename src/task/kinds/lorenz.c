#include "task/chaotic_system.h"

typedef struct {
    ohp_orbit_config orbit;
    double sigma, rho, beta;
} config;

static void flow(const void *values, const double *x, double *slope) {
    const config *c = values;
    slope[0] = c->sigma * (x[1] - x[0]);
    slope[1] = x[0] * (c->rho - x[2]) - x[1];
    slope[2] = x[0] * x[1] - c->beta * x[2];
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    return ohp_pose_orbit(arena, task, seed,
                          &(ohp_system){.rule = flow, .variables = 3, .start = {1, 1, 20}, .step = 0.002},
                          problem, error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, sigma), .type = OHP_REAL, .fallback = "10", .help = "dx/dt = sigma (y - x).", .min = 0,
     .max = 100},
    {OHP_KEY(config, rho), .type = OHP_REAL, .fallback = "28", .help = "dy/dt = x (rho - z) - y.", .min = 0,
     .max = 500},
    {OHP_KEY(config, beta), .type = OHP_REAL, .fallback = "2.6666666666666665", .help = "dz/dt = x y - beta z.",
     .min = 0, .max = 100},
    OHP_DT_KEY("0.02"),
    OHP_ORBIT_KEYS,
    {0},
};

const ohp_task ohp_lorenz = {.kind = {.name = "lorenz",
                                      .help = "Predict the Lorenz system, standardised on its training part.",
                                      .params = PARAMS,
                                      .size = sizeof(config)},
                             .pose = pose,
                             .run = ohp_train_and_test,
                             .score = ohp_score_predictions};
