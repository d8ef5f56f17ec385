#include "reservoir/circuit/sensor.h"

static ohp_status prepare(ohp_arena *arena, const ohp_choice *sense, ohp_circuit *circuit, size_t *features,
                          ohp_error *error) {
    (void)arena, (void)sense, (void)error;
    *features = circuit->network.edge_count;
    return OHP_OK;
}

OHP_VECTORISED static void measure(ohp_solver *solver, size_t features, double *restrict values) {
    ohp_bias bias = ohp_solver_bias(solver, true);
    const double *g = solver->branches.g;
    for (size_t i = 0; i < features * solver->width; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++)
            values[i + j] = g[i + j] * bias.drops[i + j] * bias.level.lane[j];
}

static const char *name(ohp_arena *arena, const ohp_circuit *circuit, size_t feature) {
    (void)circuit;
    return ohp_format(arena, "i%zu", feature);
}

const ohp_sensor ohp_current_sensor = {
    .kind = {.name = "currents", .help = "Each edge's current, from -> to, in the edge list's order."},
    .prepare = prepare,
    .measure = measure,
    .name = name};
