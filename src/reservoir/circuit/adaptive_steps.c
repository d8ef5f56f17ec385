/* Second-order steps whose lengths follow their error.
 *
 * Capacitors are always implicit. A step of h has three backward Euler stages of h / 2, the last of which
 * corrects the first two, and the size of that correction is their error:
 *     q0 -> q1,   q1 -> q2,   q1 + (q1 - q0) - (q2 - q1) -> q3.
 *
 * Devices move by their law's flow at a fixed voltage, which keeps a state within its limits, and is exact for
 * one that relaxes quickly. An explicit step is the midpoint rule. An implicit one takes the devices through
 * the same three stages as the capacitors, each at the voltages that it ends on. Either way, their error is
 * their distance from Simpson's rule on the voltages at the start, the middle and the end. */
#include <math.h>
#include <string.h>

#include "reservoir/circuit/step_control.h"
#include "reservoir/circuit/stepper.h"

enum { MOST_NEWTON_ITERATIONS = 20 };

/* One step of each member. A member that is not stepping has h = 0, and is put back afterwards. */
typedef struct {
    ohp_stepper *stepper;
    ohp_solver *solver;
    bool implicit, capacitive;
    ohp_lanes h, half;
    ohp_bias start, middle, end;
    ohp_lanes start_power, power[3]; /* at the start, and after each stage */
    ohp_lanes power_rounding;
    ohp_lanes unsolved; /* not 0 where Newton's method gave up */
} step;

OHP_VECTORISED static void copy_where(const ohp_lanes *chosen, const double *from, size_t count,
                                      double *restrict to) {
    for (size_t i = 0; i < count; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++) {
            double taken = from[i + j], kept = to[i + j];
            to[i + j] = chosen->lane[j] != 0 ? taken : kept;
        }
}

static ohp_lanes largest(const double *values, size_t count, size_t width) {
    ohp_lanes most = {0};
    ohp_note_largest(values, count, width, &most);
    return most;
}

static ohp_bias keep_bias(ohp_solver *solver, double *drops) {
    ohp_bias bias = ohp_solver_bias(solver, false);
    bias.drops = memcpy(drops, bias.drops, solver->bank.size * sizeof *drops);
    return bias;
}

/* ---- Stages ---- */

/* Turns `second` into the start of the third stage, and leaves a copy of it in `first`. */
OHP_VECTORISED static void start_third_stage(const double *start, size_t count, double *restrict first,
                                             double *restrict second) {
    for (size_t i = 0; i < count; i++) {
        double q1 = first[i], q2 = second[i];
        second[i] = q1 + ((q1 - start[i]) - (q2 - q1));
        first[i] = q2;
    }
}

/* Takes what is needed from the circuit as it is solved at the end of a stage. */
static void end_stage(step *t, size_t stage) {
    const ohp_stepper *s = t->stepper;
    ohp_branches *b = &t->solver->branches;
    t->power[stage] = ohp_solver_power(t->solver);
    if (s->flows && stage == 0) t->middle = keep_bias(t->solver, s->middle_drops);
    if (s->flows && stage == 2) t->end = ohp_solver_bias(t->solver, false);
    if (!t->capacitive) return;
    ohp_solver_charge(t->solver);
    if (stage == 0) memcpy(s->stage_charges, b->charges, b->charge_count * sizeof *b->charges);
    if (stage == 1) start_third_stage(s->start_charges, b->charge_count, s->stage_charges, b->charges);
}

static void flow(const step *t, const ohp_bias *bias, const ohp_lanes *h) {
    ohp_bank *bank = &t->solver->bank;
    if (t->stepper->flows && ohp_bank_flow(bank, bank->x, bias, h, t->stepper->trial_x))
        ohp_solver_conductances_changed(t->solver);
}

OHP_VECTORISED static void add_to_middle(const step *t, double share, const double *drops) {
    double *restrict middle = t->stepper->middle_drops;
    for (size_t i = 0; i < t->solver->bank.size; i++) middle[i] += share * drops[i];
}

/* With capacitors the devices are moved a second time, because the voltages of the first stage lack half of
 * the correction that the third stage makes. */
static void step_explicitly(step *t) {
    bool corrects = t->capacitive && t->stepper->flows;
    flow(t, &t->start, &t->half);
    end_stage(t, 0);
    if (t->stepper->middle_g)
        memcpy(t->stepper->middle_g, t->solver->bank.g, t->solver->bank.size * sizeof(double));
    flow(t, &t->middle, &t->h);
    if (corrects) add_to_middle(t, -0.5, ohp_solver_bias(t->solver, false).drops);
    if (t->capacitive) end_stage(t, 1);
    end_stage(t, 2);
    if (!corrects) return;
    add_to_middle(t, 0.5, t->end.drops);
    flow(t, &t->middle, &t->h);
}

/* Newton's method, for the voltages at which the devices flow to states that give those same voltages. */
static void solve_stage(step *t, size_t stage, const double *from, double *to) {
    ohp_solver *solver = t->solver;
    ohp_implicit_flow implicit = {.bank = &solver->bank,
                                  .tangents = &t->stepper->tangents,
                                  .from = from,
                                  .h = t->half,
                                  .tolerance = t->stepper->tolerance};
    ohp_implicit_start(&implicit);
    ohp_lanes unsolved;
    const double *drops = NULL;
    for (size_t iteration = 0; iteration < MOST_NEWTON_ITERATIONS; iteration++) {
        ohp_solver_conductances_changed(solver);
        drops = ohp_solver_bias(solver, false).drops;
        if (ohp_implicit_improve(&implicit, drops, iteration, &unsolved)) break;
    }
    for (size_t m = 0; m < solver->width; m++) t->unsolved.lane[m] += unsolved.lane[m];
    end_stage(t, stage);
    ohp_implicit_finish(&implicit, drops, to);
}

/* A state that a jump in conductance holds in place must not be carried past it, so it gets no correction. */
static void step_implicitly(step *t) {
    const ohp_stepper *s = t->stepper;
    const ohp_bank *bank = &t->solver->bank;
    t->unsolved = (ohp_lanes){0};
    memset(s->tangents.slid, 0, bank->size * sizeof *s->tangents.slid);
    solve_stage(t, 0, bank->x, s->middle_x);
    solve_stage(t, 1, s->middle_x, s->trial_x);
    if (!bank->law->jumps) {
        start_third_stage(bank->x, bank->size, s->middle_x, s->trial_x);
        ohp_bank_limit(bank, s->trial_x);
    }
    solve_stage(t, 2, bank->law->jumps ? s->middle_x : s->trial_x, s->trial_x);
}

static void try_step(step *t) {
    const ohp_branches *b = &t->solver->branches;
    for (size_t i = 0; i < OHP_STRIP; i++) t->half.lane[i] = t->h.lane[i] / 2;
    if (t->capacitive) {
        ohp_lanes h;
        for (size_t i = 0; i < OHP_STRIP; i++) h.lane[i] = t->h.lane[i] > 0 ? t->half.lane[i] : b->h.lane[i];
        ohp_solver_set_step(t->solver, &h);
        memcpy(t->stepper->start_charges, b->charges, b->charge_count * sizeof *b->charges);
    }
    if (t->implicit)
        step_implicitly(t);
    else
        step_explicitly(t);
}

/* ---- Errors ---- */

/* With capacitors, the stages have the weights that they have in the charge, so that a brief surge counts in
 * full. Without, this is Simpson's rule. */
static double mean_power(const step *t, size_t m) {
    double middle = t->power[0].lane[m], end = t->power[2].lane[m];
    return t->capacitive ? middle + (end - t->power[1].lane[m]) / 2
                         : (t->start_power.lane[m] + 4 * middle + end) / 6;
}

/* A device that slides at one voltage throughout has the state that the circuit needs of it. Its flow at that
 * voltage would tell nothing. */
static const bool *find_pinned(const step *t) {
    bool *pinned = t->stepper->tangents.slid;
    for (size_t i = 0; i < t->solver->bank.size; i++) {
        double middle = t->middle.drops[i];
        pinned[i] &= fabs(t->start.drops[i] - middle) + fabs(t->end.drops[i] - middle) <
                     100 * OHP_TANGENT_REACH * fabs(middle);
    }
    return pinned;
}

/* The stages never see the conductance at the start, so they miss a device that switches early in the step. By
 * Simpson's rule it passes a charge of h v (g0 - 2 g1 + g2) / 6 too little. This gives the volts that the
 * charge leaves on the capacitance C beside it, of which C / (C + h g2) outlasts the step. */
OHP_VECTORISED static ohp_lanes find_missed_volts(const step *t) {
    const ohp_bank *bank = &t->solver->bank;
    const ohp_branches *b = &t->solver->branches;
    const double *start = t->stepper->start_g, *end = bank->g, *v = t->middle.drops;
    double *restrict missed = t->stepper->middle_g;
    ohp_lanes node = {0};
    for (size_t m = 0; b->circuit->node_capacitors && m < bank->width; m++)
        ohp_lanes_set(&node, bank->width, m, b->configs[m]->capacitance.node);
    for (size_t i = 0; i < bank->size; i += OHP_STRIP) {
        ohp_lanes edge = {0};
        if (b->edge_charges) memcpy(&edge, b->farads + i, sizeof edge);
        for (size_t j = 0; j < OHP_STRIP; j++) {
            double h = t->h.lane[j], farads = node.lane[j] + edge.lane[j], loaded = farads + h * end[i + j];
            double charge = h * v[i + j] * (start[i + j] - 2 * missed[i + j] + end[i + j]) / 6;
            missed[i + j] = charge * farads / (loaded * loaded + 1e-300);
        }
    }
    return largest(missed, bank->size, bank->width);
}

/* A fast capacitor's first step starts from voltages that are about to go. The middle's may then drive a device
 * to its limit, where Simpson's rule agrees. The trapezoid rule does not use them. Its distance is usually
 * three times Simpson's, so a tenth of it counts only in such a case. */
static void check_first_step(const step *t, const ohp_step_control *controls, ohp_lanes *distance) {
    const ohp_bank *bank = &t->solver->bank;
    bool any = false;
    for (size_t m = 0; m < bank->width; m++) any |= controls[m].first_step == 0;
    if (!any) return;
    ohp_substep trapezoid[] = {{.bias = &t->start, .share = 0.5}, {.bias = &t->end, .share = 0.5}};
    ohp_lanes other = ohp_bank_disagreement(bank, bank->x, trapezoid, 2, &t->h, t->stepper->trial_x, NULL);
    for (size_t m = 0; m < bank->width; m++)
        if (controls[m].first_step == 0) distance->lane[m] = fmax(distance->lane[m], other.lane[m] / 10);
}

/* The error of each member's step, over its tolerance. */
static ohp_lanes find_excess(const step *t, const ohp_step_control *controls) {
    const ohp_stepper *s = t->stepper;
    const ohp_bank *bank = &t->solver->bank;
    const ohp_branches *b = &t->solver->branches;
    ohp_substep simpson[OHP_MOST_SUBSTEPS] = {{.bias = &t->start, .share = 1.0 / 6},
                                              {.bias = &t->middle, .share = 2.0 / 3},
                                              {.bias = &t->end, .share = 1.0 / 6}};
    ohp_lanes excess = ohp_bank_disagreement(bank, bank->x, simpson, OHP_MOST_SUBSTEPS, &t->h, s->trial_x,
                                             t->implicit ? find_pinned(t) : NULL);
    ohp_lanes correction = {0}, volts = {0}, missed = {0};
    if (t->capacitive) {
        for (size_t i = 0; i < b->charge_count; i++) s->stage_charges[i] -= b->charges[i];
        correction = largest(s->stage_charges, b->charge_count, bank->width);
        if (!t->implicit) check_first_step(t, controls, &excess);
        if (s->start_g && !t->implicit) missed = find_missed_volts(t);
        volts = largest(b->charges, b->charge_count, bank->width);
    }
    for (size_t m = 0; m < bank->width; m++) {
        double tolerance = s->tolerance.lane[m], other = 0;
        if (t->capacitive) {
            /* What is left after the correction is about its 3/2 power. */
            double scale = fmax(volts.lane[m], s->volts.lane[m]), share = correction.lane[m] / scale;
            /* A transient as short as this step is long gone by the reading, and Simpson's rule sees what it
             * does to the devices. Following each one would trap implicit steps in a filament's chatter. */
            if (t->implicit) share *= pow(fmin(1000 * t->h.lane[m] / controls[m].left, 1), 2);
            other = fmax(share * sqrt(share), missed.lane[m] / scale) / tolerance;
            /* After a fast transient the whole correction may be error, so capacitors get no leeway. */
            if (other > 1) other = fmax(other, OHP_LEEWAY + 1);
        } else if (!bank->law->jumps) {
            /* A device at a fixed voltage moves exactly in a step of any length, but its energy does not. */
            double mean = mean_power(t, m);
            other =
                fabs(mean - t->power[0].lane[m]) / (fabs(mean) + t->power_rounding.lane[m]) / cbrt(tolerance);
        }
        /* For stiff devices, Simpson's rule shows the error of the stages before their correction. */
        if (t->implicit && !bank->law->jumps) tolerance *= 10;
        excess.lane[m] = fmax(excess.lane[m] / tolerance, other);
        if (t->implicit && t->unsolved.lane[m] != 0) excess.lane[m] = 40;
    }
    return excess;
}

/* Each member's stiffness. It is above 1 where an explicit step this long would be unstable, or would lag far
 * behind devices that relax fast. */
static ohp_lanes find_stiffness(const step *t) {
    const ohp_stepper *s = t->stepper;
    const ohp_bank *bank = &t->solver->bank;
    ohp_substep midpoint = {.bias = &t->middle, .share = 1};
    ohp_lanes stiffness = largest(s->tangents.steepness, bank->size, bank->width),
              lag = ohp_bank_disagreement(bank, bank->x, &midpoint, 1, &t->h, s->trial_x, NULL);
    for (size_t m = 0; m < bank->width; m++)
        stiffness.lane[m] = fmax(stiffness.lane[m], lag.lane[m] / (30 * s->tolerance.lane[m]));
    return stiffness;
}

/* ---- Runs of steps ---- */

/* Keeps the step for the members that accept it, and puts the others back. */
static void finish_step(step *t, const ohp_lanes *accepted) {
    ohp_stepper *s = t->stepper;
    ohp_bank *bank = &t->solver->bank;
    ohp_branches *b = &t->solver->branches;
    for (size_t m = 0; m < bank->width; m++)
        if (accepted->lane[m] != 0) s->energy.lane[m] += t->h.lane[m] * mean_power(t, m);
    if (s->flows) copy_where(accepted, s->trial_x, bank->size, bank->x);
    if (t->implicit) copy_where(accepted, bank->g, bank->size, s->implicit_g);
    if (!t->capacitive) return;
    ohp_lanes rejected;
    for (size_t i = 0; i < OHP_STRIP; i++) rejected.lane[i] = accepted->lane[i] == 0;
    copy_where(&rejected, s->start_charges, b->charge_count, b->charges);
}

/* The start of the next step is the end of this one, for the members that are chosen. */
static void move_start(step *t, const ohp_lanes *chosen, const ohp_bias *bias, const ohp_lanes *power) {
    copy_where(chosen, bias->drops, t->solver->bank.size, t->stepper->start_drops);
    copy_where(chosen, bias->level.lane, OHP_STRIP, t->start.level.lane);
    if (t->stepper->start_g) copy_where(chosen, t->solver->bank.g, t->solver->bank.size, t->stepper->start_g);
    copy_where(chosen, power->lane, OHP_STRIP, t->start_power.lane);
}

/* Sets h for the members whose method this is, and returns whether there are any. */
static bool choose_steps(step *t, const ohp_step_control *controls) {
    bool any = false;
    for (size_t m = 0; m < t->solver->width; m++) {
        double h = controls[m].implicit == t->implicit ? ohp_step_control_next(&controls[m]) : 0;
        ohp_lanes_set(&t->h, t->solver->width, m, h);
        any |= h > 0;
    }
    return any;
}

static void start_turn(step *t) {
    ohp_stepper *s = t->stepper;
    ohp_solver *solver = t->solver;
    if (t->capacitive) ohp_solver_stop_time(solver);
    t->start = keep_bias(solver, s->start_drops);
    t->start_power = ohp_solver_power(solver);
    if (s->start_g) memcpy(s->start_g, solver->bank.g, solver->bank.size * sizeof *s->start_g);
    if (!t->capacitive) t->power_rounding = ohp_solver_power_rounding(solver);
    if (!t->implicit) return;
    for (size_t i = 0; i < solver->bank.size; i++)
        s->tangents.v[i] = t->start.drops[i] * t->start.level.lane[i % OHP_STRIP];
    ohp_solver_use_tangents(solver, &s->tangents);
}

/* Explicit steps leave the voltages of a stiff circuit oscillating, so the first implicit one ignores them. */
static void forget_explicit_start(step *t, const ohp_step_control *controls) {
    ohp_lanes first = {0};
    for (size_t m = 0; m < t->solver->width; m++)
        ohp_lanes_set(&first, t->solver->width, m, controls[m].advanced == 0);
    move_start(t, &first, &t->middle, &t->power[0]);
}

/* Far more than any circuit needs unless it oscillates thousands of times in a sample. */
static ohp_status check_work(const step *t, const ohp_step_control *control, size_t m, ohp_error *error) {
    double allowed = 2e5 + 2e3 * (double)t->solver->bank.devices;
    if (control->work < allowed || control->work < allowed * sqrt(1e-5 / t->stepper->tolerance.lane[m]))
        return OHP_OK;
    return ohp_fail(
        error, OHP_FAILED,
        "the devices keep changing within %.1g s, too fast to follow for a dt of %g s; shorten dt or "
        "weaken the drive",
        t->h.lane[m], t->stepper->dt);
}

/* Steps the members whose method this is, until each has finished or has changed to the other. */
static ohp_status take_turn(step *t, ohp_step_control *controls, ohp_error *error) {
    ohp_stepper *s = t->stepper;
    size_t width = t->solver->width;
    start_turn(t);
    for (;;) {
        try_step(t);
        ohp_lanes accepted = {0}, stiffness = {0};
        if (t->implicit) {
            forget_explicit_start(t, controls);
            stiffness = find_stiffness(t);
        }
        ohp_lanes excess = find_excess(t, controls);
        for (size_t m = 0; m < width; m++) {
            double h = t->h.lane[m];
            ohp_lanes_set(&accepted, width, m,
                          h > 0 &&
                              ohp_step_control_judge(&controls[m], h, excess.lane[m], stiffness.lane[m] > 1));
            if (h > 0) OHP_TRY(check_work(t, &controls[m], m, error));
        }
        finish_step(t, &accepted);
        if (!choose_steps(t, controls)) return OHP_OK;
        move_start(t, &accepted, &t->end, &t->power[2]);
        OHP_TRY(ohp_check_progress(s->progress, error));
    }
}

/* With no device flowing, N even steps are wrong by at most 0.06 / N^2 whatever the time constants, and share
 * one elimination. Steps that do not depend on the signal also keep a linear circuit exactly linear, which a
 * readout can tell. */
static ohp_status take_even_steps(step *t, double duration, ohp_error *error) {
    for (size_t taken = 0;; taken++) {
        bool any = false;
        for (size_t i = 0; i < OHP_STRIP; i++) {
            double steps = ceil(0.075 / sqrt(t->stepper->tolerance.lane[i]));
            t->h.lane[i] = (double)taken < steps ? duration / steps : 0;
            any |= t->h.lane[i] > 0;
        }
        if (!any) return OHP_OK;
        try_step(t);
        finish_step(t, &t->h);
        OHP_TRY(ohp_check_progress(t->stepper->progress, error));
    }
}

/* Notes the size of voltage that errors are measured against. A current source can briefly reach a voltage far
 * above its usual one, so its peak only sets a floor, which keeps that size above rounding error. */
static void note_volts(ohp_stepper *s, ohp_solver *solver) {
    ohp_lanes held = largest(solver->branches.charges, solver->branches.charge_count, solver->width);
    for (size_t m = 0; m < solver->width; m++) {
        double share = solver->drives[m]->mode == OHP_BY_VOLTAGE ? 1 : 1e-6;
        s->volts.lane[m] = fmax(s->volts.lane[m], held.lane[m]);
        for (size_t k = 0; k < solver->circuit->inputs; k++)
            s->volts.lane[m] = fmax(s->volts.lane[m], share * fabs(ohp_solver_terminal_voltage(solver, k, m)));
    }
}

static void restore_conductances(ohp_solver *solver) {
    ohp_bank_settle(&solver->bank);
    ohp_solver_conductances_changed(solver);
}

ohp_status ohp_take_adaptive_steps(ohp_stepper *s, ohp_solver *solver, double duration, ohp_error *error) {
    step t = {.stepper = s, .solver = solver, .capacitive = solver->branches.charge_count > 0};
    if (!s->flows) return take_even_steps(&t, duration, error);
    if (s->holds_implicit_g) restore_conductances(solver);
    if (t.capacitive) note_volts(s, solver);
    ohp_step_control controls[OHP_MOST_LANES] = {0};
    for (size_t m = 0; m < solver->width; m++)
        controls[m] = ohp_step_control_start(duration, s->first_step.lane[m]);
    for (size_t turn = 0; choose_steps(&t, controls); turn++, t.implicit = !t.implicit) {
        if (turn > 0) restore_conductances(solver);
        ohp_status status = take_turn(&t, controls, error);
        if (t.implicit) ohp_solver_use_tangents(solver, NULL);
        OHP_TRY(status);
        s->holds_implicit_g = turn > 0;
    }
    for (size_t m = 0; m < solver->width; m++)
        ohp_lanes_set(&s->first_step, solver->width, m, fmax(controls[m].first_step, 1e-9 * s->dt));
    if (!s->holds_implicit_g) return OHP_OK;
    /* A device that slides along a jump has a conductance that its state does not give. */
    ohp_lanes ended_implicitly = {0};
    for (size_t m = 0; m < solver->width; m++)
        ohp_lanes_set(&ended_implicitly, solver->width, m, controls[m].implicit);
    restore_conductances(solver);
    copy_where(&ended_implicitly, s->implicit_g, solver->bank.size, solver->bank.g);
    return OHP_OK;
}
