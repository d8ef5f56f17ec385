/* One step of a layer of neurons. */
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

INLINE void activate(const ohp_layer *layer, ohp_activation f, size_t first, size_t end) {
    vec leak = load(layer->leak.lane), keep = 1 - leak, *next = (vec *)layer->next;
    const vec *state = (const vec *)layer->state;
    for (size_t i = first * STRIP_VECS; i < end * STRIP_VECS; i++) {
        vec fired = f == OHP_TANH ? vec_tanh(next[i]) : f == OHP_SIGMOID ? vec_sigmoid(next[i]) : next[i];
        next[i] = fused(leak, fired, keep * state[i]);
    }
}

void KERNEL(propagate)(const ohp_layer *shared, size_t first_slice, size_t end_slice) {
    const ohp_layer copy = *shared, *layer = &copy; /* so that stores cannot alias it */
    vec gain = load(layer->gain.lane), input_gain = load(layer->input_gain.lane),
        bias_gain = load(layer->bias_gain.lane);
    KERNEL(sum_links)(&shared->links, layer->state, first_slice, end_slice, (strip *)layer->next);
    for (size_t slice = first_slice; slice < end_slice; slice++) {
        strip inputs = sum_inputs(layer, slice);
        const strip *kick = (const strip *)layer->kick + slice;
        strip *total = (strip *)layer->next + slice;
        EACH_VEC(v) {
            vec offset = fused(bias_gain, load_shared(layer->bias + slice * OHP_STRIP, v), kick->v[v]);
            total->v[v] = fused(gain, total->v[v], fused(input_gain, inputs.v[v], offset));
        }
        if (layer->changes) add_changes(layer, slice, total);
    }
    switch (layer->activation) {
    case OHP_TANH: activate(layer, OHP_TANH, first_slice, end_slice); break;
    case OHP_SIGMOID: activate(layer, OHP_SIGMOID, first_slice, end_slice); break;
    case OHP_LINEAR: activate(layer, OHP_LINEAR, first_slice, end_slice); break;
    }
}
