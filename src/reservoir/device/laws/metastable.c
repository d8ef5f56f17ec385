/* The metastable switch model of Nugent and Molter (2014): n two-state switches in parallel. The state is the
 * share that is on. */
#include <math.h>

#include "reservoir/device/law.h"

/* From this variance up, a binomial is drawn as a rounded normal. */
static const double NORMAL_FROM = 30;

typedef struct {
    double v_a, v_b, t_c, v_thermal, switches, g_off, g_on, x_initial;
} config;

static void conductance(const ohp_span *span, const double *x, double *g) {
    ohp_interpolate(span, OHP_VALUES(span, config, g_off), OHP_VALUES(span, config, g_on), x, g);
}

static void states(const ohp_span *span, double *initial, double *low, double *high) {
    ohp_unit_states(span, OHP_VALUES(span, config, x_initial), initial, low, high);
}

/* Uses the draws `which` and `which` + 1. */
static double binomial(const ohp_span *span, size_t i, uint32_t which, double n, double p) {
    if (p > 0.5) return n - binomial(span, i, which, n, 1 - p);
    double u = ohp_span_draw(span, i, which), variance = n * p * (1 - p);
    if (variance >= NORMAL_FROM)
        return ohp_clamp(
            rint(n * p + sqrt(-2 * variance * log1p(-u)) * cos(2 * M_PI * ohp_span_draw(span, i, which + 1))),
            0, n);
    if (u < 1 - n * p) return 0; /* the usual case, which needs no logarithm: (1 - p)^n is at least that */
    double mass = exp(n * log1p(-p)), k = 0;
    while (u >= mass && k < n && mass > 0) {
        u -= mass;
        mass *= (n - k) / (k + 1) * p / (1 - p);
        k++;
    }
    return k;
}

/* Each turns on with (clock / t_c) S((V - v_a) / VT), and off with (clock / t_c)(1 - S((V + v_b) / VT)). */
static bool tick(const ohp_span *span, const double *v, const double *g, double *x) {
    (void)g;
    double against_on[OHP_SPAN], against_off[OHP_SPAN];
    for (size_t i = 0; i < span->count; i++) {
        against_on[i] = (OHP_VALUES(span, config, v_a)[i] - v[i]) / OHP_VALUES(span, config, v_thermal)[i];
        against_off[i] = (OHP_VALUES(span, config, v_b)[i] + v[i]) / OHP_VALUES(span, config, v_thermal)[i];
    }
    span->exp(against_on, span->count);
    span->exp(against_off, span->count);
    for (size_t i = 0; i < span->count; i++) {
        double n = rint(OHP_VALUES(span, config, switches)[i]), on = rint(n * x[i]),
               chance = span->clock / OHP_VALUES(span, config, t_c)[i];
        x[i] = (on + binomial(span, i, 0, n - on, chance / (1 + against_on[i])) -
                binomial(span, i, 2, on, chance / (1 + against_off[i]))) /
               n;
    }
    return true;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, v_a), .type = OHP_REAL, .fallback = "0.17", .help = "Switches turn on above about this.",
     .flags = OHP_PER_MEMBER, .unit = "V"},
    {OHP_KEY(config, v_b), .type = OHP_REAL, .fallback = "0.22",
     .help = "Switches turn off below about minus this.", .flags = OHP_PER_MEMBER, .unit = "V"},
    {OHP_KEY(config, t_c), .type = OHP_REAL, .fallback = "3.2e-4",
     .help = "The time that a switch takes to flip.", .min = 0, .max = INFINITY,
     .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "s"},
    {OHP_KEY(config, v_thermal), .type = OHP_REAL, .fallback = "0.0257",
     .help = "kT / q, which softens the thresholds.", .min = 0, .max = INFINITY,
     .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "V"},
    {OHP_KEY(config, switches), .type = OHP_REAL, .fallback = "10000",
     .help = "How many each device has, rounded to a whole number.", .min = 1, .max = 1e12,
     .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, g_off), .type = OHP_REAL, .fallback = "9.1e-4", .help = "The conductance with all off.",
     .min = 1e-100, .max = 1e100, .flags = OHP_PER_MEMBER, .unit = "S"},
    {OHP_KEY(config, g_on), .type = OHP_REAL, .fallback = "8.7e-3", .help = "The conductance with all on.",
     .min = 1e-100, .max = 1e100, .flags = OHP_PER_MEMBER, .unit = "S"},
    {OHP_KEY(config, x_initial), .type = OHP_REAL, .fallback = "0.5", .help = "The share that starts on.",
     .min = 0, .max = 1, .flags = OHP_PER_MEMBER},
    {0},
};

const ohp_law ohp_metastable = {
    .kind = {.name = "metastable",
             .help = "Many two-state switches in parallel, each flipping at random.",
             .params = PARAMS,
             .size = sizeof(config)},
    .conductance = conductance,
    .states = states,
    .tick = tick,
    .usual_dt = 3e-5,
    .longest_tick = "t_c"};
