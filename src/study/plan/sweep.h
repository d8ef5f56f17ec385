/* Reads `cases` and `sweep` into a grid of cells. */
#pragma once

#include "study/plan/grid.h"
#include "study/plan/range.h"

typedef struct {
    ohp_layout layout;
    const ohp_node ***overrides; /* per axis and level */
    bool has_cases;
    const ohp_node *nothing; /* an empty mapping */
} ohp_sweep;

ohp_status ohp_sweep_read(ohp_arena *arena, const ohp_node *tree, ohp_sweep *sweep, ohp_error *error);

/* What a cell lays on the base, in order: its case, then all its swept values. */
enum { OHP_SWEEP_LAYERS = 2 };
void ohp_sweep_layers(ohp_arena *arena, const ohp_sweep *sweep, size_t cell, const ohp_node **layers);
