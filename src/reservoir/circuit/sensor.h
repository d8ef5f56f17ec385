/* What is measured on a circuit at the end of each sample. */
#pragma once

#include "reservoir/circuit/solver.h"

typedef struct ohp_sensor {
    ohp_kind kind;
    /* Counts the features, and may fill in the circuit's `sensing` and `probed`. */
    ohp_status (*prepare)(ohp_arena *arena, const ohp_choice *sense, ohp_circuit *circuit, size_t *features,
                          ohp_error *error);
    /* Writes a value per feature and member. `values` is padded. */
    void (*measure)(ohp_solver *solver, size_t features, double *values);
    const char *(*name)(ohp_arena *arena, const ohp_circuit *circuit, size_t feature);
} ohp_sensor;

extern const ohp_family ohp_sensors;
