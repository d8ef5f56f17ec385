#pragma once

#include "numeric/star_mesh.h"

/* The edges of the Delaunay triangulation of `count` points (x, y), each from its lower number, in order. */
ohp_status ohp_delaunay(ohp_arena *arena, const double *points, size_t count, ohp_edge **edges,
                        size_t *edge_count, ohp_error *error);
