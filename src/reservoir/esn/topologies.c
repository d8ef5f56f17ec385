#include "reservoir/esn/topology.h"

// clang-format off
#define EACH_TOPOLOGY(X) \
    X(ohp_topology, ohp_random_topology) \
    X(ohp_topology, ohp_feedforward) \
    X(ohp_topology, ohp_cycle) \
    X(ohp_topology, ohp_chain) \
    X(ohp_topology, ohp_cycle_with_jumps) \
    X(ohp_topology, ohp_small_world) \
    X(ohp_topology, ohp_fixed_out_degree)
// clang-format on
EACH_TOPOLOGY(OHP_DECLARE_KIND)

const ohp_family ohp_topologies = {
    .name = "topology",
    .help = "Which nodes of an ESN are linked. A topology's keys stand beside it in the reservoir block.",
    .kinds = OHP_LIST_KINDS(EACH_TOPOLOGY),
};
