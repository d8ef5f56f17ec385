/* The graph of a circuit: which nodes its devices join, and where they lie. */
#pragma once

#include "numeric/mesh.h"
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
    const char *path; /* of the edge list, if there is one */
} ohp_network;

typedef struct {
    const long *units; /* the reservoir's key: OHP_UNSET, or the number of nodes wanted */
    const ohp_kind *device;
    ohp_seed seed;
} ohp_network_request;

typedef struct {
    ohp_kind kind;
    ohp_status (*make)(ohp_arena *arena, const void *config, const ohp_network_request *request,
                       ohp_network *network, ohp_error *error);
} ohp_network_kind;

extern const ohp_family ohp_networks;

/* The columns of an edge list that place its nodes. */
#define OHP_PLACE_COLUMNS OHP_WORDS("from_x", "from_y", "to_x", "to_y")
