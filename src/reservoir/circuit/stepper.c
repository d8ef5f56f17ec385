/* Every scheme here is built from one move, the law's flow at a fixed voltage. That move keeps a state within
 * its limits, and is exact for laws that relax quickly, which a general ODE method would find stiff. */
#include "reservoir/circuit/stepper.h"

#include <math.h>
#include <string.h>

/* A step this share of a sample is taken whatever its error, to get past a jump in a conductance. */
static const double SHORTEST_STEP = 1e-9;

ohp_status ohp_stepper_start(ohp_arena *arena, const ohp_batch *batch, const ohp_solver *solver, ohp_stepper *s,
                             ohp_error *error) {
    const ohp_circuit_config *config = batch->members->config;
    size_t size = config->substeps == OHP_UNSET && solver->bank.law->flow ? solver->bank.size : 0;
    *s = (ohp_stepper){config->dt,
                       config->substeps,
                       .trial = OHP_NEW(arena, double, size),
                       OHP_NEW(arena, double, size),
                       OHP_NEW(arena, double, size),
                       batch->structure->site.watch};
    ohp_lanes_set(&s->first_step, 1, 0, config->dt);
    for (size_t m = 0; m < batch->width; m++)
        ohp_lanes_set(&s->tolerance, batch->width, m,
                      ((const ohp_circuit_config *)batch->members[m].config)->tolerance);
    return ohp_arena_check(arena, error);
}

static void flow(ohp_solver *solver, const ohp_bias *bias, const ohp_lanes *h, double *to) {
    if (ohp_bank_flow(&solver->bank, solver->bank.x, bias, h, to)) ohp_solver_conductances_changed(solver);
}

static ohp_status take_fixed_steps(const ohp_stepper *s, ohp_solver *solver, ohp_error *error) {
    ohp_lanes h;
    ohp_lanes_set(&h, 1, 0, s->dt / (double)s->substeps);
    for (long step = 0; step < s->substeps; step++) {
        if (step > 0) OHP_TRY(ohp_watch_check(s->watch, error));
        ohp_bias bias = ohp_solver_bias(solver, false);
        flow(solver, &bias, &h, solver->bank.x);
    }
    return OHP_OK;
}

static ohp_bias keep_bias(ohp_solver *solver, double *drops) {
    ohp_bias bias = ohp_solver_bias(solver, false);
    bias.drops = memcpy(drops, bias.drops, solver->bank.size * sizeof *drops);
    return bias;
}

/* The midpoint rule, into s->trial. Its error is its distance from Simpson's rule on the same three solves, the
 * last of which starts the next step. */
static ohp_lanes try_step(const ohp_stepper *s, ohp_solver *solver, const ohp_bias *start, const ohp_lanes *h,
                          ohp_bias *end) {
    ohp_lanes half;
    for (size_t i = 0; i < OHP_STRIP; i++) half.lane[i] = h->lane[i] / 2;
    flow(solver, start, &half, s->trial);
    ohp_bias middle = keep_bias(solver, s->middle_drops);
    flow(solver, &middle, h, s->trial);
    *end = ohp_solver_bias(solver, false);
    ohp_leg simpson[OHP_LEGS] = {{start, 1.0 / 6}, {&middle, 2.0 / 3}, {end, 1.0 / 6}};
    return ohp_bank_disagreement(&solver->bank, simpson, h, s->trial);
}

OHP_VECTORISED static void copy_accepted(const ohp_lanes *accepted, const double *from, size_t count,
                                         double *restrict to) {
    for (size_t i = 0; i < count; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++) {
            double taken = from[i + j], kept = to[i + j];
            to[i + j] = accepted->lane[j] != 0 ? taken : kept;
        }
}

/* Each member chooses its own steps. One that has finished takes steps of zero, which change nothing. */
static ohp_status take_controlled_steps(ohp_stepper *s, ohp_solver *solver, ohp_error *error) {
    ohp_bias start = keep_bias(solver, s->start_drops), end;
    ohp_lanes left, wanted = s->first_step, h, accepted;
    ohp_lanes_set(&left, 1, 0, s->dt);
    for (bool unfinished = true; unfinished;) {
        OHP_TRY(ohp_watch_check(s->watch, error));
        for (size_t i = 0; i < OHP_STRIP; i++)
            h.lane[i] = left.lane[i] / fmax(1, ceil(left.lane[i] / wanted.lane[i]));
        ohp_lanes miss = try_step(s, solver, &start, &h, &end);
        unfinished = false;
        for (size_t m = 0; m < solver->width; m++) {
            double step = h.lane[m], excess = miss.lane[m] / s->tolerance.lane[m];
            bool good = step > 0 && (excess <= 1 || step <= SHORTEST_STEP * s->dt);
            /* The error grows as the cube of the step. */
            double next = fmax(step * ohp_clamp(0.85 / cbrt(excess), 0.1, 4), SHORTEST_STEP * s->dt);
            if (good && left.lane[m] == s->dt) ohp_lanes_set(&s->first_step, solver->width, m, next);
            ohp_lanes_set(&wanted, solver->width, m, next);
            ohp_lanes_set(&accepted, solver->width, m, good);
            ohp_lanes_set(&left, solver->width, m, left.lane[m] - (good ? step : 0));
            unfinished |= left.lane[m] > 0;
        }
        copy_accepted(&accepted, s->trial, solver->bank.size, solver->bank.x);
        if (!unfinished) break;
        copy_accepted(&accepted, end.drops, solver->bank.size, s->start_drops);
        copy_accepted(&accepted, end.level.lane, OHP_STRIP, start.level.lane);
    }
    return OHP_OK;
}

static ohp_status take_ticks(const ohp_stepper *s, ohp_solver *solver, size_t sample, ohp_error *error) {
    for (size_t due = ohp_bank_ticks_due(&solver->bank, sample + 1, s->dt); due > 0; due--) {
        ohp_bias bias = ohp_solver_bias(solver, true);
        if (!ohp_bank_tick(&solver->bank, &bias, s->dt)) continue;
        ohp_solver_conductances_changed(solver);
        ohp_bank_track(&solver->bank);
        OHP_TRY(ohp_watch_check(s->watch, error));
    }
    return OHP_OK;
}

ohp_status ohp_stepper_advance(ohp_stepper *s, ohp_solver *solver, size_t sample, ohp_error *error) {
    if (solver->bank.law->tick) return take_ticks(s, solver, sample, error);
    if (!solver->bank.law->flow) return OHP_OK;
    OHP_TRY(s->substeps == OHP_UNSET ? take_controlled_steps(s, solver, error)
                                     : take_fixed_steps(s, solver, error));
    ohp_bank_track(&solver->bank);
    return OHP_OK;
}
