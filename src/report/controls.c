#include "report/controls.h"

#include "report/wording.h"
#include "study/analysis/estimates.h"

static ohp_entrant enter(const ohp_results *results, size_t cell, const ohp_measure *circuit, const char *name,
                         const ohp_measure *control) {
    ohp_entrant entrant = {name, control};
    for (size_t t = cell * results->layout.repeats; t < (cell + 1) * results->layout.repeats; t++) {
        double ours = circuit->raw[t], theirs = control->raw[t];
        entrant.trials += results->statuses[t] != NULL;
        entrant.failed += isinf(theirs) != 0;
        /* Giving no value is the worst that either can do. */
        entrant.beaten +=
            !isnan(ours) && !(circuit->metric.better == OHP_LOWER ? theirs <= ours : theirs >= ours);
    }
    return entrant;
}

static ohp_lineup line_up(const ohp_results *results, size_t cell, const ohp_measure *circuit,
                          const char *rival) {
    ohp_lineup lineup = {1, {{"circuit", circuit, .failed = results->cells[cell].failed}}};
    for (const ohp_measure *m = results->measures; m < results->measures + results->measure_count; m++)
        if (ohp_is_control(&m->metric) && strcmp(m->metric.rival ? m->metric.rival : "", rival) == 0 &&
            m->estimates[cell].n && lineup.count < OHP_COUNT(lineup.entrants))
            lineup.entrants[lineup.count++] = enter(results, cell, circuit, m->metric.control, m);
    return lineup.count > 1 ? lineup : (ohp_lineup){0};
}

ohp_lineup ohp_lineup_of(const ohp_results *results, size_t cell) {
    const ohp_measure *analysed = results->findings.measure, *headline = results->cells[cell].headline;
    if (!analysed || !headline) return (ohp_lineup){0};
    ohp_lineup lineup = line_up(results, cell, analysed, analysed->metric.name);
    return lineup.count ? lineup : line_up(results, cell, headline, "");
}

static void draw_lineup(ohp_figures *figures, const ohp_lineup *lineup, size_t cell) {
    const ohp_layout *layout = &figures->results->layout;
    ohp_box boxes[OHP_COUNT(lineup->entrants)];
    ohp_bounds extent = OHP_NO_BOUNDS;
    double *values = OHP_NEW(figures->arena, double, lineup->count * layout->repeats);
    if (!values) return;
    for (size_t i = 0; i < lineup->count; i++, values += layout->repeats) {
        const ohp_entrant *entrant = &lineup->entrants[i];
        ohp_cell_sample(figures->results, entrant->measure, cell, values);
        boxes[i] =
            (ohp_box){entrant->name, ohp_failure_note(figures, entrant->failed), layout->repeats, values};
        for (size_t r = 0; r < layout->repeats; r++) ohp_bounds_add(&extent, values[r]);
    }
    ohp_box_chart chart = {ohp_grid_label(figures->arena, layout, OHP_ALL_AXES, cell, false), NULL,
                           ohp_bounds_axis(extent, ohp_measure_label(figures->arena, lineup->entrants->measure),
                                           ohp_bounds_is_wide(extent)),
                           boxes, lineup->count};
    OHP_ADD_FIGURE(figures, ohp_format(figures->arena, "controls %s", chart.title), ohp_draw_boxes, &chart);
}

void ohp_controls_draw(ohp_figures *figures) {
    const ohp_results *results = figures->results;
    ohp_start_gallery(figures, "The circuit beside its controls", "Each point is one trial.");
    for (size_t i = 0; i < results->featured_count; i++) {
        ohp_lineup lineup = ohp_lineup_of(results, results->featured[i]);
        if (lineup.count) draw_lineup(figures, &lineup, results->featured[i]);
    }
}
