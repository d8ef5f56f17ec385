/* A study's results as tables. */
#pragma once

#include "report/tables/table.h"
#include "study/analysis/results.h"

/* Fills a table, or leaves it without columns if the study has nothing for it. */
typedef void ohp_study_table(ohp_result_table *table, const ohp_results *results);
ohp_study_table ohp_tabulate_trials, ohp_tabulate_cells, ohp_tabulate_ratios, ohp_tabulate_profiles,
    ohp_tabulate_candidates, ohp_tabulate_sums, ohp_tabulate_sum_comparisons, ohp_tabulate_comparisons,
    ohp_tabulate_anovas;

/* For JSON: all the findings, with every digit. */
ohp_document ohp_study_data(ohp_arena *arena, const ohp_results *results);
/* For people: the main findings, explained. A `brief` summary fits a terminal. */
ohp_document ohp_study_summary(ohp_arena *arena, const ohp_results *results, bool brief);
/* The summary's tables of the sums, t-tests and ANOVAs that the study asked for. */
void ohp_summarise_statistics(ohp_result_table *root, const ohp_results *results, bool brief);

/* Adds a table for people, of bounded length, to a summary. `file` has all of it. */
static inline ohp_result_table *ohp_put_section(ohp_result_table *root, bool brief, const char *heading,
                                                const char *file, const char *note) {
    return ohp_put_table(
        root, NULL,
        (ohp_result_table){.heading = heading, .note = note, .file = file, .most_rows = brief ? 16 : 200});
}

/* The case and the swept keys of a cell of `layout`, which is the study's or a part of it. People see only
 * those on `axes`. */
void ohp_put_factors(ohp_result_table *table, const ohp_results *results, const ohp_layout *layout,
                     ohp_axes axes, size_t cell);
/* Columns `low` and `high` for programs, and for people one column "A to B" if the study has repeats. */
void ohp_put_interval(ohp_result_table *table, const ohp_results *results, double low, double high);
/* Adds each profile among these curves to a record. */
void ohp_put_profiles(ohp_result_table *record, const ohp_curve *curves);
