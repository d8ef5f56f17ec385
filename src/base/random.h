/* Counter-based random streams. A stream is named by (seed, repeat, purpose) and by nothing else, so a trial
 * draws the same numbers on any thread and in any sweep, and the cells of one repeat are paired. */
#pragma once

#include "base/common.h"

typedef struct {
    uint64_t seed, repeat;
    uint64_t part; /* which part of a composed reservoir; 0 for the whole */
} ohp_seed;

enum { OHP_RANDOM_WORDS = 32 };

typedef struct {
    uint64_t key[4], counter;
    uint64_t words[OHP_RANDOM_WORDS];
    size_t left;
    double spare; /* normals come in pairs */
    bool has_spare;
} ohp_random;

/* `purpose` is any name, such as "input weights". */
ohp_random ohp_random_stream(ohp_seed seed, const char *purpose);
/* Turns a stream that has not been read into an independent one for each `branch`. Branch 0 is itself. */
static inline void ohp_random_branch(ohp_random *random, uint64_t branch) { random->key[3] += branch; }
void ohp_random_refill(ohp_random *random);

/* How many words have been drawn. */
static inline uint64_t ohp_random_position(const ohp_random *random) {
    return 4 * random->counter - random->left;
}
void ohp_random_seek(ohp_random *random, uint64_t position);

static inline uint64_t ohp_random_word(ohp_random *random) {
    if (!random->left) ohp_random_refill(random);
    return random->words[--random->left];
}

/* In [0, 1). */
static inline double ohp_random_unit(ohp_random *random) {
    return (double)(int64_t)(ohp_random_word(random) >> 11) * 0x1p-53;
}
static inline double ohp_random_between(ohp_random *random, double low, double high) {
    return low + (high - low) * ohp_random_unit(random);
}
/* In [0, n). The bias is n / 2^64. */
static inline uint64_t ohp_random_below(ohp_random *random, uint64_t n) {
    return (uint64_t)((unsigned __int128)ohp_random_word(random) * n >> 64);
}

double ohp_random_normal(ohp_random *random);
/* The same draws, made faster together. */
void ohp_random_normals(ohp_random *random, size_t count, double *normals);
/* In [0, 1), by coordinates and not by order of asking. The stream does not move. */
double ohp_random_at(const ohp_random *random, uint64_t a, uint64_t b);

/* Moves a uniform choice of `count` of the n items to the front, in random order. */
void ohp_random_shuffle(ohp_random *random, uint32_t *items, size_t n, size_t count);
/* A uniform choice of `count` of the numbers below n, in ascending order. Its time grows with `count` alone. */
void ohp_random_subset(ohp_random *random, uint64_t n, size_t count, uint64_t *chosen);
