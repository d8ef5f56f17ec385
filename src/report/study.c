/* A study's results folder, and its summary. */
#include "report/figures/study.h"

#include <unistd.h>

#include "report/html/page.h"
#include "report/report.h"
#include "report/tables/study.h"

static const struct {
    const char *file;
    ohp_study_table *fill;
} TABLES[] = {
    {.file = "trials.csv", .fill = ohp_tabulate_trials},
    {.file = "summary.csv", .fill = ohp_tabulate_cells},
    {.file = "ratios.csv", .fill = ohp_tabulate_ratios},
    {.file = "sums.csv", .fill = ohp_tabulate_sums},
    {.file = "sum_comparisons.csv", .fill = ohp_tabulate_sum_comparisons},
    {.file = "comparisons.csv", .fill = ohp_tabulate_comparisons},
    {.file = "anova.csv", .fill = ohp_tabulate_anovas},
    {.file = "search.csv", .fill = ohp_tabulate_candidates},
    {.file = "profiles.csv", .fill = ohp_tabulate_profiles},
};

/* If the study has nothing for this table, it removes what an earlier analysis left under that name. */
static ohp_status save_csv(const ohp_results *results, ohp_study_table *fill, const char *path, bool *saved,
                           ohp_error *error) {
    OHP_SCRATCH(scratch);
    OHP_OUTPUT(output);
    OHP_TRY(ohp_output_open(&output, path, error));
    ohp_result_table table = {.arena = &scratch, .csv = output.stream};
    fill(&table, results);
    ohp_flush_csv(&table);
    OHP_TRY(ohp_arena_check(&scratch, error));
    *saved = table.column_count > 0;
    if (!*saved) unlink(path);
    return *saved ? ohp_output_commit(&output, error) : OHP_OK;
}

static ohp_status print_best(FILE *stream, const void *spec, ohp_error *error) {
    (void)error;
    fprintf(stream, "# Chosen by a search on validation data. search.csv has every candidate.\n%s\n",
            (const char *)spec);
    return OHP_OK;
}

ohp_status ohp_report_write(const ohp_results *results, const char *folder, ohp_error *error) {
    OHP_SCRATCH(arena);
    const char *files[OHP_COUNT(TABLES) + 2] = {0}, **next = files;
    const char *best = ohp_format(&arena, "%s/best.yaml", folder),
               *html = ohp_format(&arena, "%s/report.html", folder);
    for (size_t i = 0; i < OHP_COUNT(TABLES); i++) {
        const char *path = ohp_format(&arena, "%s/%s", folder, TABLES[i].file);
        bool saved = false;
        OHP_TRY(ohp_arena_check(&arena, error));
        OHP_TRY(save_csv(results, TABLES[i].fill, path, &saved, error));
        if (saved) *next++ = TABLES[i].file;
    }
    if (results->history.best) {
        OHP_TRY(ohp_print_to_file(print_best, results->history.best, best, error));
        *next = "best.yaml";
    }
    ohp_gallery *galleries = ohp_draw_study(&arena, results);
    OHP_TRY(ohp_figures_save(&arena, galleries, folder, error));
    ohp_document summary = ohp_study_summary(&arena, results, false);
    ohp_page page = {.document = &summary,
                     .galleries = galleries,
                     .spec = results->spec,
                     .version = results->version,
                     .files = files};
    return ohp_print_to_file(ohp_print_page, &page, html, error);
}

ohp_status ohp_describe_study(const ohp_results *results, ohp_style style, char **text, ohp_error *error) {
    OHP_SCRATCH(arena);
    ohp_document document =
        style == OHP_AS_JSON ? ohp_study_data(&arena, results) : ohp_study_summary(&arena, results, true);
    return ohp_render_document(&document, style, text, error);
}
