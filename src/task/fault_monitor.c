#include "task/fault_monitor.h"

#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "numeric/lapack.h"

enum { FRAMES = 3, HELD_OUT_SHARE = 4, FEWEST_HELD_OUT = 50 };
/* A step is unusual if it surprises more than nine in ten held-out ones did. The test is between two rates of
 * unusual steps. The healthy one is set above a tenth, since the limit is an estimate and surprises come in
 * runs. Counting them, and not adding them up, makes the test independent of their distribution. */
static const double USUAL_SHARE = 0.9, HEALTHY_RATE = 0.2, FAULTY_RATE = 0.7;
static const double TINY = 1e-100; /* keeps the factor invertible where a state is constant */

static size_t window_size(size_t inputs, size_t states) { return 1 + FRAMES * (inputs + states); }
static size_t padded(const ohp_monitor *m) { return ohp_round_up(m->states, OHP_STRIP); }

size_t ohp_monitor_fewest_rows(size_t inputs, size_t states) {
    return ohp_max(2 * window_size(inputs, states), (size_t)HELD_OUT_SHARE * FEWEST_HELD_OUT);
}

ohp_status ohp_monitor_start(ohp_arena *arena, const ohp_setup *setup, size_t inputs, size_t states,
                             size_t most_rows, ohp_monitor *m, ohp_error *error) {
    size_t size = window_size(inputs, states);
    *m = (ohp_monitor){.inputs = inputs, .states = states};
    OHP_TRY(ohp_qr_start(arena, setup->kernels->dense, setup->pool, size, 0, &m->qr, error));
    m->window = OHP_NEW(arena, double, m->qr.stride);
    m->block = OHP_NEW(arena, double, OHP_BLOCK_ROWS * m->qr.stride);
    m->factor = OHP_NEW(arena, double, size * m->qr.stride);
    m->whitener = OHP_NEW(arena, double, size *padded(m));
    m->whitened = OHP_NEW(arena, double, padded(m));
    m->surprises = OHP_NEW(arena, double, most_rows / HELD_OUT_SHARE);
    OHP_TRY(ohp_arena_check(arena, error));
    m->window[0] = 1;
    return OHP_OK;
}

void ohp_monitor_relearn(ohp_monitor *m, size_t rows) {
    m->rows = rows;
    m->seen = 0;
    m->evidence = 0;
    memset(m->factor, 0, m->qr.features * m->qr.stride * sizeof *m->factor);
    for (size_t i = 0; i < m->qr.features; i++) m->factor[i * m->qr.stride + i] = TINY;
}

static void slide(ohp_monitor *m, const double *input, const double *state) {
    size_t frame = m->inputs + m->states;
    double *newest = m->window + m->qr.features - frame;
    memmove(m->window + 1, m->window + 1 + frame, (FRAMES - 1) * frame * sizeof *newest);
    memcpy(newest, input, m->inputs * sizeof *newest);
    memcpy(newest + m->inputs, state, m->states * sizeof *newest);
    m->filled++;
}

/* With the windows Z = Q R, the last columns of Z R^-1 are what the earlier ones leave unexplained of x(t). */
static void find_whitener(ohp_monitor *m) {
    size_t size = m->qr.features;
    memset(m->whitener, 0, size * padded(m) * sizeof *m->whitener);
    for (size_t k = 0; k < m->states; k++) m->whitener[(size - m->states + k) * padded(m) + k] = 1;
    ohp_solve_triangular(m->factor, m->qr.stride, size, m->whitener, padded(m), m->states);
}

static void fit(ohp_monitor *m, size_t row, size_t rows) {
    size_t slot = row % OHP_BLOCK_ROWS, bytes = m->qr.stride * sizeof *m->block;
    if (m->filled < FRAMES)
        memset(m->block + slot * m->qr.stride, 0, bytes);
    else
        memcpy(m->block + slot * m->qr.stride, m->window, bytes);
    if (slot + 1 == OHP_BLOCK_ROWS || row + 1 == rows) ohp_qr_absorb(&m->qr, m->factor, m->block, slot + 1, 0);
    if (row + 1 == rows) find_whitener(m);
}

/* The squared Mahalanobis distance of the state from its prediction, up to a factor. */
static double surprise(const ohp_monitor *m) {
    m->qr.kernels->multiply(&(ohp_product){.rows = 1,
                                           .columns = padded(m),
                                           .depth = m->qr.features,
                                           .a = m->window,
                                           .a_row = 0,
                                           .a_column = 1,
                                           .b = m->whitener,
                                           .b_row = padded(m),
                                           .c = m->whitened,
                                           .c_row = padded(m),
                                           .overwrite = true});
    double sum = 0;
    for (size_t k = 0; k < m->states; k++) sum += m->whitened[k] * m->whitened[k];
    return isnan(sum) ? INFINITY : sum;
}

static void learn(ohp_monitor *m) {
    size_t held_out = m->rows / HELD_OUT_SHARE, fitted = m->rows - held_out, row = m->seen++;
    if (row < fitted)
        fit(m, row, fitted);
    else
        m->surprises[row - fitted] = surprise(m);
    if (!ohp_monitor_is_armed(m)) return;
    ohp_sort_reals(m->surprises, held_out);
    m->usual = m->surprises[(size_t)(USUAL_SHARE * (double)held_out)];
}

/* Page's cumulative sum: S = max(0, S + ln(P(step | faulty) / P(step | healthy))). */
double ohp_monitor_see(ohp_monitor *m, const double *input, const double *state) {
    slide(m, input, state);
    if (!ohp_monitor_is_armed(m)) {
        learn(m);
        return 0;
    }
    double ratio = surprise(m) > m->usual ? FAULTY_RATE / HEALTHY_RATE : (1 - FAULTY_RATE) / (1 - HEALTHY_RATE);
    return m->evidence = fmax(0, m->evidence + log(ratio));
}
