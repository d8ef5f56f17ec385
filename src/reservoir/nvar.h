/* The next-generation reservoir of Gauthier et al. (2021): no network, only delayed inputs
 * and their products. */
#pragma once

#include "reservoir/reservoir.h"

typedef struct {
    long delays, stride, degree;
} ohp_nvar_config;

extern const ohp_reservoir_kind ohp_nvar;

/* How many products of 1 to `degree` factors can be made of this many values. */
double ohp_nvar_terms(size_t values, long degree);
