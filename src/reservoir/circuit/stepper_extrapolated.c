/* With capacitors, which can be very stiff: one implicit first-order step and two of half the length,
 * extrapolated to second order. Their difference is the error of the first-order result, about the 2/3 power of
 * the extrapolated one's. */
#include <math.h>
#include <string.h>

#include "reservoir/circuit/stepper.h"

static void note_applied_volts(ohp_stepper *s, ohp_solver *solver) {
    for (size_t t = 0; t < solver->circuit->inputs; t++)
        for (size_t m = 0; m < solver->width; m++)
            s->volts.lane[m] = fmax(s->volts.lane[m], fabs(ohp_solver_terminal_voltage(solver, t, m)));
}

/* Moves `fine` away from `coarse` by their difference, for members that keep the step; the rest go back to
 * `start`. */
OHP_VECTORISED static void extrapolate(const ohp_lanes *accepted, const double *start, const double *coarse,
                                       size_t count, double *restrict fine) {
    for (size_t i = 0; i < count; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++) {
            double improved = fine[i + j] + (fine[i + j] - coarse[i + j]), kept = start[i + j];
            fine[i + j] = accepted->lane[j] != 0 ? improved : kept;
        }
}

static ohp_lanes find_excess(const ohp_stepper *s, const ohp_solver *solver, const ohp_lanes *h) {
    const ohp_branches *branches = &solver->branches;
    ohp_lanes excess = ohp_bank_disagreement(&solver->bank, s->trial, NULL, 0, h, solver->bank.x);
    for (size_t m = 0; m < solver->width; m++) {
        double worst = 0, scale = s->volts.lane[m] + 1e-300;
        for (size_t i = m; i < branches->charge_count; i += solver->width) {
            worst = fmax(worst, fabs(branches->charges[i] - s->trial_charges[i]));
            scale = fmax(scale, fabs(branches->charges[i]));
        }
        excess.lane[m] =
            fmax(excess.lane[m], worst / scale) / cbrt(s->tolerance.lane[m] * s->tolerance.lane[m]);
    }
    return excess;
}

/* With no device flowing, N even steps are wrong by at most 0.22 / N^2 whatever the time constants. Steps that
 * do not depend on the signal also keep a linear circuit exactly linear, which a readout can tell. */
static void pace_evenly(const ohp_stepper *s, ohp_pace *pace) {
    for (size_t i = 0; i < OHP_STRIP; i++)
        pace->wanted.lane[i] = pace->duration * sqrt(s->tolerance.lane[i]) / 0.15;
    ohp_pace_choose(pace);
}

static void restart(const ohp_stepper *s, ohp_solver *solver) {
    if (solver->bank.law->flow && !s->frozen) ohp_bank_settle(&solver->bank);
    ohp_solver_conductances_changed(solver);
}

ohp_status ohp_step_capacitive(ohp_stepper *s, ohp_solver *solver, double duration, ohp_error *error) {
    double *x = solver->bank.x, *charges = solver->branches.charges;
    size_t x_bytes = solver->bank.size * sizeof *x, count = solver->branches.charge_count;
    ohp_pace pace = ohp_pace_start(s, duration);
    if (solver->drives[0]->mode == OHP_BY_VOLTAGE) note_applied_volts(s, solver);
    for (bool unfinished = true; unfinished;) {
        OHP_TRY(ohp_watch_check(s->watch, error));
        bool linear = !solver->bank.law->flow || s->frozen;
        if (linear) pace_evenly(s, &pace);
        ohp_lanes whole, half; /* a member that has finished steps on, and is put back */
        for (size_t i = 0; i < OHP_STRIP; i++)
            half.lane[i] = (whole.lane[i] = pace.h.lane[i] > 0 ? pace.h.lane[i] : s->dt) / 2;
        memcpy(s->start_x, x, x_bytes);
        memcpy(s->start_charges, charges, count * sizeof *charges);
        ohp_lanes energy = ohp_step_once(s, solver, &whole);
        memcpy(s->trial, x, x_bytes);
        memcpy(s->trial_charges, charges, count * sizeof *charges);
        memcpy(x, s->start_x, x_bytes);
        memcpy(charges, s->start_charges, count * sizeof *charges);
        restart(s, solver);
        ohp_lanes first = ohp_step_once(s, solver, &half), second = ohp_step_once(s, solver, &half);
        for (size_t m = 0; m < solver->width; m++)
            energy.lane[m] = 2 * (first.lane[m] + second.lane[m]) - energy.lane[m];

        ohp_lanes excess = linear ? (ohp_lanes){0} : find_excess(s, solver, &whole);
        unfinished = ohp_pace_judge(&pace, s, solver->width, &excess, 2, &energy);
        extrapolate(&pace.accepted, s->start_x, s->trial, solver->bank.size, x);
        extrapolate(&pace.accepted, s->start_charges, s->trial_charges, count, charges);
        restart(s, solver);
    }
    return OHP_OK;
}
