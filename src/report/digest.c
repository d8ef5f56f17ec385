#include "report/digest.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "report/controls.h"

typedef struct {
    ohp_arena *arena;
    const ohp_results *results;
    const ohp_measure *measure;
    bool brief;
    const char *label; /* the measure's, for headings */
    ohp_section **end;
    ohp_section *section; /* being filled, a row at a time; NULL if the arena refused */
    size_t column;
    const char *group;
} writer;

/* ---- Filling a section ---- */

static size_t most_rows(const writer *w) { return w->brief ? 16 : 200; }

/* Returns how many of the rows there is room for. */
static size_t begin(writer *w, const char *heading, const char *file, size_t rows, const char *note) {
    size_t shown = ohp_min(rows, most_rows(w));
    ohp_section section = {heading,
                           note,
                           file,
                           shown,
                           rows - shown,
                           .marked = SIZE_MAX,
                           .columns = OHP_NEW(w->arena, ohp_digest_column, OHP_MOST_COLUMNS)};
    w->section = *w->end = ohp_copy(w->arena, &section, 1, sizeof section);
    if (!w->section) return 0;
    w->end = &w->section->next;
    w->column = 0;
    return shown;
}

/* The first row makes the columns. */
static void put_text(writer *w, size_t row, const char *name, bool numeric, const char *text) {
    ohp_section *section = w->section;
    if (row == 0 && section->count < OHP_MOST_COLUMNS)
        section->columns[section->count++] =
            (ohp_digest_column){w->group, name, numeric, OHP_NEW(w->arena, const char *, section->rows)};
    if (w->column < section->count && section->columns[w->column].texts)
        section->columns[w->column].texts[row] = text;
    w->column++;
}

static void put(writer *w, size_t row, const char *name, const char *text) {
    put_text(w, row, name, true, text);
}

/* Starts a row with where it lies on some axes. */
static void put_factors(writer *w, size_t row, const ohp_layout *layout, ohp_axes axes, size_t cell) {
    w->column = 0;
    w->group = NULL;
    for (size_t a = 0; a < layout->axis_count; a++)
        for (size_t f = 0; (axes & ohp_axis_bit(a)) && f < layout->axes[a].factor_count; f++) {
            const ohp_factor *factor = &layout->axes[a].factors[f];
            put_text(w, row, ohp_grid_short_name(&w->results->layout, factor->name), false,
                     factor->texts[ohp_layout_level(layout, cell, a)]);
        }
}

const char *ohp_rounded(ohp_arena *arena, double value) {
    if (isnan(value)) return "-";
    return ohp_format(arena,
                      fabs(value) >= 999.5 && fabs(value) < 1e6 ? "%.0f"
                      : value                                   ? "%#.4g"
                                                                : "%.0f",
                      value);
}

static const char *rounded(const writer *w, double value) { return ohp_rounded(w->arena, value); }
static const char *counted(const writer *w, size_t count) { return ohp_format(w->arena, "%zu", count); }

static void put_starred(writer *w, size_t row, const char *name, double p) {
    put(w, row, name, isnan(p) ? "-" : p < 1e-4 ? "<0.0001" : ohp_format(w->arena, "%.4f", p));
    put_text(w, row, "", false, ohp_stars(p));
}

static void put_interval(writer *w, size_t row, double low, double high) {
    if (w->results->layout.repeats == 1) return;
    put(w, row, ohp_format(w->arena, "%g%% interval", 100 * w->results->config->confidence),
        !(low < high) ? "-" : ohp_format(w->arena, "%s to %s", rounded(w, low), rounded(w, high)));
}

static void put_estimate(writer *w, size_t row, const char *name, const ohp_measure *measure, size_t cell) {
    const ohp_estimate *estimate = &measure->estimates[cell];
    put(w, row, name, rounded(w, estimate->mean));
    put_interval(w, row, estimate->low, estimate->high);
    if (w->results->layout.repeats > 1) put(w, row, "median", rounded(w, measure->medians[cell]));
}

static void put_p(writer *w, size_t row, const ohp_comparison *test) {
    put_starred(w, row, "p", test->p);
    put_starred(w, row, "Holm p", test->p_holm);
}

const char *ohp_mid_sentence(ohp_arena *arena, const char *label) {
    bool word = isupper((unsigned char)label[0]) && islower((unsigned char)label[1]);
    return word ? ohp_format(arena, "%c%s", tolower(label[0]), label + 1) : label;
}

const char *ohp_measure_label(ohp_arena *arena, const ohp_results *results, const ohp_measure *measure) {
    if (measure->values == measure->raw) return measure->metric.label;
    return ohp_format(arena, "%s (capped at %g)", measure->metric.label, results->config->cap);
}

const char *ohp_ratio_meaning(ohp_arena *arena, const ohp_results *results) {
    const ohp_contrast *ratio = &results->analysis.ratio;
    const ohp_metric *metric = &results->findings.measure->metric;
    const char *reference =
        ohp_format(arena, "mean at %s = %s", ohp_grid_short_name(&results->layout, ratio->factor->name),
                   ratio->factor->texts[ratio->reference]);
    if (metric->better == OHP_LOWER)
        return ohp_format(arena, "Ratio = (%s) / mean; below 1 is worse.", reference);
    return ohp_format(arena, "Ratio = mean / (%s)%s.", reference,
                      metric->better == OHP_HIGHER ? "; below 1 is worse" : "");
}

/* ---- Sections ---- */

/* Controls have a section of their own. */
static bool is_listed(const ohp_measure *measure, size_t cell) {
    return measure->estimates[cell].n > 0 && !ohp_is_control(measure);
}

/* Every metric of the only cell, or of the best. */
static void one_cell(writer *w, size_t cell) {
    const ohp_results *results = w->results;
    const char *place = ohp_grid_label(w->arena, &results->layout, OHP_ALL_AXES, cell, false);
    size_t count = 0, repeats = results->layout.repeats;
    for (size_t m = 0; m < results->measure_count; m++) count += is_listed(&results->measures[m], cell);
    const char *heading = results->layout.cells > 1 ? ohp_format(w->arena, "Best cell: %s", place) : "Scores";
    size_t rows = begin(w, heading, "summary.csv", count, NULL), row = 0;
    for (const ohp_measure *measure = results->measures; row < rows; measure++) {
        if (!is_listed(measure, cell)) continue;
        w->column = 0;
        put_text(w, row, "metric", false,
                 w->brief ? measure->metric.name : ohp_measure_label(w->arena, results, measure));
        put_estimate(w, row, repeats > 1 ? "mean" : "value", measure, cell);
        if (repeats > 1) put(w, row, "failed", counted(w, results->cells[cell].failed));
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

static ranked_cell *order_cells(const writer *w, bool by_merit) {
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

static void put_cell(writer *w, size_t row, size_t cell) {
    const ohp_results *results = w->results;
    put_factors(w, row, &results->layout, OHP_ALL_AXES, cell);
    put_estimate(w, row, w->measure->metric.name, w->measure, cell);
    if (results->findings.ratios) put(w, row, "ratio", rounded(w, results->findings.ratios[cell].value));
    size_t room = w->brief ? 2 : 8;
    for (const ohp_measure *other = results->measures; other < results->measures + results->measure_count;
         other++) {
        if (other == w->measure || room == 0 || ohp_is_control(other) || (w->brief && !other->leads)) continue;
        put(w, row, other->metric.name, rounded(w, other->estimates[cell].mean));
        room--;
    }
    put(w, row, "failed", counted(w, results->cells[cell].failed));
    if (cell == results->findings.best) w->section->marked = row;
}

static void all_cells(writer *w) {
    enum { FEW = 5 };
    const ohp_results *results = w->results;
    size_t cells = results->layout.cells;
    bool by_merit = cells > most_rows(w) && results->findings.best != OHP_NO_CELL;
    const ranked_cell *order = order_cells(w, by_merit);
    const char *heading =
        ohp_format(w->arena, by_merit ? "Mean %s, best cells first" : "Mean %s by cell", w->label);
    size_t rows = begin(w, heading, "summary.csv", cells,
                        results->findings.ratios ? ohp_ratio_meaning(w->arena, results) : NULL);
    if (!order || !rows) return;
    if (by_merit && w->brief) w->section->rows = rows = FEW, w->section->rows_left_out = cells - FEW;
    w->section->detail = true;
    for (size_t row = 0; row < rows; row++) put_cell(w, row, order[row].cell);
}

static void controls(writer *w, size_t cell) {
    ohp_lineup lineup = ohp_lineup_of(w->arena, w->results, cell);
    if (!lineup.count) return;
    const ohp_layout *layout = &w->results->layout;
    const char *place = ohp_grid_label(w->arena, layout, OHP_ALL_AXES, cell, false);
    const char *label =
        ohp_mid_sentence(w->arena, ohp_measure_label(w->arena, w->results, lineup.entrants->measure));
    size_t rows = begin(w, ohp_format(w->arena, "Controls for %s%s%s", label, *place ? ": " : "", place),
                        "summary.csv", lineup.count, OHP_CONTROLS_NOTE);
    for (size_t row = 0; row < rows; row++) {
        const ohp_entrant *entrant = &lineup.entrants[row];
        w->column = 0;
        put_text(w, row, "learner", false, entrant->name);
        put_estimate(w, row, layout->repeats > 1 ? "mean" : "value", entrant->measure, cell);
        put(w, row, "failed", counted(w, entrant->failed));
        put(w, row, "circuit wins",
            row && entrant->trials ? ohp_format(w->arena, "%zu of %zu", entrant->beaten, entrant->trials)
                                   : "-");
    }
}

static void sums(writer *w, const ohp_sums *found) {
    const ohp_results *results = w->results;
    const ohp_list *over = &results->config->sum.over;
    const char *heading = ohp_format(w->arena, "Sums over %zu cells of",
                                     ohp_grid_size(&results->layout, results->analysis.sum_over));
    for (size_t i = 0; i < over->count; i++)
        heading = ohp_format(w->arena, "%s%s %s", heading, i ? " and" : "",
                             ohp_grid_short_name(&results->layout, over->texts[i]));
    size_t rows = begin(w, heading, "sums.csv", found->layout.cells,
                        found->log_ratios ? ohp_ratio_meaning(w->arena, results) : NULL);
    for (size_t row = 0; row < rows; row++) {
        put_factors(w, row, &found->layout, OHP_ALL_AXES, row);
        put(w, row, w->measure->metric.name, rounded(w, found->means[row].value));
        put_interval(w, row, found->means[row].low, found->means[row].high);
        if (found->log_ratios) {
            put(w, row, "ln ratio", rounded(w, found->log_ratios[row].value));
            put_interval(w, row, found->log_ratios[row].low, found->log_ratios[row].high);
        }
        put(w, row, "failed", counted(w, found->failed[row]));
    }
}

static const char *pair_name(const writer *w, const ohp_layout *layout, size_t cell, const char *link) {
    const ohp_axis *pairs = &layout->axes[layout->axis_count - 1];
    size_t pair = cell % pairs->levels;
    return ohp_format(w->arena, "%s %s %s", pairs->factors[0].texts[pair], link, pairs->factors[1].texts[pair]);
}

static ohp_axes before_pairs(const ohp_layout *layout) { return ~ohp_axis_bit(layout->axis_count - 1); }

/* At the reference every ratio is 1, so there is nothing to test. */
static bool is_idle(const writer *w, const ohp_comparisons *found, const ohp_comparison *test) {
    return found == &w->results->findings.sums.log_ratio_tests && test->difference == 0 && isnan(test->p);
}

/* A row per test. */
static void list_tests(writer *w, const char *heading, const char *file, const char *note,
                       const ohp_comparisons *found) {
    const ohp_comparison *test = found->tests, *end = test + found->layout.cells;
    size_t count = 0;
    for (const ohp_comparison *t = test; t < end; t++) count += !is_idle(w, found, t);
    size_t rows = count ? begin(w, heading, file, count, note) : 0;
    for (size_t row = 0; row < rows; test++) {
        if (is_idle(w, found, test)) continue;
        size_t cell = (size_t)(test - found->tests);
        put_factors(w, row, &found->layout, before_pairs(&found->layout), cell);
        put_text(w, row, "pair", false, pair_name(w, &found->layout, cell, "minus"));
        put(w, row, "difference", rounded(w, test->difference));
        put_interval(w, row, test->low, test->high);
        put(w, row, "d", rounded(w, test->effect));
        put_p(w, row++, test);
    }
}

/* A row per combination of the other keys and a group of columns per pair, if the pairs are few. */
static void comparisons(writer *w, const ohp_comparisons *found) {
    static const char *const TESTS[] = {"Student's", "Welch's", "Paired"};
    enum { MOST_PAIRS = 3 };
    const ohp_layout *layout = &found->layout;
    const char *heading =
        ohp_format(w->arena, "%s t-tests of %s by %s", TESTS[w->results->config->compare.test], w->label,
                   w->results->config->compare.between);
    const char *note = ohp_format(
        w->arena, "Stars mark p below 0.05, 0.01 and 0.001. Holm p allows for all %zu tests.%s", layout->cells,
        w->brief ? "" : " d is Cohen's effect size, positive where the first has the larger mean.");
    size_t pairs = layout->axes[layout->axis_count - 1].levels;
    if (pairs == 1 || pairs > MOST_PAIRS || pairs == layout->cells) {
        list_tests(w, heading, "comparisons.csv", note, found);
        return;
    }
    size_t rows = begin(w, heading, "comparisons.csv", layout->cells / pairs, note);
    for (size_t row = 0; row < rows; row++) {
        put_factors(w, row, layout, before_pairs(layout), row * pairs);
        for (size_t cell = row * pairs; cell < (row + 1) * pairs; cell++) {
            w->group = pair_name(w, layout, cell, "vs");
            put_p(w, row, &found->tests[cell]);
            if (!w->brief)
                put(w, row, "d",
                    isnan(found->tests[cell].effect) ? "-"
                                                     : ohp_format(w->arena, "%.2f", found->tests[cell].effect));
        }
    }
    w->group = NULL;
}

static void anovas(writer *w, const ohp_findings *findings) {
    const char *heading = ohp_format(w->arena, "One-way ANOVA of %s over cells", w->label);
    size_t rows = begin(w, heading, "anova.csv", findings->anova_layout.cells, NULL);
    for (size_t row = 0; row < rows; row++) {
        const ohp_anova *anova = &findings->anovas[row];
        put_factors(w, row, &findings->anova_layout, OHP_ALL_AXES, row);
        put(w, row, "groups", counted(w, anova->groups));
        put(w, row, "trials", counted(w, anova->n));
        put(w, row, "F", rounded(w, anova->f));
        put(w, row, "df", ohp_format(w->arena, "%.0f, %.0f", anova->df_between, anova->df_within));
        put_starred(w, row, "p", anova->p);
        put(w, row, "eta squared", rounded(w, anova->eta_squared));
    }
}

static void findings_of(writer *w, const ohp_findings *findings) {
    const ohp_results *results = w->results;
    bool sweep = results->layout.cells > 1,
         tested = results->analysis.compare.factor || results->analysis.anova_by;
    if (!sweep || findings->best != OHP_NO_CELL) one_cell(w, sweep ? findings->best : 0);
    if (sweep) all_cells(w);
    for (size_t i = 0; i < results->featured_count; i++) controls(w, results->featured[i]);
    if (findings->sums.means) sums(w, &findings->sums);
    const char *paired =
        w->brief ? NULL : "Paired by repeat. An interval that leaves out 0 shows a difference.";
    if (findings->sums.mean_tests.tests)
        list_tests(w, ohp_format(w->arena, "Differences in summed %s", w->label), "sum_comparisons.csv", paired,
                   &findings->sums.mean_tests);
    if (findings->sums.log_ratio_tests.tests)
        list_tests(w, "Differences in summed ln ratio", "sum_comparisons.csv", paired,
                   &findings->sums.log_ratio_tests);
    if (findings->comparisons.tests) comparisons(w, &findings->comparisons);
    if (findings->anovas && tested) anovas(w, findings);
}

/* A search's winner so far, a row per key. */
static void winner(writer *w, const ohp_candidate *last) {
    const ohp_candidate *best = ohp_candidate_leader(last);
    const char *place = ohp_grid_label(w->arena, &w->results->layout, OHP_ALL_AXES, last->cell, false);
    const char *note = ohp_format(
        w->arena, "The best of %zu candidates, with %s %s on validation data. Other scores are on test data.",
        last->number + 1, best->metric, rounded(w, best->score));
    size_t count = 0, row = 0;
    for (const ohp_choice_made *choice = best->choices; choice; choice = choice->next) count++;
    size_t rows = begin(w, ohp_format(w->arena, "Chosen by the search%s%s", *place ? ": " : "", place),
                        "search.csv", count, note);
    for (const ohp_choice_made *choice = best->choices; choice && row < rows; choice = choice->next, row++) {
        w->column = 0;
        w->group = NULL;
        put_text(w, row, "key", false, choice->key);
        put_text(w, row, "value", false, choice->text);
    }
}

/* Those of the featured cells. */
static void winners(writer *w) {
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
    writer w = {arena, results, results->findings.measure, brief, .end = &digest->sections};
    if (w.measure) w.label = ohp_mid_sentence(arena, ohp_measure_label(arena, results, w.measure));
    if (w.measure) findings_of(&w, &results->findings);
    winners(&w);
    return ohp_arena_check(arena, error);
}
