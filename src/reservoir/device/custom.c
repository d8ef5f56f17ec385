#include "reservoir/device/law.h"

#include <math.h>
#include <string.h>

#include "io/text.h"

typedef struct {
    ohp_law law;
    const ohp_device *device;
} custom;

static const ohp_device *device_of(const ohp_span *span) { return ((const custom *)span->law)->device; }

static void conductance(const ohp_span *span, const double *x, double *g) {
    device_of(span)->conductance(span->count, span->values, x, g);
    for (size_t i = 0; i < span->count; i++)
        g[i] = g[i] >= 0 ? g[i] : NAN; /* the solver needs that, so the run fails */
}

static void states(const ohp_span *span, double *initial, double *low, double *high) {
    const ohp_device *device = device_of(span);
    for (size_t i = 0; i < span->count; i++) {
        initial[i] = device->initial;
        low[i] = device->low;
        high[i] = device->high;
    }
}

/* The midpoint rule. */
static void flow(const ohp_span *span, const double *v, const double *h, double *x) {
    const ohp_device *device = device_of(span);
    double rate[OHP_SPAN], middle[OHP_SPAN] = {0};
    device->rate(span->count, span->values, x, v, rate);
    for (size_t i = 0; i < span->count; i++)
        middle[i] = ohp_clamp(x[i] + h[i] / 2 * rate[i], device->low, device->high);
    device->rate(span->count, span->values, middle, v, rate);
    for (size_t i = 0; i < span->count; i++) x[i] = ohp_clamp(x[i] + h[i] * rate[i], device->low, device->high);
}

static ohp_status check(const ohp_device *device, ohp_error *error) {
    if (!device->name || !device->conductance || !device->rate)
        return ohp_fail(error, OHP_BAD_INPUT, "a device needs a name, a conductance and a rate");
    if (device->key_count > OHP_MOST_DEVICE_KEYS)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: a device has at most %d keys", device->name,
                        OHP_MOST_DEVICE_KEYS);
    if (!(device->low < device->high && device->low <= device->initial && device->initial <= device->high &&
          isfinite(device->high - device->low)))
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: the state needs finite limits, low < high, with `initial` between them",
                        device->name);
    for (size_t k = 0; k < device->key_count; k++)
        if (!device->keys[k].name || strcmp(device->keys[k].name, "kind") == 0 ||
            ohp_param_find(ohp_devices.common, device->keys[k].name))
            return ohp_fail(error, OHP_BAD_INPUT, "%s: key %zu needs a name of its own", device->name, k + 1);
    return OHP_OK;
}

ohp_status ohp_custom_law(ohp_arena *arena, const ohp_device *device, const ohp_law **law, ohp_error *error) {
    OHP_TRY(check(device, error));
    ohp_param *params = OHP_NEW(arena, ohp_param, device->key_count + 1);
    for (size_t k = 0; params && k < device->key_count; k++) {
        const ohp_device_key *key = &device->keys[k];
        params[k] = (ohp_param){.name = key->name,
                                .offset = k * sizeof(double),
                                .type = OHP_REAL,
                                .fallback = ohp_format(arena, "%s", ohp_shortest(key->value).text),
                                .help = "",
                                .min = key->min,
                                .max = key->max,
                                .flags = OHP_PER_MEMBER};
    }
    custom made = {.law = {.kind = {.name = device->name,
                                    .help = "",
                                    .params = params,
                                    .size = device->key_count * sizeof(double)},
                           .conductance = conductance,
                           .states = states,
                           .flow = flow},
                   .device = device};
    *law = OHP_KEEP(arena, made);
    return ohp_arena_check(arena, error);
}
