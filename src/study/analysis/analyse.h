/* Works out from the trials what the analysis asks for. */
#pragma once

#include "study/analysis/results.h"

/* Fills in each measure's values and estimates, then the findings and the featured cells. */
ohp_status ohp_results_analyse(ohp_results *results, ohp_error *error);
/* OHP_NO_CELL if there is none. A cell in which most trials gave no value wins only if all are like that. */
size_t ohp_best_cell(const ohp_results *results, const ohp_measure *measure);

/* ---- pairwise_tests.c: t-tests along one axis of a grid ---- */

/* `values` holds each cell's repeats. All the tests are one family for Holm's adjustment. Gives no tests if
 * there are no pairs, or if the arena refuses. */
ohp_comparisons ohp_compare(ohp_arena *arena, const ohp_layout *layout, const double *values,
                            const ohp_contrast *contrast, ohp_test test, ohp_confidence *confidence);

/* ---- ratios_and_sums.c: ratios and sums of cell means, with their intervals ---- */

typedef struct {
    ohp_results *results;
    const ohp_layout *layout;
    const ohp_measure *measure;
    ohp_confidence confidence;
    ohp_arena *arena;
} ohp_analysis_context;

/* Per cell. NULL if the arena refuses. */
ohp_interval *ohp_find_ratios(ohp_analysis_context *work);
void ohp_find_sums(ohp_analysis_context *work, ohp_sums *sums);

/* ---- estimates.c: each metric's mean, interval and median in each cell ---- */

/* The cap applies to `analysed`, which may be NULL, and to its controls. */
ohp_status ohp_estimate_cells(ohp_results *results, const ohp_measure *analysed, ohp_error *error);
/* A value per repeat, as medians and quartiles rank them. */
void ohp_cell_sample(const ohp_results *results, const ohp_measure *measure, size_t cell, double *sample);
