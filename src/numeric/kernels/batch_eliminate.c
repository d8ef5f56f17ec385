/* The forward pass of star_mesh.h. */
#include "numeric/kernels/front.h"

/* Rows of a block's new conductances that are summed at once, in half of the registers. */
enum {
    FITTING_ROWS = REGISTERS / 2 / STRIP_VECS,
    TILE_ROWS = FITTING_ROWS > OHP_STRIP ? OHP_STRIP : FITTING_ROWS
};

/* The tiny term changes no real total. It makes a node that is cut off read 0, and not NaN. */
INLINE real inverse_of(real total) { return 1 / (total + 1e-305); }

INLINE void eliminate_star(const ohp_front *star, const uint32_t *targets, real *entries, real *inverse,
                           size_t tail) {
    real g[OHP_LARGEST_STAR], total[2] = {0};
    UNROLL for (size_t a = 0; a < tail; a++) {
        g[a] = entries[star->entry + 1 + a];
        if (a < 2)
            total[a] = g[a];
        else
            total[a % 2] += g[a];
    }
    real scale = inverse[star->first] = inverse_of(total[0] + total[1]);
    targets += star->targets;
    UNROLL for (size_t a = 0; a + 1 < tail; a++) {
        real share = g[a] * scale;
        UNROLL for (size_t b = a + 1; b < tail; b++, targets++) entries[*targets] =
            real_fused(share, g[b], entries[*targets]);
    }
}

/* Brings row k of a block up to date with the pivots before it, and finds its shares g / total. */
INLINE real eliminate_row(strip *rows, strip *shares, size_t strips, size_t k) {
    static const double AFTER[2 * OHP_STRIP] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    size_t first = (k + 1) / OHP_STRIP;
    strip total = {0};
    for (size_t c = first; c < strips; c++) {
        strip sum = rows[k * strips + c];
        for (size_t i = 0; i < k; i++)
            strip_add(&sum, ((real *)(shares + i * strips))[k], &rows[i * strips + c]);
        if (c == first)
            EACH_VEC(v) sum.v[v] *= load_shared(AFTER + OHP_STRIP - (k + 1) % OHP_STRIP, v);
        EACH_VEC(v) total.v[v] += rows[k * strips + c].v[v] = sum.v[v];
    }
    real scale = inverse_of(strip_sum(total));
    for (size_t c = first; c < strips; c++)
        EACH_VEC(v) shares[k * strips + c].v[v] = rows[k * strips + c].v[v] * spread(scale);
    return scale;
}

/* tile(r, c) = sum over pivots k of share(k, column + r) g(k, c), for the strips that reach past `column`. */
INLINE void sum_tile(const strip *rows, const real *shares, size_t pivots, size_t strips, size_t column,
                     strip *tile) {
    for (size_t c = (column + 1) / OHP_STRIP; c < strips; c++) {
        strip sums[TILE_ROWS];
        UNROLL for (size_t r = 0; r < TILE_ROWS; r++) EACH_VEC(v) sums[r].v[v] = (vec){0};
        for (size_t k = 0; k < pivots; k++)
            UNROLL for (size_t r = 0; r < TILE_ROWS; r++)
                strip_add(&sums[r], shares[k * strips * OHP_STRIP + column + r], &rows[k * strips + c]);
        UNROLL for (size_t r = 0; r < TILE_ROWS; r++) EACH_VEC(v) tile[r * strips + c].v[v] = sums[r].v[v];
    }
}

static __attribute__((noinline)) void eliminate_block(const ohp_star_mesh *schedule, const ohp_front *block,
                                                      ohp_star_mesh_state *state) {
    size_t pivots = block->pivots, tail = block->tail, strips = block->stride / OHP_STRIP;
    real *entries = (real *)state->entries, *inverse = (real *)state->inverse + block->first;
    strip *rows = (strip *)(entries + block->entry), *shares = (strip *)state->scratch,
          *tile = shares + pivots * strips;
    for (size_t k = 0; k < pivots; k++) inverse[k] = eliminate_row(rows, shares, strips, k);
    for (size_t first = 0; first + 1 < tail; first += TILE_ROWS) {
        sum_tile(rows, (const real *)shares, pivots, strips, pivots + first, tile);
        for (size_t a = first; a < ohp_min(first + TILE_ROWS, tail - 1); a++) {
            target_row to = targets_of(schedule, block, a);
            const real *added = (const real *)(tile + (a - first) * strips) + pivots;
            real *row = entries + to.row;
            for (size_t b = a + 1; b < tail; b++) row[to.list[b]] += added[b];
        }
    }
}

void KERNEL(eliminate)(const ohp_star_mesh *schedule, ohp_star_mesh_state *state, const double *conductances) {
    real *entries = (real *)state->entries, *inverse = (real *)state->inverse;
    const uint32_t *slots = schedule->slots, *targets = schedule->targets;
    memset(entries, 0, schedule->entries * sizeof *entries);
    for (size_t e = 0, edges = schedule->edges; e < edges; e++)
        entries[slots[e]] += ((const real *)conductances)[e];
    for (const ohp_front *front = schedule->fronts, *end = front + schedule->front_count; front < end;
         front++) {
        if (front->stride)
            eliminate_block(schedule, front, state);
        else
            BY_STAR_SIZE(front->tail, eliminate_star, front, targets, entries, inverse);
    }
}
