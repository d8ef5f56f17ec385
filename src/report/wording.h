/* Numbers and phrases that tables and figures share. */
#pragma once

#include "study/analysis/results.h"

/* To four digits, or "-" for NaN. */
const char *ohp_rounded(ohp_arena *arena, double value);
/* "memory capacity" for "Memory capacity", but "NMSE" as it is. */
const char *ohp_mid_sentence(ohp_arena *arena, const char *label);
/* "NMSE", or "NMSE (capped at 1)". */
const char *ohp_measure_label(ohp_arena *arena, const ohp_measure *measure);
/* A sentence on what the ratios divide. */
const char *ohp_ratio_meaning(ohp_arena *arena, const ohp_results *results);
