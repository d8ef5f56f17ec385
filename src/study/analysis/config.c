#include "study/analysis/config.h"

#include "io/text.h"
#include "study/analysis/statistics.h"

static const ohp_param RATIO_PARAMS[] = {
    {OHP_KEY(ohp_ratio_config, key), .type = OHP_TEXT, .help = "a swept key, or `case`"},
    {OHP_KEY(ohp_ratio_config, reference), .type = OHP_TEXT,
     .help = "the value of that key that the others are set against; by default its first"},
    {0}};
static const ohp_kind RATIO = {
    .name = "ratio", .help = "ratios of cell means", .params = RATIO_PARAMS, .size = sizeof(ohp_ratio_config)};

static const ohp_param SUM_PARAMS[] = {
    {OHP_KEY(ohp_sum_config, over), .type = OHP_TEXT, .help = "the swept keys to sum over", .flags = OHP_LIST},
    {0}};
static const ohp_kind SUM = {
    .name = "sum", .help = "sums over part of the grid", .params = SUM_PARAMS, .size = sizeof(ohp_sum_config)};

static const ohp_param COMPARE_PARAMS[] = {
    {OHP_KEY(ohp_compare_config, between), .type = OHP_TEXT, .help = "`case`, or a swept key"},
    {OHP_KEY(ohp_compare_config, reference), .type = OHP_TEXT,
     .help = "test each value against this one only; by default every pair is tested"},
    {OHP_KEY(ohp_compare_config, test), .type = OHP_WORD, .fallback = "welch",
     .help = "student assumes equal variances, welch does not, and paired matches trials by repeat",
     .words = OHP_WORDS("student", "welch", "paired")},
    {0}};
static const ohp_kind COMPARE = {.name = "compare",
                                 .help = "pairwise t-tests",
                                 .params = COMPARE_PARAMS,
                                 .size = sizeof(ohp_compare_config)};

static const ohp_param ANOVA_PARAMS[] = {{OHP_KEY(ohp_anova_config, by), .type = OHP_TEXT,
                                          .help = "test separately at each value of these keys",
                                          .flags = OHP_LIST},
                                         {0}};
static const ohp_kind ANOVA = {.name = "anova",
                               .help = "one-way ANOVA over cells",
                               .params = ANOVA_PARAMS,
                               .size = sizeof(ohp_anova_config)};

static ohp_status check_keys(const void *subject, ohp_error *error) {
    const ohp_analysis_config *config = subject;
    if (config->ratio.reference && !config->ratio.key)
        return ohp_blame(error, &config->ratio.reference, "needs `key` beside it");
    if (config->compare.reference && !config->compare.between)
        return ohp_blame(error, &config->compare.reference, "needs `between` beside it");
    if (config->compare.test != OHP_WELCH && !config->compare.between)
        return ohp_blame(error, &config->compare.test, "needs `between` beside it");
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(ohp_analysis_config, metric), .type = OHP_TEXT,
     .help = "the metric to analyse; by default the task's first"},
    {OHP_KEY(ohp_analysis_config, confidence), .type = OHP_REAL, .fallback = "0.95",
     .help = "the level of every confidence interval", .min = 0.5, .max = 0.999999},
    {OHP_KEY(ohp_analysis_config, cap), .type = OHP_REAL,
     .help = "values of the metric above this count as this, everywhere but in trials.csv"},
    {OHP_KEY(ohp_analysis_config, failures), .type = OHP_WORD, .fallback = "worst",
     .help = "whether medians leave out the trials that gave no value, or count them as the worst",
     .words = OHP_WORDS("omit", "worst")},
    {OHP_KEY(ohp_analysis_config, ratio), .type = OHP_BLOCK,
     .help = "each cell's mean against that at a reference value of one key; below 1 is worse",
     .block = &RATIO},
    {OHP_KEY(ohp_analysis_config, sum), .type = OHP_BLOCK,
     .help = "sums of the cell means, and of the natural logarithms of the ratios", .block = &SUM},
    {OHP_KEY(ohp_analysis_config, compare), .type = OHP_BLOCK,
     .help = "t-tests between the values of one key, at each combination of the others", .block = &COMPARE},
    {OHP_KEY(ohp_analysis_config, anova), .type = OHP_BLOCK, .help = "one-way ANOVA with the cells as groups",
     .block = &ANOVA},
    {0}};

const ohp_kind ohp_analysis_kind = {.name = "analysis",
                                    .help = "what to work out from the trials; changing it reruns none",
                                    .params = PARAMS,
                                    .size = sizeof(ohp_analysis_config),
                                    .check = check_keys};

static ohp_status find_key(const ohp_layout *layout, const char *name, const void *field, ohp_contrast *found,
                           ohp_error *error) {
    found->factor = ohp_grid_find(layout, name, &found->axis);
    if (found->factor) return OHP_OK;
    if (strcmp(name, "case") == 0) return ohp_blame(error, field, "the study has no cases");
    ohp_suggestion suggestion = {.typed = name};
    for (size_t a = 0; a < layout->axis_count; a++)
        for (size_t f = 0; f < layout->axes[a].factor_count; f++)
            ohp_suggest(&suggestion, layout->axes[a].factors[f].name);
    if (!suggestion.nearest) return ohp_blame(error, field, "`%s` is not swept: the study has no sweep", name);
    return ohp_blame(error, field, "`%s` is not swept; did you mean `%s`?", name, suggestion.nearest);
}

static ohp_status find_axes(const ohp_layout *layout, const ohp_list *names, ohp_axes *axes, ohp_error *error) {
    for (size_t i = 0; i < names->count; i++) {
        ohp_contrast found = {0};
        OHP_TRY(find_key(layout, names->texts[i], names, &found, error));
        *axes |= ohp_axis_bit(found.axis);
    }
    return OHP_OK;
}

/* Leaves the contrast's reference as it is if none is given. */
static ohp_status find_contrast(const ohp_layout *layout, const char *const *key, const char *const *reference,
                                ohp_contrast *contrast, ohp_error *error) {
    if (!*key) return OHP_OK;
    OHP_TRY(find_key(layout, *key, key, contrast, error));
    if (!*reference) return OHP_OK;
    const ohp_factor *factor = contrast->factor;
    ohp_suggestion suggestion = {.typed = *reference};
    double number = 0;
    bool numeric = factor->numbers && ohp_parse_number(*reference, &number);
    for (size_t level = 0; level < layout->axes[contrast->axis].levels; level++) {
        contrast->reference = level;
        if (numeric ? factor->numbers[level] == number : strcmp(factor->texts[level], *reference) == 0)
            return OHP_OK;
        ohp_suggest(&suggestion, factor->texts[level]);
    }
    return ohp_blame(error, reference, "`%s` is not among the values of %s; did you mean `%s`?", *reference,
                     *key, suggestion.nearest);
}

size_t ohp_contrast_pairs(const ohp_contrast *contrast, const ohp_layout *layout) {
    size_t levels = contrast->factor ? layout->axes[contrast->axis].levels : 1;
    return contrast->reference == OHP_EVERY_PAIR ? levels * (levels - 1) / 2 : levels - 1;
}

/* Sums are compared along the axis of `compare` if that is not summed over, or else between cases. */
static ohp_contrast contrast_of_sums(const ohp_analysis *analysis, const ohp_layout *layout) {
    ohp_axes kept = analysis->sum_over ? ~analysis->sum_over : 0;
    if (analysis->compare.factor && kept & ohp_axis_bit(analysis->compare.axis)) return analysis->compare;
    bool by_case = ohp_grid_has_cases(layout) && kept & ohp_axis_bit(0);
    return (ohp_contrast){.factor = by_case ? layout->axes->factors : NULL, .reference = OHP_EVERY_PAIR};
}

static double count_tests(const ohp_contrast *contrast, const ohp_layout *layout, ohp_axes kept) {
    return (double)ohp_contrast_pairs(contrast, layout) *
           (double)ohp_grid_size(layout, kept & ~ohp_axis_bit(contrast->axis));
}

ohp_status ohp_analysis_resolve(const ohp_analysis_config *config, const ohp_layout *layout,
                                ohp_analysis *analysis, ohp_error *error) {
    const double MOST_TESTS = 1e6;
    if (layout->axis_count > OHP_MOST_AXES)
        return ohp_fail(error, OHP_BAD_INPUT, "a study can sweep at most %d keys apart", OHP_MOST_AXES);
    *analysis = (ohp_analysis){.compare.reference = OHP_EVERY_PAIR};
    const ohp_compare_config *compare = &config->compare;
    OHP_TRY(find_contrast(layout, &config->ratio.key, &config->ratio.reference, &analysis->ratio, error));
    OHP_TRY(find_contrast(layout, &compare->between, &compare->reference, &analysis->compare, error));
    OHP_TRY(find_axes(layout, &config->sum.over, &analysis->sum_over, error));
    OHP_TRY(find_axes(layout, &config->anova.by, &analysis->anova_by, error));
    analysis->compare_sums = contrast_of_sums(analysis, layout);
    double tests = count_tests(&analysis->compare, layout, OHP_ALL_AXES);
    if (tests > MOST_TESTS)
        return ohp_blame(error, &compare->between, "every pair makes %.0f tests; give a `reference`", tests);
    tests = count_tests(&analysis->compare_sums, layout, ~analysis->sum_over);
    if (tests > MOST_TESTS)
        return ohp_blame(error, &config->sum.over,
                         "every pair of cases makes %.0f tests; add compare: {between: case, reference: NAME}",
                         tests);
    return OHP_OK;
}
