#include "train/scales.h"

#include <math.h>
#include <string.h>

/* A variance below this share of the mean square is the rounding of a constant. */
static const double ROUNDING = 1e-26;

const bool *ohp_list_units(ohp_arena *arena, size_t inputs, const bool *of_states, size_t states) {
    bool *starts = OHP_NEW(arena, bool, 1 + inputs + states);
    for (size_t i = 0; starts && i < 1 + inputs + states; i++)
        starts[i] = i <= 1 + inputs || (of_states && of_states[i - 1 - inputs]);
    return starts;
}

static size_t end_of_unit(const ohp_qr *qr, const bool *starts_unit, size_t first) {
    size_t end = first + 1;
    while (end < qr->features && !starts_unit[end]) end++;
    return end;
}

static double sum(const double *values, size_t first, size_t end) {
    double total = 0;
    for (size_t j = first; j < end; j++) total += values[j];
    return total;
}

static void fill(double *values, size_t first, size_t end, double value) {
    for (size_t j = first; j < end; j++) values[j] = value;
}

/* Adds the squares in each column of a factor, from row `top` down. */
OHP_VECTORISED static void add_squares(const ohp_qr *qr, const double *factor, size_t top,
                                       double *restrict squares) {
    for (size_t i = top; i < qr->features; i++)
        for (size_t j = i; j < qr->features; j++)
            squares[j] += factor[i * qr->stride + j] * factor[i * qr->stride + j];
}

/* With the constant first, a factor's top row is +-sqrt(rows) times the means, and the rest of it is the factor
 * of the centred features. So a column's squares about the overall mean are those below the top row, plus
 * rows x (its own mean - the overall mean)^2. */
void ohp_unit_variances(const ohp_qr *qr, const bool *starts_unit, const double *factors, size_t count,
                        double *variances) {
    size_t size = qr->features * qr->stride;
    const double *stop = factors + count * size;
    double rows = 0;
    memset(variances, 0, qr->features * sizeof *variances);
    for (const double *r = factors; r < stop; r += size) {
        add_squares(qr, r, 1, variances);
        rows += r[0] * r[0];
    }
    for (size_t first = 0, end = 0; first < qr->features; first = end) {
        end = end_of_unit(qr, starts_unit, first);
        double squares = sum(variances, first, end), squared_means = 0, features = (double)(end - first);
        for (size_t j = first; j < end; j++) {
            double mean = 0;
            for (const double *r = factors; r < stop; r += size) mean += r[0] * r[j] / rows;
            for (const double *r = factors; r < stop; r += size) squares += pow(r[j] - r[0] * mean, 2);
            squared_means += mean * mean;
        }
        double variance = squares / rows > ROUNDING * squared_means ? squares / rows : squared_means;
        fill(variances, first, end, variance > 0 ? variance / features : 1);
    }
}

void ohp_unit_sizes(const ohp_qr *qr, const bool *starts_unit, const double *factor, double *sizes) {
    memset(sizes, 0, qr->features * sizeof *sizes);
    add_squares(qr, factor, 0, sizes);
    for (size_t first = 0, end = 0; first < qr->features; first = end) {
        end = end_of_unit(qr, starts_unit, first);
        double size = sqrt(sum(sizes, first, end) / (double)(end - first)) / fabs(factor[0]);
        fill(sizes, first, end, size > 0 ? size : 1);
    }
}

bool ohp_measure_new_units(const ohp_qr *qr, const bool *starts_unit, const double *block, size_t rows,
                           double *mean_squares) {
    bool found = false;
    for (size_t first = 0; first < qr->features; first++) {
        if (mean_squares[first] > 0 || !starts_unit[first]) continue;
        size_t end = end_of_unit(qr, starts_unit, first);
        double squares = 0;
        for (const double *row = block; row < block + rows * qr->stride; row += qr->stride)
            for (size_t j = first; j < end; j++) squares += row[j] * row[j];
        fill(mean_squares, first, end, squares / (double)(rows * (end - first)));
        found = true;
    }
    return found;
}
