/* exp, tanh and the logistic function, to a few units in the last place, with one division each. */
#pragma once

#include "numeric/kernels/vector.h"

/* exp(y) = scale (even + odd) / (even - odd): scale = 2^k, and the rest is the (6, 6) Pade form in y -
 * k ln 2. */
typedef struct {
    vec scale, even, odd;
} exp_parts;

INLINE exp_parts split_exp(vec y, double limit) {
    const double round = 0x1.8p52 + 1023; /* adding it rounds to a whole number, which lands in the low bits */
    y = bounded(y, -limit, limit);
    vec shifted = fused(y, splat(1.4426950408889634), splat(round)), k = shifted - round;
    vec r = fused(k, splat(-0x1.a39ef35793c76p-33), fused(k, splat(-0x1.62e42feep-1), y)), z = r * r;
    return (exp_parts){.scale = (vec)((bits)shifted << 52),
                       .even = fused(fused(z + 840, z, splat(75600)), z, splat(665280)),
                       .odd = r * fused(fused(z, splat(42), splat(10080)), z, splat(332640))};
}

INLINE vec vec_exp(vec y) {
    exp_parts e = split_exp(y, 700);
    return (e.even + e.odd) / (e.even - e.odd) * e.scale;
}

/* (exp(2x) - 1) / (exp(2x) + 1). Near zero this is odd / even, which keeps its relative accuracy. */
INLINE vec vec_tanh(vec x) {
    exp_parts e = split_exp(x + x, 80);
    vec less = e.scale - 1, more = e.scale + 1;
    return fused(less, e.even, more * e.odd) / fused(more, e.even, less * e.odd);
}

INLINE vec vec_sigmoid(vec x) {
    exp_parts e = split_exp(-x, 680);
    vec below = e.even - e.odd;
    return below / fused(e.scale, e.even + e.odd, below);
}
