#include "report/inference.h"

static void put_starred(ohp_scribe *w, size_t row, const char *name, double p) {
    ohp_put_numeral(w, row, name, isnan(p) ? "-" : p < 1e-4 ? "<0.0001" : ohp_format(w->arena, "%.4f", p));
    ohp_put_word(w, row, "", ohp_stars(p));
}

static void put_p(ohp_scribe *w, size_t row, const ohp_comparison *test) {
    put_starred(w, row, "p", test->p);
    put_starred(w, row, "Holm p", test->p_holm);
}

static void sums(ohp_scribe *w, const ohp_sums *found) {
    const ohp_results *results = w->results;
    const ohp_list *over = &results->config->sum.over;
    const char *heading = ohp_format(w->arena, "Sums over %zu cells of",
                                     ohp_grid_size(&results->layout, results->analysis.sum_over));
    for (size_t i = 0; i < over->count; i++)
        heading = ohp_format(w->arena, "%s%s %s", heading, i ? " and" : "",
                             ohp_grid_short_name(&results->layout, over->texts[i]));
    size_t rows = ohp_begin_table(w, heading, "sums.csv", found->layout.cells,
                                  found->log_ratios ? ohp_ratio_meaning(w->arena, results) : NULL);
    for (size_t row = 0; row < rows; row++) {
        ohp_put_factors(w, row, &found->layout, OHP_ALL_AXES, row);
        ohp_put_real(w, row, w->measure->metric.name, found->means[row].value);
        ohp_put_interval(w, row, found->means[row].low, found->means[row].high);
        if (found->log_ratios) {
            ohp_put_real(w, row, "ln ratio", found->log_ratios[row].value);
            ohp_put_interval(w, row, found->log_ratios[row].low, found->log_ratios[row].high);
        }
        ohp_put_count(w, row, "failed", found->failed[row]);
    }
}

static const char *pair_name(const ohp_scribe *w, const ohp_layout *layout, size_t cell, const char *link) {
    const ohp_axis *pairs = &layout->axes[layout->axis_count - 1];
    size_t pair = cell % ohp_max(pairs->levels, 1);
    return ohp_format(w->arena, "%s %s %s", pairs->factors[0].texts[pair], link, pairs->factors[1].texts[pair]);
}

static ohp_axes before_pairs(const ohp_layout *layout) { return ~ohp_axis_bit(layout->axis_count - 1); }

/* At the reference every ratio is 1, so there is nothing to test. */
static bool is_idle(const ohp_scribe *w, const ohp_comparisons *found, const ohp_comparison *test) {
    return found == &w->results->findings.sums.log_ratio_tests && test->difference == 0 && isnan(test->p);
}

/* A row per test. */
static void list_tests(ohp_scribe *w, const char *heading, const char *file, const char *note,
                       const ohp_comparisons *found) {
    const ohp_comparison *test = found->tests, *end = test + found->layout.cells;
    size_t count = 0;
    for (const ohp_comparison *t = test; t < end; t++) count += !is_idle(w, found, t);
    size_t rows = count ? ohp_begin_table(w, heading, file, count, note) : 0;
    for (size_t row = 0; row < rows; test++) {
        if (is_idle(w, found, test)) continue;
        size_t cell = (size_t)(test - found->tests);
        ohp_put_factors(w, row, &found->layout, before_pairs(&found->layout), cell);
        ohp_put_word(w, row, "pair", pair_name(w, &found->layout, cell, "minus"));
        ohp_put_real(w, row, "difference", test->difference);
        ohp_put_interval(w, row, test->low, test->high);
        ohp_put_real(w, row, "d", test->effect);
        put_p(w, row++, test);
    }
}

/* A row per combination of the other keys and a group of columns per pair, if the pairs are few. */
static void comparisons(ohp_scribe *w, const ohp_comparisons *found) {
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
    if (pairs < 2 || pairs > MOST_PAIRS || pairs == layout->cells) {
        list_tests(w, heading, "comparisons.csv", note, found);
        return;
    }
    size_t rows = ohp_begin_table(w, heading, "comparisons.csv", layout->cells / pairs, note);
    for (size_t row = 0; row < rows; row++) {
        ohp_put_factors(w, row, layout, before_pairs(layout), row * pairs);
        for (size_t cell = row * pairs; cell < (row + 1) * pairs; cell++) {
            w->table.group = pair_name(w, layout, cell, "vs");
            put_p(w, row, &found->tests[cell]);
            double d = found->tests[cell].effect;
            if (!w->brief) ohp_put_numeral(w, row, "d", isnan(d) ? "-" : ohp_format(w->arena, "%.2f", d));
        }
    }
}

static void anovas(ohp_scribe *w, const ohp_findings *findings) {
    const char *heading = ohp_format(w->arena, "One-way ANOVA of %s over cells", w->label);
    size_t rows = ohp_begin_table(w, heading, "anova.csv", findings->anova_layout.cells, NULL);
    for (size_t row = 0; row < rows; row++) {
        const ohp_anova *anova = &findings->anovas[row];
        ohp_put_factors(w, row, &findings->anova_layout, OHP_ALL_AXES, row);
        ohp_put_count(w, row, "groups", anova->groups);
        ohp_put_count(w, row, "trials", anova->n);
        ohp_put_real(w, row, "F", anova->f);
        ohp_put_numeral(w, row, "df", ohp_format(w->arena, "%.0f, %.0f", anova->df_between, anova->df_within));
        put_starred(w, row, "p", anova->p);
        ohp_put_real(w, row, "eta squared", anova->eta_squared);
    }
}

void ohp_tabulate_analysis(ohp_scribe *w) {
    const ohp_findings *findings = &w->results->findings;
    bool tested = w->results->analysis.compare.factor || w->results->analysis.anova_by;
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
