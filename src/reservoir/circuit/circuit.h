/* A network of devices that obeys Kirchhoff's laws, driven through some nodes and grounded at others. */
#pragma once

#include "reservoir/circuit/network.h"
#include "reservoir/reservoir.h"

enum { OHP_BY_VOLTAGE, OHP_BY_CURRENT };

typedef struct {
    int mode;
    double gain;
    ohp_list offset;
    double compliance;
    bool floats_at_zero;
} ohp_drive_config;

typedef struct {
    double node, edge;
} ohp_capacitance_config;

typedef struct {
    double fraction;
    ohp_list nodes;
    double resistance, gain;
} ohp_echo_config;

typedef struct {
    long units;
    ohp_choice network, device, electrodes, sense;
    ohp_list inputs, grounds;
    ohp_drive_config drive;
    double contact_resistance;
    ohp_capacitance_config capacitance;
    ohp_echo_config echo;
    ohp_noise_config conductance_noise;
    double dt;
    long substeps;
    double tolerance;
} ohp_circuit_config;

/* A circuit's structure. */
typedef struct {
    ohp_network network;
    uint32_t *electrodes; /* their nodes; NULL if the spec numbers nodes directly */
    size_t electrode_count;
    uint32_t *terminals; /* the nodes of the inputs, then of the grounds */
    size_t inputs, terminal_count;
    bool *is_terminal, *is_floating; /* per node; a floating one has no path to a terminal */
    ohp_faults faults;
    bool *is_dead;
    ohp_picked echoers;
    bool edge_capacitors, node_capacitors;
    const double *capacitances; /* per edge, where the network gives them */
    size_t contacts;            /* one per terminal, or none */
    bool shunts; /* whether each node has a branch to the substrate, which is the last terminal */
    ohp_star_mesh star_mesh;
    const struct ohp_sensor *sensor;
    const void *sensing;    /* what the sensor prepared */
    const uint32_t *probed; /* the node of each feature, if the sensor reads voltages */
} ohp_circuit;

extern const ohp_reservoir_kind ohp_circuit_kind;
extern const ohp_family ohp_electrode_layouts;
extern const ohp_kind ohp_drive_kind;

ohp_status ohp_circuit_build(ohp_arena *arena, const void *config, ohp_structure *structure, ohp_error *error);
/* The length of a sample. */
double ohp_circuit_dt(const ohp_circuit_config *config);
/* Whether anything but its terminals drives it. */
static inline bool ohp_has_inner_sources(const ohp_circuit *circuit) {
    return circuit->edge_capacitors || circuit->node_capacitors || circuit->echoers.count;
}

/* Places the electrodes and the terminals, and checks that each input leads somewhere. */
ohp_status ohp_place_terminals(ohp_arena *arena, const ohp_circuit_config *config, ohp_circuit *circuit,
                               ohp_error *error);
/* Checks that the numbers are below `limit` and distinct, and marks them. `what` is "node" or "electrode". */
ohp_status ohp_claim_numbers(const ohp_list *numbers, size_t limit, const char *what, bool *claimed,
                             ohp_error *error);

/* ---- spice.c: a circuit as a netlist ---- */

/* Prints a lone circuit, at rest, and its drive as a netlist for ngspice. It prints the sensed nodes'
 * voltages (or all nodes', if the sensor reads currents) at the end of each sample. No text of the user's
 * appears in it. */
ohp_status ohp_print_spice(FILE *stream, const ohp_batch *batch, const double *inputs, size_t steps,
                           ohp_error *error);
