/* A square sparse matrix by rows: row i lists the links into node i. */
#pragma once

#include "base/arena.h"
#include "base/progress.h"
#include "numeric/kernels.h"

typedef struct {
    size_t nodes;
    size_t *start; /* per row, and one more */
    uint32_t *sources;
    double *weights;
} ohp_sparse;

static inline size_t ohp_sparse_links(const ohp_sparse *matrix) { return matrix->start[matrix->nodes]; }

/* From `count` places, each to x nodes + from, in ascending order. The weights start at zero. */
ohp_status ohp_sparse_from_places(ohp_arena *arena, size_t nodes, const uint64_t *places, size_t count,
                                  ohp_sparse *matrix, ohp_error *error);

/* Packs a matrix for the kernels. Nodes are renumbered so that rows of like length share a slice; each row's
 * links are then put in order of their sources' new numbers. `position` receives each node's new number. If the
 * nodes have levels, the slices come in order of level and none mixes two. */
ohp_status ohp_sparse_slice(ohp_arena *arena, const ohp_sparse *matrix, const uint32_t *level,
                            uint32_t *position, ohp_sliced *sliced, ohp_error *error);

/* Adds the quicker copies that suit this matrix and machine. */
ohp_status ohp_sliced_repack(ohp_arena *arena, const ohp_kernels *kernels, ohp_sliced *sliced,
                             ohp_error *error);

/* Where the link between two nodes, by their new numbers, lies among the packed weights. */
size_t ohp_sliced_slot(const ohp_sliced *sliced, size_t from, size_t to, size_t links_into_it);

/* Numbers the strongly connected components, so that every link runs from a lower number to a higher one or
 * stays within one. */
ohp_status ohp_sparse_components(const ohp_sparse *matrix, uint32_t *component, size_t *count,
                                 ohp_error *error);

/* The largest magnitude among the eigenvalues. It is exactly zero if no cycle exists. For a large matrix that
 * is nearly a ring, it is good to about five digits. */
ohp_status ohp_spectral_radius(const ohp_sparse *matrix, const ohp_kernels *kernels, ohp_job_progress *progress,
                               double *radius, ohp_error *error);
