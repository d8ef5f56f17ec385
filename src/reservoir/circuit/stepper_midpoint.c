/* Without capacitors: the midpoint rule. Its error is its distance from Simpson's rule on the same three
 * solves, the last of which starts the next step. */
#include <math.h>
#include <string.h>

#include "reservoir/circuit/stepper.h"

static ohp_bias keep_bias(ohp_solver *solver, double *drops) {
    ohp_bias bias = ohp_solver_bias(solver, false);
    bias.drops = memcpy(drops, bias.drops, solver->bank.size * sizeof *drops);
    return bias;
}

static void flow(const ohp_stepper *s, ohp_solver *solver, const ohp_bias *bias, const ohp_lanes *h) {
    if (ohp_bank_flow(&solver->bank, solver->bank.x, bias, h, s->trial))
        ohp_solver_conductances_changed(solver);
}

/* Returns the step's energy, and turns its error into a multiple of the tolerance. A device at a fixed voltage
 * moves exactly in one step of any length, so the energy has a looser check of its own. */
static ohp_lanes weigh(const ohp_stepper *s, const ohp_solver *solver, const ohp_lanes *power,
                       const ohp_lanes *h, ohp_lanes *error) {
    ohp_lanes energy = {0};
    for (size_t m = 0; m < solver->width; m++) {
        double middle = power[1].lane[m], mean = (power[0].lane[m] + 4 * middle + power[2].lane[m]) / 6;
        double of_energy = solver->bank.law->jumps ? 0 : fabs(1 - middle / mean) / cbrt(s->tolerance.lane[m]);
        error->lane[m] = fmax(error->lane[m] / s->tolerance.lane[m], of_energy);
        energy.lane[m] = h->lane[m] * mean;
    }
    return energy;
}

ohp_status ohp_step_resistive(ohp_stepper *s, ohp_solver *solver, double duration, ohp_error *error) {
    ohp_bank *bank = &solver->bank;
    ohp_bias start = keep_bias(solver, s->start_drops);
    ohp_pace pace = ohp_pace_start(s, duration);
    ohp_lanes power[OHP_MOST_LEGS] = {ohp_solver_power(solver)};
    for (;;) {
        ohp_lanes half;
        for (size_t i = 0; i < OHP_STRIP; i++) half.lane[i] = pace.h.lane[i] / 2;
        flow(s, solver, &start, &half);
        ohp_bias middle = keep_bias(solver, s->middle_drops);
        power[1] = ohp_solver_power(solver);
        flow(s, solver, &middle, &pace.h);
        ohp_bias end = ohp_solver_bias(solver, false);
        power[2] = ohp_solver_power(solver);

        ohp_leg simpson[OHP_MOST_LEGS] = {{&start, 1.0 / 6}, {&middle, 2.0 / 3}, {&end, 1.0 / 6}};
        ohp_lanes excess = ohp_bank_disagreement(bank, bank->x, simpson, OHP_MOST_LEGS, &pace.h, s->trial);
        ohp_lanes energy = weigh(s, solver, power, &pace.h, &excess);
        bool unfinished = ohp_pace_judge(&pace, s, solver->width, &excess, 3, &energy);
        ohp_copy_where(&pace.accepted, s->trial, bank->size, bank->x);
        if (!unfinished) return OHP_OK;
        ohp_copy_where(&pace.accepted, end.drops, bank->size, s->start_drops);
        ohp_copy_where(&pace.accepted, end.level.lane, OHP_STRIP, start.level.lane);
        ohp_copy_where(&pace.accepted, power[2].lane, OHP_STRIP, power[0].lane);
        OHP_TRY(ohp_watch_check(s->watch, error));
    }
}
