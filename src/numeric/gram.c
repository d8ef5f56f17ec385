#include "numeric/gram.h"

#include <math.h>
#include <string.h>

#include "numeric/lapack.h"

/* Rows wait in panels of WIDTH columns. Two panels fit the second-level cache, and WIDTH is a whole number of
 * the kernel's tiles both ways. */
enum { WIDTH = 96, DEPTH = 3 * OHP_BLOCK_ROWS };

struct ohp_gram {
    const ohp_qr *qr;
    size_t columns;        /* of [X | Y], padded */
    double *sums, *panels; /* the upper part of X' [X | Y], shaped as a factor */
    size_t waiting;
};

ohp_gram *ohp_gram_start(ohp_arena *arena, const ohp_qr *qr) {
    size_t columns = ohp_round_up(qr->features + qr->targets, OHP_STRIP);
    ohp_gram gram = {.qr = qr,
                     .columns = columns,
                     .sums = OHP_NEW(arena, double, qr->features * qr->stride),
                     .panels = OHP_NEW(arena, double, DEPTH *ohp_round_up(columns, WIDTH))};
    return OHP_KEEP(arena, gram);
}

OHP_VECTORISED static double sum_squares(const double *x, size_t count) {
    double lanes[OHP_STRIP] = {0}, sum = 0;
    size_t i = 0;
    for (; i + OHP_STRIP <= count; i += OHP_STRIP)
        for (size_t k = 0; k < OHP_STRIP; k++) lanes[k] += x[i + k] * x[i + k];
    for (; i < count; i++) sum += x[i] * x[i];
    for (size_t k = 0; k < OHP_STRIP; k++) sum += lanes[k];
    return sum;
}

double ohp_gram_trace(const ohp_qr *qr, const double *block, size_t rows) {
    double trace = 0;
    for (size_t i = 0; i < rows; i++) trace += sum_squares(block + i * qr->stride, qr->features);
    return trace;
}

static void hold(ohp_gram *gram, const double *block, size_t rows, size_t first) {
    for (size_t i = 0; i < rows; i++, gram->waiting++)
        for (size_t column = first; column < gram->columns; column += WIDTH)
            memcpy(gram->panels + column * DEPTH + gram->waiting * WIDTH, block + i * gram->qr->stride + column,
                   ohp_min(WIDTH, gram->columns - column) * sizeof *block);
}

typedef struct {
    const ohp_gram *gram;
    double *matrix;
    size_t first;
} update;

/* matrix += P'P for the waiting rows P, from row and column `first` on. */
static void update_part(void *context, size_t part, size_t parts) {
    const update *u = context;
    const ohp_gram *gram = u->gram;
    const ohp_qr *qr = gram->qr;
    for (size_t i = u->first, turn = 0; i < qr->features; i += WIDTH)
        for (size_t j = i; j < gram->columns; j += WIDTH)
            if (turn++ % parts == part)
                qr->kernels->multiply(&(ohp_product){.rows = ohp_min(WIDTH, qr->features - i),
                                                     .columns = ohp_min(WIDTH, gram->columns - j),
                                                     .depth = gram->waiting,
                                                     .a = gram->panels + i * DEPTH,
                                                     .a_row = 1,
                                                     .a_column = WIDTH,
                                                     .b = gram->panels + j * DEPTH,
                                                     .b_row = WIDTH,
                                                     .c = u->matrix + i * qr->stride + j,
                                                     .c_row = qr->stride});
}

static void flush(ohp_gram *gram, double *matrix, size_t first) {
    if (gram->waiting)
        ohp_pool_run(gram->qr->pool, gram->columns / WIDTH, update_part,
                     &(update){.gram = gram, .matrix = matrix, .first = first});
    gram->waiting = 0;
}

void ohp_gram_add(ohp_gram *gram, const double *block, size_t rows) {
    if (gram->waiting + rows > DEPTH) flush(gram, gram->sums, 0);
    hold(gram, block, rows, 0);
}

static void negate(const double *from, size_t first, size_t end, double *to) {
    for (size_t j = first; j < end; j++) to[j] = -from[j];
}

/* Blocked Cholesky. The kernel only adds, so the part not yet factorised is kept negated. */
void ohp_gram_factor(ohp_gram *gram, double ridge, double *factor) {
    size_t features = gram->qr->features, stride = gram->qr->stride;
    flush(gram, gram->sums, 0);
    for (size_t i = 0; i < features; i++) {
        negate(gram->sums + i * stride, i, gram->columns, factor + i * stride);
        if (i) factor[i * stride + i] -= ridge;
    }
    for (size_t first = 0; first < features; first += WIDTH) {
        size_t rows = ohp_min(WIDTH, features - first);
        double *top = factor + first * stride;
        for (size_t i = 0; i < rows; i++) negate(top + i * stride, first, gram->columns, top + i * stride);
        if (!ohp_factor_rows(top + first, stride, rows, gram->columns - first)) {
            factor[0] = NAN;
            return;
        }
        hold(gram, top, rows, first + WIDTH);
        flush(gram, factor, first + WIDTH);
    }
}
