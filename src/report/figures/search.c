/* Figures of the progress of a study's searches. */
#include "base/sort.h"
#include "report/figures/study.h"

/* Per generation: the trials spent, the best score so far, and the median of its candidates that have one. */
static size_t trace(const ohp_candidate *first, const ohp_candidate *end, double *points, double *scores) {
    size_t generations = 0, count = 0;
    for (const ohp_candidate *c = first; c < end; c++) {
        scores[count++] = c->score;
        if (c + 1 < end && c[1].generation == c->generation) continue;
        double *point = points + 3 * generations++;
        point[0] = (double)c->trials;
        point[1] = ohp_candidate_leader(c)->score;
        point[2] = ohp_median(scores, count);
        count = 0;
    }
    return generations;
}

static void draw_search(ohp_figures *figures, const ohp_candidate *first, const ohp_candidate *end) {
    const ohp_candidate *winner = ohp_candidate_leader(end - 1);
    double *points = OHP_NEW(figures->arena, double, 3 * (size_t)(end - first));
    double *scores = OHP_NEW(figures->arena, double, (size_t)(end - first));
    if (!scores || isnan(winner->score)) return;
    size_t count = trace(first, end, points, scores);
    ohp_series series[] = {{.name = "best so far",
                            .points = count,
                            .x = points,
                            .y = points + 1,
                            .stride = 3,
                            .markers = count < 20},
                           {.name = "median of a generation",
                            .points = count,
                            .x = points,
                            .y = points + 2,
                            .stride = 3,
                            .dashed = true}};
    ohp_bounds extent = OHP_NO_BOUNDS;
    for (size_t i = 0; i < 3 * count; i++)
        if (i % 3) ohp_bounds_add(&extent, points[i]);
    const ohp_measure *measure = ohp_results_measure(figures->results, winner->metric);
    ohp_line_chart chart = {
        .title = ohp_cell_name(figures->arena, figures->results, first->cell),
        .x.label = "Trials",
        .y = {.label = measure ? measure->metric.label : winner->metric, .log = ohp_bounds_is_wide(extent)},
        .series = series,
        .count = OHP_COUNT(series)};
    ohp_add_figure(figures, ohp_format(figures->arena, "search %s", chart.title), (ohp_chart){.lines = &chart});
}

void ohp_draw_searches(ohp_figures *figures) {
    enum { MOST_PANELS = 12 };
    const ohp_history *history = &figures->results->history;
    ohp_start_gallery(
        figures, "Progress of the search",
        ohp_format(figures->arena,
                   "Scores on validation data, in up to %d cells. search.csv has every candidate.",
                   MOST_PANELS));
    const ohp_candidate *first = history->candidates;
    for (size_t drawn = 0; drawn < MOST_PANELS && first < history->candidates + history->count; drawn++) {
        const ohp_candidate *end = ohp_history_cell_end(history, first);
        draw_search(figures, first, end);
        first = end;
    }
}
