/* The linear ion drift memristor (Strukov et al. 2008), with the window of Joglekar and Wolf (2009) or Biolek
 * et al. (2009): R = r_on x + r_off (1 - x),   dx/dt = (mobility r_on / thickness^2) I f - x / tau. */
#include <math.h>

#include "reservoir/device/law.h"

/* Joglekar's x nears an end exponentially, and comes back only if its distance is kept. So its state is in log
 * odds, with limits that take a million crossings' charge to reach. */
static const double WIDEST_ODDS = 1e7;

typedef struct {
    double r_on, r_off, thickness, mobility, p, tau, x_initial;
} config;

OHP_VECTORISED static void conductance(const ohp_span *span, const double *x, double *restrict g) {
    const double *on = OHP_VALUES(span, config, r_on), *off = OHP_VALUES(span, config, r_off);
    for (size_t i = 0; i < span->count; i++) g[i] = 1 / (on[i] * x[i] + off[i] * (1 - x[i]));
}

static void states(const ohp_span *span, double *initial, double *low, double *high) {
    ohp_unit_states(span, OHP_VALUES(span, config, x_initial), initial, low, high);
}

/* The window is 1 - s^2p = (1 - s^2)(1 + s^2 + ... + s^(2p - 2)). This gives h dx/dt without its factor
 * 1 - s^2. */
OHP_VECTORISED static void find_drift(const ohp_span *span, const double *v, const double *h, const double *x,
                                      const double *s, double *restrict drift) {
    const double *p = OHP_VALUES(span, config, p), *d = OHP_VALUES(span, config, thickness);
    const double *on = OHP_VALUES(span, config, r_on), *mobility = OHP_VALUES(span, config, mobility);
    double g[OHP_SPAN];
    int64_t more = 1;
    conductance(span, x, g);
    for (size_t i = 0; i < span->count; i++) drift[i] = 0;
    for (int term = 0; more; term++) {
        more = 0;
        for (size_t i = 0; i < span->count; i++) {
            drift[i] = term < p[i] ? drift[i] * s[i] * s[i] + 1 : drift[i];
            more += term + 1 < p[i];
        }
    }
    for (size_t i = 0; i < span->count; i++)
        drift[i] *= h[i] * mobility[i] * on[i] / (d[i] * d[i]) * v[i] * g[i];
}

/* ---- Joglekar ---- */

OHP_VECTORISED static void from_odds(const ohp_span *span, const double *y, double *restrict x) {
    for (size_t i = 0; i < span->count; i++) x[i] = -y[i];
    span->exp(x, span->count);
    for (size_t i = 0; i < span->count; i++) x[i] = 1 / (1 + x[i]);
}

static void odds_conductance(const ohp_span *span, const double *y, double *g) {
    double x[OHP_SPAN] = {0};
    from_odds(span, y, x);
    conductance(span, x, g);
}

static void odds_states(const ohp_span *span, double *initial, double *low, double *high) {
    const double *x = OHP_VALUES(span, config, x_initial);
    for (size_t i = 0; i < span->count; i++) {
        initial[i] = i && x[i] == x[i - 1] ? initial[i - 1]
                                           : ohp_clamp(log(x[i] / (1 - x[i])), -WIDEST_ODDS, WIDEST_ODDS);
        low[i] = -WIDEST_ODDS;
        high[i] = WIDEST_ODDS;
    }
}

/* x shrinks by exp(-a) over half the step, so 1 / odds becomes exp(a) / odds + exp(a) - 1. */
static void decay_odds(const ohp_span *span, const double *h, double *y) {
    const double *tau = OHP_VALUES(span, config, tau);
    for (size_t i = 0; i < span->count; i++) {
        if (tau[i] == 0 || h[i] == 0) continue;
        double a = h[i] / (2 * tau[i]), lost = -expm1(-a);
        y[i] = y[i] < 0 ? y[i] - a - log1p(lost * exp(y[i])) : -a - log(exp(-y[i]) + lost);
    }
}

/* ln x for a positive x, in a form that vectorises. With x = 2^k m and m near 1, it is k ln 2 + 2 atanh(z),
 * where z = (m - 1) / (m + 1). */
static inline double vector_log(double x) {
    union {
        double real;
        uint64_t bits;
    } m = {.real = x}, k;
    uint64_t exponent = (m.bits + (UINT64_C(0x3FF0000000000000) - UINT64_C(0x3FE6A09E667F3BCD))) >> 52;
    m.bits -= (exponent - 1023) << 52;                /* from sqrt(1/2) to sqrt(2) */
    k.bits = UINT64_C(0x4330000000000000) | exponent; /* 2^52 + exponent */
    double z = (m.real - 1) / (m.real + 1), series = 0;
#pragma GCC unroll 10
    for (int power = 19; power > 0; power -= 2) series = series * z * z + 1.0 / power;
    return (k.real - (0x1p52 + 1023)) * M_LN2 + 2 * z * series;
}

/* dy/dt = P - (1 + exp(y)) / tau is linear in w = exp(-y). So with a = h / tau - P h,
 *     w becomes exp(a - y) + exp(max(a, 0)) (h / tau)(1 - exp(-|a|)) / |a|.
 * The larger of the two exponents is taken out of the sum, since either may be in the millions. */
OHP_VECTORISED static void drift_and_decay(const ohp_span *span, const double *y, const double *drift,
                                           const double *h, double share, double *restrict moved) {
    const double *tau = OHP_VALUES(span, config, tau);
    double decay[OHP_SPAN], a[OHP_SPAN], left[OHP_SPAN] = {0}, ratio[OHP_SPAN] = {0};
    for (size_t i = 0; i < span->count; i++) {
        decay[i] = tau[i] > 0 ? share * h[i] / tau[i] : 0;
        a[i] = decay[i] - 4 * share * drift[i];
        left[i] = -fabs(a[i]);
        ratio[i] = -fabs(a[i] - y[i] - (a[i] > 0 ? a[i] : 0));
    }
    span->exp(left, span->count);
    span->exp(ratio, span->count);
    for (size_t i = 0; i < span->count; i++) {
        double size = fabs(a[i]), kept = a[i] - y[i], added = a[i] > 0 ? a[i] : 0;
        double factor =
            decay[i] * (size > 1e-3 ? (1 - left[i]) / size : 1 - size / 2 * (1 - size / 3 * (1 - size / 4)));
        double logarithm = vector_log(kept > added ? 1 + factor * ratio[i] : ratio[i] + factor);
        double decayed = -(kept > added ? kept : added) - logarithm, plain = moved[i];
        moved[i] = decay[i] > 0 ? decayed : plain;
    }
}

/* 1 - s^2 = 4 x (1 - x), so the log odds move at 4 times the drift. This takes `share` of the step. */
OHP_VECTORISED static void move_joglekar(const ohp_span *span, const double *y, const double *drift,
                                         const double *h, double share, double *restrict moved) {
    const double *tau = OHP_VALUES(span, config, tau);
    int64_t decays = 0;
    for (size_t i = 0; i < span->count; i++) {
        moved[i] = y[i] + 4 * share * drift[i];
        decays += tau[i] > 0;
    }
    if (span->adaptive && decays) drift_and_decay(span, y, drift, h, share, moved);
}

/* A midpoint step. Fixed steps put it between halves of the decay, which is right only while h is short. */
OHP_VECTORISED static void flow_joglekar(const ohp_span *span, const double *v, const double *h, double *y) {
    double x[OHP_SPAN], s[OHP_SPAN] = {0}, drift[OHP_SPAN], moved[OHP_SPAN];
    if (!span->adaptive) decay_odds(span, h, y);
    for (size_t stage = 0; stage < 2; stage++) {
        from_odds(span, stage ? moved : y, x);
        for (size_t i = 0; i < span->count; i++) s[i] = 2 * x[i] - 1;
        find_drift(span, v, h, x, s, drift);
        move_joglekar(span, y, drift, h, stage ? 1 : 0.5, moved);
    }
    if (!span->adaptive) decay_odds(span, h, moved);
    for (size_t i = 0; i < span->count; i++) y[i] = ohp_clamp(moved[i], -WIDEST_ODDS, WIDEST_ODDS);
}

/* ---- Biolek ---- */

/* With s = x for a positive current and 1 - x otherwise, 1 - s^2 = (1 - s)(1 + s). So x relaxes towards an end,
 * at the rate found at `at`, and towards 0 by `decay`. This takes `share` of the step. */
OHP_VECTORISED static void move_biolek(const ohp_span *span, const double *v, const double *h, const double *at,
                                       const double *decay, double share, double *x) {
    double s[OHP_SPAN] = {0}, left[OHP_SPAN];
    for (size_t i = 0; i < span->count; i++) s[i] = v[i] > 0 ? at[i] : 1 - at[i];
    find_drift(span, v, h, at, s, left);
    for (size_t i = 0; i < span->count; i++) {
        double drift = fabs(left[i]) * (1 + s[i]), balance = decay[i] > 0 ? drift / (drift + decay[i]) : 1;
        s[i] = v[i] > 0 ? balance : 0; /* from here on, where x is heading */
        left[i] = -(drift + decay[i]) * share;
    }
    span->exp(left, span->count);
    for (size_t i = 0; i < span->count; i++) x[i] += (s[i] - x[i]) * (1 - left[i]);
}

/* A midpoint step. Fixed steps put it between halves of the decay, which is right only while h is short. */
OHP_VECTORISED static void flow_biolek(const ohp_span *span, const double *v, const double *h, double *x) {
    const double *tau = OHP_VALUES(span, config, tau);
    double within[OHP_SPAN] = {0}, around[OHP_SPAN], middle[OHP_SPAN] = {0}, adaptive = span->adaptive;
    for (size_t i = 0; i < span->count; i++) {
        double decay = tau[i] > 0 ? h[i] / tau[i] : 0;
        within[i] = adaptive * decay;
        around[i] = (within[i] - decay) / 2;
    }
    span->exp(around, span->count);
    for (size_t i = 0; i < span->count; i++) middle[i] = x[i] *= around[i];
    move_biolek(span, v, h, x, within, 0.5, middle);
    move_biolek(span, v, h, middle, within, 1, x);
    for (size_t i = 0; i < span->count; i++) x[i] *= around[i];
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    return c->p == floor(c->p) ? OHP_OK : ohp_blame(error, &c->p, "p, %g, is not a whole number", c->p);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, r_on), .type = OHP_REAL, .fallback = "100", .help = "The resistance at x = 1.",
     .min = 1e-100, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "ohm"},
    {OHP_KEY(config, r_off), .type = OHP_REAL, .fallback = "16000", .help = "The resistance at x = 0.",
     .min = 1e-100, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "ohm"},
    {OHP_KEY(config, thickness), .type = OHP_REAL, .fallback = "1e-8", .help = "D, the film's thickness.",
     .min = 1e-100, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "m"},
    {OHP_KEY(config, mobility), .type = OHP_REAL, .fallback = "1e-14", .help = "mu, the dopants' mobility.",
     .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "m^2/(V s)"},
    {OHP_KEY(config, p), .type = OHP_REAL, .fallback = "1", .help = "The window's exponent, a whole number.",
     .min = 1, .max = 100, .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, tau), .type = OHP_REAL, .fallback = "0", .help = "The time constant of decay; 0 for none.",
     .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "s"},
    {OHP_KEY(config, x_initial), .type = OHP_REAL, .fallback = "0.5", .help = "The first state.", .min = 0,
     .max = 1, .flags = OHP_PER_MEMBER},
    {0},
};

#define SPICE_G "1/(r_on*$x + r_off*(1-$x))"
#define SPICE_PUSH "mobility*r_on/(thickness*thickness)*$v*" SPICE_G
#define SPICE_DECAY "(tau > 0)/max(tau, 1e-30)"
/* The window over x (1 - x), in terms of q = 4 x (1 - x). It tends to 4 p at either end. */
#define SPICE_Q "max(4*$x*(1-$x), 1e-7)"
/* 1 / (1 - x) = 1 + exp(y), continued as a straight line where x is 1 to nine digits. */
#define SPICE_ODDS_DECAY "(1 + exp(min($y, 20))*max($y - 19, 1))"
#define SPICE_ODDS_WINDOW "4*(1 - pow(max(1 - " SPICE_Q ", 1e-30), p))/" SPICE_Q

const ohp_law ohp_joglekar = {
    .kind = {.name = "joglekar",
             .help = "Linear drift, dx/dt = (mu R_on / D^2) I f - x / tau, with f = 1 - (2x - 1)^2p.",
             .params = PARAMS,
             .size = sizeof(config),
             .check = check},
    .conductance = odds_conductance,
    .states = odds_states,
    .flow = flow_joglekar,
    .spice_conductance = SPICE_G,
    .spice_rate = SPICE_PUSH "*" SPICE_ODDS_WINDOW " - " SPICE_ODDS_DECAY "*" SPICE_DECAY,
    .usual_dt = 0.1,
    .in_log_odds = true};
const ohp_law ohp_biolek = {
    .kind = {.name = "biolek",
             .help = "Linear drift, dx/dt = (mu R_on / D^2) I f - x / tau, with f = 1 - (x - step(-I))^2p.",
             .params = PARAMS,
             .size = sizeof(config),
             .check = check},
    .conductance = conductance,
    .states = states,
    .flow = flow_biolek,
    .spice_conductance = SPICE_G,
    .spice_rate = SPICE_PUSH "*(1 - pow(abs($x-u(-$v)), 2*p)) - $x*" SPICE_DECAY,
    .usual_dt = 0.1};
