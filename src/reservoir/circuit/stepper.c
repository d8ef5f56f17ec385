/* Every scheme is built from one move, the law's flow at a fixed voltage. That move keeps a state within its
 * limits, and is exact for laws that relax quickly, which a general ODE method would find stiff. */
#include "reservoir/circuit/stepper.h"

#include <math.h>

/* As shares of a sample. The shortest step is taken whatever its error, to get past a jump in a conductance.
 * Capacitors keep their charge over an instant, so a solve with that step gives the voltages at one time. */
static const double SHORTEST_STEP = 1e-9, INSTANT = 1e-7;

static void stand_still(const ohp_stepper *s, ohp_solver *solver) {
    ohp_lanes h;
    ohp_lanes_set(&h, 1, 0, INSTANT * s->dt);
    ohp_solver_set_step(solver, &h);
}

ohp_status ohp_stepper_start(ohp_arena *arena, const ohp_batch *batch, ohp_solver *solver, ohp_stepper *s,
                             ohp_error *error) {
    const ohp_circuit_config *config = batch->members->config;
    bool controlled = config->substeps == OHP_UNSET;
    size_t charges = controlled ? solver->branches.charge_count : 0, size = controlled ? solver->bank.size : 0;
    *s = (ohp_stepper){ohp_circuit_dt(config),
                       config->substeps,
                       solver->bank.frozen,
                       .trial = OHP_NEW(arena, double, size),
                       OHP_NEW(arena, double, size),
                       OHP_NEW(arena, double, size),
                       OHP_NEW(arena, double, charges ? size : 0),
                       OHP_NEW(arena, double, charges),
                       OHP_NEW(arena, double, charges),
                       batch->structure->site.watch};
    ohp_lanes_set(&s->first_step, 1, 0, s->dt);
    for (size_t m = 0; m < batch->width; m++)
        ohp_lanes_set(&s->tolerance, batch->width, m,
                      ((const ohp_circuit_config *)batch->members[m].config)->tolerance);
    stand_still(s, solver);
    return ohp_arena_check(arena, error);
}

/* Even steps, so that the last is not a sliver. */
void ohp_pace_choose(ohp_pace *pace) {
    for (size_t i = 0; i < OHP_STRIP; i++)
        pace->h.lane[i] = pace->left.lane[i] / fmax(1, ceil(pace->left.lane[i] / pace->wanted.lane[i]));
}

ohp_pace ohp_pace_start(const ohp_stepper *stepper, double duration) {
    ohp_pace pace = {duration, .wanted = stepper->first_step};
    ohp_lanes_set(&pace.left, 1, 0, duration);
    ohp_pace_choose(&pace);
    return pace;
}

bool ohp_pace_judge(ohp_pace *pace, ohp_stepper *s, size_t width, const ohp_lanes *excess, int order,
                    const ohp_lanes *energy) {
    bool unfinished = false;
    for (size_t m = 0; m < width; m++) {
        double step = pace->h.lane[m],
               over = isnan(excess->lane[m]) ? 0 : excess->lane[m]; /* a lost member must finish too */
        bool good = step > 0 && (over <= 1 || step <= SHORTEST_STEP * s->dt);
        double next = fmax(step * ohp_clamp(0.85 / (order == 3 ? cbrt(over) : sqrt(over)), 0.1, 4),
                           SHORTEST_STEP * s->dt);
        if (good && pace->left.lane[m] == pace->duration) ohp_lanes_set(&s->first_step, width, m, next);
        if (good) s->energy.lane[m] += energy->lane[m];
        ohp_lanes_set(&pace->wanted, width, m, next);
        ohp_lanes_set(&pace->accepted, width, m, good);
        ohp_lanes_set(&pace->left, width, m, pace->left.lane[m] - (good ? step : 0));
        unfinished |= pace->left.lane[m] > 0;
    }
    ohp_pace_choose(pace);
    return unfinished;
}

OHP_VECTORISED void ohp_copy_where(const ohp_lanes *chosen, const double *from, size_t count,
                                   double *restrict to) {
    for (size_t i = 0; i < count; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++) {
            double taken = from[i + j], kept = to[i + j];
            to[i + j] = chosen->lane[j] != 0 ? taken : kept;
        }
}

static bool flows(const ohp_stepper *s, const ohp_solver *solver) {
    return solver->bank.law->flow && !s->frozen;
}

ohp_lanes ohp_step_once(const ohp_stepper *s, ohp_solver *solver, const ohp_lanes *h) {
    ohp_solver_set_step(solver, h);
    ohp_lanes energy = ohp_solver_power(solver);
    for (size_t m = 0; m < solver->width; m++) energy.lane[m] *= h->lane[m];
    ohp_bias bias = flows(s, solver) ? ohp_solver_bias(solver, false) : (ohp_bias){0};
    ohp_solver_charge(solver);
    if (bias.drops && ohp_bank_flow(&solver->bank, solver->bank.x, &bias, h, solver->bank.x))
        ohp_solver_conductances_changed(solver);
    return energy;
}

static ohp_status take_fixed_steps(ohp_stepper *s, ohp_solver *solver, double duration, size_t steps,
                                   ohp_error *error) {
    ohp_lanes h;
    ohp_lanes_set(&h, 1, 0, duration / (double)steps);
    for (size_t step = 0; step < steps; step++) {
        if (step > 0) OHP_TRY(ohp_watch_check(s->watch, error));
        ohp_lanes energy = ohp_step_once(s, solver, &h);
        for (size_t m = 0; m < solver->width; m++) s->energy.lane[m] += energy.lane[m];
    }
    return OHP_OK;
}

static ohp_status evolve(ohp_stepper *s, ohp_solver *solver, double duration, ohp_error *error) {
    bool capacitive = solver->branches.charge_count > 0;
    if (duration < SHORTEST_STEP * s->dt) return OHP_OK;
    if (!capacitive && !flows(s, solver))
        OHP_TRY(take_fixed_steps(s, solver, duration, 1, error));
    else if (s->substeps != OHP_UNSET)
        OHP_TRY(take_fixed_steps(s, solver, duration, (size_t)ceil((double)s->substeps * (duration / s->dt)),
                                 error));
    else
        OHP_TRY((capacitive ? ohp_step_capacitive : ohp_step_resistive)(s, solver, duration, error));
    if (capacitive) stand_still(s, solver);
    if (flows(s, solver)) ohp_bank_track(&solver->bank);
    return OHP_OK;
}

/* Time stops at each tick of a random device's clock, so that no choice of step can change what a probability
 * means. */
ohp_status ohp_stepper_advance(ohp_stepper *s, ohp_solver *solver, size_t sample, ohp_error *error) {
    ohp_bank *bank = &solver->bank;
    double elapsed = 0;
    for (size_t due = bank->law->tick && !s->frozen ? ohp_bank_ticks_due(bank, sample + 1) : 0; due > 0;
         due--) {
        double at = ohp_clamp(((double)(bank->ticks + 1) * (bank->clock / s->dt) - (double)sample) * s->dt,
                              elapsed, s->dt);
        OHP_TRY(evolve(s, solver, at - elapsed, error));
        elapsed = at;
        ohp_bias bias = ohp_solver_bias(solver, true);
        if (!ohp_bank_tick(bank, &bias)) continue;
        ohp_solver_conductances_changed(solver);
        ohp_bank_track(bank);
        OHP_TRY(ohp_watch_check(s->watch, error));
    }
    return evolve(s, solver, s->dt - elapsed, error);
}
