#include "reservoir/circuit/step_control.h"

#include <math.h>

/* In seconds. A rate that is exponential in the voltage can need steps nearly this short. */
static const double SHORTEST_STEP = 1e-250;
/* A step aims at this share of the tolerance, so that few are rejected. */
static const double USUAL_AIM = 0.6, STEPS_AT_FIRST_AIM = 3;
/* Amounts of work, each counted in explicit steps. */
static const double FIRST_PATIENCE = 64, IMPLICIT_COST = 12, MOST_CREDIT = 1000;

ohp_step_control ohp_step_control_start(double duration, double first_step) {
    return (ohp_step_control){.left = duration, .wanted = first_step, .patience = FIRST_PATIENCE};
}

/* A whole number of even steps would make the error jump with the input, and a readout sees that as noise. So
 * each step is the wanted one, w, but for the last two. They share the time L that is left so that their error,
 * a^3 + b^3, is L w^2, as if L / w steps could be taken. */
double ohp_step_control_next(const ohp_step_control *c) {
    if (c->left <= c->wanted) return c->left;
    if (c->left >= 2 * c->wanted) return c->wanted;
    double steps = c->left / c->wanted;
    return c->wanted * (steps + sqrt((4 - steps * steps) / 3)) / 2;
}

static void start_turn(ohp_step_control *c, bool implicit) {
    c->implicit = implicit;
    c->tries = c->advanced = 0;
}

/* The first implicit step is as long as the whole explicit turn, so it grows with each turn that fails. */
static void consider_implicit(ohp_step_control *c) {
    if (c->tries < c->patience) return;
    bool slow = c->advanced > 0 && c->left > 4 * c->advanced;
    c->explicit_step = c->advanced / c->tries;
    c->credit = c->patience / 2;
    if (slow) c->wanted = c->advanced;
    start_turn(c, slow);
}

static void consider_explicit(ohp_step_control *c, double gained) {
    c->credit = fmin(c->credit + gained / c->explicit_step - IMPLICIT_COST, MOST_CREDIT + c->patience / 2);
    if (c->credit > 0 || c->left == 0) return;
    c->patience *= 2;
    start_turn(c, false);
}

/* Steps that followed the size of each input would also add noise. So the first step of a sample follows only
 * the average of past samples. Its error may stray from USUAL_AIM by a factor of OHP_LEEWAY, and becomes the
 * aim of the next few, which are then much the same in every sample too. */
static bool choose_next(ohp_step_control *c, double h, double excess) {
    bool first = c->first_step == 0;
    double guess = c->wanted;
    if (c->work == 0) c->aim = ohp_clamp(excess, USUAL_AIM / OHP_LEEWAY, USUAL_AIM * OHP_LEEWAY);
    bool accepted = excess <= fmax(1, c->aim / USUAL_AIM) || h <= SHORTEST_STEP;
    if (!accepted || c->work >= STEPS_AT_FIRST_AIM) c->aim = USUAL_AIM;
    c->wanted = fmax(h * ohp_clamp(cbrt(c->aim / excess), 0.1, 4), SHORTEST_STEP);
    if (!first || !accepted) return accepted;
    /* Where the sample's end cut the step short, its error says little about the guess. */
    c->first_step = h < guess && c->wanted >= h ? fmax(c->wanted, guess) : c->wanted;
    c->first_step *= pow(USUAL_AIM / c->aim, 0.01);
    return true;
}

bool ohp_step_control_judge(ohp_step_control *c, double h, double excess, bool stiff) {
    /* A member whose states have become NaN must finish too. */
    bool accepted = choose_next(c, h, isnan(excess) ? 0 : excess);
    c->tries++;
    c->work += c->implicit ? IMPLICIT_COST : 1;
    if (accepted) {
        c->left -= h;
        c->advanced += h;
    }
    if (c->implicit)
        consider_explicit(c, accepted && stiff ? h : 0);
    else
        consider_implicit(c);
    return accepted;
}
