#include "report/sheet.h"

#include <math.h>

#include "io/text.h"

/* ---- What each sheet holds ---- */

typedef struct {
    ohp_arena *arena;
    ohp_sheet *sheet;
    const char *prefix; /* of the next columns' names, or NULL */
} builder;

static void add_column(builder *b, const char *name, int type, const void *first, size_t stride) {
    if (b->prefix) name = ohp_format(b->arena, "%s%s%s", b->prefix, *name ? "_" : "", name);
    b->sheet->columns[b->sheet->count++] = (ohp_sheet_column){name, type, first, stride};
}

#define ADD_AS(b, name, type, array, field) add_column(b, name, type, &(array)->field, sizeof *(array))
#define ADD(b, array, field)                                                                                   \
    ADD_AS(b, #field, _Generic((array)->field, double : OHP_REALS, size_t : OHP_COUNTS), array, field)

static void add_intervals(builder *b, const char *name, const ohp_interval *intervals) {
    b->prefix = name;
    ADD_AS(b, "", OHP_REALS, intervals, value);
    ADD(b, intervals, low);
    ADD(b, intervals, high);
}

static void add_tests(builder *b, const char *prefix, const ohp_comparisons *comparisons) {
    const ohp_comparison *tests = comparisons->tests;
    if (!tests) return;
    b->sheet->layout = &comparisons->layout;
    b->prefix = prefix;
    ADD(b, tests, n_first);
    ADD(b, tests, n_second);
    ADD(b, tests, difference);
    ADD(b, tests, low);
    ADD(b, tests, high);
    ADD(b, tests, effect);
    ADD(b, tests, t);
    ADD(b, tests, df);
    ADD(b, tests, p);
    ADD_AS(b, "stars", OHP_STARS_OF_P, tests, p);
    ADD(b, tests, p_holm);
    ADD_AS(b, "stars_holm", OHP_STARS_OF_P, tests, p_holm);
}

static void summary(builder *b, const ohp_results *results) {
    b->sheet->layout = &results->layout;
    ADD(b, results->cells, succeeded);
    ADD(b, results->cells, failed);
    for (size_t m = 0; m < results->measure_count; m++) {
        const ohp_measure *measure = &results->measures[m];
        b->prefix = measure->metric.name;
        ADD(b, measure->estimates, mean);
        ADD(b, measure->estimates, low);
        ADD(b, measure->estimates, high);
        ADD(b, measure->estimates, sd);
        add_column(b, "median", OHP_REALS, measure->medians, sizeof(double));
        ADD(b, measure->estimates, n);
    }
}

static void ratios(builder *b, const ohp_results *results) {
    if (!results->findings.ratios) return;
    b->sheet->layout = &results->layout;
    ADD(b, results->cells, failed);
    add_intervals(b, "ratio", results->findings.ratios);
}

static void sums(builder *b, const ohp_results *results) {
    const ohp_sums *found = &results->findings.sums;
    if (!found->means) return;
    b->sheet->layout = &found->layout;
    add_column(b, "failed", OHP_COUNTS, found->failed, sizeof(size_t));
    add_intervals(b, "sum", found->means);
    if (found->log_ratios) add_intervals(b, "log_ratio_sum", found->log_ratios);
}

static void sum_comparisons(builder *b, const ohp_results *results) {
    add_tests(b, "sum", &results->findings.sums.mean_tests);
    add_tests(b, "log_ratio_sum", &results->findings.sums.log_ratio_tests);
}

static void comparisons(builder *b, const ohp_results *results) {
    add_tests(b, NULL, &results->findings.comparisons);
}

static void anova(builder *b, const ohp_results *results) {
    const ohp_anova *anovas = results->findings.anovas;
    if (!anovas) return;
    b->sheet->layout = &results->findings.anova_layout;
    ADD(b, anovas, groups);
    ADD(b, anovas, n);
    ADD(b, anovas, f);
    ADD(b, anovas, df_between);
    ADD(b, anovas, df_within);
    ADD(b, anovas, p);
    ADD(b, anovas, eta_squared);
}

ohp_status ohp_sheets_build(ohp_arena *arena, const ohp_results *results, ohp_sheet sheets[OHP_SHEETS],
                            ohp_error *error) {
    enum { MOST_FIXED_COLUMNS = 24, COLUMNS_PER_METRIC = 6 };
    static const struct {
        const char *name;
        void (*fill)(builder *, const ohp_results *);
    } KINDS[OHP_SHEETS] = {
        {"summary", summary},         {"ratios", ratios}, {"sums", sums}, {"sum_comparisons", sum_comparisons},
        {"comparisons", comparisons}, {"anova", anova}};
    size_t room = MOST_FIXED_COLUMNS + COLUMNS_PER_METRIC * results->measure_count;
    for (size_t i = 0; i < OHP_SHEETS; i++) {
        sheets[i] = (ohp_sheet){KINDS[i].name, .columns = OHP_NEW(arena, ohp_sheet_column, room)};
        if (sheets[i].columns) KINDS[i].fill(&(builder){arena, &sheets[i]}, results);
    }
    return ohp_arena_check(arena, error);
}

/* ---- CSV ---- */

void ohp_write_factors(FILE *stream, const ohp_layout *layout, size_t cell) {
    for (size_t a = 0; a < layout->axis_count; a++)
        for (size_t f = 0; f < layout->axes[a].factor_count; f++) {
            const ohp_factor *factor = &layout->axes[a].factors[f];
            ohp_write_field(stream, cell == OHP_NO_CELL ? factor->name
                                                        : factor->texts[ohp_layout_level(layout, cell, a)]);
            fputc(',', stream);
        }
}

void ohp_write_number(FILE *stream, double value) {
    if (!isnan(value)) fputs(ohp_shortest(value).text, stream);
}

ohp_status ohp_sheet_print(FILE *stream, const void *subject, ohp_error *error __attribute__((unused))) {
    const ohp_sheet *sheet = subject;
    ohp_write_factors(stream, sheet->layout, OHP_NO_CELL);
    for (size_t c = 0; c < sheet->count; c++) {
        ohp_write_field(stream, sheet->columns[c].name);
        fputc(c + 1 < sheet->count ? ',' : '\n', stream);
    }
    for (size_t row = 0; row < sheet->layout->cells; row++) {
        ohp_write_factors(stream, sheet->layout, row);
        for (size_t c = 0; c < sheet->count; c++) {
            double value = ohp_sheet_number(&sheet->columns[c], row);
            if (sheet->columns[c].type == OHP_STARS_OF_P)
                fputs(ohp_stars(value), stream);
            else
                ohp_write_number(stream, value);
            fputc(c + 1 < sheet->count ? ',' : '\n', stream);
        }
    }
    return OHP_OK;
}

ohp_status ohp_trials_print(FILE *stream, const void *subject, ohp_error *error __attribute__((unused))) {
    const ohp_results *results = subject;
    const ohp_layout *layout = &results->layout;
    ohp_write_factors(stream, layout, OHP_NO_CELL);
    fputs("repeat,status", stream);
    for (size_t m = 0; m < results->measure_count; m++) {
        fputc(',', stream);
        ohp_write_field(stream, results->measures[m].metric.name);
    }
    fputc('\n', stream);
    for (size_t trial = 0; trial < layout->cells * layout->repeats; trial++) {
        if (!results->statuses[trial]) continue;
        ohp_write_factors(stream, layout, trial / layout->repeats);
        fprintf(stream, "%zu,", trial % layout->repeats);
        ohp_write_field(stream, results->statuses[trial]);
        for (size_t m = 0; m < results->measure_count; m++) {
            fputc(',', stream);
            ohp_write_number(stream, results->measures[m].raw[trial]);
        }
        fputc('\n', stream);
    }
    return OHP_OK;
}

ohp_status ohp_profiles_print(FILE *stream, const void *subject, ohp_error *error __attribute__((unused))) {
    const ohp_results *results = subject;
    ohp_write_factors(stream, &results->layout, OHP_NO_CELL);
    fputs("profile,x,mean\n", stream);
    for (size_t cell = 0; cell < results->layout.cells; cell++)
        for (const ohp_curve *curve = results->cells[cell].profiles; curve; curve = curve->next)
            for (size_t i = 0; i < curve->points; i++) {
                ohp_write_factors(stream, &results->layout, cell);
                ohp_write_field(stream, curve->name);
                fprintf(stream, ",%.15g,", curve->first_x + (double)i);
                ohp_write_number(stream, curve->values[i]);
                fputc('\n', stream);
            }
    return OHP_OK;
}
