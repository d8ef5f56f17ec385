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
    {OHP_KEY(config, jump), .type = OHP_INTEGER, .fallback = "5", .help = "How many nodes each jump spans.",
     .min = 2, .max = INFINITY},
    {0},
};

const ohp_topology ohp_cycle_with_jumps = {
    .kind = {.name = "cycle_with_jumps",
             .help = "A ring with two-way links between every jump-th node.",
             .params = PARAMS,
             .size = sizeof(config)},
    .most_links = most_links,
    .wire = wire,
    .regular = true,
    .is_cycle = true};
