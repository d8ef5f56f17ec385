/* Carries sources through an eliminated network, into the current injected at each node. See star_mesh.h. */
#include "numeric/kernels/front.h"

/* A current into node k goes on to each neighbour j, in the share g(k, j) / total(k). */
INLINE void star_currents(const real *g, const uint32_t *columns, real volts, real *injected, size_t tail) {
    UNROLL for (size_t c = 1; c <= tail; c++) injected[columns[c]] =
        real_fused(g[c], volts, injected[columns[c]]);
}

/* The block's columns are gathered, so that each pivot updates whole strips. */
INLINE void block_currents(const ohp_star_mesh *schedule, const ohp_front *block, ohp_star_mesh_state *state) {
    size_t width = block->pivots + block->tail, strips = block->stride / OHP_STRIP;
    const uint32_t *columns = schedule->columns + block->columns;
    const strip *rows = (const strip *)((const real *)state->entries + block->entry);
    real *injected = (real *)state->injected, *gathered = (real *)state->scratch;
    ((strip *)gathered)[strips - 1] = (strip){0};
    for (size_t c = 0; c < width; c++) gathered[c] = injected[columns[c]];
    for (size_t k = 0; k < block->pivots; k++) {
        injected[block->first + k] = gathered[k];
        real volts = gathered[k] * ((const real *)state->inverse)[block->first + k];
        for (size_t c = (k + 1) / OHP_STRIP; c < strips; c++)
            strip_add((strip *)gathered + c, volts, &rows[k * strips + c]);
    }
    for (size_t c = block->pivots; c < width; c++) injected[columns[c]] = gathered[c];
}

void KERNEL(carry_currents)(const ohp_star_mesh *schedule, ohp_star_mesh_state *state) {
    const real *entries = (const real *)state->entries, *inverse = (const real *)state->inverse;
    real *injected = (real *)state->injected;
    for (const ohp_front *front = schedule->fronts, *end = front + schedule->front_count; front < end;
         front++) {
        if (front->stride)
            block_currents(schedule, front, state);
        else
            BY_STAR_SIZE(front->tail, star_currents, entries + front->entry, schedule->columns + front->columns,
                         injected[front->first] * inverse[front->first], injected);
    }
}

/* f(a, b) += (g(k, a) f(k, b) - f(k, a) g(k, b)) / total(k) */
INLINE void star_emfs(const ohp_star_mesh *schedule, const ohp_front *star, ohp_star_mesh_state *state) {
    const real *g = (const real *)state->entries + star->entry + 1;
    real *flux = (real *)state->differences, *f = flux + star->entry + 1,
         scale = ((const real *)state->inverse)[star->first];
    const uint32_t *target = schedule->targets + star->targets;
    for (size_t a = 0; a + 1 < star->tail; a++) {
        real share = g[a] * scale, emf = -f[a] * scale;
        for (size_t b = a + 1; b < star->tail; b++) flux[*target++] += real_fused(share, f[b], emf * g[b]);
    }
}

INLINE void block_emfs(const ohp_star_mesh *schedule, const ohp_front *block, ohp_star_mesh_state *state) {
    size_t pivots = block->pivots, stride = block->stride, width = pivots + block->tail;
    const real *g = (const real *)state->entries + block->entry,
               *inverse = (const real *)state->inverse + block->first;
    real *flux = (real *)state->differences, *f = flux + block->entry, *added = (real *)state->scratch;
    for (size_t a = 1; a + 1 < width; a++) {
        for (size_t c = (a + 1) / OHP_STRIP; c < stride / OHP_STRIP; c++) {
            strip sum = {0};
            for (size_t k = 0; k < ohp_min(a, pivots); k++) {
                strip_add(&sum, g[k * stride + a] * inverse[k], (const strip *)(f + k * stride) + c);
                strip_add(&sum, -f[k * stride + a] * inverse[k], (const strip *)(g + k * stride) + c);
            }
            ((strip *)added)[c] = sum;
        }
        if (a < pivots) {
            for (size_t b = a + 1; b < width; b++) f[a * stride + b] += added[b];
            continue;
        }
        target_row to = targets_of(schedule, block, a - pivots);
        for (size_t b = a + 1; b < width; b++) flux[to.row + to.list[b - pivots]] += added[b];
    }
}

void KERNEL(carry_emfs)(const ohp_star_mesh *schedule, ohp_star_mesh_state *state, const double *fluxes,
                        size_t count) {
    real *flux = (real *)state->differences, *injected = (real *)state->injected;
    memset(flux, 0, schedule->entries * sizeof *flux);
    for (size_t e = 0; e < count; e++)
        flux[schedule->slots[e]] +=
            ((const real *)fluxes)[e] * (schedule->ends[e].from <= schedule->ends[e].to ? 1.0 : -1.0);
    for (const ohp_front *front = schedule->fronts, *end = front + schedule->front_count; front < end;
         front++) {
        if (front->stride)
            block_emfs(schedule, front, state);
        else
            star_emfs(schedule, front, state);
        for (size_t k = 0; k < front->pivots; k++)
            for (size_t c = k + 1; c < front->pivots + front->tail; c++)
                injected[front->first + k] += flux[front->entry + k * front->stride + c];
    }
    for (size_t a = 0; a < schedule->terminals; a++) {
        for (size_t b = a + 1; b < schedule->terminals; b++) {
            injected[schedule->reduced.first + a] += flux[ohp_star_mesh_between(schedule, a, b)];
            injected[schedule->reduced.first + b] -= flux[ohp_star_mesh_between(schedule, a, b)];
        }
    }
}
