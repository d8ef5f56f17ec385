/* The atomic switch of Stockdill and Neshatian (2017): a tunnel gap that a filament can bridge. The state is 0
 * or 1. */
#include <math.h>

#include "reservoir/device/law.h"

typedef struct {
    double b, gap, g_on, field_threshold, current_threshold, p_on, p_off;
} config;

static void conductance(const ohp_span *span, const double *x, double *g) {
    const double *on = OHP_VALUES(span, config, g_on);
    ohp_tunnel(span, OHP_VALUES(span, config, b), OHP_VALUES(span, config, gap), g);
    for (size_t i = 0; i < span->count; i++) g[i] = x[i] > 0.5 ? on[i] : g[i];
}

static void states(const ohp_span *span, double *initial, double *low, double *high) {
    ohp_unit_states(span, NULL, initial, low, high);
}

/* Each switch's chance to flip at this tick. Returns whether any has one, as few do on most ticks. */
OHP_VECTORISED static bool find_chances(const ohp_span *span, const double *v, const double *g, const double *x,
                                        double *restrict chance) {
    const double *gap = OHP_VALUES(span, config, gap), *field = OHP_VALUES(span, config, field_threshold);
    const double *current = OHP_VALUES(span, config, current_threshold);
    const double *p_on = OHP_VALUES(span, config, p_on), *p_off = OHP_VALUES(span, config, p_off);
    int64_t any = 0;
    for (size_t i = 0; i < span->count; i++) {
        double to_close = p_on[i] * (fabs(v[i]) > field[i] * gap[i] ? 1.0 : 0.0);
        double to_open = p_off[i] * (fabs(v[i]) * g[i] > current[i] ? 1.0 : 0.0);
        chance[i] = x[i] > 0.5 ? to_open : to_close;
        any += chance[i] > 0;
    }
    return any;
}

static bool tick(const ohp_span *span, const double *v, const double *g, double *x) {
    double chance[OHP_SPAN];
    bool changed = false;
    if (!find_chances(span, v, g, x, chance)) return false;
    for (size_t i = 0; i < span->count; i++) {
        if (chance[i] == 0 || ohp_span_draw(span, i, 0) >= chance[i]) continue;
        x[i] = x[i] > 0.5 ? 0 : 1;
        changed = true;
    }
    return changed;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, b), .type = OHP_REAL, .fallback = "100", .help = "While off, G = exp(-b gap).", .min = 0,
     .max = INFINITY, .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, gap), .type = OHP_REAL, .fallback = "0.1",
     .help = "The gap's width, where the network gives none.", .min = 0, .max = INFINITY,
     .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, g_on), .type = OHP_REAL, .fallback = "10", .help = "The conductance while on.", .min = 0,
     .max = 1e100, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "S"},
    {OHP_KEY(config, field_threshold), .type = OHP_REAL, .fallback = "1",
     .help = "It may turn on when |V| / gap exceeds this.", .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER,
     .unit = "V per unit of gap"},
    {OHP_KEY(config, current_threshold), .type = OHP_REAL, .fallback = "1",
     .help = "It may turn off when |I| exceeds this.", .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER,
     .unit = "A"},
    {OHP_KEY(config, p_on), .type = OHP_REAL, .fallback = "0.1",
     .help = "The chance to turn on at each tick of the clock.", .min = 0, .max = 1, .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, p_off), .type = OHP_REAL, .fallback = "0",
     .help = "The chance to turn off at each tick of the clock.", .min = 0, .max = 1, .flags = OHP_PER_MEMBER},
    {0},
};

const ohp_law ohp_switch = {
    .kind =
        {.name = "switch",
         .help =
             "An atomic switch: a tunnel gap that a strong field may bridge and a strong current may break.",
         .params = PARAMS,
         .size = sizeof(config)},
    .conductance = conductance,
    .states = states,
    .tick = tick,
};
