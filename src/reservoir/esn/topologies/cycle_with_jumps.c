#include <math.h>

#include "reservoir/esn/topology.h"

typedef struct {
    long jump;
} config;

static double most_links(const void *values, double units) {
    return units + 2 * units / (double)((const config *)values)->jump;
}

static ohp_status wire(const void *values, ohp_wiring *wiring, ohp_error *error) {
    const config *c = values;
    size_t units = wiring->units, jump = (size_t)c->jump;
    if (jump >= units)
        return ohp_blame(error, &c->jump, "a jump of %zu does not fit in %zu units", jump, units);
    ohp_wire_chain(wiring, true);
    for (size_t node = 0; node + jump <= units; node += jump) {
        ohp_wire(wiring, node, (node + jump) % units);
        ohp_wire(wiring, (node + jump) % units, node);
    }
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, jump), OHP_INTEGER, "5", "How many nodes each jump spans.", 2, INFINITY},
    {0},
};

const ohp_topology ohp_cycle_with_jumps = {
    {"cycle_with_jumps", "A ring with two-way links between every jump-th node.", PARAMS, sizeof(config)},
    most_links,
    wire,
    .regular = true,
    .is_cycle = true};
