#include "reservoir/device/implicit.h"

#include <math.h>
#include <string.h>

/* Few devices need a search at once, so they are taken in short spans. */
enum { SPAN = 32, MOST_HALVINGS = 60 };

/* The solver needs a positive slope, so no tangent is flatter than a tenth of its conductance. */
static const double LEAST_STEEPNESS = -0.9;

typedef struct {
    const ohp_implicit_flow *flow;
    ohp_span span;
    size_t first, count; /* the count leaves out the bank's padding */
    double h[SPAN];
    double *v, *g, *steepness; /* of the tangents */
} devices;

/* Returns false past the last. */
static bool take_devices(const ohp_implicit_flow *flow, size_t first, devices *d) {
    const ohp_bank *bank = flow->bank;
    if (first >= bank->size) return false;
    d->flow = flow;
    d->first = first;
    d->count = ohp_min(SPAN, bank->devices * bank->width - first);
    ohp_bank_span(bank, first, &d->span);
    d->span.count = ohp_min(SPAN, d->span.count);
    for (size_t i = 0; i < SPAN; i++) d->h[i] = flow->h.lane[i % OHP_STRIP];
    d->v = flow->tangents->v + first;
    d->steepness = flow->tangents->steepness + first;
    d->g = bank->g + first;
    return true;
}

/* The states and conductances that the devices reach at `factor` times these voltages. */
OHP_VECTORISED static void respond(const devices *d, const double *volts, double factor, double *restrict x,
                                   double *restrict g) {
    double v[SPAN];
    for (size_t i = 0; i < d->span.count; i++) v[i] = factor * volts[i];
    memcpy(x, d->flow->from + d->first, d->span.count * sizeof *x);
    ohp_bank_flow_span(d->flow->bank, &d->span, d->first, v, d->h, x);
    d->span.law->conductance(&d->span, x, g);
}

OHP_VECTORISED static void take_tangents(const devices *d) {
    double x[SPAN], below[SPAN], above[SPAN];
    respond(d, d->v, 1 - OHP_TANGENT_REACH, x, below);
    respond(d, d->v, 1 + OHP_TANGENT_REACH, x, above);
    for (size_t i = 0; i < d->count; i++) {
        double g = (below[i] + above[i]) / 2,
               steepness = (above[i] - below[i]) / (2 * OHP_TANGENT_REACH * g + 1e-300);
        d->g[i] = g;
        d->steepness[i] = steepness > LEAST_STEEPNESS ? steepness : LEAST_STEEPNESS;
    }
}

static inline bool within_reach(const devices *d, size_t i, double u) {
    return fabs(u - d->v[i]) <= OHP_TANGENT_REACH * fabs(d->v[i]);
}

static inline double tangent_current(const devices *d, size_t i, double u) {
    return d->g[i] * (u + d->steepness[i] * (u - d->v[i]));
}

void ohp_implicit_start(const ohp_implicit_flow *flow) {
    devices d;
    for (size_t first = 0; take_devices(flow, first, &d); first += SPAN) take_tangents(&d);
}

/* Where a curve bends up and away from its tangent, the voltage u that the circuit found is too far along
 * it: far up an exponential, or past a jump. The next tangent is taken instead where the curve meets a load
 * line, through the circuit's point and of slope -g. Bisection between `near` and `far` finds that, to
 * within `slack` amperes. */
static void find_load_points(const devices *d, const double *u, const double *slack, double *near,
                             double *far) {
    double middle[SPAN] = {0}, x[SPAN], g[SPAN];
    for (size_t halving = 0; halving < MOST_HALVINGS; halving++) {
        bool any = false;
        for (size_t i = 0; i < d->count; i++) {
            middle[i] = (near[i] + far[i]) / 2;
            if (fabs(far[i] - near[i]) < OHP_TANGENT_REACH * fabs(middle[i])) near[i] = far[i] = middle[i];
            any |= near[i] != far[i];
        }
        if (!any) return;
        respond(d, middle, 1, x, g);
        for (size_t i = 0; i < d->count; i++) {
            if (near[i] == far[i]) continue;
            double over = g[i] * middle[i] - tangent_current(d, i, u[i]) + d->g[i] * (middle[i] - u[i]);
            bool met = fabs(over) <= slack[i], beyond = (over > 0) == (u[i] > d->v[i]);
            if (met || beyond) far[i] = middle[i];
            if (met || !beyond) near[i] = middle[i];
        }
    }
}

bool ohp_implicit_improve(const ohp_implicit_flow *flow, const double *drops, size_t iteration,
                          ohp_lanes *unsolved) {
    double share = ldexp(0.5, -(int)iteration); /* the longer it takes, the closer the load points are found */
    bool solved = true;
    *unsolved = (ohp_lanes){0};
    devices d;
    for (size_t first = 0; take_devices(flow, first, &d); first += SPAN) {
        const double *u = drops + first;
        double x[SPAN], g[SPAN], near[SPAN], far[SPAN], slack[SPAN];
        bool any = false;
        respond(&d, u, 1, x, g);
        for (size_t i = 0; i < d.count; i++) {
            double over = g[i] * u[i] - tangent_current(&d, i, u[i]), moved = u[i] - d.v[i];
            bool strayed = !within_reach(&d, i, u[i]) &&
                           fabs(over) > flow->tolerance.lane[i % OHP_STRIP] * g[i] * fabs(u[i]) + 1e-300;
            slack[i] = share * d.g[i] * (2 + d.steepness[i]) * fabs(moved);
            far[i] = strayed ? u[i] : d.v[i];
            near[i] = (moved > 0 ? over : -over) > slack[i] ? d.v[i] : far[i];
            if (strayed) unsolved->lane[i % flow->bank->width]++;
            any |= strayed;
        }
        if (!any) continue;
        solved = false;
        find_load_points(&d, u, slack, near, far);
        memcpy(d.v, near, d.count * sizeof *near);
        take_tangents(&d);
    }
    return solved;
}

/* For a device whose curve bends within its tangent's reach, the voltage cannot tell the state. It
 * is found by bisection, as the first that has the conductance in d->g. */
static void find_sliding_states(const devices *d, const bool *sliding, double *x) {
    double under[SPAN], over[SPAN], middle[SPAN], g[SPAN];
    respond(d, d->v, 1 - OHP_TANGENT_REACH, under, g);
    respond(d, d->v, 1 + OHP_TANGENT_REACH, over, g);
    for (size_t halving = 0; halving < MOST_HALVINGS; halving++) {
        bool any = false;
        for (size_t i = 0; i < d->span.count; i++) {
            middle[i] = (under[i] + over[i]) / 2;
            any |= sliding[i] && middle[i] != under[i] && middle[i] != over[i];
        }
        if (!any) break;
        d->span.law->conductance(&d->span, middle, g);
        for (size_t i = 0; i < d->count; i++) (g[i] < d->g[i] ? under : over)[i] = middle[i];
    }
    for (size_t i = 0; i < d->count; i++) x[i] = sliding[i] ? over[i] : x[i];
}

void ohp_implicit_finish(const ohp_implicit_flow *flow, const double *drops, double *to) {
    devices d;
    for (size_t first = 0; take_devices(flow, first, &d); first += SPAN) {
        const double *u = drops + first;
        double x[SPAN], g[SPAN];
        bool sliding[SPAN] = {0}, any = false;
        respond(&d, u, 1, x, g);
        for (size_t i = 0; i < d.count; i++) {
            double needed = within_reach(&d, i, u[i]) && u[i] != 0 ? tangent_current(&d, i, u[i]) / u[i] : g[i];
            sliding[i] =
                d.steepness[i] > 0 && fabs(needed - g[i]) > 0.1 * flow->tolerance.lane[i % OHP_STRIP] * g[i];
            d.g[i] = sliding[i] ? needed : g[i];
            d.v[i] = sliding[i] ? d.v[i] : u[i];
            flow->tangents->slid[first + i] |= sliding[i];
            any |= sliding[i];
        }
        if (any) find_sliding_states(&d, sliding, x);
        memcpy(to + first, x, d.span.count * sizeof *x);
    }
}
