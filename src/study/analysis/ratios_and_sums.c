/* The cells of one repeat share their random draws, so the error of a function S of several cell means comes
 * from whole repeats. By the delta method, repeat r of R stands for the pseudo-value
 *     S + R (sum over cells c of dS/dmean(c) (x(c, r) - mean(c)) / n(c)),
 * and these are an ordinary sample with mean S. For a plain sum they are the totals of each repeat. */

#include <math.h>

#include "study/analysis/analyse.h"

typedef struct {
    double value;
    double *terms; /* per repeat: the sum over cells above, or NaN if no cell has that repeat */
} statistic;

static statistic start_statistic(const ohp_analysis_context *work, double *terms) {
    for (size_t r = 0; r < work->layout->repeats; r++) terms[r] = NAN;
    return (statistic){.terms = terms};
}

static void depend_on(const ohp_analysis_context *work, statistic *s, size_t cell, double slope) {
    const ohp_estimate *estimate = &work->measure->estimates[cell];
    const double *x = work->measure->values + cell * work->layout->repeats;
    for (size_t r = 0; r < work->layout->repeats; r++)
        if (!isnan(x[r]))
            s->terms[r] =
                (isnan(s->terms[r]) ? 0 : s->terms[r]) + slope * (x[r] - estimate->mean) / estimate->n;
}

/* Leaves the pseudo-values in place of the terms. */
static ohp_interval finish_statistic(ohp_analysis_context *work, statistic s) {
    size_t repeats = work->layout->repeats, present = 0;
    for (size_t r = 0; r < repeats; r++) present += !isnan(s.terms[r]);
    for (size_t r = 0; r < repeats; r++) s.terms[r] = s.value + present * s.terms[r];
    ohp_estimate estimate = ohp_estimate_mean(s.terms, repeats, &work->confidence);
    return (ohp_interval){.value = s.value, .low = estimate.low, .high = estimate.high};
}

/* Adds ln(ratio), and returns the ratio: reference / cell where lower is better, else cell / reference. */
static double add_log_ratio(const ohp_analysis_context *work, statistic *s, size_t cell) {
    const ohp_contrast *contrast = &work->results->analysis.ratio;
    size_t reference = ohp_grid_move(work->layout, cell, contrast->axis, contrast->reference);
    bool lower = work->measure->metric.better == OHP_LOWER;
    size_t top = lower ? reference : cell, bottom = lower ? cell : reference;
    double above = work->measure->estimates[top].mean, below = work->measure->estimates[bottom].mean;
    /* Of negative means, a ratio below 1 would not mean worse. */
    double ratio = above >= 0 && below >= 0 ? above / below : NAN;
    s->value += log(ratio);
    if (top != bottom) depend_on(work, s, top, 1 / above);
    depend_on(work, s, bottom, top != bottom ? -1 / below : 0);
    return ratio;
}

ohp_interval *ohp_find_ratios(ohp_analysis_context *work) {
    ohp_interval *ratios = OHP_NEW(work->arena, ohp_interval, work->layout->cells);
    double *terms = OHP_NEW(work->arena, double, work->layout->repeats);
    for (size_t cell = 0; terms && cell < work->layout->cells; cell++) {
        statistic s = start_statistic(work, terms);
        double ratio = add_log_ratio(work, &s, cell);
        ohp_interval logarithm = finish_statistic(work, s);
        ratios[cell] = (ohp_interval){.value = ratio, .low = exp(logarithm.low), .high = exp(logarithm.high)};
    }
    return ratios;
}

static ohp_interval *sum_up(ohp_analysis_context *work, const ohp_layout *grid, bool of_log_ratios,
                            ohp_comparisons *tests) {
    const ohp_layout *layout = work->layout;
    const ohp_analysis *analysis = &work->results->analysis;
    ohp_axes over = analysis->sum_over;
    ohp_interval *sums = OHP_NEW(work->arena, ohp_interval, grid->cells);
    double *pseudo_values = OHP_NEW(work->arena, double, grid->cells * grid->repeats);
    if (!pseudo_values) return NULL;
    for (size_t point = 0; point < grid->cells; point++) {
        statistic s = start_statistic(work, pseudo_values + point * grid->repeats);
        for (size_t term = 0; term < ohp_grid_size(layout, over); term++) {
            size_t cell = ohp_grid_cell(layout, ~over, point) + ohp_grid_cell(layout, over, term);
            if (of_log_ratios) {
                add_log_ratio(work, &s, cell);
            } else {
                s.value += work->measure->estimates[cell].mean;
                depend_on(work, &s, cell, 1);
            }
        }
        sums[point] = finish_statistic(work, s);
        if (!of_log_ratios)
            sums[point].low =
                ohp_clamp(sums[point].low, work->measure->metric.min < 0 ? -INFINITY : 0, INFINITY);
    }
    ohp_contrast contrast = analysis->compare_sums;
    if (contrast.factor) ohp_grid_find(grid, contrast.factor->name, &contrast.axis);
    *tests = ohp_compare(work->arena, grid, pseudo_values, &contrast, OHP_PAIRED, &work->confidence);
    return sums;
}

void ohp_find_sums(ohp_analysis_context *work, ohp_sums *sums) {
    const ohp_layout *layout = work->layout;
    ohp_axes over = work->results->analysis.sum_over;
    sums->layout = ohp_grid_part(work->arena, layout, ~over, NULL);
    sums->means = sum_up(work, &sums->layout, false, &sums->mean_tests);
    if (work->results->analysis.ratio.factor)
        sums->log_ratios = sum_up(work, &sums->layout, true, &sums->log_ratio_tests);
    sums->failed = OHP_NEW(work->arena, size_t, sums->layout.cells);
    for (size_t point = 0; sums->failed && point < sums->layout.cells; point++)
        for (size_t term = 0; term < ohp_grid_size(layout, over); term++)
            sums->failed[point] +=
                work->results->cells[ohp_grid_cell(layout, ~over, point) + ohp_grid_cell(layout, over, term)]
                    .failed;
}
