#include "reservoir/esn/topology.h"

static double most_links(const void *config, double units) {
    (void)config;
    return units;
}

static ohp_status wire_cycle(const void *config, ohp_wiring *wiring, ohp_error *error) {
    (void)config, (void)error;
    ohp_wire_chain(wiring, true);
    return OHP_OK;
}

static ohp_status wire_line(const void *config, ohp_wiring *wiring, ohp_error *error) {
    (void)config, (void)error;
    ohp_wire_chain(wiring, false);
    return OHP_OK;
}

const ohp_topology ohp_cycle = {.kind = {.name = "cycle", .help = "One ring."},
                                .most_links = most_links,
                                .wire = wire_cycle,
                                .regular = true,
                                .is_cycle = true};
const ohp_topology ohp_chain = {
    .kind = {.name = "delay_line", .help = "One chain. It has no spectral radius: set weight_scale."},
    .most_links = most_links,
    .wire = wire_line,
    .regular = true,
    .feeds_forward = true};
