/* A conductance that follows the current through it: dG/dt = (|I| / v_hold - G) / tau. Under a constant
 * current, a network of these keeps only its shortest paths (Bonifaci, Mehlhorn and Varma 2012). */
#include <math.h>
#include <string.h>

#include "reservoir/device/law.h"

typedef struct {
    double v_hold, tau, g_max, depth;
} config;

static void conductance(const ohp_span *span, const double *x, double *g) {
    memcpy(g, x, span->count * sizeof *g);
    span->exp(g, span->count);
    for (size_t i = 0; i < span->count; i++) g[i] *= OHP_VALUES(span, config, g_max)[i];
}

static void states(const ohp_span *span, double *initial, double *low, double *high) {
    for (size_t i = 0; i < span->count; i++) {
        initial[i] = high[i] = 0;
        low[i] = -OHP_VALUES(span, config, depth)[i];
    }
}

OHP_VECTORISED static void flow(const ohp_span *span, const double *v, const double *h, double *restrict x) {
    const double *hold = OHP_VALUES(span, config, v_hold), *tau = OHP_VALUES(span, config, tau),
                 *depth = OHP_VALUES(span, config, depth);
    for (size_t i = 0; i < span->count; i++)
        x[i] = ohp_clamp(x[i] + h[i] * (fabs(v[i]) / hold[i] - 1) / tau[i], -depth[i], 0);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, v_hold), .type = OHP_REAL, .fallback = "1",
     .help = "It grows above this voltage, and fades below it.", .min = 0, .max = INFINITY,
     .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "V"},
    {OHP_KEY(config, tau), .type = OHP_REAL, .fallback = "1", .help = "The time constant of fading.", .min = 0,
     .max = INFINITY, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "s"},
    {OHP_KEY(config, g_max), .type = OHP_REAL, .fallback = "1",
     .help = "The greatest conductance, which is also the first.", .min = 1e-50, .max = 1e50,
     .flags = OHP_PER_MEMBER, .unit = "S"},
    {OHP_KEY(config, depth), .type = OHP_REAL, .fallback = "20",
     .help = "The least conductance is g_max exp(-depth).", .min = 0, .max = 400, .flags = OHP_PER_MEMBER},
    {0},
};

const ohp_law ohp_reinforced = {.kind = {.name = "reinforced",
                                         .help = "A memristor that current strengthens: dG/dt = (|I| / v_hold "
                                                 "- G) / tau. Its state is ln(G / g_max).",
                                         .params = PARAMS,
                                         .size = sizeof(config)},
                                .conductance = conductance,
                                .states = states,
                                .flow = flow,
                                .spice_conductance = "g_max*exp($x)",
                                .spice_rate = "(abs($v)/v_hold - 1)/tau",
                                .usual_dt = 0.5};
