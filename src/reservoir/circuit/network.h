/* The graph of a circuit: which nodes its devices join, and where they lie. */
#pragma once

#include "numeric/star_mesh.h"
#include "reservoir/device/bank.h"

#include <stdbool.h>

typedef struct {
    double x, y;
} ohp_point;

typedef struct {
    size_t nodes, edge_count;
    ohp_edge *edges;
    ohp_point *points;      /* per node; NULL if the network has no geometry */
    ohp_point corner, size; /* of the board */
    ohp_device_column *columns;
    size_t column_count;
    const char *path;  /* of the edge list, if there is one */
    uint32_t ports[2]; /* the input and ground nodes that it provides; both 0 if it provides none */
} ohp_network;

typedef struct {
    const long *units; /* the reservoir's key: OHP_UNSET, or the number of nodes wanted */
    const ohp_kind *device;
    ohp_seed seed;
    bool has_two_terminals; /* one input, and no electrodes */
} ohp_network_request;

typedef struct {
    ohp_kind kind;
    ohp_status (*make)(ohp_arena *arena, const void *config, const ohp_network_request *request,
                       ohp_network *network, ohp_error *error);
} ohp_network_kind;

extern const ohp_family ohp_networks;

/* The value of a device key on each edge, or NULL if the network does not give it. */
const double *ohp_network_column(const ohp_network *network, const char *name);
/* Swaps the ends of each edge with probability 1/2, since a device's polarity is not controlled. */
void ohp_network_orient_randomly(ohp_network *network, ohp_seed seed);
/* Saves a network, or loads one into a zeroed struct. */
ohp_status ohp_network_archive(ohp_arena *arena, const ohp_archive *archive, const ohp_kind *device,
                               ohp_network *network, ohp_error *error);
/* The most nodes that an edge list may have. Every number up to its largest becomes a node, so one mistyped
 * number could take all the memory. */
static inline size_t ohp_most_nodes(size_t edges) { return ohp_max(1000000, 10 * edges); }

/* The columns of an edge list that place its nodes. */
#define OHP_PLACE_COLUMNS OHP_WORDS("from_x", "from_y", "to_x", "to_y")

/* ---- networks/maze.c ---- */

/* Writes * on the cell of each node that is `marked`. */
void ohp_maze_mark(char *layout, const bool *marked);
