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
    {OHP_KEY(config, r_on), .type = OHP_REAL, .fallback = "50", .help = "The resistance at x = 0.",
     .min = 1e-100, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "ohm"},
    {OHP_KEY(config, r_off), .type = OHP_REAL, .fallback = "1000", .help = "The resistance at x = 1.",
     .min = 1e-100, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "ohm"},
    {OHP_KEY(config, thickness), .type = OHP_REAL, .fallback = "3e-9", .help = "The range of w.", .min = 1e-100,
     .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "m"},
    {OHP_KEY(config, k_on), .type = OHP_REAL, .fallback = "-10", .help = "The speed below v_on.",
     .min = -INFINITY, .max = 0, .flags = OHP_PER_MEMBER, .unit = "m/s"},
    {OHP_KEY(config, k_off), .type = OHP_REAL, .fallback = "5e-4", .help = "The speed above v_off.", .min = 0,
     .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "m/s"},
    {OHP_KEY(config, a_on), .type = OHP_REAL, .fallback = "3", .help = "The exponent below v_on.", .min = 0,
     .max = 20, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(config, a_off), .type = OHP_REAL, .fallback = "1", .help = "The exponent above v_off.", .min = 0,
     .max = 20, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(config, v_on), .type = OHP_REAL, .fallback = "-0.2", .help = "The negative threshold.",
     .min = -INFINITY, .max = -1e-9, .flags = OHP_PER_MEMBER, .unit = "V"},
    {OHP_KEY(config, v_off), .type = OHP_REAL, .fallback = "0.02", .help = "The positive threshold.",
     .min = 1e-9, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "V"},
    {OHP_KEY(config, x_initial), .type = OHP_REAL, .fallback = "0.5", .help = "The first w / thickness.",
     .min = 0, .max = 1, .flags = OHP_PER_MEMBER},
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
