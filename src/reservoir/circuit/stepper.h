/* Carries a circuit through one input sample. */
#pragma once

#include "reservoir/circuit/solver.h"

typedef struct {
    double dt;
    long substeps;
    bool frozen;
    ohp_lanes tolerance;
    ohp_lanes first_step; /* each member's guess for the start of the next sample */
    ohp_lanes volts;      /* the largest that has been applied: the scale of a capacitor's error */
    ohp_lanes energy;     /* drawn from the sources so far */
    double *trial, *start_drops, *middle_drops;
    double *start_x, *start_charges, *trial_charges;
    ohp_watch *watch;
} ohp_stepper;

ohp_status ohp_stepper_start(ohp_arena *arena, const ohp_batch *batch, ohp_solver *solver, ohp_stepper *stepper,
                             ohp_error *error);
/* `sample` counts from 0. */
ohp_status ohp_stepper_advance(ohp_stepper *stepper, ohp_solver *solver, size_t sample, ohp_error *error);

/* ---- Shared by the schemes ---- */

/* Each member chooses its own steps. One that has finished takes steps of zero, which change nothing. */
typedef struct {
    double duration;
    ohp_lanes left, wanted, h, accepted;
} ohp_pace;

ohp_pace ohp_pace_start(const ohp_stepper *stepper, double duration);
/* Sets h from `wanted`. */
void ohp_pace_choose(ohp_pace *pace);
/* Judges the step just tried by its error over the tolerance, which grows as its `order`-th power, and chooses
 * the next. Adds the energy of the members that keep it. Returns whether any member has further to go. */
bool ohp_pace_judge(ohp_pace *pace, ohp_stepper *stepper, size_t width, const ohp_lanes *excess, int order,
                    const ohp_lanes *energy);
void ohp_copy_where(const ohp_lanes *chosen, const double *from, size_t count, double *restrict to);

/* The error-controlled schemes, in stepper_resistive.c and stepper_capacitive.c. */
ohp_status ohp_step_resistive(ohp_stepper *stepper, ohp_solver *solver, double duration, ohp_error *error);
ohp_status ohp_step_capacitive(ohp_stepper *stepper, ohp_solver *solver, double duration, ohp_error *error);
/* One first-order step, in place. Returns the energy drawn. */
ohp_lanes ohp_step_once(const ohp_stepper *stepper, ohp_solver *solver, const ohp_lanes *h);
