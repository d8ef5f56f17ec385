/* The vector type of the instruction set being compiled. Nothing else in the kernels knows which that is. */
#pragma once

#include <string.h>

#include "numeric/kernels.h"

#define INLINE static inline __attribute__((always_inline))
#ifdef __SANITIZE_ADDRESS__ /* instrumented code compiles for minutes when unrolled */
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 32")
#endif
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

#if defined(__AVX512F__)
#include <immintrin.h>
#define LANES 8
#define REGISTERS 32
#define NATIVE(operation) _mm512_##operation##_pd
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANES 4
#define REGISTERS 16
#define NATIVE(operation) _mm256_##operation##_pd
#elif defined(__aarch64__)
#include <arm_neon.h>
#define LANES 2
#define REGISTERS 32
#else
#define LANES 2
#define REGISTERS 16
#endif

typedef double vec __attribute__((vector_size(8 * LANES), may_alias));
typedef int64_t mask __attribute__((vector_size(8 * LANES)));
typedef uint64_t bits __attribute__((vector_size(8 * LANES)));

INLINE vec load(const double *from) {
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}
INLINE void store(double *to, vec v) { memcpy(to, &v, sizeof v); }
INLINE vec splat(double x) { return x - (vec){0}; }
INLINE vec choose(mask when, vec then, vec otherwise) {
    return (vec)((when & (mask)then) | (~when & (mask)otherwise));
}
INLINE vec magnitude(vec x) { return (vec)((mask)x & INT64_MAX); }

INLINE vec gather(const double *from, const uint32_t *at) {
#if LANES == 8
    return (vec){from[at[0]], from[at[1]], from[at[2]], from[at[3]],
                 from[at[4]], from[at[5]], from[at[6]], from[at[7]]};
#elif LANES == 4
    return (vec){from[at[0]], from[at[1]], from[at[2]], from[at[3]]};
#else
    return (vec){from[at[0]], from[at[1]]};
#endif
}

/* a b + c, rounded the same way for a vector and a scalar. A NaN in x passes through the bounds. */
#if defined(NATIVE)
INLINE vec fused(vec a, vec b, vec c) { return NATIVE(fmadd)(a, b, c); }
INLINE double fused_scalar(double a, double b, double c) { return __builtin_fma(a, b, c); }
INLINE vec bounded(vec x, double low, double high) {
    return NATIVE(min)(splat(high), NATIVE(max)(splat(low), x));
}
#else
INLINE vec bounded(vec x, double low, double high) {
    return choose(x < low, splat(low), choose(x > high, splat(high), x));
}
#if defined(__aarch64__)
INLINE vec fused(vec a, vec b, vec c) { return vfmaq_f64(c, a, b); }
INLINE double fused_scalar(double a, double b, double c) { return __builtin_fma(a, b, c); }
#else
INLINE vec fused(vec a, vec b, vec c) { return a * b + c; }
INLINE double fused_scalar(double a, double b, double c) { return a * b + c; }
#endif
#endif
