/* A directed form of the Watts-Strogatz graph. */
#include <math.h>

#include "reservoir/esn/topology.h"

typedef struct {
    long neighbours;
    double rewiring;
} config;

static double most_links(const void *values, double units) {
    return fmin(2 * (double)((const config *)values)->neighbours, units) * units;
}

static bool is_among(const uint64_t *places, size_t count, uint64_t place) {
    for (size_t i = 0; i < count; i++)
        if (places[i] == place) return true;
    return false;
}

/* Moves one of a node's incoming links to a source that it does not have yet. */
static void rewire(ohp_wiring *wiring, size_t node, uint64_t *own, size_t degree, size_t link) {
    uint64_t place = own[link];
    while (is_among(own, degree, place))
        place = node * wiring->units +
                (node + 1 + ohp_random_below(&wiring->random, wiring->units - 1)) % wiring->units;
    own[link] = place;
}

static ohp_status wire(const void *values, ohp_wiring *wiring, ohp_error *error) {
    const config *c = values;
    size_t units = wiring->units, degree = 2 * (size_t)c->neighbours;
    if (degree + 1 >= units)
        return ohp_blame(error, &c->neighbours, "%ld on each side need more than %zu units", c->neighbours,
                         degree + 1);
    for (size_t node = 0; node < units; node++) {
        uint64_t *own = wiring->places + wiring->count;
        for (size_t step = 1; step <= degree / 2; step++) {
            ohp_wire(wiring, (node + step) % units, node);
            ohp_wire(wiring, (node + units - step) % units, node);
        }
        for (size_t link = 0; link < degree; link++)
            if (ohp_random_unit(&wiring->random) < c->rewiring) rewire(wiring, node, own, degree, link);
    }
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, neighbours), .type = OHP_INTEGER, .fallback = "2",
     .help = "How many nodes on each side feed a node.", .min = 1, .max = 1000},
    {OHP_KEY(config, rewiring), .type = OHP_REAL, .fallback = "0.1",
     .help = "The chance that a link comes from a random node instead.", .min = 0, .max = 1},
    {0},
};

const ohp_topology ohp_small_world = {.kind = {.name = "small_world",
                                               .help = "A ring lattice with some links moved at random.",
                                               .params = PARAMS,
                                               .size = sizeof(config)},
                                      .most_links = most_links,
                                      .wire = wire};
