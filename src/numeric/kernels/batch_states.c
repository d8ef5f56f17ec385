/* Moves sensed values out of a reservoir's own order and, in a batch, out of their lanes. */
#include "numeric/kernels/batch.h"

void KERNEL(pick)(const double *values, const uint32_t *at, size_t count, double *picked) {
    size_t whole = at ? count / OHP_STRIP * OHP_STRIP : 0;
    if (!at) memcpy(picked, values, count * sizeof(real));
    for (size_t i = 0; i < whole; i += OHP_STRIP)
        EACH_VEC(v) store(picked + i * WIDTH + v * LANES, gather_strip((const real *)values, at + i, v));
    for (size_t i = whole; at && i < count; i++) ((real *)picked)[i] = ((const real *)values)[at[i]];
}

#ifdef SIDE_BY_SIDE
/* Interleaving the two halves of a square, as often as its side halves, transposes it. */
INLINE void transpose(vec *square) {
    UNROLL for (size_t side = LANES; side > 1; side /= 2) {
        vec mixed[LANES];
        UNROLL for (size_t i = 0; i < LANES / 2; i++) {
            vec halves[] = {square[i], square[i + LANES / 2]};
#define LOW(lane) halves[(lane) % 2][(lane) / 2]
#define HIGH(lane) halves[(lane) % 2][(lane) / 2 + LANES / 2]
            mixed[2 * i] = (vec)OF_EACH_LANE(LOW);
            mixed[2 * i + 1] = (vec)OF_EACH_LANE(HIGH);
        }
        UNROLL for (size_t i = 0; i < LANES; i++) square[i] = mixed[i];
    }
}

void KERNEL(pick_rows)(const double *values, const uint32_t *at, size_t first, size_t end, size_t members,
                       double *const *rows) {
    const vec *from = (const vec *)values;
    for (; first + LANES <= end; first += LANES) {
        vec square[LANES];
        UNROLL for (size_t i = 0; i < LANES; i++) square[i] = from[at ? at[first + i] : first + i];
        transpose(square);
        UNROLL for (size_t m = 0; m < LANES; m++) if (m < members) store(rows[m] + first, square[m]);
    }
    for (; first < end; first++)
        for (size_t m = 0; m < members; m++) rows[m][first] = values[(at ? at[first] : first) * LANES + m];
}
#else
void KERNEL(pick_rows)(const double *values, const uint32_t *at, size_t first, size_t end, size_t members,
                       double *const *rows) {
    (void)members;
    KERNEL(pick)(at ? values : values + first, at ? at + first : NULL, end - first, *rows + first);
}
#endif

/* One sum per place in a strip, so that both widths add in one order. */
void KERNEL(weigh)(const double *weights, const double *values, size_t count, double *totals) {
    strip sum = {0};
    size_t i = 0;
    for (; i + OHP_STRIP <= count; i += OHP_STRIP)
        EACH_VEC(v)
            sum.v[v] = fused(load_shared(weights + i, v), load(values + i * WIDTH + v * LANES), sum.v[v]);
    real total = strip_sum(sum);
    for (; i < count; i++) total += weights[i] * ((const real *)values)[i];
    for (size_t m = 0; m < WIDTH; m++) totals[m] += ((const double *)&total)[m];
}
