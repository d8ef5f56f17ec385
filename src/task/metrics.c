#include "task/metrics.h"

#include <math.h>
#include <string.h>

enum { EXAMPLE_POINTS = 200 };
static const double FAILED_AREA = 1e10;

ohp_trials ohp_lone_member(const ohp_trials *trials, size_t m) {
    ohp_trials alone = *trials;
    alone.count = 1;
    alone.reservoirs[0] = trials->reservoirs[m];
    alone.readouts[0] = trials->readouts[m];
    alone.outcomes += m;
    return alone;
}

double ohp_score_named(const ohp_outcome *outcome, const char *name) {
    for (const ohp_score *score = outcome->scores; score; score = score->next)
        if (strcmp(score->metric.name, name) == 0) return score->value;
    return NAN;
}

static double moment(const ohp_tally *tally, size_t which, size_t target) {
    return tally->moments[which * tally->padded + target];
}

/* The sum of products about the means. */
static double centred(const ohp_tally *tally, size_t product, size_t a, size_t b, size_t target) {
    return moment(tally, product, target) -
           moment(tally, a, target) * moment(tally, b, target) / (double)tally->rows;
}

ohp_tally ohp_tally_start(ohp_arena *arena, size_t padded) {
    return (ohp_tally){.padded = padded, .moments = OHP_NEW(arena, double, OHP_MOMENTS *padded)};
}

void ohp_tally_add(ohp_tally *tally, const ohp_dense_kernels *kernels, const double *y, const double *t,
                   size_t rows) {
    if (tally->rows == 0) { /* summing about the first row keeps a large mean from swamping the variance */
        memcpy(tally->moments + OHP_SHIFT_Y * tally->padded, y, tally->padded * sizeof *y);
        memcpy(tally->moments + OHP_SHIFT_T * tally->padded, t, tally->padded * sizeof *t);
    }
    kernels->add_moments(y, t, rows, tally->padded, tally->moments);
    tally->rows += rows;
}

/* How large a target is, in its own unit; 1 if it is always 0. */
static double target_size(const ohp_tally *tally, size_t target) {
    double size = fabs(moment(tally, OHP_SHIFT_T, target)) +
                  sqrt(moment(tally, OHP_SUM_TT, target) / (double)tally->rows);
    return size > 0 ? size : 1;
}

/* A free run's series is always standardised or generated, so it has no unit. */
ohp_status ohp_tally_check(const ohp_tally *tally, const ohp_problem *problem, ohp_error *error) {
    for (size_t k = 0; k < problem->target_count; k++) {
        if (problem->free_run && !(moment(tally, OHP_SUM_ABS, k) <= FAILED_AREA))
            return ohp_fail(error, OHP_FAILED, "the free run diverged");
        if (!(moment(tally, OHP_SUM_ABS, k) <=
              FAILED_AREA * (double)tally->rows * (problem->free_run ? 1 : target_size(tally, k))))
            return ohp_fail(error, OHP_FAILED, "the states diverged in testing");
    }
    return OHP_OK;
}

double ohp_tally_correlation(const ohp_tally *tally, size_t target) {
    double yy = centred(tally, OHP_SUM_YY, OHP_SUM_Y, OHP_SUM_Y, target),
           tt = centred(tally, OHP_SUM_TT, OHP_SUM_T, OHP_SUM_T, target);
    if (yy <= 0 || tt <= 0) return 0;
    return ohp_clamp(centred(tally, OHP_SUM_YT, OHP_SUM_Y, OHP_SUM_T, target) / (sqrt(yy) * sqrt(tt)), -1, 1);
}

/* The mean squared error over the variance of the target; undefined if the target is constant. */
static double nmse(const ohp_tally *tally, size_t target) {
    const ohp_tally *whole = tally->whole ? tally->whole : tally;
    double variance =
        centred(whole, OHP_SUM_TT, OHP_SUM_T, OHP_SUM_T, target) * ((double)tally->rows / (double)whole->rows);
    return variance > 0 ? moment(tally, OHP_SUM_EE, target) / variance : NAN;
}

double ohp_tally_mean_nmse(const ohp_tally *tally, size_t targets) {
    double sum = 0;
    for (size_t k = 0; k < targets; k++) sum += nmse(tally, k);
    return sum / (double)targets;
}

double ohp_tally_rmse(const ohp_tally *tally, size_t targets) {
    double sum = 0;
    for (size_t k = 0; k < targets; k++) sum += moment(tally, OHP_SUM_EE, k);
    return sqrt(sum / (double)(targets * tally->rows));
}

size_t ohp_example_points(const ohp_trials *trials) {
    return trials->keep_examples && trials->problem->target_names
               ? ohp_min(trials->problem->test, EXAMPLE_POINTS)
               : 0;
}

void ohp_keep_example(const ohp_problem *problem, const double *values, size_t points, ohp_outcome *outcome) {
    const char *name = ohp_format(outcome->arena, "%s", problem->target_names[0]);
    ohp_outcome_curve(outcome, (ohp_curve){.type = OHP_PREDICTION,
                                           .name = "prediction",
                                           .x_label = "Test step",
                                           .y_label = name,
                                           .first_x = 1,
                                           .points = points,
                                           .values = values});
}

const ohp_metric ohp_nmse = {
    .name = "nmse",
    .label = "NMSE",
    .better = OHP_LOWER,
    .max = INFINITY,
    .help = "When predicting: the mean squared error over the target's variance, averaged over the targets."};
const ohp_metric ohp_nrmse = {.name = "nrmse",
                              .label = "NRMSE",
                              .better = OHP_LOWER,
                              .max = INFINITY,
                              .secondary = true,
                              .help = "The root of each target's NMSE, averaged."};
const ohp_metric ohp_correlation_distance = {
    .name = "correlation_distance",
    .label = "Correlation distance",
    .better = OHP_LOWER,
    .max = 2,
    .secondary = true,
    .help = "1 less Pearson's correlation of prediction and target, averaged."};
const ohp_metric ohp_target_nmse = {.name = "nmse_*",
                                    .label = "NMSE of *",
                                    .better = OHP_LOWER,
                                    .max = INFINITY,
                                    .help = "The NMSE of each target, if there are several."};

void ohp_score_predictions(const ohp_trials *trials, const ohp_tally *tally, ohp_outcome *outcome) {
    const ohp_problem *problem = trials->problem;
    double count = (double)problem->target_count, root = 0, distance = 0;
    for (size_t k = 0; k < problem->target_count; k++) {
        root += sqrt(nmse(tally, k));
        distance += 1 - ohp_tally_correlation(tally, k);
    }
    ohp_outcome_score(outcome, ohp_nmse, ohp_tally_mean_nmse(tally, problem->target_count));
    ohp_outcome_score(outcome, ohp_nrmse, root / count);
    ohp_outcome_score(outcome, ohp_correlation_distance, distance / count);
    for (size_t k = 0; count > 1 && k < problem->target_count; k++)
        ohp_outcome_score(outcome, ohp_metric_for(outcome->arena, ohp_target_nmse, problem->target_names[k]),
                          nmse(tally, k));
}
