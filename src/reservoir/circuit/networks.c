#include "reservoir/circuit/network.h"

// clang-format off
#define EACH_NETWORK(X) \
    X(ohp_network_kind, ohp_percolation) \
    X(ohp_network_kind, ohp_edge_list) \
    X(ohp_network_kind, ohp_nanowire) \
    X(ohp_network_kind, ohp_grid_network) \
    X(ohp_network_kind, ohp_maze)
// clang-format on
EACH_NETWORK(OHP_DECLARE_KIND)

const ohp_family ohp_networks = {
    .name = "network",
    .help = "Which nodes of a circuit are joined by devices.",
    .kinds = OHP_LIST_KINDS(EACH_NETWORK),
};
