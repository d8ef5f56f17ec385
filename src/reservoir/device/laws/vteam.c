/* VTEAM (Kvatinsky et al. 2015), with no window. The state is x = w / thickness. */
#include <math.h>

#include "reservoir/device/law.h"

typedef struct {
    double r_on, r_off, thickness, k_on, k_off, a_on, a_off, v_on, v_off, x_initial;
} config;

OHP_VECTORISED static void conductance(const ohp_span *span, const double *x, double *restrict g) {
    ohp_interpolate(span, OHP_VALUES(span, config, r_on), OHP_VALUES(span, config, r_off), x, g);
    for (size_t i = 0; i < span->count; i++) g[i] = 1 / g[i];
}

static void states(const ohp_span *span, double *initial, double *low, double *high) {
    ohp_unit_states(span, OHP_VALUES(span, config, x_initial), initial, low, high);
}

/* dw/dt = k (V / v - 1)^a beyond either threshold. */
static void flow(const ohp_span *span, const double *v, const double *h, double *x) {
    for (size_t i = 0; i < span->count; i++) {
        bool off = v[i] > 0;
        double threshold = (off ? OHP_VALUES(span, config, v_off) : OHP_VALUES(span, config, v_on))[i];
        if (fabs(v[i]) <= fabs(threshold)) continue;
        double k = (off ? OHP_VALUES(span, config, k_off) : OHP_VALUES(span, config, k_on))[i];
        double a = (off ? OHP_VALUES(span, config, a_off) : OHP_VALUES(span, config, a_on))[i],
               excess = v[i] / threshold - 1;
        x[i] = ohp_clamp(x[i] + h[i] * k * (a == 1 ? excess : pow(excess, a)) /
                                    OHP_VALUES(span, config, thickness)[i],
                         0, 1);
    }
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, r_on), OHP_REAL, "50", "The resistance at x = 0.", 1e-100, INFINITY, OHP_PER_MEMBER,
     "ohm"},
    {OHP_KEY(config, r_off), OHP_REAL, "1000", "The resistance at x = 1.", 1e-100, INFINITY, OHP_PER_MEMBER,
     "ohm"},
    {OHP_KEY(config, thickness), OHP_REAL, "3e-9", "The range of w.", 1e-100, INFINITY, OHP_PER_MEMBER, "m"},
    {OHP_KEY(config, k_on), OHP_REAL, "-10", "The speed below v_on.", -INFINITY, 0, OHP_PER_MEMBER, "m/s"},
    {OHP_KEY(config, k_off), OHP_REAL, "5e-4", "The speed above v_off.", 0, INFINITY, OHP_PER_MEMBER, "m/s"},
    {OHP_KEY(config, a_on), OHP_REAL, "3", "The exponent below v_on.", 0, 20, OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(config, a_off), OHP_REAL, "1", "The exponent above v_off.", 0, 20, OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(config, v_on), OHP_REAL, "-0.2", "The negative threshold.", -INFINITY, -1e-9, OHP_PER_MEMBER, "V"},
    {OHP_KEY(config, v_off), OHP_REAL, "0.02", "The positive threshold.", 1e-9, INFINITY, OHP_PER_MEMBER, "V"},
    {OHP_KEY(config, x_initial), OHP_REAL, "0.5", "The first w / thickness.", 0, 1, OHP_PER_MEMBER},
    {0},
};

const ohp_law ohp_vteam = {
    .kind = {.name = "vteam",
             .help = "A voltage-threshold memristor: dw/dt = k (V / v - 1)^a beyond either threshold, and R is "
                     "linear in w.",
             .params = PARAMS,
             .size = sizeof(config)},
    .conductance = conductance,
    .states = states,
    .flow = flow,
    .spice_conductance = "1/(r_on + (r_off-r_on)*$x)",
    .spice_rate =
        "(k_off*pow(max($v/v_off - 1, 1e-30), a_off) + k_on*pow(max($v/v_on - 1, 1e-30), a_on))/thickness",
    .usual_dt = 1e-7};
