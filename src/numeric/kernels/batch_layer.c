/* One step of a layer of neurons, for each form of its matrix. */
#include "numeric/kernels/neurons.h"

INLINE void step_sparse(const ohp_layer *layer, size_t first, size_t end) {
    const ohp_sliced *links = &layer->links;
    for (size_t slice = first; slice < end; slice++) {
        strip sum = {0};
        for (size_t i = links->start[slice] * OHP_STRIP; i < links->start[slice + 1] * OHP_STRIP;
             i += OHP_STRIP)
            EACH_VEC(v)
                sum.v[v] = fused(load_shared(links->weights + i, v),
                                 gather_strip((const real *)layer->state, links->sources + i, v), sum.v[v]);
        fire(layer, slice, sum);
    }
}

/* One sum waits four cycles for its last term, so `together` slices advance at once. Returns
 * where it stopped. */
INLINE size_t sum_dense(const ohp_layer *layer, size_t first, size_t end, size_t together, bool narrow) {
    const ohp_sliced *links = &layer->links;
    size_t nodes = links->start[1];
    for (; first + together <= end; first += together) {
        strip sum[OHP_STRIP];
        UNROLL for (size_t s = 0; s < together; s++) EACH_VEC(v) sum[s].v[v] = (vec){0};
        for (size_t k = 0; k < nodes; k++) {
            UNROLL for (size_t s = 0; s < together; s++) EACH_VEC(v) {
                size_t i = ((first + s) * nodes + k) * OHP_STRIP;
                vec weights = narrow ? load_narrow(links->narrow.weights + i + v * LANES)
                                     : load_shared(links->weights + i, v);
                sum[s].v[v] = fused(weights, spread(((const real *)layer->state)[k]), sum[s].v[v]);
            }
        }
        UNROLL for (size_t s = 0; s < together; s++) EACH_VEC(v)((strip *)layer->next)[first + s].v[v] =
            sum[s].v[v];
    }
    return first;
}

INLINE void step_dense(const ohp_layer *layer, size_t first, size_t end) {
    enum { TOGETHER = STRIP_VECS < 4 ? 4 / STRIP_VECS : 1 };
    size_t rest = WIDTH == 1 && layer->links.narrow.weights ? sum_dense(layer, first, end, TOGETHER, true)
                                                            : sum_dense(layer, first, end, TOGETHER, false);
    sum_dense(layer, rest, end, 1, false);
    for (size_t slice = first; slice < end; slice++) fire(layer, slice, ((strip *)layer->next)[slice]);
}

INLINE strip sum_narrow(const ohp_layer *layer, size_t pass, size_t slice) {
    const ohp_narrow *links = &layer->links.narrow;
    const size_t *start = links->start + pass * layer->links.slices + slice;
    strip sum;
    EACH_VEC(v) sum.v[v] = pass ? ((strip *)layer->next)[slice].v[v] : (vec){0};
    for (size_t i = start[0] * OHP_STRIP, end = start[1] * OHP_STRIP; i < end; i += OHP_STRIP)
        EACH_VEC(v)
            sum.v[v] = fused(load_narrow(links->weights + i + v * LANES),
                             gather_narrow(layer->state, links->sources + i + v * LANES), sum.v[v]);
    return sum;
}

INLINE void step_narrow(const ohp_layer *layer, size_t first, size_t end) {
    size_t last = layer->links.narrow.passes - 1;
    for (size_t pass = 0; pass < last; pass++)
        for (size_t slice = first; slice < end; slice++)
            ((strip *)layer->next)[slice] = sum_narrow(layer, pass, slice);
    for (size_t slice = first; slice < end; slice++) fire(layer, slice, sum_narrow(layer, last, slice));
}

#if LANES == 8 && WIDTH == 1
INLINE vec add_window(const ohp_layer *layer, size_t term, vec sum) {
    const ohp_windowed *links = &layer->links.windowed;
    const vec *window = (const vec *)layer->state + links->windows[2 * term + 1];
    __m512i picks = _mm512_srlv_epi64(_mm512_set1_epi32((int)links->windows[2 * term]),
                                      _mm512_set_epi64(28, 24, 20, 16, 12, 8, 4, 0));
    return fused(load(links->weights + term * OHP_STRIP), _mm512_permutex2var_pd(window[0], picks, window[1]),
                 sum);
}

INLINE void step_windowed(const ohp_layer *layer, size_t first, size_t end) {
    const size_t *start = layer->links.windowed.start;
    for (size_t slice = first; slice < end; slice += 2) {
        size_t a = start[slice], b = start[slice + 1], a_end = b, b_end = start[ohp_min(slice + 2, end)];
        vec sum_a = {0}, sum_b = {0};
        for (; a < a_end && b < b_end; a++, b++) {
            sum_a = add_window(layer, a, sum_a);
            sum_b = add_window(layer, b, sum_b);
        }
        for (; a < a_end; a++) sum_a = add_window(layer, a, sum_a);
        for (; b < b_end; b++) sum_b = add_window(layer, b, sum_b);
        fire(layer, slice, (strip){{sum_a}});
        if (slice + 1 < end) fire(layer, slice + 1, (strip){{sum_b}});
    }
}
#else
#define step_windowed(...) __builtin_unreachable() /* no such copy is made */
#endif

INLINE void step(const ohp_layer *layer, size_t first, size_t end) {
    const ohp_sliced *links = &layer->links;
    if (!links->sources)
        step_dense(layer, first, end);
    else if (WIDTH == 1 && links->windowed.start)
        step_windowed(layer, first, end);
    else if (WIDTH == 1 && links->narrow.weights)
        step_narrow(layer, first, end);
    else
        step_sparse(layer, first, end);
}

/* The usual layer is compiled on its own: with no branch after the sums, tanh's constants stay in registers. */
void KERNEL(propagate)(const ohp_layer *shared, size_t first, size_t end) {
    ohp_layer layer = *shared; /* so that stores cannot alias it */
    if (layer.activation != OHP_TANH || layer.inputs != 1 || layer.changes) {
        step(&layer, first, end);
        return;
    }
    layer.activation = OHP_TANH, layer.inputs = 1, layer.changes = NULL;
    step(&layer, first, end);
}
