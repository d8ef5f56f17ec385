#include "base/sort.h"

#include <stdlib.h>

static int by_real(const void *a, const void *b) { return OHP_COMPARE(*(const double *)a, *(const double *)b); }

static int by_integer(const void *a, const void *b) {
    return OHP_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void ohp_sort_reals(double *values, size_t count) { qsort(values, count, sizeof *values, by_real); }
void ohp_sort_integers(uint64_t *values, size_t count) { qsort(values, count, sizeof *values, by_integer); }
