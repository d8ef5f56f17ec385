/* What the star-mesh kernels share. */
#pragma once

#include "numeric/kernels/batch.h"
#include "numeric/star_mesh.h"

/* Calls star(arguments, tail) with a constant tail, so that each size of star is straight-line code. */
// clang-format off
#define STAR_CASE(size, star, ...) case size: star(__VA_ARGS__, size); break;
#define FOUR_STAR_CASES(from, ...) \
    STAR_CASE((from) + 1, __VA_ARGS__) STAR_CASE((from) + 2, __VA_ARGS__) \
    STAR_CASE((from) + 3, __VA_ARGS__) STAR_CASE((from) + 4, __VA_ARGS__)
#define BY_STAR_SIZE(tail, ...) \
    switch (tail) { \
        FOUR_STAR_CASES(0, __VA_ARGS__) FOUR_STAR_CASES(4, __VA_ARGS__) \
        FOUR_STAR_CASES(8, __VA_ARGS__) FOUR_STAR_CASES(12, __VA_ARGS__) \
    default: break; /* no neighbours: the last node of an island */ \
    }
// clang-format on
_Static_assert(OHP_LARGEST_STAR == 16, "BY_STAR_SIZE has a case for each size");

/* The entries that join one tail node of a block to the others: row + list[b] for tail node b. */
typedef struct {
    size_t row;
    const uint32_t *list;
} target_row;

INLINE target_row targets_of(const ohp_star_mesh *schedule, const ohp_front *block, size_t a) {
    const uint32_t *targets = schedule->targets + block->targets;
    return (target_row){.row = targets[2 * a], .list = targets + targets[2 * a + 1]};
}
