/* A batch of circuits at one instant. Each quantity is worked out on demand, and only if it is stale.
 *
 * With one input and no other source, every voltage is in proportion to that input's. The solution is then kept
 * for one volt and scaled by each member's `level`, so a new input alone costs no solve. Otherwise the level
 * is 1. */
#pragma once

#include "reservoir/circuit/branches.h"
#include "reservoir/circuit/drive.h"

typedef struct {
    const ohp_circuit *circuit;
    const ohp_batch_kernels *kernels;
    size_t width;
    const ohp_drive_config *drives[OHP_MOST_LANES];
    ohp_bank bank;
    ohp_branches branches;
    ohp_star_mesh_state solution;
    bool proportional;
    ohp_lanes level;
    double *asked;             /* of each member's sources in turn */
    double *volts, *scratch;   /* for one member's sources */
    double *rough, *fine;      /* drops per edge: by subtracting voltages, and to their own precision */
    bool wide[OHP_MOST_LANES]; /* whose conductances span too many decades for rough drops to give currents */
    bool any_wide;
    bool held[OHP_MOST_LANES];    /* whose sources are at a compliance limit */
    double range[OHP_MOST_LANES]; /* of the device states */
    unsigned fresh;               /* which quantities are up to date */
} ohp_solver;

ohp_status ohp_solver_start(ohp_arena *arena, const ohp_batch *batch, ohp_solver *solver, ohp_error *error);
/* `input` is per input and member. */
void ohp_solver_set_input(ohp_solver *solver, const double *input);
static inline void ohp_solver_conductances_changed(ohp_solver *solver) { solver->fresh = 0; }

/* The step over which capacitors are solved. */
void ohp_solver_set_step(ohp_solver *solver, const ohp_lanes *h);
/* Sets a step so short that the capacitors keep their charge, which gives the voltages at one time. */
void ohp_solver_stop_time(ohp_solver *solver);
/* Solves with the devices replaced by these tangents, or with NULL, by their conductances again. */
void ohp_solver_use_tangents(ohp_solver *solver, const ohp_tangents *tangents);
/* Takes the present voltages as the capacitors' charges. */
void ohp_solver_charge(ohp_solver *solver);
/* The echoers sample their nodes at the end of a sample, and drive those voltages throughout the next. */
void ohp_solver_sample_echoes(ohp_solver *solver);
void ohp_solver_echo(ohp_solver *solver);

/* Per position in the order of elimination. Multiply by the level. */
const double *ohp_solver_voltages(ohp_solver *solver);
/* The voltage across each edge. Times branches.g, it gives a current only if asked `for_currents`. */
ohp_bias ohp_solver_bias(ohp_solver *solver, bool for_currents);
/* The solver of a batch of circuits. */
static inline ohp_solver *ohp_circuit_solver(const ohp_batch *batch) { return batch->own; }
double ohp_solver_node_voltage(ohp_solver *solver, size_t node, size_t member);
/* Into the network. */
double ohp_solver_terminal_current(ohp_solver *solver, size_t terminal, size_t member);
double ohp_solver_terminal_voltage(ohp_solver *solver, size_t terminal, size_t member);
/* That the inputs' sources give. */
ohp_lanes ohp_solver_power(ohp_solver *solver);
/* The power that may be nothing but rounding, where currents cancel at a source. */
ohp_lanes ohp_solver_power_rounding(ohp_solver *solver);
