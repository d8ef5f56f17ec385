/* Groups of touching particles on a board, by the statistical model of Stockdill's
 * thesis (Canterbury, 2016). */
#include <math.h>

#include "numeric/delaunay.h"
#include "reservoir/circuit/network.h"

enum { DEFAULT_GROUPS = 100, FEWEST_GROUPS = 4, BYTES_PER_GROUP = 2000 };
static const double WIDEST_GAP = 30, SMALLEST_FITTED_AREA = 20 * 20;

typedef struct {
    double width, height, coverage;
} config;

static double quartic(const double c[5], double p) {
    return c[0] + p * (c[1] + p * (c[2] + p * (c[3] + p * c[4])));
}

static double groups_per_area(double p) {
    return quartic((const double[]){0.0145, 1.0274, -0.4395, -3.7259, 3.2781}, p);
}

/* m = a + b / sqrt(area) + c / area. Below the fitted sizes that turns negative, so it is held there. */
static double mean_gap(double area, double p) {
    area = fmax(area, SMALLEST_FITTED_AREA);
    return quartic((const double[]){3.90, -20.76, 55.78, -71.48, 33.67}, p) +
           quartic((const double[]){39.28, -172.59, 437.66, -497.85, 334.98}, p) / sqrt(area) +
           quartic((const double[]){-749.77, 4405.25, -12599.52, 16937.46, -10645.31}, p) / area;
}

static ohp_status size_board(const config *c, const long *units, ohp_network *network, ohp_error *error) {
    bool by_size = !isnan(c->width) || !isnan(c->height);
    const void *field = !by_size ? (const void *)units : isnan(c->width) ? &c->height : &c->width;
    if (by_size && *units != OHP_UNSET)
        return ohp_blame(error, units, "the board's size already sets the number of groups");
    double groups = *units == OHP_UNSET ? DEFAULT_GROUPS : (double)*units,
           side = sqrt(groups / groups_per_area(c->coverage));
    network->size = by_size ? (ohp_point){.x = isnan(c->width) ? c->height : c->width,
                                          .y = isnan(c->height) ? c->width : c->height}
                            : (ohp_point){.x = side, .y = side};
    if (by_size) groups = round(network->size.x * network->size.y * groups_per_area(c->coverage));
    if (groups < FEWEST_GROUPS)
        return ohp_blame(error, field, "this gives %g groups, and a board needs %d", groups, FEWEST_GROUPS);
    OHP_TRY(ohp_blame_on(field, ohp_memory_check(groups * BYTES_PER_GROUP, error), error));
    network->nodes = (size_t)groups;
    return OHP_OK;
}

static ohp_status make(ohp_arena *arena, const void *values, const ohp_network_request *request,
                       ohp_network *network, ohp_error *error) {
    const config *c = values;
    ohp_random random = ohp_random_stream(request->seed, "percolation");
    *network = (ohp_network){0};
    OHP_TRY(size_board(c, request->units, network, error));
    network->points = OHP_NEW(arena, ohp_point, network->nodes);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t node = 0; node < network->nodes; node++) {
        network->points[node].x = network->size.x * ohp_random_unit(&random);
        network->points[node].y = network->size.y * ohp_random_unit(&random);
    }
    OHP_TRY(
        ohp_delaunay(arena, &network->points->x, network->nodes, &network->edges, &network->edge_count, error));

    double *gaps = OHP_NEW(arena, double, network->edge_count);
    network->columns = OHP_KEEP(arena, (ohp_device_column){.name = "gap", .values = gaps});
    network->column_count = 1;
    OHP_TRY(ohp_arena_check(arena, error));
    double shape = WIDEST_GAP / mean_gap(network->size.x * network->size.y, c->coverage) - 1;
    for (size_t e = 0; e < network->edge_count; e++) /* Beta(1, shape) is 1 - U^(1 / shape) */
        gaps[e] = WIDEST_GAP * -expm1(log1p(-ohp_random_unit(&random)) / shape) + 1e-10;
    ohp_network_orient_randomly(network, request->seed);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, width), .type = OHP_REAL,
     .help = "The board's width, in place of the reservoir's `units`. The model was fitted from 20 to 200.",
     .min = 1, .max = INFINITY},
    {OHP_KEY(config, height), .type = OHP_REAL, .help = "The board's height. By default the board is square.",
     .min = 1, .max = INFINITY},
    {OHP_KEY(config, coverage), .type = OHP_REAL, .fallback = "0.65",
     .help = "The share of the board that particles cover.", .min = 0.1, .max = 0.7},
    {0},
};

const ohp_network_kind ohp_percolation = {
    .kind = {.name = "percolation",
             .help = "Groups of particles placed at random and joined by Delaunay edges, "
                     "each with a gap and a random direction.",
             .params = PARAMS,
             .size = sizeof(config)},
    .make = make};
