#include <math.h>

#include "reservoir/esn/topology.h"

typedef struct {
    long out_degree;
} config;

static double most_links(const void *values, double units) {
    return fmin((double)((const config *)values)->out_degree, units) * units;
}

static ohp_status wire(const void *values, ohp_wiring *wiring, ohp_error *error) {
    const config *c = values;
    size_t degree = (size_t)c->out_degree;
    if (degree > wiring->units)
        return ohp_blame(error, &c->out_degree, "%zu is more than the %zu units", degree, wiring->units);
    for (size_t node = 0; node < wiring->units; node++) {
        uint64_t *targets = wiring->places + wiring->count;
        ohp_random_subset(&wiring->random, wiring->units, degree, targets);
        for (size_t i = 0; i < degree; i++) ohp_wire(wiring, node, targets[i]);
    }
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, out_degree), .type = OHP_INTEGER, .fallback = "5",
     .help = "How many nodes each node feeds.", .min = 1, .max = INFINITY},
    {0},
};

const ohp_topology ohp_fixed_out_degree = {.kind = {.name = "fixed_out_degree",
                                                    .help = "Each node feeds the same number of random nodes.",
                                                    .params = PARAMS,
                                                    .size = sizeof(config)},
                                           .most_links = most_links,
                                           .wire = wire};
