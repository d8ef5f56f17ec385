/* Missing values are forecast from those before them, by an autoregression that Burg's method fits:
 *     x(t) - mean = sum over k of a_k (x(t - k) - mean).
 * It is always stable, and it continues a season that is no longer than its order. */
#include <math.h>
#include <string.h>

#include "base/arena.h"

enum { HIGHEST_ORDER = 60, FEWEST_PAIRS = 4, MOST_ROWS_FITTED = 20000 };
static const double ORDER_PENALTY = 3, EXACT = 1e-20;

typedef struct {
    double mean;
    size_t order;
    double reflections[HIGHEST_ORDER];
} autoregression;

/* Copies a column's departures from its mean, in units of the largest, so that no square overflows. */
static double centre(const double *x, size_t rows, size_t stride, double *centred) {
    double mean = 0, count = 0, largest = 0;
    for (size_t t = 0; t < rows; t++)
        if (!isnan(x[t * stride])) mean += (x[t * stride] - mean) / ++count;
    for (size_t t = 0; t < rows; t++) largest = fmax(largest, fabs(x[t * stride] - mean));
    for (size_t t = 0; t < rows; t++) centred[t] = (x[t * stride] - mean) / largest;
    return count ? mean : NAN;
}

/* Each order's reflection is r = 2 sum f b / sum (f^2 + b^2), over the forward and backward errors of the order
 * before. An error that involves a missing value is NaN, and is left out. The order is Akaike's choice. */
static void fit(double *forward, double *backward, size_t rows, autoregression *model) {
    double variance = 1, criterion = 0, least = 0;
    for (size_t order = 1; order <= HIGHEST_ORDER && variance > EXACT; order++) {
        double cross = 0, squares = 0;
        size_t pairs = 0;
        for (size_t t = order; t < rows; t++) {
            double f = forward[t], b = backward[t - order];
            if (!isnan(f + b)) cross += 2 * f * b, squares += f * f + b * b, pairs++;
        }
        if (pairs < FEWEST_PAIRS + order || !(squares > 0)) return;
        double r = model->reflections[order - 1] = cross / squares, left = fmax(1 - r * r, EXACT);
        for (size_t t = order; t < rows; t++) {
            double f = forward[t], b = backward[t - order];
            forward[t] = f - r * b, backward[t - order] = b - r * f;
        }
        variance *= left;
        criterion += (double)pairs * log(left) + ORDER_PENALTY;
        if (criterion < least) least = criterion, model->order = order;
    }
}

/* Levinson's recursion, from the coefficients of one order to those of the next. */
static void raise_order(double *a, size_t order, double reflection) {
    double lower[HIGHEST_ORDER];
    memcpy(lower, a, order * sizeof *a);
    for (size_t k = 0; k < order; k++) a[k] = lower[k] - reflection * lower[order - 1 - k];
    a[order] = reflection;
}

/* The first rows have fewer before them, and take a lower order. */
static void forecast(const autoregression *model, double *x, size_t rows, size_t stride) {
    double a[HIGHEST_ORDER] = {0};
    for (size_t t = 0; t < rows; t++) {
        if (t && t <= model->order) raise_order(a, t - 1, model->reflections[t - 1]);
        if (!isnan(x[t * stride])) continue;
        x[t * stride] = model->mean;
        for (size_t k = 0; k < ohp_min(t, model->order); k++)
            x[t * stride] += a[k] * (x[(t - 1 - k) * stride] - model->mean);
    }
}

ohp_status ohp_estimate_missing(double *values, size_t rows, size_t columns, ohp_error *error) {
    OHP_SCRATCH(scratch);
    double *forward = OHP_NEW(&scratch, double, rows), *backward = OHP_NEW(&scratch, double, rows);
    OHP_TRY(ohp_arena_check(&scratch, error));
    size_t fitted = ohp_min(rows, MOST_ROWS_FITTED), skipped = rows - fitted;
    for (size_t k = 0; rows && k < columns; k++) {
        autoregression model = {.mean = centre(values + k, rows, columns, forward)};
        if (isnan(model.mean))
            return ohp_fail(error, OHP_BAD_INPUT, "column %zu has no value to estimate the missing ones from",
                            k + 1);
        memcpy(backward, forward + skipped, fitted * sizeof *forward);
        fit(forward + skipped, backward, fitted, &model);
        forecast(&model, values + k, rows, columns);
    }
    return OHP_OK;
}
