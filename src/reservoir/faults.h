/* Permanent faults. This says how many of each there are and picks them; each kind of reservoir
 * gives them meaning. */
#pragma once

#include "base/arena.h"
#include "base/param.h"
#include "base/random.h"
#include "numeric/kernels.h"

enum { OHP_ANY_NODE, OHP_SENSED_NODES, OHP_UNSENSED_NODES };

typedef struct {
    long at;
    double dead_nodes, stuck_nodes, cut_links, shorted_links, stuck_devices, dead_sensors, drift;
    int among;
} ohp_faults_config;

extern const ohp_kind ohp_faults_kind;

typedef struct {
    size_t count;
    const uint32_t *items;
} ohp_picked;

typedef struct {
    size_t at;
    ohp_picked dead_nodes, stuck_nodes, cut_links, shorted_links, stuck_devices;
    const double *drift; /* per link, the log of its growth in one step; NULL without drift */
    bool any, on_links;
} ohp_faults;

/* What can fail. */
typedef struct {
    size_t nodes, links, devices;
    const bool *sensed, *spared; /* per node; the second may be NULL */
} ohp_fault_candidates;

/* The field of a fault inside the reservoir, as opposed to in its sensors, or NULL if there is none. */
const double *ohp_inner_fault(const ohp_faults_config *config);
ohp_status ohp_faults_pick(ohp_arena *arena, const ohp_faults_config *config, const ohp_fault_candidates *parts,
                           ohp_seed seed, ohp_faults *faults, ohp_error *error);
/* `amount` is a count, or below 1 a share, of `total` items. A larger amount picks the same items and more. */
ohp_status ohp_pick(ohp_arena *arena, const double *amount, size_t total, ohp_random random, ohp_picked *picked,
                    ohp_error *error);

/* What drift has multiplied each link by at this step, and 0 for a cut or shorted one. `factors` is padded. */
void ohp_faults_factors(const ohp_faults *faults, size_t step, size_t links, const ohp_dense_kernels *kernels,
                        double *factors);
