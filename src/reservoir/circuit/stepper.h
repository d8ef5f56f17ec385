/* Carries a circuit's devices through one input sample. */
#pragma once

#include "reservoir/circuit/solver.h"

typedef struct {
    double dt;
    long substeps;
    ohp_lanes tolerance;
    ohp_lanes first_step; /* each member's guess for the start of the next sample */
    double *trial, *start_drops, *middle_drops;
    ohp_watch *watch;
} ohp_stepper;

ohp_status ohp_stepper_start(ohp_arena *arena, const ohp_batch *batch, const ohp_solver *solver,
                             ohp_stepper *stepper, ohp_error *error);
/* `sample` counts from 0. */
ohp_status ohp_stepper_advance(ohp_stepper *stepper, ohp_solver *solver, size_t sample, ohp_error *error);
