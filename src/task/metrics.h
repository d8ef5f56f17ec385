/* Scores from the sums that testing keeps. */
#pragma once

#include "task/task.h"

/* The member's trial by itself, with the same outcome. */
ohp_trials ohp_lone_member(const ohp_trials *trials, size_t m);
/* NaN if the outcome has no such score. */
double ohp_score_named(const ohp_outcome *outcome, const char *name);

extern const ohp_metric ohp_nmse, ohp_nrmse, ohp_correlation_distance, ohp_target_nmse;

ohp_tally ohp_tally_start(ohp_arena *arena, size_t padded);
/* Adds some rows of predictions y and targets t, both padded. */
void ohp_tally_add(ohp_tally *tally, const ohp_dense_kernels *kernels, const double *y, const double *t,
                   size_t rows);
/* Fails if a prediction was not finite, or a free run strayed so far that the area of its error passed 1e10. */
ohp_status ohp_tally_check(const ohp_tally *tally, const ohp_problem *problem, ohp_error *error);
/* Pearson's, or 0 if either series is constant. */
double ohp_tally_correlation(const ohp_tally *tally, size_t target);
/* Over the first `targets`. The NMSE is NaN if one of them is constant. */
double ohp_tally_mean_nmse(const ohp_tally *tally, size_t targets);
double ohp_tally_rmse(const ohp_tally *tally, size_t targets);

/* How many test rows of the first target to show, and the curve of them: `values` are predicted, then true. */
size_t ohp_example_points(const ohp_trials *trials);
void ohp_keep_example(const ohp_problem *problem, const double *values, size_t points, ohp_outcome *outcome);

/* The `score` of a task that predicts: NMSE, NRMSE and correlation distance, as means over the targets, then
 * each target's NMSE if there are several. */
void ohp_score_predictions(const ohp_trials *trials, const ohp_tally *tally, ohp_outcome *outcome);
