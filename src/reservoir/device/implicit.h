/* The devices' side of an implicit step, in which each flows for h seconds at the voltage v that it ends on.
 *
 * That makes each device a nonlinear resistor, i(v) = G(flow(x, v, h)) v. Newton's method replaces each by a
 * tangent, the circuit solves those, and so on until every device is on its curve. All that this needs from a
 * law is its flow and its conductance.
 *
 * Where G jumps, the curve is taken to rise steeply through every value between. A device that the circuit
 * holds on that rise slides: its state stays at the jump, and its conductance is whatever keeps it there. A
 * sharp threshold in a fast rate acts alike. */
#pragma once

#include "reservoir/device/bank.h"

/* With g from the bank, i(u) = g u + g steepness (u - v). Each is per device and member. */
typedef struct {
    double *v, *steepness;
    bool *slid; /* set for a device that ends a flow sliding; the caller clears it */
} ohp_tangents;

typedef struct {
    ohp_bank *bank;
    const ohp_tangents *tangents;
    const double *from; /* the states at the start */
    ohp_lanes h;
    ohp_lanes tolerance; /* of a current, against itself */
} ohp_implicit_flow;

static inline bool ohp_may_step_implicitly(const ohp_bank *bank) { return bank->adaptive && bank->law->flow; }

/* A tangent at v is the chord from v (1 - reach) to v (1 + reach), and is taken as exact between them. */
static const double OHP_TANGENT_REACH = 1e-8;

/* Takes the tangents at the voltages that they hold, which are the first guess. */
void ohp_implicit_start(const ohp_implicit_flow *flow);
/* Given the voltages that the tangents lead to, moves each tangent that has strayed from its curve there.
 * `unsolved` counts those per member. Returns whether there were none. */
bool ohp_implicit_improve(const ohp_implicit_flow *flow, const double *drops, size_t iteration,
                          ohp_lanes *unsolved);
/* Gives the states at those voltages, and sets the bank's conductances. `to` may be flow->from. */
void ohp_implicit_finish(const ohp_implicit_flow *flow, const double *drops, double *to);
