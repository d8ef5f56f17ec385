/* The `analysis` block of a study: which ratios, sums and tests to draw from its trials. */
#pragma once

#include "base/param.h"
#include "study/plan/grid.h"

typedef struct {
    const char *key, *reference;
} ohp_ratio_config;

typedef struct {
    ohp_list over;
} ohp_sum_config;

typedef struct {
    const char *between, *reference;
    int test; /* an ohp_test */
} ohp_compare_config;

typedef struct {
    ohp_list by;
} ohp_anova_config;

typedef struct {
    const char *metric;
    double confidence, cap;
    int failures; /* 1 if they count as worst */
    ohp_ratio_config ratio;
    ohp_sum_config sum;
    ohp_compare_config compare;
    ohp_anova_config anova;
} ohp_analysis_config;

extern const ohp_kind ohp_analysis_kind;

/* An axis, the factor that names its levels, and the level that the others are set against. */
typedef struct {
    const ohp_factor *factor; /* NULL if not asked for */
    size_t axis, reference;
} ohp_contrast;
#define OHP_EVERY_PAIR SIZE_MAX /* in place of a reference */

/* The config's names, as places in the layout. */
typedef struct {
    ohp_contrast ratio, compare, compare_sums;
    ohp_axes sum_over, anova_by;
} ohp_analysis;

/* Blames a field that names a key or a value that the study does not sweep. */
ohp_status ohp_analysis_resolve(const ohp_analysis_config *config, const ohp_layout *layout,
                                ohp_analysis *analysis, ohp_error *error);
size_t ohp_contrast_pairs(const ohp_contrast *contrast, const ohp_layout *layout);
