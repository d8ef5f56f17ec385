/* A conductance that follows the current through it: dG/dt = (|I| / v_hold - G) / tau. Under a steady current,
 * a network of these keeps only its shortest paths (Bonifaci, Mehlhorn and Varma 2012). */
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
    {OHP_KEY(config, v_hold), OHP_REAL, "1", "It grows above this voltage, and fades below it.", 0, INFINITY,
     OHP_ABOVE_MIN | OHP_PER_MEMBER, "V"},
    {OHP_KEY(config, tau), OHP_REAL, "1", "The time constant of fading.", 0, INFINITY,
     OHP_ABOVE_MIN | OHP_PER_MEMBER, "s"},
    {OHP_KEY(config, g_max), OHP_REAL, "1", "The greatest conductance, which is also the first.", 1e-50, 1e50,
     OHP_PER_MEMBER, "S"},
    {OHP_KEY(config, depth), OHP_REAL, "20", "The least conductance is g_max exp(-depth).", 0, 400,
     OHP_PER_MEMBER},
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
