#include "reservoir/circuit/sensor.h"

static ohp_status prepare(ohp_arena *arena, const ohp_choice *sense, ohp_circuit *circuit, size_t *features,
                          ohp_error *error) {
    (void)arena, (void)sense, (void)error;
    *features = circuit->terminal_count;
    return OHP_OK;
}

static void measure(ohp_solver *solver, size_t features, double *values) {
    for (size_t t = 0; t < features; t++)
        for (size_t m = 0; m < solver->width; m++)
            values[t * solver->width + m] = ohp_solver_terminal_current(solver, t, m);
}

static const char *name(ohp_arena *arena, const ohp_circuit *circuit, size_t feature) {
    return ohp_format(arena, "i_%s%u", feature < circuit->inputs ? "input" : "ground",
                      (unsigned)circuit->terminals[feature]);
}

const ohp_sensor ohp_terminal_sensor = {
    .kind = {.name = "terminals", .help = "The current into the network at each input, then at each ground."},
    .prepare = prepare,
    .measure = measure,
    .name = name};
