#include "study/analysis/statistics.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/sort.h"

/* ---- Distributions ---- */

/* In long doubles, because the terms cancel when there are many degrees of freedom. */
static long double log_beta(long double a, long double b) {
    int sign = 0;
    return lgammal_r(a, &sign) + lgammal_r(b, &sign) - lgammal_r(a + b, &sign);
}

/* 1 + d1 / (1 + d2 / (1 + ...)) by Lentz's method (DLMF 8.17.22), with d(2m) = m (b - m) x / ((a + 2m - 1)(a +
 * 2m)) and d(2m + 1) = -(a + m)(a + b + m) x / ((a + 2m)(a + 2m + 1)). */
static long double beta_fraction(long double a, long double b, long double x) {
    enum { MOST_TERMS = 100000 };
    long double value = 1, upper = 1, lower = INFINITY;
    for (int k = 1; k < MOST_TERMS; k++) {
        int m = k / 2;
        long double d = (k % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / ((a + k - 1) * (a + k));
        upper = 1 + d / upper;
        lower = 1 + d / lower;
        if (upper == 0) upper = DBL_MIN;
        if (lower == 0) lower = DBL_MIN;
        value *= upper / lower;
        if (k % 2 && fabsl(upper / lower - 1) <= 4 * LDBL_EPSILON) break;
    }
    return value;
}

/* The regularised incomplete beta function I_x(a, b) at x = 1 / (1 + odds): neither x nor 1 -
 * x then cancels. */
static double incomplete_beta(long double a, long double b, long double odds) {
    if (!(a > 0 && b > 0 && odds >= 0)) return NAN;
    long double x = 1 / (1 + odds), y = 1 / (1 + 1 / odds);
    long double front = expl(-a * log1pl(odds) - b * log1pl(1 / odds) - log_beta(a, b)); /* x^a y^b / B(a, b) */
    if (x < (a + 1) / (a + b + 2)) return (double)(front / (a * beta_fraction(a, b, x)));
    return (double)(1 - front / (b * beta_fraction(b, a, y)));
}

double ohp_t_tail(double t, double df) { return incomplete_beta(df / 2, 0.5, (long double)t * t / df); }

double ohp_f_tail(double f, double df1, double df2) {
    return incomplete_beta(df2 / 2, df1 / 2, (long double)f * df1 / df2);
}

/* The tail is convex, so Newton's method climbs to the root from 0 without passing it. */
double ohp_t_quantile(ohp_confidence *confidence, double df) {
    if (!(df > 0)) return NAN;
    if (df == confidence->df) return confidence->quantile;
    double t = 0, step = INFINITY, peak = (double)expl(-log_beta(df / 2, 0.5)) / sqrt(df);
    while (step > 1e-13 * t) {
        double density = peak * exp(-(df + 1) / 2 * log1p(t * t / df));
        step = (ohp_t_tail(t, df) - (1 - confidence->level)) / (2 * density);
        t += step;
    }
    *confidence = (ohp_confidence){.level = confidence->level, .df = df, .quantile = t};
    return t;
}

/* ---- Samples ---- */

typedef struct {
    size_t n;
    double mean, squares; /* the sum of squared deviations */
} moments;

/* Of x, or of x - minus. The mean is corrected once, so that equal values give that value and no spread. */
static moments measure(const double *x, const double *minus, size_t count) {
    size_t n = 0;
    long double mean = 0, squares = 0;
    for (int pass = 0; pass < 3 && isfinite(mean); pass++) {
        long double sum = 0;
        n = 0, squares = 0;
        for (size_t i = 0; i < count; i++) {
            long double deviation = (minus ? x[i] - minus[i] : x[i]) - mean;
            if (isnan(deviation)) continue;
            n++, sum += deviation, squares += deviation * deviation;
        }
        if (pass < 2) mean += sum / n;
    }
    return (moments){.n = n, .mean = (double)mean, .squares = isfinite(mean) ? (double)squares : NAN};
}

static double variance(moments sample) { return sample.n > 1 ? sample.squares / (sample.n - 1.0) : NAN; }

ohp_estimate ohp_estimate_mean(const double *values, size_t count, ohp_confidence *confidence) {
    moments sample = measure(values, NULL, count);
    double sd = sqrt(variance(sample));
    double margin = ohp_t_quantile(confidence, sample.n - 1.0) * sd / sqrt(sample.n);
    return (ohp_estimate){.n = sample.n,
                          .mean = sample.mean,
                          .sd = sd,
                          .low = sample.mean - margin,
                          .high = sample.mean + margin};
}

/* ---- Tests ---- */

ohp_comparison ohp_t_test(ohp_test test, const double *first, const double *second, size_t count,
                          ohp_confidence *confidence) {
    bool paired = test == OHP_PAIRED;
    moments a = measure(first, paired ? second : NULL, count), b = paired ? a : measure(second, NULL, count);
    double difference = paired ? a.mean : a.mean - b.mean;
    double df = paired ? a.n - 1.0 : a.n + b.n - 2.0;
    double pooled = paired ? variance(a) : (a.squares + b.squares) / df;
    double squared_error = paired ? pooled / a.n : pooled / a.n + pooled / b.n;
    if (test == OHP_WELCH) { /* Welch-Satterthwaite: 1 / df = sum of share^2 / (n - 1) */
        squared_error = variance(a) / a.n + variance(b) / b.n;
        double share = variance(a) / a.n / squared_error;
        if (squared_error != 0)
            df = 1 / (share * share / (a.n - 1.0) + (1 - share) * (1 - share) / (b.n - 1.0));
    }
    if (!(df > 0 && a.n && b.n)) df = NAN;
    double t = difference / sqrt(squared_error), margin = ohp_t_quantile(confidence, df) * sqrt(squared_error);
    return (ohp_comparison){.n_first = a.n,
                            .n_second = b.n,
                            .difference = difference,
                            .low = difference - margin,
                            .high = difference + margin,
                            .t = t,
                            .df = df,
                            .p = ohp_t_tail(t, df),
                            .p_holm = NAN,
                            .effect = difference / sqrt(pooled)};
}

static int by_p(const void *a, const void *b) {
    return OHP_COMPARE((*(ohp_comparison *const *)a)->p, (*(ohp_comparison *const *)b)->p);
}

void ohp_holm(ohp_comparison *tests, size_t count, ohp_comparison **order) {
    size_t n = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(tests[i].p)) order[n++] = &tests[i];
    qsort(order, n, sizeof *order, by_p);
    double adjusted = 0;
    for (size_t rank = 0; rank < n; rank++) /* the running maximum of (n - rank) p, at most 1 */
        order[rank]->p_holm = adjusted = ohp_clamp((double)(n - rank) * order[rank]->p, adjusted, 1);
}

const char *ohp_stars(double p) { return p < 0.001 ? "***" : p < 0.01 ? "**" : p < 0.05 ? "*" : ""; }

ohp_anova ohp_one_way_anova(const ohp_estimate *groups, size_t count) {
    ohp_anova anova = {0};
    double mean = 0, between = 0, within = 0;
    for (const ohp_estimate *group = groups; group < groups + count; group++) {
        if (group->n == 0) continue;
        /* Joining m values to n others, their means d apart, adds d^2 m n / (m + n) to the sum of squares. */
        double distance = group->mean - mean, share = (double)group->n / (double)(anova.n + group->n);
        between += distance * distance * share * (double)anova.n;
        if (group->n > 1) within += group->sd * group->sd * (group->n - 1.0);
        mean += distance * share;
        anova.n += group->n;
        anova.groups++;
    }
    anova.df_between = anova.groups ? anova.groups - 1.0 : 0;
    anova.df_within = (double)(anova.n - anova.groups);
    anova.f = between / anova.df_between / (within / anova.df_within);
    anova.p = ohp_f_tail(anova.f, anova.df_between, anova.df_within);
    anova.eta_squared = between / (between + within);
    return anova;
}
