/* A sliced matrix times a vector, in each form of the matrix. */
#include "numeric/kernels/batch.h"

INLINE void sum_sparse(const ohp_sliced *links, const real *state, size_t first, size_t end, strip *sums) {
    const double *weights = links->weights;
    const uint32_t *sources = links->sources;
    for (size_t slice = first; slice < end; slice++) {
        strip sum = {0};
        for (size_t i = links->start[slice] * OHP_STRIP; i < links->start[slice + 1] * OHP_STRIP;
             i += OHP_STRIP)
            EACH_VEC(v)
                sum.v[v] = fused(load_shared(weights + i, v), gather_strip(state, sources + i, v), sum.v[v]);
        EACH_VEC(v) sums[slice].v[v] = sum.v[v];
    }
}

/* One sum waits four cycles for its last term, so `together` slices advance at once. Returns where it stopped.
 */
INLINE size_t sum_dense(const ohp_sliced *links, const real *state, size_t first, size_t end, size_t together,
                        bool narrow, strip *sums) {
    size_t nodes = links->start[1];
    for (; first + together <= end; first += together) {
        strip sum[OHP_STRIP];
        UNROLL for (size_t s = 0; s < together; s++) EACH_VEC(v) sum[s].v[v] = (vec){0};
        for (size_t k = 0; k < nodes; k++) {
            UNROLL for (size_t s = 0; s < together; s++) EACH_VEC(v) {
                size_t i = ((first + s) * nodes + k) * OHP_STRIP;
                vec weights = narrow ? load_narrow(links->narrow.weights + i + v * LANES)
                                     : load_shared(links->weights + i, v);
                sum[s].v[v] = fused(weights, spread(state[k]), sum[s].v[v]);
            }
        }
        UNROLL for (size_t s = 0; s < together; s++) EACH_VEC(v) sums[first + s].v[v] = sum[s].v[v];
    }
    return first;
}

INLINE void sum_narrow(const ohp_sliced *links, const double *state, size_t first, size_t end, strip *sums) {
    const float *weights = links->narrow.weights;
    const uint16_t *sources = links->narrow.sources;
    for (size_t pass = 0; pass < links->narrow.passes; pass++) {
        const size_t *start = links->narrow.start + pass * links->slices;
        for (size_t slice = first; slice < end; slice++) {
            strip sum;
            EACH_VEC(v) sum.v[v] = pass ? sums[slice].v[v] : (vec){0};
            for (size_t i = start[slice] * OHP_STRIP; i < start[slice + 1] * OHP_STRIP; i += OHP_STRIP)
                EACH_VEC(v)
                    sum.v[v] = fused(load_narrow(weights + i + v * LANES),
                                     gather_narrow(state, sources + i + v * LANES), sum.v[v]);
            EACH_VEC(v) sums[slice].v[v] = sum.v[v];
        }
    }
}

#if LANES == 8
INLINE vec add_window(const ohp_windowed *links, const vec *state, size_t term, vec sum) {
    const vec *window = state + links->windows[2 * term + 1];
    __m512i picks = _mm512_srlv_epi64(_mm512_set1_epi32((int)links->windows[2 * term]),
                                      _mm512_set_epi64(28, 24, 20, 16, 12, 8, 4, 0));
    return fused(load(links->weights + term * OHP_STRIP), _mm512_permutex2var_pd(window[0], picks, window[1]),
                 sum);
}

INLINE void sum_windowed(const ohp_windowed *links, const vec *state, size_t first, size_t end, vec *sums) {
    for (size_t slice = first; slice < end; slice += 2) {
        size_t a = links->start[slice], b = links->start[slice + 1], a_end = b,
               b_end = links->start[ohp_min(slice + 2, end)];
        vec sum_a = {0}, sum_b = {0};
        for (; a < a_end && b < b_end; a++, b++) {
            sum_a = add_window(links, state, a, sum_a);
            sum_b = add_window(links, state, b, sum_b);
        }
        for (; a < a_end; a++) sum_a = add_window(links, state, a, sum_a);
        for (; b < b_end; b++) sum_b = add_window(links, state, b, sum_b);
        sums[slice] = sum_a;
        if (slice + 1 < end) sums[slice + 1] = sum_b;
    }
}
#else
#define sum_windowed(...) __builtin_unreachable() /* no such copy is made */
#endif

void KERNEL(sum_links)(const ohp_sliced *shared, const double *state, size_t first, size_t end, strip *sums) {
    enum { TOGETHER = STRIP_VECS < 4 ? 4 / STRIP_VECS : 1 };
    const ohp_sliced links = *shared; /* so that stores cannot alias it */
    bool narrow = WIDTH == 1 && links.narrow.weights;
    if (!links.sources) {
        first = narrow ? sum_dense(&links, (const real *)state, first, end, TOGETHER, true, sums)
                       : sum_dense(&links, (const real *)state, first, end, TOGETHER, false, sums);
        sum_dense(&links, (const real *)state, first, end, 1, false, sums);
    } else if (WIDTH == 1 && links.windowed.start) {
        sum_windowed(&links.windowed, (const vec *)state, first, end, (vec *)sums);
    } else if (narrow) {
        sum_narrow(&links, state, first, end, sums);
    } else {
        sum_sparse(&links, (const real *)state, first, end, sums);
    }
}
