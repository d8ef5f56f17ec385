/* The filament of Hochstetter et al. (2021). Its state L grows above v_set and shrinks towards
 * zero below v_reset. */
#include <math.h>

#include "reservoir/device/law.h"

typedef struct {
    double v_set, v_reset, l_critical, l_max, b, g_off, g_on;
} growth;

typedef struct {
    growth growth;
    double widest_gap, barrier, area;
} tunnelling;

OHP_VECTORISED static void binary_conductance(const ohp_span *span, const double *x, double *restrict g) {
    const double *critical = OHP_VALUES(span, growth, l_critical), *off = OHP_VALUES(span, growth, g_off),
                 *on = OHP_VALUES(span, growth, g_on);
    for (size_t i = 0; i < span->count; i++) {
        double open = off[i], closed = on[i];
        g[i] = fabs(x[i]) >= critical[i] ? closed : open;
    }
}

/* Simmons' conductance at low bias across a gap d, in series with g_on and beside g_off:
 *     G = area (3 sqrt(2 m phi) / 2d) (e / h)^2 exp(-4 pi d sqrt(2 m phi) / h).
 * In nm and eV, its constants are: */
#define SIMMONS_DECAY 10.246334
#define SIMMONS_SCALE 4.738214e-5

OHP_VECTORISED static void tunnelling_conductance(const ohp_span *span, const double *x, double *restrict g) {
    const double *critical = OHP_VALUES(span, growth, l_critical), *off = OHP_VALUES(span, growth, g_off),
                 *on = OHP_VALUES(span, growth, g_on);
    const double *widest = OHP_VALUES(span, tunnelling, widest_gap),
                 *barrier = OHP_VALUES(span, tunnelling, barrier), *area = OHP_VALUES(span, tunnelling, area);
    double resistance[OHP_SPAN];
    for (size_t i = 0; i < span->count; i++) {
        double gap = widest[i] * ohp_clamp(1 - fabs(x[i]) / critical[i], 0, 1), root = sqrt(barrier[i]);
        resistance[i] = gap / (SIMMONS_SCALE * area[i] * root);
        g[i] = ohp_clamp(SIMMONS_DECAY * root * gap, 0, 500);
    }
    span->exp(g, span->count);
    for (size_t i = 0; i < span->count; i++) g[i] = off[i] + 1 / (1 / on[i] + resistance[i] * g[i]);
}

OHP_VECTORISED static void states(const ohp_span *span, double *restrict initial, double *restrict low,
                                  double *restrict high) {
    for (size_t i = 0; i < span->count; i++) {
        initial[i] = 0;
        high[i] = OHP_VALUES(span, growth, l_max)[i];
        low[i] = -high[i];
    }
}

/* dL/dt = (|V| - v_set) sgn V above v_set, and b (|V| - v_reset) sgn L below v_reset. */
OHP_VECTORISED static void flow(const ohp_span *span, const double *v, const double *h, double *restrict x) {
    const double *set = OHP_VALUES(span, growth, v_set), *reset = OHP_VALUES(span, growth, v_reset);
    const double *most = OHP_VALUES(span, growth, l_max), *b = OHP_VALUES(span, growth, b);
    for (size_t i = 0; i < span->count; i++) {
        double grown = h[i] * (v[i] - ohp_clamp(v[i], -set[i], set[i])),
               lost = h[i] * b[i] * ohp_clamp(reset[i] - fabs(v[i]), 0, INFINITY);
        x[i] = ohp_clamp(x[i] + grown - ohp_clamp(x[i], -lost, lost), -most[i], most[i]);
    }
}

static ohp_status check(const void *values, ohp_error *error) {
    const growth *c = values;
    if (c->v_reset > c->v_set)
        return ohp_blame(error, &c->v_reset, "v_reset, %g, is above v_set, %g", c->v_reset, c->v_set);
    if (c->l_critical > c->l_max)
        return ohp_blame(error, &c->l_critical, "l_critical, %g, is above l_max, %g", c->l_critical, c->l_max);
    return OHP_OK;
}

enum { TUNNELLING_KEYS = 3 };
static const ohp_param PARAMS[] = {
    {OHP_KEY(tunnelling, widest_gap), .type = OHP_REAL, .fallback = "5",
     .help = "The gap at L = 0. It closes linearly, at l_critical.", .min = 0, .max = INFINITY,
     .flags = OHP_PER_MEMBER, .unit = "nm"},
    {OHP_KEY(tunnelling, barrier), .type = OHP_REAL, .fallback = "0.81", .help = "The barrier's height.",
     .min = 0, .max = INFINITY, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "eV"},
    {OHP_KEY(tunnelling, area), .type = OHP_REAL, .fallback = "0.17", .help = "The filament's cross-section.",
     .min = 0, .max = INFINITY, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "nm^2"},
    {OHP_KEY(growth, v_set), .type = OHP_REAL, .fallback = "0.01", .help = "It grows above this.", .min = 0,
     .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "V"},
    {OHP_KEY(growth, v_reset), .type = OHP_REAL, .fallback = "0.005", .help = "It shrinks below this.",
     .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "V"},
    {OHP_KEY(growth, l_critical), .type = OHP_REAL, .fallback = "0.01",
     .help = "The length that bridges the gap.", .min = 0, .max = INFINITY,
     .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "V s"},
    {OHP_KEY(growth, l_max), .type = OHP_REAL, .fallback = "0.015", .help = "The greatest length.", .min = 0,
     .max = INFINITY, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "V s"},
    {OHP_KEY(growth, b), .type = OHP_REAL, .fallback = "10",
     .help = "How much faster it shrinks than it grows.", .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER},
    {OHP_KEY(growth, g_off), .type = OHP_REAL, .fallback = "7.77e-8",
     .help = "The conductance with no filament.", .min = 1e-100, .max = 1e100, .flags = OHP_PER_MEMBER,
     .unit = "S"},
    {OHP_KEY(growth, g_on), .type = OHP_REAL, .fallback = "7.77e-5",
     .help = "The conductance of a whole filament.", .min = 1e-100, .max = 1e100, .flags = OHP_PER_MEMBER,
     .unit = "S"},
    {0},
};

#define SPICE_GAP "widest_gap*max(1 - abs($x)/l_critical, 0)"
#define SPICE_RATE                                                                                             \
    "$v - min(max($v, -v_set), v_set) - b*max(v_reset - abs($v), 0)*min(max(1e5*$x/l_critical, -1), 1)"
/* The binary filament's jump becomes a steep ramp. A filament that the voltage is shortening must not come to
 * rest on it, as it would where v_reset < |V| < v_set, so there it is pushed on through. */
#define SPICE_CLOSED "min(max(1e5*(abs($x)/l_critical - 1), 0), 1)"
#define SPICE_CROSSING "($v*$x < 0)*$v*4*" SPICE_CLOSED "*(1 - " SPICE_CLOSED ")"

const ohp_law ohp_filament = {
    .kind = {.name = "filament",
             .help = "A filament that grows across a tunnel gap, and dissolves at low voltage.",
             .params = PARAMS,
             .size = sizeof(tunnelling),
             .check = check},
    .conductance = tunnelling_conductance,
    .states = states,
    .flow = flow,
    .spice_conductance = "g_off + 1/(1/g_on + " SPICE_GAP "/(" OHP_QUOTED(
        SIMMONS_SCALE) "*area*sqrt(barrier))*exp(" OHP_QUOTED(SIMMONS_DECAY) "*sqrt(barrier)*" SPICE_GAP "))",
    .spice_rate = SPICE_RATE,
    .usual_dt = 0.01,
    .abrupt = true,
    .opens_at_zero = true};
const ohp_law ohp_binary_filament = {
    .kind =
        {.name = "binary_filament",
         .help =
             "The same filament with no tunnelling: G is g_on once |L| reaches l_critical, and g_off before.",
         .params = PARAMS + TUNNELLING_KEYS,
         .size = sizeof(growth),
         .check = check},
    .conductance = binary_conductance,
    .states = states,
    .flow = flow,
    .spice_conductance = "g_off + (g_on-g_off)*" SPICE_CLOSED,
    .spice_rate = SPICE_RATE " + " SPICE_CROSSING,
    .usual_dt = 0.001,
    .jumps = true,
    .abrupt = true,
    .opens_at_zero = true};
