#include "base/random.h"

#include <Random123/threefry.h>
#include <math.h>

#include "base/sort.h"

ohp_random ohp_random_stream(ohp_seed seed, const char *purpose) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325); /* FNV-1a */
    for (; *purpose; purpose++) hash = (hash ^ (unsigned char)*purpose) * UINT64_C(0x100000001B3);
    return (ohp_random){.key = {seed.seed, seed.repeat, seed.part, hash}};
}

static inline threefry4x64_key_t key_of(const ohp_random *random) {
    return (threefry4x64_key_t){.v = {random->key[0], random->key[1], random->key[2], random->key[3]}};
}

OHP_VECTORISED static void encrypt_counters(threefry4x64_key_t key, uint64_t first, uint64_t *restrict words) {
    enum { COUNTERS = OHP_RANDOM_WORDS / 4 };
    for (uint64_t i = 0; i < COUNTERS; i++) {
        threefry4x64_ctr_t block = threefry4x64(((threefry4x64_ctr_t){.v = {first + i}}), key);
        for (size_t k = 0; k < 4; k++) words[k * COUNTERS + i] = block.v[k];
    }
}

void ohp_random_refill(ohp_random *random) {
    encrypt_counters(key_of(random), random->counter, random->words);
    random->counter += OHP_RANDOM_WORDS / 4;
    random->left = OHP_RANDOM_WORDS;
}

void ohp_random_seek(ohp_random *random, uint64_t position) {
    random->counter = position / OHP_RANDOM_WORDS * (OHP_RANDOM_WORDS / 4);
    ohp_random_refill(random);
    random->left -= position % OHP_RANDOM_WORDS;
}

/* Marsaglia's polar method. All the points in the disc are found first, without a branch, and then scaled. */
static inline void draw_pairs(ohp_random *random, size_t pairs, double *to) {
    for (double *point = to; point < to + 2 * pairs;) {
        double x = point[0] = ohp_random_between(random, -1, 1),
               y = point[1] = ohp_random_between(random, -1, 1);
        double s = x * x + y * y;
        point += (size_t)2 * ((s < 1) & (s != 0));
    }
    for (double *point = to; point < to + 2 * pairs; point += 2) {
        double s = point[0] * point[0] + point[1] * point[1], scale = sqrt(-2 * log(s) / s);
        point[0] *= scale;
        point[1] *= scale;
    }
}

double ohp_random_normal(ohp_random *random) {
    random->has_spare = !random->has_spare;
    if (!random->has_spare) return random->spare;
    double pair[2];
    draw_pairs(random, 1, pair);
    random->spare = pair[1];
    return pair[0];
}

void ohp_random_normals(ohp_random *random, size_t count, double *normals) {
    size_t first = count && random->has_spare;
    if (first) normals[0] = ohp_random_normal(random);
    draw_pairs(random, (count - first) / 2, normals + first);
    if ((count - first) % 2) normals[count - 1] = ohp_random_normal(random);
}

double ohp_random_at(const ohp_random *random, uint64_t a, uint64_t b) {
    return (double)(threefry4x64(((threefry4x64_ctr_t){.v = {a, b, 1}}), key_of(random)).v[0] >> 11) * 0x1p-53;
}

void ohp_random_shuffle(ohp_random *random, uint32_t *items, size_t n, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t other = i + ohp_random_below(random, n - i);
        uint32_t item = items[other];
        items[other] = items[i];
        items[i] = item;
    }
}

void ohp_random_subset(ohp_random *random, uint64_t n, size_t count, uint64_t *chosen) {
    size_t found = 0;
    if (count >= n / 64) { /* dense: take each number with the probability that is left for it */
        for (uint64_t i = 0; found < count; i++)
            if (ohp_random_below(random, n - i) < count - found) chosen[found++] = i;
    }
    while (found < count) { /* sparse: draw, drop the few repeats, and draw those again */
        for (size_t i = found; i < count; i++) chosen[i] = ohp_random_below(random, n);
        ohp_sort_integers(chosen, count);
        found = 1;
        for (size_t i = 1; i < count; i++)
            if (chosen[i] != chosen[found - 1]) chosen[found++] = chosen[i];
    }
}
