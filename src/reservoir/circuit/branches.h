/* Turns devices into the branches of a linear network, adding what else a circuit has: faults, noise, contacts,
 * capacitors and echoers. The branches are the devices, then any contacts, then any shunts from each node to
 * the substrate.
 *
 * Over a step h, a capacitor that holds q volts is a conductance C / h in series with q (backward Euler). In
 * an implicit step, a device's tangent adds a like branch: g steepness, in series with v. */
#pragma once

#include "reservoir/circuit/circuit.h"
#include "reservoir/device/implicit.h"

typedef struct {
    const ohp_circuit *circuit;
    size_t width;
    const ohp_circuit_config *configs[OHP_MOST_LANES];
    const double *g;   /* per device, after faults and noise; the bank's own if there are none */
    const double *all; /* per branch; `g` if there is nothing else */
    double *altered, *assembled;
    const ohp_tangents *tangents;    /* NULL but in an implicit step */
    double *slopes;                  /* what they add to each device's conductance */
    double *factors, *noise_factors; /* faults' per device; this sample's noise per device and member */
    uint32_t *shuffled;
    ohp_noise noise;
    bool has_factors, faulty; /* whether `factors` is filled in, and whether the faults have begun */
    ohp_lanes greatest;       /* conductance that a device can have */
    ohp_lanes h;
    /* Per capacitor, the edges' and then the nodes': its capacitance, C / h, and the voltage that it holds.
     * Each part is padded, or empty. */
    double *farads, *companions, *charges;
    size_t edge_charges, charge_count;
    double *sampled, *echoes; /* per echoer: its node's voltage at the end of this sample, and of the last */
    double *fluxes; /* laid out like the capacitors: each branch's conductance times its series voltage */
} ohp_branches;

ohp_status ohp_branches_start(ohp_arena *arena, const ohp_batch *batch, const ohp_bank *bank,
                              ohp_branches *branches, ohp_error *error);
/* Brings faults and noise up to this sample. Returns whether any conductance may have changed. */
bool ohp_branches_begin_sample(ohp_branches *branches, const ohp_batch *batch, ohp_phase phase);
/* Fills `g` and `all`. */
void ohp_branches_assemble(ohp_branches *branches, const ohp_bank *bank);
/* Sets the currents that the capacitors, echoers and tangents inject into an eliminated network. */
void ohp_branches_inject(const ohp_branches *branches, const ohp_batch_kernels *kernels,
                         ohp_star_mesh_state *solution);
/* These two keep the present voltages: across the capacitors, and at the echoers' nodes. */
void ohp_branches_charge(ohp_branches *branches, const ohp_batch_kernels *kernels,
                         const ohp_star_mesh_state *solution);
void ohp_branches_sample_echoes(ohp_branches *branches, const double *voltages);
