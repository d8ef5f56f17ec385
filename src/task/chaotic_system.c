#include "task/chaotic_system.h"

#include <math.h>
#include <string.h>

#include "task/input.h"

enum { SETTLING_STEPS = 20000 };
static const double SCATTER = 0.05, ESCAPED = 1e6;

/* One step of fourth-order Runge-Kutta, or with h = 0 one of a map. */
static void advance(const ohp_system *system, const void *config, double h, double *x) {
    static const double ALONG[] = {0.5, 0.5, 1, 0}, WEIGHTS[] = {1. / 6, 1. / 3, 1. / 3, 1. / 6};
    double start[OHP_MOST_VARIABLES], at[OHP_MOST_VARIABLES], slope[OHP_MOST_VARIABLES];
    memcpy(start, x, sizeof start);
    memcpy(at, x, sizeof at);
    if (h == 0) system->rule(config, start, x);
    for (size_t stage = 0; h > 0 && stage < OHP_COUNT(WEIGHTS); stage++) {
        system->rule(config, at, slope);
        for (size_t i = 0; i < system->variables; i++) {
            x[i] += h * WEIGHTS[stage] * slope[i];
            at[i] = start[i] + h * ALONG[stage] * slope[i];
        }
    }
}

ohp_status ohp_pose_orbit(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, const ohp_system *system,
                          ohp_problem *problem, ohp_error *error) {
    static const char *names[] = {"x", "y", "z"};
    const ohp_orbit_config *c = task->config;
    size_t n = c->observe ? 1 : system->variables, steps = c->dt > 0 ? (size_t)ceil(c->dt / system->step) : 1;
    *problem = (ohp_problem){.input_count = n,
                             .target_count = n,
                             .target_stride = (ptrdiff_t)n,
                             .target_names = names,
                             .free_run = c->mode};
    OHP_TRY(ohp_split_generated(task->common, 2000, c->mode ? 200 : 2000, problem, error));
    size_t samples = ohp_problem_rows(problem) + 1;
    double *series = OHP_NEW(arena, double, samples *n), x[OHP_MOST_VARIABLES] = {0};
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_random random = ohp_random_stream(seed, "signal");
    for (size_t i = 0; i < system->variables; i++)
        x[i] = system->start[i] + ohp_random_between(&random, -SCATTER, SCATTER);
    for (size_t i = 0; i < SETTLING_STEPS; i++) advance(system, c, system->step, x);
    for (size_t t = 0; t < samples; t++) {
        for (size_t i = 0; i < steps; i++) advance(system, c, c->dt / (double)steps, x);
        if (!(fabs(x[0]) < ESCAPED))
            return ohp_blame(error, task, "with these constants the orbit escapes to infinity");
        memcpy(series + t * n, x, n * sizeof *x);
    }
    ohp_standardise(series, samples, n, problem);
    problem->inputs = series;
    problem->targets = series + n;
    return OHP_OK;
}
