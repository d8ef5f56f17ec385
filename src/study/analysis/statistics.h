/* Estimates and tests. A NaN in a sample is a missing value, and what cannot be computed is NaN. */
#pragma once

#include "base/common.h"

/* P(|T| > |t|) for Student's T, and P(F > f). Both keep their relative accuracy far into the tail. */
double ohp_t_tail(double t, double df);
double ohp_f_tail(double f, double df1, double df2);

/* A confidence level that remembers its last quantile, since most cells need the same. Start from {level}. */
typedef struct {
    double level, df, quantile;
} ohp_confidence;
/* The t with P(|T| < t) = level. */
double ohp_t_quantile(ohp_confidence *confidence, double df);

typedef struct {
    size_t n;
    double mean, sd;
    double low, high; /* the mean's confidence interval */
} ohp_estimate;
ohp_estimate ohp_estimate_mean(const double *values, size_t count, ohp_confidence *confidence);

typedef enum { OHP_STUDENT, OHP_WELCH, OHP_PAIRED } ohp_test;

typedef struct {
    size_t n_first, n_second;
    double difference, low, high; /* of the means: first - second */
    double t, df, p, p_holm;
    double effect; /* Cohen's d: the difference over the pooled deviation, or over that of the pairs */
} ohp_comparison;
/* Two-sided. Leaves p_holm to ohp_holm. */
ohp_comparison ohp_t_test(ohp_test test, const double *first, const double *second, size_t count,
                          ohp_confidence *confidence);
/* Adjusts a family of tests by Holm's step-down rule. `order` is room for `count` pointers. */
void ohp_holm(ohp_comparison *tests, size_t count, ohp_comparison **order);
/* One, two or three for p below 0.05, 0.01 and 0.001. */
const char *ohp_stars(double p);

typedef struct {
    size_t groups, n;
    double f, df_between, df_within, p;
    double eta_squared; /* the share of the variance that lies between groups */
} ohp_anova;
/* One-way. Empty groups are left out. */
ohp_anova ohp_one_way_anova(const ohp_estimate *groups, size_t count);
