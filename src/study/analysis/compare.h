/* Pairwise t-tests along one axis of a grid. */
#pragma once

#include "study/analysis/results.h"

/* `values` holds each cell's repeats. All the tests are one family for Holm's adjustment. Gives no tests if
 * there are no pairs, or if the arena refuses. */
ohp_comparisons ohp_compare(ohp_arena *arena, const ohp_layout *layout, const double *values,
                            const ohp_contrast *contrast, ohp_test test, ohp_confidence *confidence);
