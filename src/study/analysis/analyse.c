#include "study/analysis/analyse.h"

#include <math.h>

#include "io/text.h"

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

static bool has_better_mean(const ohp_measure *measure, size_t cell, size_t other) {
    double a = measure->estimates[cell].mean, b = measure->estimates[other].mean;
    return ohp_as_loss(&measure->metric, a) < ohp_as_loss(&measure->metric, b);
}

/* Cells in which most trials gave a value rank above the others, whatever their means. A cell to be drawn must
 * above all have succeeded in repeat 0, the only one whose prediction is stored. */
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

static void find_best(const ohp_analysis_context *work, ohp_findings *findings) {
    findings->best = ohp_best_cell(work->results, work->measure);
    for (size_t cell = 0; findings->best != OHP_NO_CELL && cell < work->layout->cells; cell++)
        findings->passed_over += has_better_mean(work->measure, cell, findings->best);
}

/* The best cell by the analysed metric, or failing that by a headline: cases may run different tasks. */
static size_t example_among(const ohp_analysis_context *work, size_t first, size_t count) {
    const ohp_results *results = work->results;
    size_t best = best_among(results, work->measure, first, count, true);
    for (size_t m = 0; best == OHP_NO_CELL && m < results->measure_count; m++)
        best = best_among(results, &results->measures[m], first, count, true);
    return best == OHP_NO_CELL ? first : best;
}

static void feature_cells(const ohp_analysis_context *work) {
    const ohp_layout *layout = work->layout;
    size_t groups = layout->cells <= OHP_MOST_FEATURED ? layout->cells
                    : ohp_grid_has_cases(layout)       ? layout->axes[0].levels
                                                       : 1;
    size_t size = layout->cells / groups;
    work->results->featured_count = ohp_min(groups, OHP_MOST_FEATURED);
    for (size_t i = 0; i < work->results->featured_count; i++)
        work->results->featured[i] = example_among(work, i * size, size);
}

/* ---- Tests ---- */

static void find_anovas(const ohp_analysis_context *work, ohp_findings *findings) {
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

ohp_status ohp_results_analyse(ohp_results *results, ohp_error *error) {
    const ohp_analysis_config *config = results->config;
    ohp_findings *findings = &results->findings;
    ohp_measure *chosen = NULL;
    OHP_TRY(choose_measure(results, &chosen, error));
    OHP_TRY(ohp_estimate_cells(results, chosen, error));
    *findings = (ohp_findings){.measure = chosen, .best = OHP_NO_CELL};
    if (!chosen) return OHP_OK;

    ohp_analysis_context work = {.results = results,
                                 .layout = &results->layout,
                                 .measure = chosen,
                                 .confidence = {.level = config->confidence},
                                 .arena = &results->arena};
    find_best(&work, findings);
    feature_cells(&work);
    if (results->analysis.ratio.factor) findings->ratios = ohp_find_ratios(&work);
    if (results->analysis.sum_over) ohp_find_sums(&work, &findings->sums);
    findings->comparisons = ohp_compare(work.arena, work.layout, chosen->values, &results->analysis.compare,
                                        (ohp_test)config->compare.test, &work.confidence);
    find_anovas(&work, findings);
    return ohp_arena_check(work.arena, error);
}
