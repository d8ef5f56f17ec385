/* Sorting, smallest first. */
#pragma once

#include "base/common.h"

/* -1, 0 or 1, as qsort wants. */
#define OHP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* None may be NaN. */
void ohp_sort_reals(double *values, size_t count);
void ohp_sort_integers(uint64_t *values, size_t count);
/* Leaves out NaN, and is NaN if nothing is left. It reorders the values. */
double ohp_median(double *values, size_t count);
