/* Intrinsic plasticity. Each node fires y = f(a s + b) for its total input s, and moves a and b down the
 * gradient of the divergence between its outputs and a target distribution: normal for tanh (Schrauwen et al.
 * 2008), exponential for the sigmoid (Triesch 2005). */
#include <math.h>

#include "reservoir/esn/run.h"

typedef ohp_plasticity_config config;

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, rate), .type = OHP_REAL,
     .help = "The learning rate, such as 0.001. Giving it turns plasticity on.", .min = 0, .max = 1,
     .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, steps), .type = OHP_INTEGER, .fallback = "100",
     .help = "It adapts for this many steps, and then stops. Make the washout as long.", .min = 0,
     .max = INFINITY, .needs = OHP_WORDS("rate")},
    {OHP_KEY(config, mean), .type = OHP_REAL,
     .help = "The target mean. By default 0 for tanh, and 0.2 for the sigmoid.", .min = -1, .max = 1,
     .flags = OHP_PER_MEMBER, .needs = OHP_WORDS("rate")},
    {OHP_KEY(config, deviation), .type = OHP_REAL, .fallback = "0.2",
     .help = "The target standard deviation, for tanh.", .min = 0, .max = 1,
     .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .needs = OHP_WORDS("rate")},
    {0},
};

const ohp_kind ohp_plasticity_kind = {.name = "plasticity", .params = PARAMS, .size = sizeof(config)};

/* With plasticity the main layer only sums each node's input s. A second layer, which has no links, then
 * applies the activation to slope x s + offset. */
ohp_status ohp_plasticity_start(ohp_arena *arena, ohp_esn_run *r, ohp_error *error) {
    size_t size = r->net->padded * r->batch->width;
    r->slopes = OHP_NEW(arena, double, size);
    r->offsets = OHP_NEW(arena, double, size);
    r->fired = OHP_NEW(arena, double, size);
    double *driven = OHP_NEW(arena, double, size);
    ohp_sliced none = {.slices = r->net->packed.slices,
                       .start = OHP_NEW(arena, size_t, r->net->packed.slices + 1),
                       .weights = r->net->bias};
    r->firing = (ohp_layer){.links = none,
                            .bias = r->net->bias,
                            .activation = r->layer.activation,
                            .leak = r->layer.leak,
                            .extra_drive = driven,
                            .state = driven,
                            .next = r->fired};
    r->driven = driven;
    r->layer.activation = OHP_LINEAR;
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < size; i++) r->slopes[i] = 1;
    return OHP_OK;
}

static double offset_change(const config *c, bool sigmoid, double y) {
    double mean = isnan(c->mean) ? (sigmoid ? 0.2 : 0) : c->mean, variance = c->deviation * c->deviation;
    if (sigmoid) return c->rate * (1 - (2 + 1 / mean) * y + y * y / mean);
    return c->rate * (mean - y * (2 * variance + 1 - y * y + mean * y)) / variance;
}

void ohp_plasticity_fire(ohp_esn_run *r) {
    const ohp_batch *batch = r->batch;
    size_t size = r->net->padded * batch->width;
    for (size_t i = 0; i < size; i++) r->driven[i] = r->slopes[i] * r->other[i] + r->offsets[i];
    batch->kernels->propagate(&r->firing, 0, r->firing.links.slices);
    for (size_t m = 0; m < batch->width && batch->step < (size_t)r->config->plasticity.steps; m++) {
        const config *c = &((const ohp_esn_config *)batch->members[m].config)->plasticity;
        for (size_t i = m; i < size; i += batch->width) {
            double change = offset_change(c, r->config->activation == OHP_SIGMOID, r->fired[i]);
            r->slopes[i] += c->rate / r->slopes[i] + change * r->other[i];
            r->offsets[i] += change;
        }
    }
}
