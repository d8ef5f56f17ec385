/* A grid with a node for each open cell of a text maze (Pershin and Di Ventra 2011). */

#include <ctype.h>
#include <string.h>

#include "reservoir/circuit/network.h"

typedef struct {
    const char *layout;
} config;

typedef struct {
    ohp_network *network;
    uint32_t *above; /* per column: one more than the node in the row above, or 0 */
    size_t ports[2]; /* how many starts and ends have been met */
} maze_reader;

static bool is_open(char cell) { return strchr("SEG .0", toupper((unsigned char)cell)); }

/* The nodes are the open cells, in reading order. */
void ohp_maze_mark(char *layout, const bool *marked) {
    for (char *cell = layout; *cell; cell++)
        if (is_open(*cell) && *marked++) *cell = '*';
}

static ohp_status read_cell(const config *c, maze_reader *r, char cell, size_t row, size_t column,
                            ohp_error *error) {
    ohp_network *network = r->network;
    int mark = toupper((unsigned char)cell);
    if (!strchr("#X1+-|", mark) && !is_open(cell))
        return ohp_blame(
            error, &c->layout,
            "row %zu, column %zu is not a wall (#), an open cell (a space or .), the start (S) or the end (E)",
            row + 1, column + 1);
    uint32_t upper = r->above[column], node = (uint32_t)network->nodes;
    r->above[column] = is_open(cell) ? node + 1 : 0;
    if (!r->above[column]) return OHP_OK;
    network->points[network->nodes++] = (ohp_point){.x = (double)column, .y = -(double)row};
    if (upper) network->edges[network->edge_count++] = (ohp_edge){.from = upper - 1, .to = node};
    if (column > 0 && r->above[column - 1])
        network->edges[network->edge_count++] = (ohp_edge){.from = node - 1, .to = node};
    if (!strchr("SEG", mark)) return OHP_OK;
    network->ports[mark != 'S'] = node;
    if (++r->ports[mark != 'S'] == 1) return OHP_OK;
    return ohp_blame(error, &c->layout, "row %zu, column %zu is a second %s", row + 1, column + 1,
                     mark == 'S' ? "start" : "end");
}

static ohp_status make(ohp_arena *arena, const void *values, const ohp_network_request *request,
                       ohp_network *network, ohp_error *error) {
    const config *c = values;
    size_t size = strlen(c->layout), row = 0, above_length = 0;
    if (*request->units != OHP_UNSET)
        return ohp_blame(error, request->units, "the maze already sets the number of nodes");
    *network =
        (ohp_network){.edges = OHP_NEW(arena, ohp_edge, 2 * size), .points = OHP_NEW(arena, ohp_point, size)};
    maze_reader r = {.network = network, .above = OHP_NEW(arena, uint32_t, size)};
    OHP_TRY(ohp_arena_check(arena, error));
    for (const char *line = c->layout; *line; row++) {
        size_t length = strcspn(line, "\r\n");
        for (size_t column = 0; column < length; column++)
            OHP_TRY(read_cell(c, &r, line[column], row, column, error));
        for (size_t column = length; column < above_length; column++)
            r.above[column] = 0; /* past a line's end is wall */
        above_length = length;
        network->size =
            (ohp_point){.x = (double)ohp_max((size_t)network->size.x + 1, length) - 1, .y = (double)row};
        line += length + (strncmp(line + length, "\r\n", 2) == 0 ? 2 : line[length] != '\0');
    }
    network->corner.y = -network->size.y;
    return r.ports[0] && r.ports[1] ? OHP_OK
                                    : ohp_blame(error, &c->layout, "a maze needs a start, S, and an end, E");
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, layout), .type = OHP_TEXT,
     .help = "Lines of # for a wall, a space or . for an open cell, S for the input and E for the ground.",
     .flags = OHP_REQUIRED},
    {0},
};

const ohp_network_kind ohp_maze = {
    .kind = {.name = "maze",
             .help = "A node for each open cell of a maze, and a device between neighbours.",
             .params = PARAMS,
             .size = sizeof(config)},
    .make = make};
