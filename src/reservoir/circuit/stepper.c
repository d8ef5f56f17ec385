#include "reservoir/circuit/stepper.h"

#include <math.h>

/* As a share of a sample, a gap between a tick and the sample's end that is only rounding. */
static const double NO_TIME = 1e-9;

ohp_status ohp_stepper_start(ohp_arena *arena, const ohp_batch *batch, ohp_solver *solver, ohp_stepper *s,
                             ohp_error *error) {
    const ohp_circuit_config *config = batch->members->config;
    bool adaptive = solver->bank.adaptive, flows = solver->bank.law->flow && !solver->bank.frozen;
    size_t capacitors = adaptive ? solver->branches.charge_count : 0,
           devices = adaptive && flows ? solver->bank.size : 0;
    bool abrupt = capacitors && devices && solver->bank.law->abrupt;
    *s = (ohp_stepper){
        .dt = ohp_circuit_dt(config),
        .substeps = config->substeps,
        .flows = flows,
        .progress = batch->structure->setup.progress,
        .trial_x = OHP_NEW(arena, double, devices),
        .middle_x = OHP_NEW(arena, double, devices),
        .start_drops = OHP_NEW(arena, double, devices),
        .middle_drops = OHP_NEW(arena, double, devices),
        .implicit_g = OHP_NEW(arena, double, devices),
        .start_g = abrupt ? OHP_NEW(arena, double, devices) : NULL,
        .middle_g = abrupt ? OHP_NEW(arena, double, devices) : NULL,
        .start_charges = OHP_NEW(arena, double, capacitors),
        .stage_charges = OHP_NEW(arena, double, capacitors),
        .tangents = {.v = OHP_NEW(arena, double, devices),
                     .steepness = OHP_NEW(arena, double, devices),
                     .slid = OHP_NEW(arena, bool, devices)},
    };
    ohp_lanes_set(&s->first_step, 1, 0, s->dt);
    for (size_t m = 0; m < batch->width; m++)
        ohp_lanes_set(&s->tolerance, batch->width, m,
                      ((const ohp_circuit_config *)batch->members[m].config)->tolerance);
    ohp_solver_stop_time(solver);
    return ohp_arena_check(arena, error);
}

/* First order: backward Euler for the capacitors, and then each device's flow at the voltage
 * that this gives. */
static ohp_status take_fixed_steps(ohp_stepper *s, ohp_solver *solver, double duration, size_t steps,
                                   ohp_error *error) {
    ohp_lanes h;
    ohp_lanes_set(&h, 1, 0, duration / (double)steps);
    ohp_solver_set_step(solver, &h);
    for (size_t step = 0; step < steps; step++) {
        if (step > 0) OHP_TRY(ohp_check_progress(s->progress, error));
        ohp_lanes power = ohp_solver_power(solver);
        for (size_t m = 0; m < solver->width; m++) s->energy.lane[m] += power.lane[m] * h.lane[m];
        ohp_bias bias = s->flows ? ohp_solver_bias(solver, false) : (ohp_bias){0};
        ohp_solver_charge(solver);
        if (s->flows && ohp_bank_flow(&solver->bank, solver->bank.x, &bias, &h, solver->bank.x))
            ohp_solver_conductances_changed(solver);
    }
    return OHP_OK;
}

static ohp_status evolve(ohp_stepper *s, ohp_solver *solver, double duration, ohp_error *error) {
    bool capacitive = solver->branches.charge_count > 0;
    if (duration < NO_TIME * s->dt) return OHP_OK;
    if (!capacitive && !s->flows)
        OHP_TRY(take_fixed_steps(s, solver, duration, 1, error));
    else if (s->substeps != OHP_UNSET)
        OHP_TRY(take_fixed_steps(s, solver, duration, (size_t)ceil((double)s->substeps * (duration / s->dt)),
                                 error));
    else
        OHP_TRY(ohp_take_adaptive_steps(s, solver, duration, error));
    if (capacitive) ohp_solver_stop_time(solver);
    if (s->flows) ohp_bank_track(&solver->bank);
    return OHP_OK;
}

/* Time stops at each tick of a random device's clock, so that no choice of step can change what
 * a probability means. */
ohp_status ohp_stepper_advance(ohp_stepper *s, ohp_solver *solver, size_t sample, ohp_error *error) {
    ohp_bank *bank = &solver->bank;
    double elapsed = 0;
    for (size_t due = bank->law->tick && !bank->frozen ? ohp_bank_ticks_due(bank, sample + 1) : 0; due > 0;
         due--) {
        double at = ohp_clamp(((double)(bank->ticks + 1) * (bank->clock / s->dt) - (double)sample) * s->dt,
                              elapsed, s->dt);
        OHP_TRY(evolve(s, solver, at - elapsed, error));
        elapsed = at;
        ohp_bias bias = ohp_solver_bias(solver, true);
        if (!ohp_bank_tick(bank, &bias)) continue;
        ohp_solver_conductances_changed(solver);
        ohp_bank_track(bank);
        OHP_TRY(ohp_check_progress(s->progress, error));
    }
    ohp_status status = evolve(s, solver, s->dt - elapsed, error);
    return status == OHP_FAILED ? ohp_error_prefix(error, "at step %zu, ", sample) : status;
}
