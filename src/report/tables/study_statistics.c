/* Tables of a study's sums, t-tests and ANOVAs. The same rows serve people and programs. */
#include "report/tables/study.h"
#include "report/wording.h"

static void put_p(ohp_result_table *t, const char *key, const char *label, const char *stars_key, double p) {
    ohp_put_real(t, key, NULL, p);
    if (t->heading)
        ohp_put_numeral(t, label, isnan(p) ? "-" : p < 1e-4 ? "<0.0001" : ohp_format(t->arena, "%.4f", p));
    ohp_put_text(t, stars_key, "", ohp_stars(p));
}

static void put_both_p(ohp_result_table *t, const ohp_comparison *test) {
    put_p(t, "p", "p", "stars", test->p);
    put_p(t, "p_holm", "Holm p", "stars_holm", test->p_holm);
}

static void put_test(ohp_result_table *t, const ohp_results *results, const char *prefix,
                     const ohp_comparison *test) {
    t->prefix = prefix;
    ohp_put_whole(t, "n_first", NULL, (double)test->n_first);
    ohp_put_whole(t, "n_second", NULL, (double)test->n_second);
    ohp_put_real(t, "difference", "difference", test->difference);
    ohp_put_interval(t, results, test->low, test->high);
    ohp_put_real(t, "effect", "d", test->effect);
    ohp_put_real(t, "t", NULL, test->t);
    ohp_put_real(t, "df", NULL, test->df);
    put_both_p(t, test);
}

static void put_sum(ohp_result_table *t, const ohp_results *results, const char *key, const char *label,
                    ohp_interval sum) {
    t->prefix = key;
    ohp_put_real(t, "", label, sum.value);
    ohp_put_interval(t, results, sum.low, sum.high);
}

void ohp_tabulate_sums(ohp_result_table *t, const ohp_results *results) {
    const ohp_sums *sums = &results->findings.sums;
    for (size_t i = 0; sums->means && i < sums->layout.cells; i++) {
        if (!ohp_begin_row(t)) continue;
        ohp_put_factors(t, results, &sums->layout, OHP_ALL_AXES, i);
        ohp_put_whole(t, "failed", NULL, (double)sums->failed[i]);
        put_sum(t, results, "sum", results->findings.measure->metric.name, sums->means[i]);
        if (sums->log_ratios) put_sum(t, results, "log_ratio_sum", "ln ratio", sums->log_ratios[i]);
        ohp_put_whole(t, NULL, "failed", (double)sums->failed[i]);
    }
}

void ohp_tabulate_anovas(ohp_result_table *t, const ohp_results *results) {
    const ohp_findings *findings = &results->findings;
    for (size_t i = 0; findings->anovas && i < findings->anova_layout.cells; i++) {
        const ohp_anova *anova = &findings->anovas[i];
        if (!ohp_begin_row(t)) continue;
        ohp_put_factors(t, results, &findings->anova_layout, OHP_ALL_AXES, i);
        ohp_put_whole(t, "groups", "groups", (double)anova->groups);
        ohp_put_whole(t, "n", "trials", (double)anova->n);
        ohp_put_real(t, "f", "F", anova->f);
        ohp_put_real(t, "df_between", NULL, anova->df_between);
        ohp_put_real(t, "df_within", NULL, anova->df_within);
        if (t->heading)
            ohp_put_numeral(t, "df", ohp_format(t->arena, "%.0f, %.0f", anova->df_between, anova->df_within));
        put_p(t, "p", "p", NULL, anova->p);
        ohp_put_real(t, "eta_squared", "eta squared", anova->eta_squared);
    }
}

/* The last axis of a layout of tests runs through the pairs, with the factors `first` and `second`. */
static const char *pair_name(ohp_arena *arena, const ohp_layout *layout, size_t cell, const char *link) {
    const ohp_axis *pairs = &layout->axes[layout->axis_count - 1];
    size_t pair = ohp_layout_level(layout, cell, layout->axis_count - 1);
    return ohp_format(arena, "%s %s %s", pairs->factors[0].texts[pair], link, pairs->factors[1].texts[pair]);
}

static ohp_axes all_but_pairs(const ohp_layout *layout) { return ~ohp_axis_bit(layout->axis_count - 1); }

static void list_tests(ohp_result_table *t, const ohp_results *results, const ohp_comparisons *found) {
    for (size_t i = 0; found->tests && i < found->layout.cells; i++) {
        const ohp_comparison *test = &found->tests[i];
        /* At the reference every ratio is 1, so there is nothing to test. */
        bool empty =
            found == &results->findings.sums.log_ratio_tests && test->difference == 0 && isnan(test->p);
        if (empty || !ohp_begin_row(t)) continue;
        ohp_put_factors(t, results, &found->layout, all_but_pairs(&found->layout), i);
        if (t->heading) ohp_put_text(t, NULL, "pair", pair_name(t->arena, &found->layout, i, "minus"));
        put_test(t, results, NULL, test);
    }
}

void ohp_tabulate_comparisons(ohp_result_table *t, const ohp_results *results) {
    list_tests(t, results, &results->findings.comparisons);
}

void ohp_tabulate_sum_comparisons(ohp_result_table *t, const ohp_results *results) {
    const ohp_comparisons *means = &results->findings.sums.mean_tests,
                          *ratios = &results->findings.sums.log_ratio_tests;
    for (size_t i = 0; means->tests && i < means->layout.cells && ohp_begin_row(t); i++) {
        ohp_put_factors(t, results, &means->layout, OHP_ALL_AXES, i);
        put_test(t, results, "sum", &means->tests[i]);
        if (ratios->tests) put_test(t, results, "log_ratio_sum", &ratios->tests[i]);
    }
}

/* ---- In the summary ---- */

static void summarise_sums(ohp_result_table *root, const ohp_results *results, const char *label, bool brief) {
    ohp_arena *arena = root->arena;
    const ohp_sums *sums = &results->findings.sums;
    const ohp_list *over = &results->config->sum.over;
    const char *heading = ohp_format(arena, "Sums over %zu cells of",
                                     ohp_grid_size(&results->layout, results->analysis.sum_over));
    for (size_t i = 0; i < over->count; i++)
        heading = ohp_format(arena, "%s%s %s", heading, i ? " and" : "",
                             ohp_grid_short_name(&results->layout, over->texts[i]));
    const char *note = sums->log_ratios ? ohp_ratio_meaning(arena, results) : NULL;
    ohp_tabulate_sums(ohp_put_section(root, brief, heading, "sums.csv", note), results);

    heading = ohp_format(arena, "Differences in summed %s", label);
    note = brief ? NULL : "Paired by repeat. An interval that leaves out 0 shows a difference.";
    list_tests(ohp_put_section(root, brief, heading, "sum_comparisons.csv", note), results, &sums->mean_tests);
    heading = "Differences in summed ln ratio";
    list_tests(ohp_put_section(root, brief, heading, "sum_comparisons.csv", note), results,
               &sums->log_ratio_tests);
}

/* If the pairs are few, each gets a group of columns, and a row is a combination of the other keys. */
static void summarise_comparisons(ohp_result_table *root, const ohp_results *results, const char *label,
                                  bool brief) {
    static const char *const TESTS[] = {
        [OHP_STUDENT] = "Student's", [OHP_WELCH] = "Welch's", [OHP_PAIRED] = "Paired"};
    enum { MOST_PAIRS = 3 };
    ohp_arena *arena = root->arena;
    const ohp_comparisons *found = &results->findings.comparisons;
    const ohp_layout *layout = &found->layout;
    const char *heading = ohp_format(arena, "%s t-tests of %s by %s", TESTS[results->config->compare.test],
                                     label, results->config->compare.between);
    const char *note = ohp_format(
        arena, "Stars mark p below 0.05, 0.01 and 0.001. Holm p allows for all %zu tests.%s", layout->cells,
        brief ? "" : " d is Cohen's effect size, positive where the first has the larger mean.");
    ohp_result_table *t = ohp_put_section(root, brief, heading, "comparisons.csv", note);
    size_t pairs = layout->axes[layout->axis_count - 1].levels;
    if (pairs < 2 || pairs > MOST_PAIRS || pairs == layout->cells) {
        list_tests(t, results, found);
        return;
    }
    for (size_t first = 0; first < layout->cells; first += pairs) {
        if (!ohp_begin_row(t)) continue;
        ohp_put_factors(t, results, layout, all_but_pairs(layout), first);
        for (size_t i = first; i < first + pairs; i++) {
            double d = found->tests[i].effect;
            t->group = pair_name(arena, layout, i, "vs");
            put_both_p(t, &found->tests[i]);
            if (!brief)
                ohp_put_numeral(t, "d", isfinite(d) ? ohp_format(arena, "%.2f", d) : ohp_rounded(arena, d));
        }
    }
}

void ohp_summarise_statistics(ohp_result_table *root, const ohp_results *results, bool brief) {
    const ohp_findings *findings = &results->findings;
    const char *label = ohp_mid_sentence(root->arena, ohp_measure_label(root->arena, findings->measure));
    if (findings->sums.means) summarise_sums(root, results, label, brief);
    if (findings->comparisons.tests) summarise_comparisons(root, results, label, brief);
    if (!results->analysis.compare.factor && !results->analysis.anova_by) return;
    const char *heading = ohp_format(root->arena, "One-way ANOVA of %s over cells", label);
    ohp_tabulate_anovas(ohp_put_section(root, brief, heading, "anova.csv", NULL), results);
}
