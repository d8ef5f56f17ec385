/* An ESN's batch, as the files that step it share it. */
#pragma once

#include "reservoir/device/bank.h"
#include "reservoir/esn/esn.h"
#include "reservoir/state_vector.h"

/* A link, between nodes as the kernels number them. */
typedef struct {
    uint32_t from, to;
    size_t slot; /* among the packed weights */
} ohp_link;

typedef struct {
    const ohp_esn_config *config; /* for the keys that all members share */
    const ohp_net *net;
    const ohp_batch *batch;
    ohp_layer layer;
    double *x, *other, *extra_drive;
    ohp_noise weight_noise, state_noise;
    /* Weights that are not as built: see links.c. */
    ohp_link *links;
    uint32_t *shuffled; /* link numbers: the first few are this step's noisy ones */
    double *changes, *factors;
    bool changes_current;
    ohp_bank wobble;
    double *drops, *first_g;
    ohp_state_vector vector; /* of the nodes and the wobbling devices; unused without them */
    double *stuck_at;        /* per stuck node and member */
    /* Intrinsic plasticity: see plasticity.c. */
    double *slopes, *offsets, *driven, *fired;
    ohp_layer firing;
} ohp_esn_run;

ohp_status ohp_links_start(ohp_arena *arena, ohp_esn_run *run, ohp_error *error);
/* Before a step: sets `changes` and `extra_drive`. Returns whether there is extra drive, which must be cleared
 * after it. */
bool ohp_links_prepare(ohp_esn_run *run, ohp_phase phase);
/* After a step. */
void ohp_links_wobble(ohp_esn_run *run);

ohp_status ohp_plasticity_start(ohp_arena *arena, ohp_esn_run *run, ohp_error *error);
/* Takes each node's total input in `other`, leaves its output in `fired`, and adapts. */
void ohp_plasticity_fire(ohp_esn_run *run);
