/* Carries a circuit through one input sample. */
#pragma once

#include "reservoir/circuit/solver.h"

typedef struct {
    double dt;
    long substeps;
    bool flows; /* whether the devices move between ticks */
    ohp_lanes tolerance;
    ohp_lanes first_step; /* each member's guess for the start of the next sample */
    ohp_lanes volts;  /* the largest that a capacitor or a source has had: the scale of a capacitor's error */
    ohp_lanes energy; /* drawn from the sources so far */
    ohp_job_progress *progress;

    /* Room for adaptive_steps.c, per device and per capacitor. */
    double *trial_x, *middle_x, *start_drops, *middle_drops, *implicit_g;
    double *start_charges, *stage_charges;
    double *start_g, *middle_g; /* NULL but for abrupt devices among capacitors */
    ohp_tangents tangents;
    bool holds_implicit_g; /* the bank's conductances came from an implicit step, and not from its states */
} ohp_stepper;

ohp_status ohp_stepper_start(ohp_arena *arena, const ohp_batch *batch, ohp_solver *solver, ohp_stepper *stepper,
                             ohp_error *error);
/* `sample` counts from 0. */
ohp_status ohp_stepper_advance(ohp_stepper *stepper, ohp_solver *solver, size_t sample, ohp_error *error);

/* Covers `duration` in second-order steps, as short as the tolerance asks. */
ohp_status ohp_take_adaptive_steps(ohp_stepper *stepper, ohp_solver *solver, double duration, ohp_error *error);
