#include "reservoir/esn/topology.h"

extern const ohp_topology ohp_random_topology, ohp_feedforward, ohp_cycle, ohp_delay_line, ohp_cycle_with_jumps,
    ohp_small_world, ohp_fixed_out_degree;

const ohp_family ohp_topologies = {
    "topology",
    "Which nodes of an ESN are linked. A topology's keys stand beside it in the reservoir block.",
    (const ohp_kind *const[]){&ohp_random_topology.kind, &ohp_feedforward.kind, &ohp_cycle.kind,
                              &ohp_delay_line.kind, &ohp_cycle_with_jumps.kind, &ohp_small_world.kind,
                              &ohp_fixed_out_degree.kind, NULL},
};
