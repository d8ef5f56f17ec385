/* What the tasks on chaotic systems of a few variables share. */
#pragma once

#include "task/metrics.h"

enum { OHP_MOST_VARIABLES = 3 };

/* The start of each system's config. */
typedef struct {
    int observe, mode;
    double dt; /* 0 for a map */
} ohp_orbit_config;

/* A flow's derivative at x, or a map's image of x. */
typedef void ohp_rule(const void *config, const double *x, double *result);

typedef struct {
    ohp_rule *rule;
    size_t variables;
    double start[OHP_MOST_VARIABLES]; /* in the attractor's basin */
    double step;                      /* a flow's longest step of integration */
} ohp_system;

/* Predicts the standardised variables one sample ahead, once the orbit has settled from a random start. */
ohp_status ohp_pose_orbit(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, const ohp_system *system,
                          ohp_problem *problem, ohp_error *error);

// clang-format off
#define OHP_ORBIT_KEYS \
    {OHP_KEY(ohp_orbit_config, observe), .type = OHP_WORD, .fallback = "all", \
     .help = "Which variables are given and predicted.", .words = OHP_WORDS("all", "x")}, \
    OHP_MODE_KEY(ohp_orbit_config)
#define OHP_DT_KEY(default_) \
    {OHP_KEY(ohp_orbit_config, dt), .type = OHP_REAL, .fallback = (default_), \
     .help = "The time between samples.", .max = 10, .flags = OHP_ABOVE_MIN}
// clang-format on
