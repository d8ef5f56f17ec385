/* Steps a bank a span at a time, so that the temporaries stay in the nearest cache. */
#include "reservoir/device/bank.h"

#include <math.h>
#include <string.h>

/* A device has moved once its state has covered one share of its range, and is at a limit within another. */
static const double MOVED = 1e-3, LIMIT = 1e-9;
/* At x = 1/2, this much in log odds is the whole range of x. */
static const double LOG_ODDS_RANGE = 4;

typedef struct {
    _Alignas(64) double at[OHP_SPAN];
} span_array;

typedef struct {
    span_array initial, low, high;
} limits;

#define EACH_SPAN(bank, first, span)                                                                           \
    for (size_t first = 0; (first) < (bank)->size && (ohp_bank_span(bank, first, &(span)), true);              \
         (first) += OHP_SPAN)

static void find_limits(const ohp_bank *bank, const ohp_span *span, limits *l) {
    if (bank->law->states)
        bank->law->states(span, l->initial.at, l->low.at, l->high.at);
    else
        *l = (limits){0};
}

/* Fills as much of an array as any of the bank's spans needs. */
OHP_VECTORISED static void repeat(const ohp_bank *bank, const ohp_lanes *lanes, double factor,
                                  double *restrict out) {
    for (size_t i = 0, count = ohp_min(OHP_SPAN, bank->size); i < count; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++) out[i + j] = lanes->lane[j] * factor;
}

OHP_VECTORISED static void find_drops(const ohp_bias *bias, size_t first, size_t count, double *restrict v) {
    const double *drops = bias->drops + first;
    for (size_t i = 0; i < count; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++) v[i + j] = bias->level.lane[j] * drops[i + j];
}

static void apply_polarity(const ohp_bank *bank, size_t count, double *v) {
    if (bank->config->polarity != OHP_UNSIGNED) return;
    for (size_t i = 0; i < count; i++) v[i] = fabs(v[i]);
}

static void hold(const ohp_bank *bank, size_t first, size_t count, double *x) {
    for (size_t i = 0; bank->held && i < count; i++)
        x[i] = isnan(bank->held[first + i]) ? x[i] : bank->held[first + i];
}

void ohp_bank_flow_span(const ohp_bank *bank, const ohp_span *span, size_t first, double *v, const double *h,
                        double *x) {
    apply_polarity(bank, span->count, v);
    bank->law->flow(span, v, h, x);
    hold(bank, first, span->count, x);
}

/* Returns whether any conductance changed. Once one is known to have, there is no need to compare. */
static bool update_conductances(const ohp_bank *bank, const ohp_span *span, const double *x, double *g,
                                bool changed) {
    span_array before;
    if (!changed) memcpy(before.at, g, span->count * sizeof *g);
    bank->law->conductance(span, x, g);
    return changed || memcmp(before.at, g, span->count * sizeof *g) != 0;
}

bool ohp_bank_flow(ohp_bank *bank, const double *from, const ohp_bias *bias, const ohp_lanes *h, double *to) {
    span_array v, seconds;
    ohp_span span;
    bool changed = false;
    repeat(bank, h, 1, seconds.at);
    EACH_SPAN(bank, first, span) {
        find_drops(bias, first, span.count, v.at);
        if (from != to) memcpy(to + first, from + first, span.count * sizeof *to);
        ohp_bank_flow_span(bank, &span, first, v.at, seconds.at, to + first);
        changed = update_conductances(bank, &span, to + first, bank->g + first, changed);
    }
    return changed;
}

OHP_VECTORISED static void find_distances(size_t count, const limits *l, const double *x, const double *other_x,
                                          const double *g, const double *other_g, double *restrict distances) {
    for (size_t i = 0; i < count; i++) {
        /* The larger of two ratios, with one division. */
        double of_state = fabs(x[i] - other_x[i]) * g[i], range = l->high.at[i] - l->low.at[i];
        double of_conductance = fabs(g[i] - other_g[i]) * range;
        distances[i] = (of_state > of_conductance ? of_state : of_conductance) / (range * g[i] + 1e-300);
    }
}

/* A state that has changed sign must still be near its conductance at 0. Otherwise it is as wrong as can be. */
OHP_VECTORISED static void flag_leaps(const ohp_span *span, const double *from, const double *x,
                                      const double *g, double *restrict distances) {
    static const span_array ZEROS;
    span_array open;
    int64_t crossings = 0;
    for (size_t i = 0; i < span->count; i++) crossings += from[i] * x[i] < 0;
    if (!crossings) return;
    span->law->conductance(span, ZEROS.at, open.at);
    for (size_t i = 0; i < span->count; i++)
        if (from[i] * x[i] < 0 && g[i] > 2 * open.at[i]) distances[i] = INFINITY;
}

OHP_VECTORISED void ohp_note_largest(const double *values, size_t count, size_t width,
                                     ohp_lanes *restrict largest) {
    ohp_lanes most = *largest;
    for (size_t i = 0; i < count; i += OHP_STRIP) {
#pragma GCC unroll 1 /* so that this loop is the one that is vectorised */
        for (size_t j = 0; j < OHP_STRIP; j++)
            most.lane[j] = fabs(values[i + j]) > most.lane[j] ? fabs(values[i + j]) : most.lane[j];
    }
    for (size_t j = OHP_STRIP - 1; j >= width; j--)
        if (most.lane[j] > most.lane[j - width]) most.lane[j - width] = most.lane[j];
    *largest = most;
}

ohp_lanes ohp_bank_disagreement(const ohp_bank *bank, const double *from, const ohp_substep *substeps,
                                size_t count, const ohp_lanes *h, const double *other, const bool *ignored) {
    span_array v, seconds[OHP_MOST_SUBSTEPS], x, g, distances = {0};
    limits l;
    ohp_span span;
    ohp_lanes worst = {0};
    for (size_t k = 0; k < count; k++) repeat(bank, h, substeps[k].share, seconds[k].at);
    EACH_SPAN(bank, first, span) {
        memcpy(x.at, from + first, span.count * sizeof *x.at);
        for (size_t k = 0; k < count; k++) {
            find_drops(substeps[k].bias, first, span.count, v.at);
            ohp_bank_flow_span(bank, &span, first, v.at, seconds[k].at, x.at);
        }
        bank->law->conductance(&span, x.at, g.at);
        find_limits(bank, &span, &l);
        for (size_t i = 0; bank->law->in_log_odds && i < span.count; i++)
            l.high.at[i] = l.low.at[i] + LOG_ODDS_RANGE;
        find_distances(span.count, &l, x.at, other + first, g.at, bank->law->jumps ? g.at : bank->g + first,
                       distances.at);
        if (bank->law->opens_at_zero) flag_leaps(&span, from + first, x.at, g.at, distances.at);
        for (size_t i = 0; ignored && i < span.count; i++)
            distances.at[i] = ignored[first + i] ? 0 : distances.at[i];
        /* The padding must not count: a lone member has some, and a full batch has none. */
        for (size_t i = bank->devices * bank->width - first; i < span.count; i++) distances.at[i] = 0;
        ohp_note_largest(distances.at, span.count, bank->width, &worst);
    }
    return worst;
}

size_t ohp_bank_ticks_due(const ohp_bank *bank, size_t samples) {
    /* A tick that falls on a sample's end belongs to it, whatever the rounding. */
    return (size_t)((double)samples * (bank->dt / bank->clock) * (1 + 1e-14)) - bank->ticks;
}

bool ohp_bank_tick(ohp_bank *bank, const ohp_bias *bias) {
    ohp_span span = {
        .clock = bank->clock, .random = &bank->random, .tick = bank->ticks++, .width = bank->width};
    span_array v;
    bool changed = false;
    EACH_SPAN(bank, first, span) {
        span.first = first;
        find_drops(bias, first, span.count, v.at);
        apply_polarity(bank, span.count, v.at);
        if (!bank->law->tick(&span, v.at, bank->g + first, bank->x + first)) continue;
        hold(bank, first, span.count, bank->x + first);
        changed = update_conductances(bank, &span, bank->x + first, bank->g + first, changed);
    }
    return changed;
}

void ohp_bank_show(const ohp_bank *bank, double *states) {
    for (size_t i = 0; i < bank->devices; i++) states[i] = ohp_shown_state(bank->law, bank->x[i]);
}

void ohp_bank_stick(ohp_bank *bank) {
    for (size_t i = 0; i < bank->stuck.count; i++) {
        size_t first = bank->stuck.items[i] * bank->width;
        memcpy(bank->held + first, bank->x + first, bank->width * sizeof *bank->x);
    }
}

ohp_status ohp_bank_archive(ohp_bank *bank, const ohp_archive *archive, bool stuck, ohp_error *error) {
    OHP_TRY(ohp_archive_values(archive, "device_states", bank->x, NULL, bank->devices, error));
    OHP_TRY(ohp_archive_count(archive, "ticks", &bank->ticks, error));
    ohp_bank_settle(bank);
    if (stuck) ohp_bank_stick(bank);
    return OHP_OK;
}

void ohp_bank_limit(const ohp_bank *bank, double *x) {
    limits l;
    ohp_span span;
    EACH_SPAN(bank, first, span) {
        find_limits(bank, &span, &l);
        for (size_t i = 0; i < span.count; i++)
            x[first + i] = ohp_clamp(x[first + i], l.low.at[i], l.high.at[i]);
    }
}

void ohp_bank_settle(ohp_bank *bank) {
    ohp_span span;
    ohp_bank_limit(bank, bank->x);
    if (bank->frozen) return;
    EACH_SPAN(bank, first, span) bank->law->conductance(&span, bank->x + first, bank->g + first);
}

OHP_VECTORISED static void widen(const double *x, size_t count, double *restrict lowest,
                                 double *restrict highest) {
    for (size_t i = 0; i < count; i++) {
        lowest[i] = x[i] < lowest[i] ? x[i] : lowest[i];
        highest[i] = x[i] > highest[i] ? x[i] : highest[i];
    }
}

void ohp_bank_track(ohp_bank *bank) { widen(bank->x, bank->size, bank->lowest, bank->highest); }

const ohp_metric ohp_devices_moved = {.name = "devices_moved",
                                      .label = "Share of devices that moved",
                                      .max = 1,
                                      .help =
                                          "The share of devices whose state covered over 0.1% of its range."};
const ohp_metric ohp_devices_saturated = {
    .name = "devices_saturated",
    .label = "Share of devices that saturated",
    .max = 1,
    .help = "The share of devices that reached a limit that they did not start at."};

void ohp_bank_report(const ohp_bank *bank, size_t member, ohp_outcome *outcome) {
    limits l;
    ohp_span span;
    double moved = 0, saturated = 0;
    EACH_SPAN(bank, first, span) {
        find_limits(bank, &span, &l);
        for (size_t i = member; i < span.count && first + i < bank->devices * bank->width; i += bank->width) {
            const ohp_law *law = bank->law;
            double lowest = ohp_shown_state(law, bank->lowest[first + i]),
                   highest = ohp_shown_state(law, bank->highest[first + i]);
            double initial = ohp_shown_state(law, l.initial.at[i]), low = ohp_shown_state(law, l.low.at[i]),
                   high = ohp_shown_state(law, l.high.at[i]);
            double near = LIMIT * (high - low);
            moved += highest - lowest > MOVED * (high - low);
            saturated += (lowest <= low + near && initial > low + near) ||
                         (highest >= high - near && initial < high - near);
        }
    }
    ohp_outcome_score(outcome, ohp_devices_moved, moved / (double)bank->devices);
    ohp_outcome_score(outcome, ohp_devices_saturated, saturated / (double)bank->devices);
}

ohp_extent ohp_bank_extent(const ohp_bank *bank, size_t member) {
    limits l;
    ohp_span span;
    span_array g[2];
    double least = INFINITY, greatest = 0, range = 0;
    EACH_SPAN(bank, first, span) {
        find_limits(bank, &span, &l);
        bank->law->conductance(&span, l.low.at, g[0].at);
        bank->law->conductance(&span, l.high.at, g[1].at);
        for (size_t i = member; i < span.count; i += bank->width) {
            range = fmax(range, bank->law->in_log_odds ? LOG_ODDS_RANGE : l.high.at[i] - l.low.at[i]);
            for (size_t end = 0; end < 2; end++) {
                greatest = fmax(greatest, g[end].at[i]);
                if (g[end].at[i] > 0) least = fmin(least, g[end].at[i]);
            }
        }
    }
    return (ohp_extent){.least = least, .greatest = greatest, .range = range};
}
