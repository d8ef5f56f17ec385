/* Chooses the order in which a network's nodes are eliminated, and finds the fill that it causes. */
#pragma once

#include "numeric/star_mesh.h"

/* Undirected, with no repeats or self-loops. The indices are int for the sake of AMD and METIS. */
typedef struct {
    size_t nodes;
    int *start, *neighbours;
} ohp_adjacency;

typedef struct {
    uint32_t *position;  /* of each node; children come just before their parent */
    ohp_adjacency graph; /* between positions */
    uint32_t *parent;    /* per position: its first later neighbour after fill, or the node count */
    uint32_t *later;     /* per position: how many later neighbours it has after fill */
} ohp_ordering;

ohp_status ohp_order(ohp_arena *arena, size_t nodes, const ohp_edge *edges, size_t edge_count,
                     const uint32_t *terminals, size_t terminal_count, ohp_ordering *ordering,
                     ohp_error *error);
