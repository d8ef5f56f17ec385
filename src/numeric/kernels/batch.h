/* Lets one kernel serve both batch widths. It is compiled twice, with and without SIDE_BY_SIDE.
 *
 * A `real` is one number of each member. A strip is OHP_STRIP neighbouring reals, held in STRIP_VECS vectors:
 * a lone member vectorises along the strip, and a batch across its members. */
#pragma once

#include "numeric/kernels/vector.h"

#ifdef SIDE_BY_SIDE
#define WIDTH LANES
#define BATCH PASTE(ohp_lanes_, ISA)
typedef vec real;
INLINE real real_fused(real a, real b, real c) { return fused(a, b, c); }
INLINE vec spread(real x) { return x; }
/* Vector v of a strip, from numbers that all members share. */
INLINE vec load_shared(const double *strip, size_t v) { return splat(strip[v]); }
INLINE vec gather_strip(const real *from, const uint32_t *at, size_t v) { return from[at[v]]; }
#else
#define WIDTH 1
#define BATCH PASTE(ohp_lone_, ISA)
typedef double real;
INLINE real real_fused(real a, real b, real c) { return fused_scalar(a, b, c); }
INLINE vec spread(real x) { return splat(x); }
INLINE vec load_shared(const double *strip, size_t v) { return load(strip + v * LANES); }
INLINE vec gather_strip(const real *from, const uint32_t *at, size_t v) { return gather(from, at + v * LANES); }
#endif

enum { STRIP_VECS = OHP_STRIP * WIDTH / LANES };
#define EACH_VEC(v) UNROLL for (size_t v = 0; (v) < STRIP_VECS; (v)++)

typedef union {
    vec v[STRIP_VECS];
    real r[OHP_STRIP];
} strip;

INLINE real strip_sum(strip s) {
    return ((s.r[0] + s.r[4]) + (s.r[2] + s.r[6])) + ((s.r[1] + s.r[5]) + (s.r[3] + s.r[7]));
}

/* sum += factor row */
INLINE void strip_add(strip *sum, real factor, const strip *row) {
    EACH_VEC(v) sum->v[v] = fused(spread(factor), row->v[v], sum->v[v]);
}

#define KERNEL(name) PASTE(BATCH, _##name)
void KERNEL(propagate)(const ohp_layer *layer, size_t first_slice, size_t end_slice);
void KERNEL(pick)(const double *values, const uint32_t *at, size_t count, double *picked);
void KERNEL(pick_rows)(const double *values, const uint32_t *at, size_t first, size_t end, size_t members,
                       double *const *rows);
void KERNEL(weigh)(const double *weights, const double *values, size_t count, double *totals);
void KERNEL(eliminate)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state,
                       const double *conductances);
void KERNEL(find_voltages)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state);
void KERNEL(subtract_voltages)(const struct ohp_star_mesh *schedule, const struct ohp_star_mesh_state *state,
                               size_t count, double *drops);
void KERNEL(find_drops)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state, size_t count,
                        double *drops);
void KERNEL(carry_currents)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state);
void KERNEL(carry_emfs)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state,
                        const double *fluxes, size_t count);
