#include "reservoir/circuit/network.h"

extern const ohp_network_kind ohp_percolation, ohp_edge_list;

const ohp_family ohp_networks = {
    "network",
    "Which nodes of a circuit are joined by devices.",
    (const ohp_kind *const[]){&ohp_percolation.kind, &ohp_edge_list.kind, NULL},
};
