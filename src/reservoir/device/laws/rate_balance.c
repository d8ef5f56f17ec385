/* The potentiation-depression rate balance of Miranda et al. (2020), which is fitted to nanowire junctions. */
#include <math.h>

#include "reservoir/device/law.h"

typedef struct {
    double kp0, kd0, eta_p, eta_d, g_min, g_max, x_initial;
} config;

static void conductance(const ohp_span *span, const double *x, double *g) {
    ohp_interpolate(span, OHP_VALUES(span, config, g_min), OHP_VALUES(span, config, g_max), x, g);
}

static void states(const ohp_span *span, double *initial, double *low, double *high) {
    ohp_unit_states(span, OHP_VALUES(span, config, x_initial), initial, low, high);
}

/* dx/dt = kp (1 - x) - kd x, so x relaxes to kp / (kp + kd) at the rate kp + kd. */
OHP_VECTORISED static void flow(const ohp_span *span, const double *v, const double *h, double *restrict x) {
    const double *kp0 = OHP_VALUES(span, config, kp0), *kd0 = OHP_VALUES(span, config, kd0);
    const double *eta_p = OHP_VALUES(span, config, eta_p), *eta_d = OHP_VALUES(span, config, eta_d);
    double up[OHP_SPAN], down[OHP_SPAN];
    for (size_t i = 0; i < span->count; i++) {
        up[i] = ohp_clamp(eta_p[i] * fabs(v[i]), 0, 500);
        down[i] = -eta_d[i] * fabs(v[i]);
    }
    span->exp(up, span->count);
    span->exp(down, span->count);
    for (size_t i = 0; i < span->count; i++) {
        double kp = kp0[i] * up[i], rate = kp + kd0[i] * down[i];
        up[i] = kp / (rate + 1e-300);
        down[i] = -rate * h[i];
    }
    span->exp(down, span->count);
    for (size_t i = 0; i < span->count; i++) x[i] += (up[i] - x[i]) * (1 - down[i]);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, kp0), .type = OHP_REAL, .fallback = "1e-4", .help = "The rate of potentiation at 0 V.",
     .min = 0, .max = 1e50, .flags = OHP_PER_MEMBER, .unit = "1/s"},
    {OHP_KEY(config, kd0), .type = OHP_REAL, .fallback = "0.5", .help = "The rate of depression at 0 V.",
     .min = 0, .max = 1e50, .flags = OHP_PER_MEMBER, .unit = "1/s"},
    {OHP_KEY(config, eta_p), .type = OHP_REAL, .fallback = "10", .help = "kp = kp0 exp(eta_p |V|)", .min = 0,
     .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "1/V"},
    {OHP_KEY(config, eta_d), .type = OHP_REAL, .fallback = "1", .help = "kd = kd0 exp(-eta_d |V|)", .min = 0,
     .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "1/V"},
    {OHP_KEY(config, g_min), .type = OHP_REAL, .fallback = "1e-3", .help = "The conductance at x = 0.",
     .min = 1e-100, .max = 1e100, .flags = OHP_PER_MEMBER, .unit = "S"},
    {OHP_KEY(config, g_max), .type = OHP_REAL, .fallback = "0.1", .help = "The conductance at x = 1.",
     .min = 1e-100, .max = 1e100, .flags = OHP_PER_MEMBER, .unit = "S"},
    {OHP_KEY(config, x_initial), .type = OHP_REAL, .fallback = "0", .help = "The first state.", .min = 0,
     .max = 1, .flags = OHP_PER_MEMBER},
    {0},
};

const ohp_law ohp_rate_balance = {
    .kind = {.name = "rate_balance",
             .help = "A volatile junction: dx/dt = kp (1 - x) - kd x, and G is linear in x.",
             .params = PARAMS,
             .size = sizeof(config)},
    .conductance = conductance,
    .states = states,
    .flow = flow,
    .spice_conductance = "g_min + (g_max-g_min)*$x",
    .spice_rate = "kp0*exp(eta_p*abs($v))*(1-$x) - kd0*exp(-eta_d*abs($v))*$x",
    .usual_dt = 1};
