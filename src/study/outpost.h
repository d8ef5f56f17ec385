#pragma once

#include "spec/spec.h"

/* The life of a rank other than 0: runs the shares that it is dealt until it is dismissed. Its failures go to
 * rank 0. */
void ohp_outpost_serve(const ohp_spec *spec, const ohp_options *options);
