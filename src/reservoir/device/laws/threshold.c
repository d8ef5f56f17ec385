/* The threshold memristor of Konkoli et al., as Stockdill and Neshatian (2017) give it. The state
 * is the resistance. */
#include <math.h>

#include "reservoir/device/law.h"

typedef struct {
    double alpha, beta, v_threshold, r_min, r_max, r_initial;
} config;

OHP_VECTORISED static void conductance(const ohp_span *span, const double *x, double *restrict g) {
    for (size_t i = 0; i < span->count; i++) g[i] = 1 / x[i];
}

OHP_VECTORISED static void states(const ohp_span *span, double *restrict initial, double *restrict low,
                                  double *restrict high) {
    for (size_t i = 0; i < span->count; i++) {
        double given = OHP_VALUES(span, config, r_initial)[i];
        low[i] = OHP_VALUES(span, config, r_min)[i];
        high[i] = OHP_VALUES(span, config, r_max)[i];
        initial[i] = isnan(given) ? (low[i] + high[i]) / 2 : given;
    }
}

/* dx/dt = beta V + (alpha - beta)(|V + Vt| - |V - Vt|) / 2, where the last factor is V clamped to +-Vt. */
OHP_VECTORISED static void flow(const ohp_span *span, const double *v, const double *h, double *restrict x) {
    const double *alpha = OHP_VALUES(span, config, alpha), *beta = OHP_VALUES(span, config, beta);
    const double *threshold = OHP_VALUES(span, config, v_threshold);
    const double *low = OHP_VALUES(span, config, r_min), *high = OHP_VALUES(span, config, r_max);
    for (size_t i = 0; i < span->count; i++) {
        double within = ohp_clamp(v[i], -threshold[i], threshold[i]);
        x[i] = ohp_clamp(x[i] + h[i] * (alpha[i] * within + beta[i] * (v[i] - within)), low[i], high[i]);
    }
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    if (c->r_max < c->r_min)
        return ohp_blame(error, &c->r_max, "r_max, %g, is below r_min, %g", c->r_max, c->r_min);
    if (c->r_initial < c->r_min || c->r_initial > c->r_max)
        return ohp_blame(error, &c->r_initial, "r_initial, %g, is outside r_min to r_max (%g to %g)",
                         c->r_initial, c->r_min, c->r_max);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, alpha), .type = OHP_REAL, .fallback = "1", .help = "The rate below the threshold.",
     .flags = OHP_PER_MEMBER, .unit = "ohm/(V s)"},
    {OHP_KEY(config, beta), .type = OHP_REAL, .fallback = "10", .help = "The rate above the threshold.",
     .flags = OHP_PER_MEMBER, .unit = "ohm/(V s)"},
    {OHP_KEY(config, v_threshold), .type = OHP_REAL, .fallback = "0.02", .help = "Where the rate changes.",
     .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "V"},
    {OHP_KEY(config, r_min), .type = OHP_REAL, .fallback = "1", .help = "The least resistance.", .min = 1e-100,
     .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "ohm"},
    {OHP_KEY(config, r_max), .type = OHP_REAL, .fallback = "10", .help = "The greatest resistance.",
     .min = 1e-100, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "ohm"},
    {OHP_KEY(config, r_initial), .type = OHP_REAL, .help = "The first resistance. By default it is halfway.",
     .min = 1e-100, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "ohm"},
    {0},
};

const ohp_law ohp_threshold = {
    .kind = {.name = "threshold",
             .help = "A memristor: dR/dt = beta V + (alpha - beta)(|V + Vt| - |V - Vt|) / 2.",
             .params = PARAMS,
             .size = sizeof(config),
             .check = check},
    .conductance = conductance,
    .states = states,
    .flow = flow,
    .spice_conductance = "1/$x",
    .spice_rate = "beta*$v + (alpha-beta)*min(max($v, -v_threshold), v_threshold)",
};
