/* The backward pass of star_mesh.h, for differences: d(k, j) = sum over i of g(k, i) d(i, j) / total(k). */
#include "numeric/kernels/front.h"

INLINE void star_differences(const ohp_front *star, const uint32_t *targets, const ohp_star_mesh_state *state,
                             size_t tail) {
    const real *g = (const real *)state->entries + star->entry + 1;
    real *differences = (real *)state->differences, scale = ((const real *)state->inverse)[star->first];
    real sums[OHP_LARGEST_STAR] = {0};
    targets += star->targets;
    UNROLL for (size_t a = 0; a < tail; a++) {
        UNROLL for (size_t b = a + 1; b < tail; b++, targets++) {
            sums[b] = real_fused(g[a], differences[*targets], sums[b]);
            sums[a] = real_fused(-g[b], differences[*targets], sums[a]);
        }
    }
    UNROLL for (size_t a = 0; a < tail; a++) differences[star->entry + 1 + a] = sums[a] * scale;
}

/* Copies the differences within a block's tail into both triangles of a square. */
INLINE void gather_tail(const ohp_star_mesh *schedule, const ohp_front *block, const real *differences,
                        real *square) {
    size_t stride = block->stride;
    real *corner = square + block->pivots * (stride + 1);
    memset(square, 0, (block->pivots + block->tail) * stride * sizeof *square);
    for (size_t a = 0; a + 1 < block->tail; a++) {
        target_row from = targets_of(schedule, block, a);
        for (size_t b = a + 1; b < block->tail; b++)
            corner[b * stride + a] = -(corner[a * stride + b] = differences[from.row + from.list[b]]);
    }
}

static __attribute__((noinline)) void block_differences(const ohp_star_mesh *schedule, const ohp_front *block,
                                                        ohp_star_mesh_state *state) {
    size_t stride = block->stride, strips = stride / OHP_STRIP, width = block->pivots + block->tail;
    real *square = (real *)state->scratch, *differences = (real *)state->differences;
    gather_tail(schedule, block, differences, square);
    for (size_t k = block->pivots; k-- > 0;) {
        const real *g = (const real *)state->entries + block->entry + k * stride;
        real scale = ((const real *)state->inverse)[block->first + k],
             *row = differences + block->entry + k * stride;
        for (size_t c = (k + 1) / OHP_STRIP; c < strips; c++) {
            strip sum = {0};
            for (size_t i = width - 1; i > k; i--)
                strip_add(&sum, g[i], (const strip *)square + i * strips + c);
            EACH_VEC(v) ((strip *)row)[c].v[v] = sum.v[v] * spread(scale);
        }
        for (size_t j = k + 1; j < width; j++) square[j * stride + k] = -(square[k * stride + j] = row[j]);
    }
}

void KERNEL(find_drops)(const ohp_star_mesh *schedule, ohp_star_mesh_state *state, size_t count,
                        double *drops) {
    real *differences = (real *)state->differences;
    const real *reduced = (const real *)state->voltages + schedule->reduced.first;
    for (size_t a = 0; a < schedule->terminals; a++)
        for (size_t b = a + 1; b < schedule->terminals; b++)
            differences[ohp_star_mesh_between(schedule, a, b)] = reduced[a] - reduced[b];
    for (size_t f = schedule->front_count; f-- > 0;) {
        const ohp_front *front = &schedule->fronts[f];
        if (front->stride)
            block_differences(schedule, front, state);
        else
            BY_STAR_SIZE(front->tail, star_differences, front, schedule->targets, state);
    }
    for (size_t e = 0; e < count; e++) {
        double sign = schedule->ends[e].from <= schedule->ends[e].to ? 1 : -1;
        ((real *)drops)[e] = differences[schedule->slots[e]] * sign;
    }
}
