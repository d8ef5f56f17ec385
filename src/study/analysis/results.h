/* A study's stored trials, finished or not, and all that is worked out from them. */
#pragma once

#include <math.h>

#include "base/metric.h"
#include "study/analysis/config.h"
#include "study/analysis/statistics.h"
#include "study/store/history.h"

#define OHP_NO_CELL SIZE_MAX

/* One metric throughout the study. Trial cell * repeats + repeat is NaN if it gave no value. */
typedef struct {
    ohp_metric metric;
    bool leads;              /* it is the headline of some trial */
    double *raw, *values;    /* per trial: as stored, and with the cap */
    double cap;              /* or NaN */
    ohp_estimate *estimates; /* per cell */
    double *medians;
} ohp_measure;

/* NaN if neither direction is better. */
static inline double ohp_worst(const ohp_measure *measure) {
    ohp_better better = measure->metric.better;
    return better == OHP_NEITHER ? NAN : better == OHP_LOWER ? INFINITY : -INFINITY;
}

typedef struct {
    size_t succeeded, failed;
    const ohp_measure *headline; /* NULL if none of its trials has one */
    ohp_curve *profiles;         /* means over the successful trials */
    ohp_curve *predictions;      /* of repeat 0, in featured cells only */
} ohp_cell;

typedef struct {
    double value, low, high;
} ohp_interval;

/* Tests on a grid whose last axis runs through the pairs, with the factors `first` and `second`. */
typedef struct {
    ohp_layout layout; /* no cells if there are no tests */
    ohp_comparison *tests;
} ohp_comparisons;

typedef struct {
    ohp_layout layout;                /* the axes not summed over; no cells if no sum was asked for */
    ohp_interval *means, *log_ratios; /* the latter NULL without a ratio */
    size_t *failed;
    ohp_comparisons mean_tests, log_ratio_tests;
} ohp_sums;

/* What the analysis finds in its one metric. */
typedef struct {
    const ohp_measure *measure; /* NULL if no trial has a score */
    size_t best;                /* or OHP_NO_CELL */
    size_t passed_over;         /* cells with a better mean than the best's, but mostly without a value */
    ohp_interval *ratios;       /* per cell, or NULL */
    ohp_sums sums;
    ohp_comparisons comparisons;
    ohp_layout anova_layout; /* no cells if there is nothing to test */
    ohp_anova *anovas;
} ohp_findings;

enum { OHP_MOST_FEATURED = 8 };

struct ohp_results {
    ohp_arena arena;
    const char *folder, *spec, *version;
    const char *title; /* or NULL */
    ohp_layout layout;
    const char **statuses; /* per trial: "ok", the cause of its failure, or NULL if it has not run */
    ohp_cell *cells;
    size_t succeeded, failed;
    ohp_error first_failure;
    size_t measure_count;
    ohp_measure *measures; /* in the order in which the cells first give them */
    const ohp_analysis_config *config;
    ohp_analysis analysis;
    ohp_findings findings;
    ohp_history history;
    size_t featured_count, featured[OHP_MOST_FEATURED]; /* examples: all of a few cells, or each case's best */
};

/* These read a store, open or in a folder, and analyse it. *results is NULL after a failure. */
ohp_status ohp_results_read(ohp_database *database, ohp_results **results, ohp_error *error);
ohp_status ohp_results_load(const char *folder, ohp_results **results, ohp_error *error);
/* Fills in the predictions of a cell that is not featured. */
void ohp_results_read_predictions(ohp_database *database, ohp_results *results, size_t cell);
/* The first trial's status and cause if trials ran and none succeeded; otherwise NULL. */
const ohp_error *ohp_results_total_failure(const ohp_results *results);
static inline size_t ohp_results_pending(const ohp_results *results) {
    return results->layout.cells * results->layout.repeats - results->succeeded - results->failed;
}
/* NULL if no trial gave this metric. */
ohp_measure *ohp_results_measure(const ohp_results *results, const char *metric);
