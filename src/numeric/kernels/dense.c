/* Kernels on one member's dense arrays. The readout's matrices are small and thin, where a BLAS call spends
 * more on packing than on arithmetic. */
#include <math.h>

#include "numeric/kernels/exponential.h"

enum { TILE_ROWS = 6, TILE_VECS = REGISTERS / 8, PANEL_VECS = 4, PANEL = PANEL_VECS * LANES };
#define ITSELF(i) (i)
#define LANE_NUMBERS ((mask)OF_EACH_LANE(ITSELF))
#define EACH(i, count) UNROLL for (size_t i = 0; (i) < (count); (i)++)

INLINE void multiply_tile(const ohp_product *p, size_t row, size_t column, size_t rows, size_t vecs) {
    const double *a = p->a + row * p->a_row, *b = p->b + column;
    double *c = p->c + row * p->c_row + column;
    vec sum[TILE_ROWS][TILE_VECS];
    EACH(r, rows)
        EACH(v, vecs) sum[r][v] = p->overwrite ? (vec){0} : load(c + r * p->c_row + v * LANES);
    for (size_t k = 0; k < p->depth; k++, a += p->a_column, b += p->b_row)
        EACH(r, rows)
            EACH(v, vecs) sum[r][v] = fused(splat(a[r * p->a_row]), load(b + v * LANES), sum[r][v]);
    EACH(r, rows)
        EACH(v, vecs) store(c + r * p->c_row + v * LANES, sum[r][v]);
}

INLINE void multiply_columns(const ohp_product *p, size_t column, size_t vecs) {
    size_t row = 0;
    for (; row + TILE_ROWS <= p->rows; row += TILE_ROWS) multiply_tile(p, row, column, TILE_ROWS, vecs);
    for (; row + 2 <= p->rows; row += 2) multiply_tile(p, row, column, 2, vecs);
    if (row < p->rows) multiply_tile(p, row, column, 1, vecs);
}

static void multiply(const ohp_product *product) {
    const ohp_product p = *product; /* so that stores cannot alias it */
    size_t column = 0;
    for (; column + (size_t)TILE_VECS * LANES <= p.columns; column += (size_t)TILE_VECS * LANES)
        multiply_columns(&p, column, TILE_VECS);
    for (; column < p.columns; column += LANES) multiply_columns(&p, column, 1);
}

typedef union {
    vec v[PANEL_VECS];
    double at[PANEL];
} panel_row;

/* One pass over the block: adds (column j) x `change` to it, and dots the new column `next`
 * with every column. */
INLINE panel_row update_and_dot(panel_row *block, size_t rows, size_t j, const panel_row *change, size_t next) {
    vec dots[PANEL_VECS] = {0}, by[PANEL_VECS], next_by = splat(change->at[next]);
    EACH(v, PANEL_VECS) by[v] = change->v[v];
    for (panel_row *row = block; row < block + rows; row++) {
        vec x = splat(row->at[j]), following = fused(x, next_by, splat(row->at[next]));
        EACH(v, PANEL_VECS) dots[v] = fused(following, row->v[v] = fused(x, by[v], row->v[v]), dots[v]);
    }
    panel_row result;
    EACH(v, PANEL_VECS) result.v[v] = dots[v];
    return result;
}

/* Reflection j is I - tau (e_j; v)(e_j; v)', with v = scale x (column j). Applied in turn to further
 * columns, they give s_j = tau_j (y_j - sum over i < j of (v_j . v_i) s_i). Row j of M is minus that map
 * from y to s_j. */
static void reflect(double *numbers, size_t rows, double *r, size_t r_row, size_t pivots, double *map) {
    panel_row *block = (panel_row *)numbers, *m = (panel_row *)map, change = {0}, scales = {0}, column;
    for (size_t c = 0; c < PANEL; c++) column.at[c] = (double)c;
    panel_row dots = update_and_dot(block, rows, 0, &change, 0);
    for (size_t j = 0; j < pivots; j++, r += r_row) {
        double alpha = r[j], beta = -copysign(sqrt(alpha * alpha + dots.at[j]), alpha);
        bool needed = dots.at[j] != 0;
        double tau = needed ? (beta - alpha) / beta : 0, scale = scales.at[j] = needed ? 1 / (alpha - beta) : 0;
        vec row[PANEL_VECS];
        EACH(v, PANEL_VECS) {
            vec old = load(r + v * LANES),
                w = choose(column.v[v] > (double)j, tau * fused(splat(scale), dots.v[v], old), (vec){0});
            store(r + v * LANES, old - w);
            change.v[v] = -scale * w;
            row[v] = choose(column.v[v] == (double)j, splat(1), (vec){0});
        }
        if (needed) r[j] = beta;
        for (size_t i = 0; i < j; i++)
            EACH(v, PANEL_VECS) row[v] = fused(splat(scale * dots.at[i] * scales.at[i]), m[i].v[v], row[v]);
        EACH(v, PANEL_VECS) m[j].v[v] = -tau * row[v];
        dots = update_and_dot(block, rows, j, &change, (j + 1) % PANEL);
    }
    for (size_t c = pivots; c < PANEL; c++) scales.at[c] = 1; /* these columns are residuals, not vectors */
    for (size_t i = 0; i < rows; i++)
        EACH(v, PANEL_VECS) block[i].v[v] *= scales.v[v];
}

/* The next pivot's x is also found apart, since reading it back from a vector just stored would stall. */
static void rotate(double *x, double *r, size_t r_row, size_t pivots, size_t columns) {
    double next = x[0];
    for (size_t j = 0; j < pivots; j++, r += r_row) {
        double own = next, length = sqrt(r[j] * r[j] + own * own);
        double c = length > 0 ? r[j] / length : 1, s = length > 0 ? own / length : 0;
        next = j + 1 < pivots ? fused_scalar(c, x[j + 1], -s * r[j + 1]) : 0;
        for (size_t k = j / LANES * LANES; k < columns; k += LANES) {
            vec top = load(r + k), low = load(x + k);
            mask on = LANE_NUMBERS + (int64_t)k >= (int64_t)j;
            store(r + k, choose(on, fused(splat(c), top, s * low), top));
            store(x + k, fused(splat(c), low, -s * top));
        }
    }
}

static void add_moments(const double *y, const double *t, size_t rows, size_t columns, double *moments) {
    for (size_t c = 0; c < columns; c += LANES) {
        vec m[OHP_MOMENTS];
        EACH(i, OHP_MOMENTS) m[i] = load(moments + i * columns + c);
        for (size_t at = c; at < rows * columns; at += columns) {
            vec miss = load(y + at) - load(t + at), dy = load(y + at) - m[OHP_SHIFT_Y],
                dt = load(t + at) - m[OHP_SHIFT_T];
            m[OHP_SUM_Y] += dy;
            m[OHP_SUM_T] += dt;
            m[OHP_SUM_YY] = fused(dy, dy, m[OHP_SUM_YY]);
            m[OHP_SUM_TT] = fused(dt, dt, m[OHP_SUM_TT]);
            m[OHP_SUM_YT] = fused(dy, dt, m[OHP_SUM_YT]);
            m[OHP_SUM_EE] = fused(miss, miss, m[OHP_SUM_EE]);
            m[OHP_SUM_ABS] += magnitude(miss);
        }
        EACH(i, OHP_MOMENTS) store(moments + i * columns + c, m[i]);
    }
}

static void exp_all(double *values, size_t count) {
    for (size_t i = 0; i < count; i += LANES) store(values + i, vec_exp(load(values + i)));
}

const ohp_dense_kernels PASTE(ohp_dense_, ISA) = {.panel = PANEL,
                                                  .multiply = multiply,
                                                  .reflect = reflect,
                                                  .rotate = rotate,
                                                  .add_moments = add_moments,
                                                  .exp = exp_all};
