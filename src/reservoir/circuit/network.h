/* The graph of a circuit: which nodes its devices join, and where they lie. */
#pragma once

#include "numeric/star_mesh.h"
#include "reservoir/device/bank.h"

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
    uint32_t ports[2]; /* its own input and ground, if they differ */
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

/* NULL if it has none of this name. */
const double *ohp_network_column(const ohp_network *network, const char *name);
/* Turns each edge at random. */
void ohp_network_scramble(ohp_network *network, ohp_seed seed);
/* Saves it, or loads it into a zeroed one. */
ohp_status ohp_network_archive(ohp_arena *arena, const ohp_archive *archive, const ohp_kind *device,
                               ohp_network *network, ohp_error *error);
/* Unused numbers are nodes too, so one stray large number would take a great deal of memory. */
static inline size_t ohp_most_nodes(size_t edges) { return ohp_max(1000000, 10 * edges); }

/* The columns of an edge list that place its nodes. */
#define OHP_PLACE_COLUMNS OHP_WORDS("from_x", "from_y", "to_x", "to_y")

/* Whether a character of a maze's layout is a node. */
bool ohp_maze_is_open(char cell);
