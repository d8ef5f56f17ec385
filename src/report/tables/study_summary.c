#include "report/tables/study.h"

#include <stdlib.h>

#include "report/controls.h"
#include "report/inference.h"

static void put_estimate(ohp_scribe *w, size_t row, const char *name, const ohp_measure *measure, size_t cell) {
    const ohp_estimate *estimate = &measure->estimates[cell];
    ohp_put_real(w, row, name, estimate->mean);
    ohp_put_interval(w, row, estimate->low, estimate->high);
    if (w->results->layout.repeats > 1) ohp_put_real(w, row, "median", measure->medians[cell]);
}

/* Controls have a section of their own. */
static bool is_listed(const ohp_measure *measure, size_t cell) {
    return measure->estimates[cell].n > 0 && !ohp_is_control(&measure->metric);
}

/* Every metric of the only cell, or of the best. */
static void one_cell(ohp_scribe *w, size_t cell) {
    const ohp_results *results = w->results;
    const char *place = ohp_grid_label(w->arena, &results->layout, OHP_ALL_AXES, cell, false);
    size_t count = 0, repeats = results->layout.repeats;
    for (size_t m = 0; m < results->measure_count; m++) count += is_listed(&results->measures[m], cell);
    const char *heading = results->layout.cells > 1 ? ohp_format(w->arena, "Best cell: %s", place) : "Scores";
    size_t rows = ohp_begin_table(w, heading, "summary.csv", count, NULL), row = 0;
    for (const ohp_measure *measure = results->measures; row < rows; measure++) {
        if (!is_listed(measure, cell)) continue;
        ohp_put_word(w, row, "metric", w->brief ? measure->metric.name : ohp_measure_label(w->arena, measure));
        put_estimate(w, row, repeats > 1 ? "mean" : "value", measure, cell);
        if (repeats > 1) ohp_put_count(w, row, "failed", results->cells[cell].failed);
        row++;
    }
}

typedef struct {
    double badness;
    size_t cell;
} ranked_cell;

static int by_badness(const void *first, const void *second) {
    const ranked_cell *a = first, *b = second;
    if (a->badness != b->badness) return a->badness < b->badness ? -1 : 1;
    return a->cell < b->cell ? -1 : 1;
}

static ranked_cell *order_cells(const ohp_scribe *w, bool by_merit) {
    size_t cells = w->results->layout.cells;
    ranked_cell *order = OHP_NEW(w->arena, ranked_cell, cells);
    if (!order) return NULL;
    for (size_t cell = 0; cell < cells; cell++) {
        double badness = w->measure->estimates[cell].mean * (w->measure->metric.better == OHP_LOWER ? 1 : -1);
        order[cell] = (ranked_cell){isnan(badness) ? INFINITY : badness, cell};
    }
    if (by_merit) qsort(order, cells, sizeof *order, by_badness);
    return order;
}

static void put_cell(ohp_scribe *w, size_t row, size_t cell) {
    const ohp_results *results = w->results;
    ohp_put_factors(w, row, &results->layout, OHP_ALL_AXES, cell);
    put_estimate(w, row, w->measure->metric.name, w->measure, cell);
    if (results->findings.ratios) ohp_put_real(w, row, "ratio", results->findings.ratios[cell].value);
    size_t room = w->brief ? 2 : 8;
    for (const ohp_measure *other = results->measures; other < results->measures + results->measure_count;
         other++) {
        if (other == w->measure || room == 0 || ohp_is_control(&other->metric) || (w->brief && !other->leads))
            continue;
        ohp_put_real(w, row, other->metric.name, other->estimates[cell].mean);
        room--;
    }
    ohp_put_count(w, row, "failed", results->cells[cell].failed);
    if (cell == results->findings.best) w->table.section->marked = row;
}

static void all_cells(ohp_scribe *w) {
    enum { FEW = 5 };
    const ohp_results *results = w->results;
    size_t cells = results->layout.cells;
    bool by_merit = cells > ohp_most_rows(w) && results->findings.best != OHP_NO_CELL;
    const ranked_cell *order = order_cells(w, by_merit);
    const char *heading =
        ohp_format(w->arena, by_merit ? "Mean %s, best cells first" : "Mean %s by cell", w->label);
    const char *note = results->findings.ratios ? ohp_ratio_meaning(w->arena, results) : NULL;
    size_t rows = ohp_section_begin(&w->table, heading, note, "summary.csv", cells,
                                    by_merit && w->brief ? FEW : ohp_most_rows(w));
    if (!order || !rows) return;
    w->table.section->detail = true;
    for (size_t row = 0; row < rows; row++) put_cell(w, row, order[row].cell);
}

static void controls(ohp_scribe *w, size_t cell) {
    ohp_lineup lineup = ohp_lineup_of(w->results, cell);
    if (!lineup.count) return;
    const ohp_layout *layout = &w->results->layout;
    const char *place = ohp_grid_label(w->arena, layout, OHP_ALL_AXES, cell, false);
    const char *label = ohp_mid_sentence(w->arena, ohp_measure_label(w->arena, lineup.entrants->measure));
    size_t rows =
        ohp_begin_table(w, ohp_format(w->arena, "Controls for %s%s%s", label, *place ? ": " : "", place),
                        "summary.csv", lineup.count, OHP_CONTROLS_NOTE);
    for (size_t row = 0; row < rows; row++) {
        const ohp_entrant *entrant = &lineup.entrants[row];
        ohp_put_word(w, row, "learner", entrant->name);
        put_estimate(w, row, layout->repeats > 1 ? "mean" : "value", entrant->measure, cell);
        ohp_put_count(w, row, "failed", entrant->failed);
        ohp_put_numeral(w, row, "circuit wins",
                        row && entrant->trials
                            ? ohp_format(w->arena, "%zu of %zu", entrant->beaten, entrant->trials)
                            : "-");
    }
}

static void findings_of(ohp_scribe *w, const ohp_findings *findings) {
    const ohp_results *results = w->results;
    bool sweep = results->layout.cells > 1;
    if (!sweep || findings->best != OHP_NO_CELL) one_cell(w, sweep ? findings->best : 0);
    if (sweep) all_cells(w);
    for (size_t i = 0; i < results->featured_count; i++) controls(w, results->featured[i]);
    ohp_tabulate_analysis(w);
}

/* A search's winner so far, a row per key. */
static void winner(ohp_scribe *w, const ohp_candidate *last) {
    const ohp_candidate *best = ohp_candidate_leader(last);
    const char *place = ohp_grid_label(w->arena, &w->results->layout, OHP_ALL_AXES, last->cell, false);
    const char *note = ohp_format(
        w->arena, "The best of %zu candidates, with %s %s on validation data. Other scores are on test data.",
        last->number + 1, best->metric, ohp_rounded(w->arena, best->score));
    size_t count = 0, row = 0;
    for (const ohp_choice_made *choice = best->choices; choice; choice = choice->next) count++;
    size_t rows =
        ohp_begin_table(w, ohp_format(w->arena, "Chosen by the search%s%s", *place ? ": " : "", place),
                        "search.csv", count, note);
    for (const ohp_choice_made *choice = best->choices; choice && row < rows; choice = choice->next, row++) {
        ohp_put_word(w, row, "key", choice->key);
        ohp_put_word(w, row, "value", choice->text);
    }
}

/* Those of the featured cells. */
static void winners(ohp_scribe *w) {
    const ohp_results *results = w->results;
    const ohp_history *history = &results->history;
    for (const ohp_candidate *c = history->candidates; c < history->candidates + history->count;) {
        c = ohp_history_cell_end(history, c);
        bool featured = !results->featured_count && c[-1].cell < OHP_MOST_FEATURED;
        for (size_t i = 0; i < results->featured_count; i++) featured |= results->featured[i] == c[-1].cell;
        if (featured && !isnan(ohp_candidate_leader(c - 1)->score)) winner(w, c - 1);
    }
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

ohp_status ohp_digest_build(ohp_arena *arena, const ohp_results *results, bool brief, ohp_digest *digest,
                            ohp_error *error) {
    const ohp_layout *layout = &results->layout;
    size_t pending = ohp_results_pending(results), passed_over = results->findings.passed_over;
    *digest =
        (ohp_digest){ohp_format(arena, "%zu cell%s, %zu repeat%s: %zu trial%s succeeded, %zu failed",
                                layout->cells, plural(layout->cells), layout->repeats, plural(layout->repeats),
                                results->succeeded, plural(results->succeeded), results->failed)};
    if (pending)
        digest->warnings[0] = ohp_format(arena, "Unfinished: %zu trial%s to go. Run the study again to resume.",
                                         pending, plural(pending));
    if (results->failed)
        digest->warnings[1] = ohp_format(
            arena, "Failed trials are left out of every mean%s; trials.csv has the causes. The first: %s",
            results->config->failures ? ", and count as worst in medians" : " and median",
            results->first_failure.message);
    if (passed_over)
        digest->warnings[2] = ohp_format(
            arena,
            "Passed over as best, because most trials there gave no value: %zu cell%s with a better mean.",
            passed_over, plural(passed_over));
    ohp_scribe w = {arena, results, results->findings.measure, brief, {arena, &digest->sections}};
    if (w.measure) w.label = ohp_mid_sentence(arena, ohp_measure_label(arena, w.measure));
    if (w.measure) findings_of(&w, &results->findings);
    winners(&w);
    return ohp_arena_check(arena, error);
}
