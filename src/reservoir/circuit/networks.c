#include "reservoir/circuit/network.h"

extern const ohp_network_kind ohp_percolation, ohp_edge_list, ohp_nanowire, ohp_grid_network, ohp_maze;

const ohp_family ohp_networks = {
    "network",
    "Which nodes of a circuit are joined by devices.",
    (const ohp_kind *const[]){&ohp_percolation.kind, &ohp_edge_list.kind, &ohp_nanowire.kind,
                              &ohp_grid_network.kind, &ohp_maze.kind, NULL},
};
