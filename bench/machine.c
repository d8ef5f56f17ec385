/* Measures what one core can do at most, with loops that do nothing else. It is built for this very processor.
 *
 * Usage: bench_machine BYTES
 * Prints the seconds per multiply-add, per load of a lone double, and per byte read in order from that many. */
#include <stdio.h>
#include <stdlib.h>

#include "base/progress.h"

#ifdef __AVX512F__
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif
enum { SUMS = 12, RUNS = 20, WORK = 1 << 22 };
typedef double vec __attribute__((vector_size(8 * LANES)));
#define EACH_SUM(s) _Pragma("GCC unroll 12") for (size_t s = 0; (s) < SUMS; (s)++)

/* Each returns how much it did. */
static size_t multiply_add(volatile vec *memory, size_t count) {
    vec sums[SUMS], by = memory[count - 1];
    EACH_SUM(s) sums[s] = memory[s];
    for (size_t i = 0; i < WORK; i++) EACH_SUM(s) sums[s] = sums[s] * by + by;
    EACH_SUM(s) memory[s] = sums[s];
    return (size_t)WORK * SUMS * LANES;
}

static size_t load_doubles(volatile vec *memory, size_t count) {
    (void)count;
    for (size_t i = 0; i < WORK; i++) EACH_SUM(s)(void)((volatile double *)memory)[s * LANES];
    return (size_t)WORK * SUMS;
}

static size_t stream(volatile vec *memory, size_t count) {
    size_t done = 0;
    for (; done < WORK; done += count)
        for (size_t i = 0; i < count; i += SUMS) EACH_SUM(s)(void) memory[i + s];
    return done * sizeof(vec);
}

static void print_best(size_t (*loop)(volatile vec *, size_t), vec *memory, size_t count) {
    double best = 1e300;
    for (size_t run = 0; run < RUNS; run++) {
        double began = ohp_now(), done = (double)loop(memory, count), seconds = (ohp_now() - began) / done;
        best = seconds < best ? seconds : best;
    }
    printf("%.6g\n", best);
}

int main(int argument_count, char **words) {
    size_t count = argument_count == 2 ? ohp_round_up(strtoul(words[1], NULL, 10) / sizeof(vec) + 1, SUMS) : 0;
    vec *memory = count ? aligned_alloc(sizeof(vec), count * sizeof(vec)) : NULL;
    if (!memory) {
        fputs("usage: bench_machine BYTES\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < count; i++) memory[i] = (vec){0} + 0.5;
    print_best(multiply_add, memory, count);
    print_best(load_doubles, memory, count);
    print_best(stream, memory, count);
    free(memory);
    return 0;
}
