#include "reservoir/circuit/shortest_path.h"

#include <math.h>

enum { MOST_SAMPLES = 1000000, SAMPLES_PER_READING = 8 };

/* From each node, the route takes the strongest device that leads to a lower voltage. Returns
 * the largest drop. */
static double choose_exits(ohp_solver *solver, const uint32_t **next, double *strongest) {
    const ohp_network *network = &solver->circuit->network;
    const double *drops = ohp_solver_bias(solver, false).drops;
    double largest = 0;
    for (size_t node = 0; node < network->nodes; node++) {
        next[node] = NULL;
        strongest[node] = 0;
    }
    for (size_t e = 0; e < network->edge_count; e++) {
        const ohp_edge *edge = &network->edges[e];
        uint32_t upper = drops[e] > 0 ? edge->from : edge->to;
        largest = fmax(largest, fabs(drops[e]));
        if (drops[e] == 0 || solver->bank.g[e] <= strongest[upper]) continue;
        strongest[upper] = solver->bank.g[e];
        next[upper] = drops[e] > 0 ? &edge->to : &edge->from;
    }
    return largest;
}

/* The drops along any route add up to the whole voltage, so none has fewer than 1 / (largest share) edges. Once
 * the route that the devices show is within one edge of that, it is certainly a shortest one. */
ohp_status ohp_find_route(ohp_arena *arena, ohp_batch *batch, ohp_route *route, ohp_error *error) {
    ohp_solver *solver = ohp_circuit_solver(batch);
    const ohp_circuit *circuit = solver->circuit;
    size_t nodes = circuit->network.nodes;
    const uint32_t **next = OHP_NEW(arena, const uint32_t *, nodes);
    double *strongest = OHP_NEW(arena, double, nodes), amps[SAMPLES_PER_READING];
    route->nodes = OHP_NEW(arena, uint32_t, nodes);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t t = 0; t < SAMPLES_PER_READING; t++) amps[t] = 1;
    while (batch->step < MOST_SAMPLES) {
        OHP_TRY(ohp_batch_advance(
            batch, &(ohp_stretch){.steps = SAMPLES_PER_READING, .phase = OHP_ALWAYS, .inputs = {amps}}, error));
        double largest_share = choose_exits(solver, next, strongest);
        uint32_t at = route->nodes[0] = circuit->terminals[0];
        for (route->length = 0; next[at]; route->nodes[++route->length] = at) at = *next[at];
        if (at == circuit->terminals[1] && (double)(route->length - 1) * largest_share < 1 - 1e-9)
            return OHP_OK;
    }
    return ohp_fail(error, OHP_FAILED, "the devices did not settle on a route in %d samples", MOST_SAMPLES);
}
