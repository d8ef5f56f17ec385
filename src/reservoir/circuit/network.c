#include "reservoir/circuit/network.h"

#include <math.h>
#include <string.h>

const double *ohp_network_column(const ohp_network *network, const char *name) {
    for (size_t c = 0; c < network->column_count; c++)
        if (strcmp(network->columns[c].name, name) == 0) return network->columns[c].values;
    return NULL;
}

void ohp_network_orient_randomly(ohp_network *network, ohp_seed seed) {
    ohp_random random = ohp_random_stream(seed, "directions");
    for (ohp_edge *edge = network->edges; edge < network->edges + network->edge_count; edge++)
        if (ohp_random_below(&random, 2)) *edge = (ohp_edge){.from = edge->to, .to = edge->from};
}

/* A column is saved if the network has it, and loaded if the archive does. */
static ohp_status archive_column(ohp_arena *arena, const ohp_archive *archive, const char *name,
                                 ohp_network *network, ohp_error *error) {
    const char *key = ohp_format(archive->arena, "edge_%s", name);
    const ohp_array *array = NULL;
    const double *known = ohp_network_column(network, name);
    if (archive->loading ? known || ohp_archive_find(archive, key, 1, &array, error) != OHP_OK : !known)
        return OHP_OK;
    double *values = known ? ohp_copy(arena, known, network->edge_count, sizeof *known)
                           : OHP_NEW(arena, double, network->edge_count);
    OHP_TRY(ohp_arena_check(arena, error));
    if (archive->loading)
        network->columns[network->column_count++] = (ohp_device_column){.name = name, .values = values};
    return ohp_archive_values(archive, key, values, NULL, network->edge_count, error);
}

/* A node with no place is kept as one very far away, since an archive holds only finite numbers. */
static ohp_status archive_points(ohp_arena *arena, const ohp_archive *archive, ohp_network *network,
                                 ohp_error *error) {
    const ohp_array *array = NULL;
    if (archive->loading ? ohp_archive_find(archive, "points", 1, &array, error) != OHP_OK : !network->points)
        return OHP_OK;
    double *values = OHP_NEW(arena, double, 2 * network->nodes + 4);
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_point *points = (ohp_point *)values;
    points[0] = network->corner;
    points[1] = network->size;
    for (size_t i = 0; network->points && i < network->nodes; i++)
        points[2 + i] = isnan(network->points[i].x) ? (ohp_point){.x = 1e150, .y = 1e150} : network->points[i];
    OHP_TRY(ohp_archive_values(archive, "points", values, NULL, 2 * network->nodes + 4, error));
    if (!archive->loading) return OHP_OK;
    network->corner = points[0];
    network->size = points[1];
    network->points = points + 2;
    return OHP_OK;
}

ohp_status ohp_network_archive(ohp_arena *arena, const ohp_archive *archive, const ohp_kind *device,
                               ohp_network *network, ohp_error *error) {
    const ohp_array *ends = NULL;
    OHP_TRY(ohp_archive_count(archive, "nodes", &network->nodes, error));
    if (archive->loading) {
        OHP_TRY(ohp_archive_find(archive, "edge_ends", 1, &ends, error));
        network->edge_count = ends->rows / 2;
        if (network->nodes > ohp_most_nodes(network->edge_count))
            return ohp_damaged_model("it has too many nodes for its edges", error);
        network->edges = OHP_NEW(arena, ohp_edge, network->edge_count);
        network->columns = OHP_NEW(arena, ohp_device_column, OHP_MOST_DEVICE_KEYS + 1);
        OHP_TRY(ohp_arena_check(arena, error));
    }
    OHP_TRY(ohp_archive_indices(archive, "edge_ends", (uint32_t *)network->edges, 2 * network->edge_count,
                                network->nodes, error));
    OHP_TRY(ohp_archive_indices(archive, "ports", network->ports, 2, network->nodes, error));
    OHP_EACH_PARAM(param, device) {
        OHP_TRY(archive_column(arena, archive, param->name, network, error));
    }
    OHP_TRY(archive_column(arena, archive, "capacitance", network, error));
    return archive_points(arena, archive, network, error);
}
