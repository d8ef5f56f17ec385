/* The end of a layer's step, for one slice: from the sums over its links to its next states. The sums are bound
 * by loads and this by arithmetic, so doing it slice by slice lets the processor overlap the two. */
#pragma once

#include "numeric/kernels/batch.h"
#include "numeric/kernels/exponential.h"

INLINE void add_changes(const ohp_layer *layer, size_t slice, strip *sum) {
    const ohp_sliced *links = &layer->links;
    const real *state = (const real *)layer->state;
    for (size_t term = links->start[slice]; term < links->start[slice + 1]; term++) {
        EACH_VEC(v) {
            vec source = links->sources ? gather_strip(state, links->sources + term * OHP_STRIP, v)
                                        : spread(state[term - links->start[slice]]);
            sum->v[v] = fused(((const strip *)layer->changes)[term].v[v], source, sum->v[v]);
        }
    }
}

INLINE strip sum_inputs(const ohp_layer *layer, size_t slice) {
    strip sum = {0};
    const real *input = (const real *)layer->input;
    for (size_t k = 0; k < layer->inputs; k++) {
        const double *weights = layer->input_weights + (k * layer->links.slices + slice) * OHP_STRIP;
        EACH_VEC(v) sum.v[v] = fused(load_shared(weights, v), spread(input[k]), sum.v[v]);
    }
    return sum;
}

INLINE void fire(const ohp_layer *layer, size_t slice, strip total) {
    strip inputs = sum_inputs(layer, slice);
    EACH_VEC(v) {
        vec offset = fused(load(layer->bias_gain.lane), load_shared(layer->bias + slice * OHP_STRIP, v),
                           layer->extra_drive ? ((const strip *)layer->extra_drive)[slice].v[v] : (vec){0});
        total.v[v] =
            fused(load(layer->gain.lane), total.v[v], fused(load(layer->input_gain.lane), inputs.v[v], offset));
    }
    if (layer->changes) add_changes(layer, slice, &total);
    if (layer->activation == OHP_TANH)
        EACH_VEC(v) total.v[v] = vec_tanh(total.v[v]);
    if (layer->activation == OHP_SIGMOID)
        EACH_VEC(v) total.v[v] = vec_sigmoid(total.v[v]);
    vec leak = load(layer->leak.lane);
    EACH_VEC(v)
        ((strip *)layer->next)[slice].v[v] =
            fused(leak, total.v[v], (1 - leak) * ((const strip *)layer->state)[slice].v[v]);
}
