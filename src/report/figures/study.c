/* A study's figures: means over the sweep, box plots of trials, profiles and example predictions. */
#include "report/figures/study.h"

#include "report/control_comparison.h"
#include "study/analysis/analyse.h"

enum { MOST_METRICS = 3, MOST_BOXES = 12, MOST_BOX_PANELS = 6, MOST_CURVE_NAMES = 3, MOST_STEPS = 300 };

/* ---- Means and ratios ---- */

static void draw_means(ohp_figures *figures, const ohp_measure *measure) {
    const ohp_results *results = figures->results;
    const ohp_layout *layout = &results->layout;
    size_t cells = layout->cells;
    /* A line through names would suggest a trend, and the boxes show these cells anyway. */
    if (layout->axis_count == 1 && !layout->axes->factors->numbers && layout->repeats > 1 &&
        cells <= MOST_BOXES)
        return;
    ohp_interval *points = OHP_NEW(figures->arena, ohp_interval, cells);
    if (!points) return;
    for (size_t cell = 0; cell < cells; cell++) {
        const ohp_estimate *estimate = &measure->estimates[cell];
        points[cell] = (ohp_interval){.value = estimate->mean, .low = estimate->low, .high = estimate->high};
    }
    static const char *const DIRECTIONS[] = {
        [OHP_NEITHER] = "", [OHP_LOWER] = "Lower is better.", [OHP_HIGHER] = "Higher is better."};
    ohp_draw_sweep(figures, &(ohp_swept_quantity){.name = measure->metric.name,
                                                  .label = ohp_measure_label(figures->arena, measure),
                                                  .note = DIRECTIONS[measure->metric.better],
                                                  .points = points,
                                                  .best = ohp_best_cell(results, measure)});
}

static void draw_ratios(ohp_figures *figures) {
    const ohp_results *results = figures->results;
    const ohp_metric *metric = &results->findings.measure->metric;
    ohp_draw_sweep(figures,
                   &(ohp_swept_quantity){.name = ohp_format(figures->arena, "%s ratio", metric->name),
                                         .label = ohp_format(figures->arena, "%s ratio", metric->label),
                                         .note = ohp_ratio_meaning(figures->arena, results),
                                         .points = results->findings.ratios,
                                         .best = OHP_NO_CELL,
                                         .ratio = &results->analysis.ratio});
}

/* ---- Distributions ---- */

static const char *failure_note(const ohp_figures *figures, size_t failed) {
    return failed ? ohp_format(figures->arena, "%zu failed", failed) : NULL;
}

/* All the trials of the cells that `pooled` spans from `corner`. */
static ohp_box pool_trials(ohp_figures *figures, const ohp_measure *measure, ohp_axes pooled, size_t corner) {
    const ohp_layout *layout = &figures->results->layout;
    size_t cells = ohp_grid_size(layout, pooled), repeats = layout->repeats, failed = 0;
    double *values = OHP_NEW(figures->arena, double, cells *repeats);
    if (!values) return (ohp_box){0};
    for (size_t i = 0; i < cells; i++) {
        size_t cell = corner + ohp_grid_cell(layout, pooled, i);
        ohp_cell_sample(figures->results, measure, cell, values + i * repeats);
        failed += figures->results->cells[cell].failed;
    }
    return (ohp_box){
        .name = "", .note = failure_note(figures, failed), .count = cells * repeats, .values = values};
}

/* The axis that is compared, the cases, or the only axis. NULL if there is none. */
static const ohp_factor *box_factor(const ohp_results *results, size_t *axis) {
    const ohp_layout *layout = &results->layout;
    *axis = results->analysis.compare.axis;
    if (results->analysis.compare.factor) return results->analysis.compare.factor;
    return ohp_grid_has_cases(layout) || layout->axis_count == 1 ? layout->axes[0].factors : NULL;
}

static void draw_distributions(ohp_figures *figures, const ohp_measure *measure) {
    const ohp_results *results = figures->results;
    const ohp_layout *layout = &results->layout;
    size_t axis = 0;
    const ohp_factor *factor = box_factor(results, &axis);
    size_t count = factor ? layout->axes[axis].levels : 1;
    if (layout->repeats == 1 || count > MOST_BOXES || (!factor && layout->cells > 1)) return;
    /* Each combination of the other keys gets a panel if they are few. If not, only the ANOVA's `by` keys get
     * panels, and cells that differ in the rest are pooled. */
    ohp_axes others = ~ohp_axis_bit(axis), apart = others;
    if (ohp_grid_size(layout, apart) > MOST_BOX_PANELS) apart = results->analysis.anova_by & others;
    if (ohp_grid_size(layout, apart) > MOST_BOX_PANELS) apart = 0;
    size_t panels = ohp_grid_size(layout, apart), pooled = ohp_grid_size(layout, others & ~apart);

    ohp_bounds extent = ohp_bounds_of(measure->values, layout->cells * layout->repeats, 1);
    const char *label = ohp_measure_label(figures->arena, measure);
    ohp_start_gallery(figures, ohp_format(figures->arena, "%s of single trials", label),
                      ohp_format(figures->arena, "Boxes show the median and the quartiles.%s",
                                 pooled > 1
                                     ? ohp_format(figures->arena, " Each pools %zu cells of the sweep.", pooled)
                                     : ""));
    for (size_t panel = 0; panel < panels; panel++) {
        size_t corner = ohp_grid_cell(layout, apart, panel);
        ohp_box boxes[MOST_BOXES];
        for (size_t i = 0; i < count; i++) {
            boxes[i] = pool_trials(figures, measure, others & ~apart,
                                   factor ? ohp_grid_move(layout, corner, axis, i) : corner);
            boxes[i].name = factor ? factor->texts[i] : "all trials";
        }
        ohp_box_chart chart = {.title = ohp_grid_label(figures->arena, layout, apart, corner, false),
                               .x_label = factor ? ohp_grid_short_name(layout, factor->name) : NULL,
                               .y = ohp_bounds_axis(extent, label, ohp_bounds_is_wide(extent)),
                               .boxes = boxes,
                               .count = count};
        ohp_add_figure(figures, ohp_format(figures->arena, "%s trials %s", measure->metric.name, chart.title),
                       (ohp_chart){.boxes = &chart});
    }
}

static void draw_controls(ohp_figures *figures, size_t cell) {
    const ohp_results *results = figures->results;
    ohp_competitor list[OHP_MOST_COMPETITORS];
    ohp_box boxes[OHP_MOST_COMPETITORS];
    ohp_bounds extent = OHP_NO_BOUNDS;
    size_t count = ohp_compare_controls(results, cell, list);
    for (size_t i = 0; i < count; i++) {
        boxes[i] = pool_trials(figures, list[i].measure, 0, cell);
        boxes[i].name = list[i].name;
        boxes[i].note = failure_note(figures, list[i].failed);
        for (size_t r = 0; r < boxes[i].count; r++) ohp_bounds_add(&extent, boxes[i].values[r]);
    }
    if (!count) return;
    const char *label = ohp_measure_label(figures->arena, list->measure);
    ohp_box_chart chart = {.title = ohp_cell_name(figures->arena, results, cell),
                           .y = ohp_bounds_axis(extent, label, ohp_bounds_is_wide(extent)),
                           .boxes = boxes,
                           .count = count};
    ohp_add_figure(figures, ohp_format(figures->arena, "controls %s", chart.title),
                   (ohp_chart){.boxes = &chart});
}

/* ---- Curves of the featured cells ---- */

static const char *featured_note(const ohp_figures *figures) {
    const ohp_layout *layout = &figures->results->layout;
    if (figures->results->featured_count == layout->cells) return "";
    const char *which = " Drawn for the best cell whose first repeat succeeded";
    if (!ohp_grid_has_cases(layout)) return ohp_format(figures->arena, "%s.", which);
    if (layout->axes[0].levels <= OHP_MOST_FEATURED)
        return ohp_format(figures->arena, "%s, in each case.", which);
    return ohp_format(figures->arena, "%s, in each of the first %d cases.", which, OHP_MOST_FEATURED);
}

static const ohp_curve *find_profile(const ohp_results *results, size_t featured, const char *name) {
    const ohp_curve *curve = results->cells[results->featured[featured]].profiles;
    while (curve && strcmp(curve->name, name) != 0) curve = curve->next;
    return curve;
}

/* One chart of this profile in every featured cell, unless an earlier cell has had it drawn. */
static void draw_profile(ohp_figures *figures, const ohp_curve *example) {
    const ohp_results *results = figures->results;
    ohp_series series[OHP_MOST_FEATURED];
    ohp_line_chart chart = {.x.label = example->x_label, .y.label = example->y_label, .series = series};
    for (size_t i = 0; i < results->featured_count; i++) {
        const ohp_curve *curve = find_profile(results, i, example->name);
        if (curve && chart.count == 0 && curve != example) return;
        if (curve)
            series[chart.count++] =
                ohp_curve_line(ohp_cell_name(figures->arena, results, results->featured[i]), curve);
    }
    if (chart.count == 1) chart.title = series[0].name, series[0].name = NULL;
    ohp_start_gallery(
        figures,
        ohp_format(figures->arena, "%s by %s", example->y_label,
                   ohp_mid_sentence(figures->arena, example->x_label)),
        ohp_format(figures->arena, "Means over the repeats, as in profiles.csv.%s", featured_note(figures)));
    ohp_add_figure(figures, example->name, (ohp_chart){.lines = &chart});
}

void ohp_draw_prediction(ohp_figures *figures, const char *name, const char *title, const ohp_curve *curve) {
    size_t points = ohp_min(curve->points, MOST_STEPS);
    ohp_series series[] = {ohp_curve_line("true", curve), ohp_curve_line("predicted", curve)};
    series[0].y += curve->points;
    series[0].reference = true;
    series[0].points = series[1].points = points;
    /* A prediction that runs away must not flatten the true curve. */
    ohp_bounds truth = ohp_bounds_of(series[0].y, points, 1);
    ohp_bounds shown = truth;
    double reach = truth.high > truth.low ? (truth.high - truth.low) / 2 : INFINITY;
    for (size_t i = 0; i < points; i++)
        ohp_bounds_add(&shown, ohp_clamp(series[1].y[i], truth.low - reach, truth.high + reach));
    ohp_line_chart chart = {.title = title,
                            .x.label = curve->x_label,
                            .y = ohp_bounds_axis(shown, curve->y_label, false),
                            .series = series,
                            .count = 2};
    ohp_add_figure(figures, name, (ohp_chart){.lines = &chart});
}

static void draw_curves(ohp_figures *figures) {
    const ohp_results *results = figures->results;
    for (size_t i = 0; i < results->featured_count; i++) {
        const ohp_curve *curve = results->cells[results->featured[i]].profiles;
        for (size_t n = 0; curve && n < MOST_CURVE_NAMES; n++, curve = curve->next)
            draw_profile(figures, curve);
    }
    ohp_start_gallery(figures, "Predicted against true",
                      ohp_format(figures->arena, "The first repeat: up to %d steps of up to %d targets.%s",
                                 MOST_STEPS, MOST_CURVE_NAMES, featured_note(figures)));
    for (size_t i = 0; i < results->featured_count; i++) {
        const ohp_curve *curve = results->cells[results->featured[i]].predictions;
        const char *title = ohp_cell_name(figures->arena, results, results->featured[i]);
        for (size_t n = 0; curve && n < MOST_CURVE_NAMES; n++, curve = curve->next)
            ohp_draw_prediction(figures,
                                ohp_format(figures->arena, "%s %s %s", curve->name, curve->y_label, title),
                                title, curve);
    }
}

ohp_gallery *ohp_draw_study(ohp_arena *arena, const ohp_results *results) {
    ohp_figures figures = {.arena = arena, .results = results};
    const ohp_measure *analysed = results->findings.measure;
    if (analysed) draw_means(&figures, analysed);
    if (analysed && results->findings.ratios) draw_ratios(&figures);
    if (analysed) draw_distributions(&figures, analysed);
    /* Cases that run other tasks have headlines of their own. */
    for (size_t m = 0, drawn = 1; m < results->measure_count && drawn < MOST_METRICS; m++) {
        const ohp_measure *measure = &results->measures[m];
        if (!measure->leads || measure == analysed || (analysed && !analysed->leads)) continue;
        draw_means(&figures, measure);
        draw_distributions(&figures, measure);
        drawn++;
    }
    ohp_start_gallery(&figures, "The circuit beside its controls", "Each point is one trial.");
    for (size_t i = 0; i < results->featured_count; i++) draw_controls(&figures, results->featured[i]);
    ohp_draw_searches(&figures);
    draw_curves(&figures);
    return figures.galleries;
}
