#include <math.h>

#include "reservoir/circuit/network.h"

enum { DEFAULT_SIDE = 10, BYTES_PER_NODE = 1000 };

typedef struct {
    long rows, columns;
    bool aligned;
} config;

static ohp_status make(ohp_arena *arena, const void *values, const ohp_network_request *request,
                       ohp_network *network, ohp_error *error) {
    const config *c = values;
    long given = c->rows > c->columns ? c->rows : c->columns;
    if (given != OHP_UNSET && *request->units != OHP_UNSET)
        return ohp_blame(error, request->units, "the rows and columns already set the number of nodes");
    size_t side = given != OHP_UNSET             ? (size_t)given
                  : *request->units == OHP_UNSET ? DEFAULT_SIDE
                                                 : (size_t)ceil(sqrt((double)*request->units));
    size_t columns = c->columns == OHP_UNSET ? side : (size_t)c->columns;
    size_t nodes = *request->units != OHP_UNSET ? (size_t)*request->units
                                                : columns * (c->rows == OHP_UNSET ? side : (size_t)c->rows);
    size_t rows = ohp_round_up(nodes, columns) / columns;
    OHP_TRY(ohp_memory_check((double)nodes * BYTES_PER_NODE, error));
    *network = (ohp_network){.nodes = nodes,
                             .edges = OHP_NEW(arena, ohp_edge, 2 * nodes),
                             .points = OHP_NEW(arena, ohp_point, nodes),
                             .size = {.x = (double)columns - 1, .y = (double)rows - 1}};
    OHP_TRY(ohp_arena_check(arena, error));
    for (uint32_t node = 0; node < nodes; node++) {
        size_t row = node / columns, column = node % columns;
        network->points[node] = (ohp_point){.x = (double)column, .y = (double)row};
        if (column > 0) network->edges[network->edge_count++] = (ohp_edge){.from = node - 1, .to = node};
        if (row > 0)
            network->edges[network->edge_count++] = (ohp_edge){.from = node - (uint32_t)columns, .to = node};
    }
    if (!c->aligned) ohp_network_orient_randomly(network, request->seed);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, rows), .type = OHP_INTEGER,
     .help = "Rows of nodes. By default the grid is square, with the reservoir's `units` or 100 nodes.",
     .min = 1, .max = 1e6},
    {OHP_KEY(config, columns), .type = OHP_INTEGER, .help = "Columns of nodes.", .min = 1, .max = 1e6},
    {OHP_KEY(config, aligned), .type = OHP_FLAG, .fallback = "false",
     .help = "Whether all devices point right or up, and not at random."},
    {0},
};

const ohp_network_kind ohp_grid_network = {
    .kind = {.name = "grid",
             .help = "A square lattice, numbered by rows from the bottom left.",
             .params = PARAMS,
             .size = sizeof(config)},
    .make = make};
