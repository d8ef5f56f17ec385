/* The backward pass of star_mesh.h, for voltages. */
#include "numeric/kernels/front.h"

INLINE void star_voltage(const ohp_front *star, const uint32_t *columns, const real *entries,
                         const real *inverse, const real *injected, real *voltages, size_t tail) {
    const real *g = entries + star->entry;
    real sum[2] = {injected[star->first]};
    columns += star->columns;
    /* The nearest neighbour was found last, so it is added last. */
    UNROLL for (size_t c = tail; c > 0; c--) sum[c % 2] = real_fused(g[c], voltages[columns[c]], sum[c % 2]);
    voltages[star->first] = (sum[0] + sum[1]) * inverse[star->first];
}

static __attribute__((noinline)) void block_voltages(const ohp_star_mesh *schedule, const ohp_front *block,
                                                     ohp_star_mesh_state *state) {
    size_t pivots = block->pivots, width = pivots + block->tail, stride = block->stride,
           first = pivots / OHP_STRIP;
    const real *entries = (const real *)state->entries + block->entry,
               *inverse = (real *)state->inverse + block->first;
    const uint32_t *columns = schedule->columns + block->columns;
    real *voltages = (real *)state->voltages, *own = voltages + block->first;
    strip *known = (strip *)state->scratch; /* the tail's voltages, with zeros around them */
    known[first] = known[stride / OHP_STRIP - 1] = (strip){0};
    for (size_t c = pivots; c < width; c++) ((real *)known)[c] = voltages[columns[c]];
    for (size_t k = 0; k < pivots; k++) {
        const strip *row = (const strip *)(entries + k * stride);
        strip sum = {0};
        for (size_t c = first; c < stride / OHP_STRIP; c++)
            EACH_VEC(v) sum.v[v] = fused(row[c].v[v], known[c].v[v], sum.v[v]);
        own[k] = strip_sum(sum) + ((const real *)state->injected)[block->first + k];
    }
    for (size_t k = pivots; k-- > 0;) {
        real sum = own[k];
        for (size_t c = pivots - 1; c > k; c--) sum = real_fused(entries[k * stride + c], own[c], sum);
        own[k] = sum * inverse[k];
    }
}

void KERNEL(find_voltages)(const ohp_star_mesh *schedule, ohp_star_mesh_state *state) {
    const real *entries = (const real *)state->entries, *inverse = (const real *)state->inverse;
    const real *injected = (const real *)state->injected;
    const uint32_t *columns = schedule->columns;
    real *voltages = (real *)state->voltages;
    for (size_t f = schedule->front_count; f-- > 0;) {
        const ohp_front *front = &schedule->fronts[f];
        if (front->stride)
            block_voltages(schedule, front, state);
        else
            BY_STAR_SIZE(front->tail, star_voltage, front, columns, entries, inverse, injected, voltages);
    }
}

void KERNEL(subtract_voltages)(const ohp_star_mesh *schedule, const ohp_star_mesh_state *state, size_t count,
                               double *drops) {
    const real *voltages = (const real *)state->voltages;
    const ohp_edge *ends = schedule->ends;
    for (size_t e = 0; e < count; e++) ((real *)drops)[e] = voltages[ends[e].from] - voltages[ends[e].to];
}
