#include "base/sort.h"

#include <math.h>
#include <stdlib.h>

static int by_real(const void *a, const void *b) { return OHP_COMPARE(*(const double *)a, *(const double *)b); }

static int by_integer(const void *a, const void *b) {
    return OHP_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void ohp_sort_reals(double *values, size_t count) { qsort(values, count, sizeof *values, by_real); }
void ohp_sort_integers(uint64_t *values, size_t count) { qsort(values, count, sizeof *values, by_integer); }

double ohp_median(double *values, size_t count) {
    size_t n = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i])) values[n++] = values[i];
    if (n == 0) return NAN;
    ohp_sort_reals(values, n);
    return n % 2 ? values[n / 2] : values[n / 2 - 1] / 2 + values[n / 2] / 2;
}
