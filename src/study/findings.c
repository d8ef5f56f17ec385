#include "study/findings.h"

#include <math.h>

#include "io/text.h"
#include "study/compare.h"

typedef struct {
    ohp_results *results;
    const ohp_layout *layout;
    const ohp_measure *measure;
    ohp_confidence confidence;
    ohp_arena *arena;
} analyst;

/* ---- Cells ---- */

static ohp_measure *headline(const ohp_results *results) {
    for (size_t m = 0; m < results->measure_count; m++)
        if (results->measures[m].leads) return &results->measures[m];
    return results->measure_count ? results->measures : NULL;
}

/* Gives NULL while the chosen metric may still be to come. */
static ohp_status choose_measure(const ohp_results *results, ohp_measure **measure, ohp_error *error) {
    const char *name = results->config->metric;
    *measure = name ? ohp_results_measure(results, name) : headline(results);
    if (*measure || !results->measure_count || ohp_results_pending(results)) return OHP_OK;
    ohp_suggestion suggestion = {.typed = name};
    for (size_t m = 0; m < results->measure_count; m++)
        ohp_suggest(&suggestion, results->measures[m].metric.name);
    return ohp_fail(error, OHP_BAD_INPUT,
                    "analysis.metric: no trial measured `%s`; did you mean `%s`? The trials are kept in %s",
                    name, suggestion.nearest, results->folder);
}

/* What a finished trial without a value stands for in a median, or NaN to leave it out. A cell whose task has
 * no such metric is not failing at it, and a failed trial says nothing against its controls. */
static double missing_value(const ohp_results *results, const ohp_measure *measure, size_t cell) {
    bool measured = measure->estimates[cell].n || !results->cells[cell].succeeded;
    if (!results->config->failures || !measured || measure->metric.better == OHP_NEITHER ||
        ohp_is_control(measure))
        return NAN;
    return measure->metric.better == OHP_LOWER ? INFINITY : -INFINITY;
}

static void estimate_cells(analyst *work, ohp_measure *measure, double cap) {
    size_t cells = work->layout->cells, repeats = work->layout->repeats;
    measure->values = isnan(cap) ? measure->raw : OHP_NEW(work->arena, double, cells *repeats);
    measure->estimates = OHP_NEW(work->arena, ohp_estimate, cells);
    measure->medians = OHP_NEW(work->arena, double, cells);
    double *sorted = OHP_NEW(work->arena, double, repeats);
    if (!sorted) return;
    for (size_t i = 0; i < cells * repeats; i++)
        measure->values[i] = measure->raw[i] > cap ? cap : measure->raw[i];
    for (size_t cell = 0; cell < cells; cell++) {
        const double *values = measure->values + cell * repeats;
        measure->estimates[cell] = ohp_estimate_mean(values, repeats, &work->confidence);
        double missing = missing_value(work->results, measure, cell);
        for (size_t r = 0; r < repeats; r++)
            sorted[r] = isnan(values[r]) && work->results->statuses[cell * repeats + r] ? missing : values[r];
        measure->medians[cell] = ohp_median(sorted, repeats);
    }
}

static bool has_better_mean(const ohp_measure *measure, size_t cell, size_t other) {
    double a = measure->estimates[cell].mean, b = measure->estimates[other].mean;
    return measure->metric.better == OHP_LOWER ? a < b : a > b;
}

/* Sound cells, in which most trials gave a value, come before the others whatever their means. An example needs
 * its first repeat even more, since only that keeps a prediction. */
static int standing(const ohp_results *results, const ohp_measure *measure, size_t cell, bool as_example) {
    bool sound = 2 * measure->estimates[cell].n >= results->cells[cell].succeeded + results->cells[cell].failed;
    return sound + 2 * (as_example && !isnan(measure->values[cell * results->layout.repeats]));
}

static size_t best_among(const ohp_results *results, const ohp_measure *measure, size_t first, size_t count,
                         bool as_example) {
    size_t best = OHP_NO_CELL;
    int highest = -1;
    for (size_t cell = first; measure->metric.better != OHP_NEITHER && cell < first + count; cell++) {
        if (isnan(measure->estimates[cell].mean)) continue;
        int rank = standing(results, measure, cell, as_example);
        if (rank > highest || (rank == highest && has_better_mean(measure, cell, best)))
            best = cell, highest = rank;
    }
    return best;
}

size_t ohp_best_cell(const ohp_results *results, const ohp_measure *measure) {
    return best_among(results, measure, 0, results->layout.cells, false);
}

static void find_best(const analyst *work, ohp_findings *findings) {
    findings->best = ohp_best_cell(work->results, work->measure);
    for (size_t cell = 0; findings->best != OHP_NO_CELL && cell < work->layout->cells; cell++)
        findings->passed_over += has_better_mean(work->measure, cell, findings->best);
}

/* The best cell by the analysed metric, or failing that by a headline: cases may run different tasks. */
static size_t example_among(const analyst *work, size_t first, size_t count) {
    const ohp_results *results = work->results;
    size_t best = best_among(results, work->measure, first, count, true);
    for (size_t m = 0; best == OHP_NO_CELL && m < results->measure_count; m++)
        best = best_among(results, &results->measures[m], first, count, true);
    return best == OHP_NO_CELL ? first : best;
}

static void feature_cells(const analyst *work) {
    const ohp_layout *layout = work->layout;
    size_t groups = layout->cells <= OHP_MOST_FEATURED ? layout->cells
                    : ohp_grid_has_cases(layout)       ? layout->axes[0].levels
                                                       : 1;
    size_t size = layout->cells / groups;
    work->results->featured_count = ohp_min(groups, OHP_MOST_FEATURED);
    for (size_t i = 0; i < work->results->featured_count; i++)
        work->results->featured[i] = example_among(work, i * size, size);
}

/* ---- Ratios and sums ----
 * The cells of one repeat share their random draws, so the error of a function S of several cell means comes
 * from whole repeats. By the delta method, repeat r of R stands for the pseudo-value
 *     S + R (sum over cells c of dS/dmean(c) (x(c, r) - mean(c)) / n(c)),
 * and these are an ordinary sample with mean S. For a plain sum they are the totals of each repeat. */

typedef struct {
    double value;
    double *terms; /* per repeat: the sum over cells above, or NaN if no cell has that repeat */
} statistic;

static statistic start_statistic(const analyst *work, double *terms) {
    for (size_t r = 0; r < work->layout->repeats; r++) terms[r] = NAN;
    return (statistic){0, terms};
}

static void depend_on(const analyst *work, statistic *s, size_t cell, double slope) {
    const ohp_estimate *estimate = &work->measure->estimates[cell];
    const double *x = work->measure->values + cell * work->layout->repeats;
    for (size_t r = 0; r < work->layout->repeats; r++)
        if (!isnan(x[r]))
            s->terms[r] =
                (isnan(s->terms[r]) ? 0 : s->terms[r]) + slope * (x[r] - estimate->mean) / estimate->n;
}

/* Leaves the pseudo-values in place of the terms. */
static ohp_interval finish_statistic(analyst *work, statistic s) {
    size_t repeats = work->layout->repeats, present = 0;
    for (size_t r = 0; r < repeats; r++) present += !isnan(s.terms[r]);
    for (size_t r = 0; r < repeats; r++) s.terms[r] = s.value + present * s.terms[r];
    ohp_estimate estimate = ohp_estimate_mean(s.terms, repeats, &work->confidence);
    return (ohp_interval){s.value, estimate.low, estimate.high};
}

/* Adds ln(ratio), and returns the ratio: reference / cell where lower is better, else cell / reference. */
static double add_log_ratio(const analyst *work, statistic *s, size_t cell) {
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

static ohp_interval *find_ratios(analyst *work) {
    ohp_interval *ratios = OHP_NEW(work->arena, ohp_interval, work->layout->cells);
    double *terms = OHP_NEW(work->arena, double, work->layout->repeats);
    for (size_t cell = 0; terms && cell < work->layout->cells; cell++) {
        statistic s = start_statistic(work, terms);
        double ratio = add_log_ratio(work, &s, cell);
        ohp_interval logarithm = finish_statistic(work, s);
        ratios[cell] = (ohp_interval){ratio, exp(logarithm.low), exp(logarithm.high)};
    }
    return ratios;
}

/* Sums are compared along the axis of `compare` if that is not summed over, or else between cases. */
static ohp_contrast contrast_of_sums(const ohp_analysis *analysis, const ohp_layout *sums) {
    ohp_contrast contrast = analysis->compare;
    if (contrast.factor && ohp_grid_find(sums, contrast.factor->name, &contrast.axis)) return contrast;
    contrast.factor = ohp_grid_find(sums, "case", &contrast.axis);
    contrast.reference = OHP_EVERY_PAIR;
    return contrast;
}

static ohp_interval *sum_up(analyst *work, const ohp_layout *grid, bool of_log_ratios, ohp_comparisons *tests) {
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
    }
    ohp_contrast contrast = contrast_of_sums(analysis, grid);
    *tests = ohp_compare(work->arena, grid, pseudo_values, &contrast, OHP_PAIRED, &work->confidence);
    return sums;
}

static void find_sums(analyst *work, ohp_sums *sums) {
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

/* ---- Tests ---- */

static void find_anovas(const analyst *work, ohp_findings *findings) {
    const ohp_layout *layout = work->layout;
    ohp_axes by = work->results->analysis.anova_by;
    size_t count = ohp_grid_size(layout, ~by);
    if (count < 2 || layout->repeats < 2) return;
    findings->anova_layout = ohp_grid_part(work->arena, layout, by, NULL);
    findings->anovas = OHP_NEW(work->arena, ohp_anova, findings->anova_layout.cells);
    ohp_estimate *groups = OHP_NEW(work->arena, ohp_estimate, count);
    for (size_t point = 0; groups && point < findings->anova_layout.cells; point++) {
        for (size_t i = 0; i < count; i++)
            groups[i] =
                work->measure->estimates[ohp_grid_cell(layout, by, point) + ohp_grid_cell(layout, ~by, i)];
        findings->anovas[point] = ohp_one_way_anova(groups, count);
    }
}

/* A cap on a circuit's score alone would flatter it. */
static bool is_control_of(const ohp_measure *control, const ohp_measure *measure) {
    if (!ohp_is_control(control)) return false;
    const char *metric = strchr(control->metric.name + strlen(OHP_CONTROL), '_');
    return metric ? strcmp(metric + 1, measure->metric.name) == 0 : measure->leads;
}

ohp_status ohp_results_analyse(ohp_results *results, ohp_error *error) {
    const ohp_analysis_config *config = results->config;
    ohp_findings *findings = &results->findings;
    ohp_measure *chosen = NULL;
    OHP_TRY(choose_measure(results, &chosen, error));
    analyst work = {results, &results->layout, chosen, {config->confidence}, &results->arena};
    for (ohp_measure *m = results->measures; m < results->measures + results->measure_count; m++)
        estimate_cells(&work, m, m == chosen || (chosen && is_control_of(m, chosen)) ? config->cap : NAN);
    OHP_TRY(ohp_arena_check(work.arena, error));
    *findings = (ohp_findings){chosen, .best = OHP_NO_CELL};
    if (!chosen) return OHP_OK;

    find_best(&work, findings);
    feature_cells(&work);
    if (results->analysis.ratio.factor) findings->ratios = find_ratios(&work);
    if (results->analysis.sum_over) find_sums(&work, &findings->sums);
    findings->comparisons = ohp_compare(work.arena, work.layout, chosen->values, &results->analysis.compare,
                                        (ohp_test)config->compare.test, &work.confidence);
    find_anovas(&work, findings);
    return ohp_arena_check(work.arena, error);
}
