/* Finds a shortest route from a circuit's input to its ground, as the one that a
 * constant current reinforces. */
#pragma once

#include "reservoir/circuit/solver.h"

typedef struct {
    size_t length;   /* in edges */
    uint32_t *nodes; /* from the input; one more than the length */
} ohp_route;

/* `batch` is one circuit of `reinforced` devices under current drive. */
ohp_status ohp_find_route(ohp_arena *arena, ohp_batch *batch, ohp_route *route, ohp_error *error);
