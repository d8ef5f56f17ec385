/* Phrases that tables and figures share. */
#pragma once

#include "study/analysis/results.h"

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `m`
#define OHP_EACH_MEASURE(m, results)                                                                           \
    for (const ohp_measure *m = (results)->measures; m < (results)->measures + (results)->measure_count; m++)
// NOLINTEND(bugprone-macro-parentheses)

/* "1 cell", or "3 cells". */
static inline const char *ohp_counted(ohp_arena *arena, size_t count, const char *noun) {
    return ohp_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}
/* "cycle, units = 100", or "" in a study of one cell. */
static inline const char *ohp_cell_name(ohp_arena *arena, const ohp_results *results, size_t cell) {
    return ohp_grid_label(arena, &results->layout, OHP_ALL_AXES, cell, false);
}
/* "memory capacity" for "Memory capacity", but "NMSE" as it is. */
const char *ohp_mid_sentence(ohp_arena *arena, const char *label);
/* "NMSE", or "NMSE (capped at 1)". */
const char *ohp_measure_label(ohp_arena *arena, const ohp_measure *measure);
/* A sentence on what the ratios divide. */
const char *ohp_ratio_meaning(ohp_arena *arena, const ohp_results *results);
