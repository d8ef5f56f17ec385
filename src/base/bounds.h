/* The least and the greatest of some values, leaving out those that are not finite. */
#pragma once

#include <math.h>
#include <stddef.h>

typedef struct {
    double low, high;
} ohp_bounds;

#define OHP_NO_BOUNDS ((ohp_bounds){.low = INFINITY, .high = -INFINITY})

static inline void ohp_bounds_add(ohp_bounds *bounds, double value) {
    if (isfinite(value))
        *bounds = (ohp_bounds){.low = fmin(bounds->low, value), .high = fmax(bounds->high, value)};
}

/* Of `count` values that are `stride` apart. */
static inline ohp_bounds ohp_bounds_of(const double *values, size_t count, size_t stride) {
    ohp_bounds bounds = OHP_NO_BOUNDS;
    for (size_t i = 0; i < count; i++) ohp_bounds_add(&bounds, values[i * stride]);
    return bounds;
}
