/* Arithmetic on denormal numbers is up to a hundred times slower, and fading states and tunnel gaps both
 * produce them. OHP_FLUSH_DENORMALS treats them as zero on this thread until the end of the scope. */
#pragma once

#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
enum { OHP_FLUSH_BITS = 0x8040 };
static inline uint64_t ohp_float_mode(void) { return _mm_getcsr(); }
static inline void ohp_set_float_mode(const uint64_t *mode) { _mm_setcsr((unsigned)*mode); }
#elif defined(__aarch64__)
enum { OHP_FLUSH_BITS = 1 << 24 };
static inline uint64_t ohp_float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static inline void ohp_set_float_mode(const uint64_t *mode) { __asm__ volatile("msr fpcr, %0" : : "r"(*mode)); }
#else
enum { OHP_FLUSH_BITS = 0 };
static inline uint64_t ohp_float_mode(void) { return 0; }
static inline void ohp_set_float_mode(const uint64_t *mode) { (void)mode; }
#endif

#define OHP_FLUSH_DENORMALS                                                                                    \
    __attribute__((cleanup(ohp_set_float_mode))) const uint64_t float_mode = ohp_float_mode();                 \
    ohp_set_float_mode(&(uint64_t){float_mode | OHP_FLUSH_BITS})
