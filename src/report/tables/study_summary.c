/* A study's main findings, for people. The terminal and the page show the same tables, with different room. */
#include <stdlib.h>

#include "report/control_comparison.h"
#include "report/tables/study.h"
#include "report/wording.h"

/* With the label NULL, the column is called "mean" or "value". */
static void put_estimate(ohp_result_table *t, const ohp_results *results, const char *label,
                         const ohp_measure *measure, size_t cell) {
    const ohp_estimate *estimate = &measure->estimates[cell];
    bool repeated = results->layout.repeats > 1;
    ohp_put_real(t, NULL, label ? label : repeated ? "mean" : "value", estimate->mean);
    ohp_put_interval(t, results, estimate->low, estimate->high);
    if (repeated) ohp_put_real(t, NULL, "median", measure->medians[cell]);
}

/* "Heading: case, key = value", or the heading alone in a study of one cell. */
static const char *in_cell(ohp_arena *arena, const ohp_results *results, const char *heading, size_t cell) {
    const char *name = ohp_cell_name(arena, results, cell);
    return ohp_format(arena, "%s%s%s", heading, *name ? ": " : "", name);
}

/* Every metric of one cell, but for the controls, which have a table of their own. */
static void summarise_cell(ohp_result_table *root, const ohp_results *results, size_t cell, bool brief) {
    const char *heading =
        results->layout.cells > 1 ? in_cell(root->arena, results, "Best cell", cell) : "Scores";
    ohp_result_table *t = ohp_put_section(root, brief, heading, "summary.csv", NULL);
    OHP_EACH_MEASURE(m, results) {
        if (!m->estimates[cell].n || ohp_is_control(&m->metric) || !ohp_begin_row(t)) continue;
        ohp_put_text(t, NULL, "metric", brief ? m->metric.name : ohp_measure_label(t->arena, m));
        put_estimate(t, results, NULL, m, cell);
        if (results->layout.repeats > 1) ohp_put_whole(t, NULL, "failed", (double)results->cells[cell].failed);
    }
}

/* The mean, signed so that lower is better. */
static double loss_of(const ohp_measure *measure, size_t cell) {
    double mean = measure->estimates[cell].mean;
    return isnan(mean) ? INFINITY : ohp_as_loss(&measure->metric, mean);
}

static int best_first(const void *first, const void *second, void *measure) {
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    double x = loss_of(measure, a), y = loss_of(measure, b);
    return x < y || (x == y && a < b) ? -1 : 1;
}

static void put_cell(ohp_result_table *t, const ohp_results *results, size_t cell, bool brief) {
    const ohp_findings *findings = &results->findings;
    size_t room = brief ? 2 : 8; /* for other metrics */
    ohp_put_factors(t, results, &results->layout, OHP_ALL_AXES, cell);
    put_estimate(t, results, findings->measure->metric.name, findings->measure, cell);
    if (findings->ratios) ohp_put_real(t, NULL, "ratio", findings->ratios[cell].value);
    OHP_EACH_MEASURE(m, results) {
        if (m == findings->measure || room == 0 || ohp_is_control(&m->metric) || (brief && !m->leads)) continue;
        ohp_put_real(t, NULL, m->metric.name, m->estimates[cell].mean);
        room--;
    }
    ohp_put_whole(t, NULL, "failed", (double)results->cells[cell].failed);
    if (cell == findings->best) t->best_row = t->rows;
}

/* The cells in the study's order or, if they do not all fit, the best ones. */
static void summarise_sweep(ohp_result_table *root, const ohp_results *results, bool brief) {
    enum { FEW = 5 };
    ohp_arena *arena = root->arena;
    const ohp_findings *findings = &results->findings;
    ohp_result_table *t = ohp_put_section(root, brief, NULL, "summary.csv",
                                          findings->ratios ? ohp_ratio_meaning(arena, results) : NULL);
    size_t cells = results->layout.cells, *order = OHP_NEW(arena, size_t, cells);
    if (!order) return;
    for (size_t cell = 0; cell < cells; cell++) order[cell] = cell;
    bool ranked = cells > t->most_rows && findings->best != OHP_NO_CELL;
    if (ranked) qsort_r(order, cells, sizeof *order, best_first, (void *)findings->measure);
    if (ranked && brief) t->most_rows = FEW;
    t->after_figures = true;
    t->heading = ohp_format(arena, ranked ? "Mean %s, best cells first" : "Mean %s by cell",
                            ohp_mid_sentence(arena, ohp_measure_label(arena, findings->measure)));
    for (size_t i = 0; i < cells; i++)
        if (ohp_begin_row(t)) put_cell(t, results, order[i], brief);
}

static void summarise_controls(ohp_result_table *root, const ohp_results *results, size_t cell, bool brief) {
    ohp_arena *arena = root->arena;
    ohp_competitor rows[OHP_MOST_COMPETITORS];
    size_t count = ohp_compare_controls(results, cell, rows);
    if (!count) return;
    const char *heading =
        ohp_format(arena, "Controls for %s", ohp_mid_sentence(arena, ohp_measure_label(arena, rows->measure)));
    ohp_result_table *t = ohp_put_section(root, brief, in_cell(arena, results, heading, cell), "summary.csv",
                                          "The fits see delayed inputs, up to as many as the circuit has "
                                          "states. Credit its devices only with what it gains over all three.");
    for (const ohp_competitor *c = rows; c < rows + count && ohp_begin_row(t); c++) {
        ohp_put_text(t, NULL, "learner", c->name);
        put_estimate(t, results, NULL, c->measure, cell);
        ohp_put_whole(t, NULL, "failed", (double)c->failed);
        ohp_put_numeral(t, "circuit wins",
                        c->trials ? ohp_format(arena, "%zu of %zu", c->beaten, c->trials) : "-");
    }
}

/* The best candidate so far of the search that `last` is in, a row per key. */
static void summarise_search(ohp_result_table *root, const ohp_results *results, const ohp_candidate *last,
                             bool brief) {
    const ohp_candidate *best = ohp_candidate_leader(last);
    bool featured = !results->featured_count && last->cell < OHP_MOST_FEATURED;
    for (size_t i = 0; i < results->featured_count; i++) featured |= results->featured[i] == last->cell;
    if (!featured || isnan(best->score)) return;
    const char *note =
        ohp_format(root->arena,
                   "The best of %zu candidates, with %s %s on validation data. Other scores are on test data.",
                   last->number + 1, best->metric, ohp_rounded(root->arena, best->score));
    ohp_result_table *t = ohp_put_section(
        root, brief, in_cell(root->arena, results, "Chosen by the search", last->cell), "search.csv", note);
    for (const ohp_choice_made *choice = best->choices; choice; choice = choice->next) {
        if (!ohp_begin_row(t)) continue;
        ohp_put_text(t, NULL, "key", choice->key);
        ohp_put_text(t, NULL, "value", choice->text);
    }
}

static void warn(ohp_arena *arena, const ohp_results *results, const char **warnings) {
    size_t pending = ohp_results_pending(results), passed_over = results->findings.passed_over;
    if (pending)
        *warnings++ = ohp_format(arena, "Unfinished: %s to go. Run the study again to resume.",
                                 ohp_counted(arena, pending, "trial"));
    if (results->failed)
        *warnings++ = ohp_format(
            arena, "Failed trials are left out of every mean%s; trials.csv has the causes. The first: %s",
            results->config->failures ? ", and count as worst in medians" : " and median",
            results->first_failure.message);
    if (passed_over)
        *warnings = ohp_format(
            arena, "Passed over as best, because most trials there gave no value: %s with a better mean.",
            ohp_counted(arena, passed_over, "cell"));
}

ohp_document ohp_study_summary(ohp_arena *arena, const ohp_results *results, bool brief) {
    const ohp_layout *layout = &results->layout;
    const ohp_history *history = &results->history;
    ohp_document d = ohp_document_start(arena);
    d.title = brief || (results->title && *results->title) ? results->title : "Ohmpond study";
    d.subtitle =
        ohp_format(arena, "%s, %s: %s succeeded, %zu failed", ohp_counted(arena, layout->cells, "cell"),
                   ohp_counted(arena, layout->repeats, "repeat"),
                   ohp_counted(arena, results->succeeded, "trial"), results->failed);
    warn(arena, results, d.warnings);
    if (results->findings.measure) {
        size_t shown = layout->cells == 1 ? 0 : results->findings.best;
        if (shown != OHP_NO_CELL) summarise_cell(&d.root, results, shown, brief);
        if (layout->cells > 1) summarise_sweep(&d.root, results, brief);
        for (size_t i = 0; i < results->featured_count; i++)
            summarise_controls(&d.root, results, results->featured[i], brief);
        ohp_summarise_statistics(&d.root, results, brief);
    }
    for (const ohp_candidate *c = history->candidates; c < history->candidates + history->count;) {
        c = ohp_history_cell_end(history, c);
        summarise_search(&d.root, results, c - 1, brief);
    }
    if (history->best) d.footer[0] = ohp_format(arena, "Best spec: %s/best.yaml", results->folder);
    d.footer[1] = ohp_format(arena, "Report: %s/report.html", results->folder);
    return d;
}
