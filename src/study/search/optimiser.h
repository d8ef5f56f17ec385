/* Minimises a cost over the unit cube, a generation of points at a time. It uses only the order of the costs,
 * so their scale does not matter and an infinite one is simply the worst. */
#pragma once

#include "base/arena.h"
#include "base/random.h"

typedef struct ohp_optimiser ohp_optimiser;

/* levels[d] is 0 for a number, or else how many unordered choices share that side of the cube equally.
 * `start` is the first point asked for. A search that `is_local` needs a start, and a population of 2 x
 * dimensions + 1. NULL if the arena refuses. */
ohp_optimiser *ohp_optimiser_create(ohp_arena *arena, size_t dimensions, const size_t *levels,
                                    const double *start, size_t population, bool is_local, ohp_seed seed);
/* The next generation: population x dimensions, valid until the next call. */
const double *ohp_optimiser_ask(ohp_optimiser *optimiser);
void ohp_optimiser_tell(ohp_optimiser *optimiser, const double *costs);

static inline size_t ohp_level_at(double share, size_t levels) {
    return ohp_min((size_t)(share * (double)levels), levels - 1);
}
static inline double ohp_share_of_level(size_t level, size_t levels) {
    return ((double)level + 0.5) / (double)levels;
}
