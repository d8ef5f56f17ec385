/* Small things that every layer uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OHP_COUNT(array) (sizeof(array) / sizeof *(array))
/* The value of a macro, as a string literal. */
#define OHP_QUOTED(macro) OHP_QUOTED_AS_IS(macro)
#define OHP_QUOTED_AS_IS(text) #text
#define OHP_PRINTF(position) __attribute__((format(printf, (position), (position) + 1)))

/* Compiles a plain element-wise loop once per instruction set. Nothing is fused or reordered, so every copy
 * gives the same bits. The thread sanitizer cannot run the resolvers that pick a copy, and Clang cannot link
 * them across files. */
#if defined(__x86_64__) && defined(__linux__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define OHP_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define OHP_VECTORISED
#endif

static inline size_t ohp_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t ohp_max(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t ohp_round_up(size_t n, size_t unit) { return (n + unit - 1) / unit * unit; }

/* Unlike fmin and fmax, this vectorises. */
static inline double ohp_clamp(double x, double low, double high) {
    double raised = x < low ? low : x;
    return raised > high ? high : raised;
}
