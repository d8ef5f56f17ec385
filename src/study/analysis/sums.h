/* Ratios and sums of cell means, with their intervals. */
#pragma once

#include "study/analysis/results.h"

typedef struct {
    ohp_results *results;
    const ohp_layout *layout;
    const ohp_measure *measure;
    ohp_confidence confidence;
    ohp_arena *arena;
} ohp_analyst;

/* Per cell. NULL if the arena refuses. */
ohp_interval *ohp_find_ratios(ohp_analyst *work);
void ohp_find_sums(ohp_analyst *work, ohp_sums *sums);
