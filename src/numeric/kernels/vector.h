/* The vector type of the instruction set being compiled. Nothing else in the kernels knows which that is. */
#pragma once

#include <string.h>

#include "numeric/kernels.h"

#define INLINE static inline __attribute__((always_inline))
#if defined(__SANITIZE_ADDRESS__) ||                                                                           \
    defined(__clang__) /* instrumented code compiles for minutes when unrolled; Clang needs no hint */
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

#if LANES == 8
#define OF_EACH_LANE(item)                                                                                     \
    { item(0), item(1), item(2), item(3), item(4), item(5), item(6), item(7) }
#elif LANES == 4
#define OF_EACH_LANE(item)                                                                                     \
    { item(0), item(1), item(2), item(3) }
#else
#define OF_EACH_LANE(item)                                                                                     \
    { item(0), item(1) }
#endif

/* Loads are what limits a gather, so its indices are fetched in pairs. This beats the
 * processor's own gather. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first index of a pair is its low half");
INLINE vec gather(const double *from, const uint32_t *at) {
    uint64_t pairs[LANES / 2];
    UNROLL for (size_t i = 0; i < LANES / 2; i++) memcpy(&pairs[i], at + 2 * i, sizeof *pairs);
#define WIDE(i) from[(uint32_t)(pairs[(i) / 2] >> (i) % 2 * 32)]
    return (vec)OF_EACH_LANE(WIDE);
}

/* With masks, each load lands in its own lane and needs no shuffle. */
INLINE vec gather_narrow(const double *from, const uint16_t *at) {
#if LANES == 8
    vec gathered = splat(from[at[0]]);
    UNROLL for (size_t i = 1; i < LANES; i++) gathered =
        _mm512_mask_mov_pd(gathered, 1 << i, splat(from[at[i]]));
    return gathered;
#else
#define NARROW(i) from[at[i]]
    return (vec)OF_EACH_LANE(NARROW);
#endif
}

INLINE vec load_narrow(const float *from) {
#if LANES == 8
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
#elif LANES == 4
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
#else
    return (vec){from[0], from[1]};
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
