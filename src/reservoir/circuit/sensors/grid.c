#include <math.h>
#include <string.h>

#include "reservoir/circuit/sensor.h"

typedef struct {
    long rows, columns;
} config;

typedef struct {
    size_t columns;
    uint32_t *cell; /* per edge */
    double *share;  /* per cell: 1 / its number of edges, or 0 */
} grid;

static size_t bin(double a, double b, double corner, double size, long bins) {
    return size > 0 ? (size_t)ohp_clamp(((a + b) / 2 - corner) / size * (double)bins, 0, (double)bins - 1) : 0;
}

static ohp_status prepare(ohp_arena *arena, const ohp_choice *sense, ohp_circuit *circuit, size_t *features,
                          ohp_error *error) {
    const config *c = sense->config;
    const ohp_network *network = &circuit->network;
    if (!network->points)
        return ohp_blame(error, sense, "%s does not place its nodes: it has no column from_x", network->path);
    *features = (size_t)(c->rows * c->columns);
    grid g = {.columns = (size_t)c->columns,
              .cell = OHP_NEW(arena, uint32_t, network->edge_count),
              .share = OHP_NEW(arena, double, *features)};
    circuit->sensing = OHP_KEEP(arena, g);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t e = 0; e < network->edge_count; e++) {
        ohp_point a = network->points[network->edges[e].from], b = network->points[network->edges[e].to];
        g.cell[e] = (uint32_t)(bin(a.y, b.y, network->corner.y, network->size.y, c->rows) * g.columns +
                               bin(a.x, b.x, network->corner.x, network->size.x, c->columns));
        g.share[g.cell[e]]++;
    }
    for (size_t cell = 0; cell < *features; cell++) g.share[cell] = g.share[cell] > 0 ? 1 / g.share[cell] : 0;
    return OHP_OK;
}

static void measure(ohp_solver *solver, size_t features, double *restrict values) {
    const grid *g = solver->circuit->sensing;
    ohp_bias bias = ohp_solver_bias(solver, true);
    size_t width = solver->width;
    memset(values, 0, features * width * sizeof *values);
    for (size_t m = 0; m < width; m++) {
        for (size_t e = 0; e < solver->bank.devices; e++)
            values[g->cell[e] * width + m] +=
                fabs(solver->branches.g[e * width + m] * bias.drops[e * width + m]);
        for (size_t cell = 0; cell < features; cell++)
            values[cell * width + m] *= g->share[cell] * fabs(bias.level.lane[m]);
    }
}

static const char *name(ohp_arena *arena, const ohp_circuit *circuit, size_t feature) {
    const grid *g = circuit->sensing;
    return ohp_format(arena, "cell%zu_%zu", feature / g->columns, feature % g->columns);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, rows), .type = OHP_INTEGER, .fallback = "10", .help = "Rows of cells.", .min = 1,
     .max = 1000},
    {OHP_KEY(config, columns), .type = OHP_INTEGER, .fallback = "10", .help = "Columns of cells.", .min = 1,
     .max = 1000},
    {0},
};

const ohp_sensor ohp_grid_sensor = {
    .kind = {.name = "grid",
             .help = "Per cell, by rows from the bottom left: the mean absolute current of the "
                     "edges whose midpoint is in it, or 0.",
             .params = PARAMS,
             .size = sizeof(config)},
    .prepare = prepare,
    .measure = measure,
    .name = name};
