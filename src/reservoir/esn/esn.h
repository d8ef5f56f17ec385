/* The echo state network: x = (1 - a) x + a f(W x + Win u + bias). */
#pragma once

#include "numeric/sparse.h"
#include "reservoir/reservoir.h"

typedef enum { OHP_UNIFORM, OHP_NORMAL, OHP_SIGN, OHP_CONSTANT } ohp_distribution;
enum { OHP_DISCRETE, OHP_ONE_HOP };
enum { OHP_AT_ZERO, OHP_AT_RANDOM };
/* Firing a node takes about as long as this many links, and handing work to a nearby core as that many. */
enum { OHP_LINKS_PER_NODE = 3, OHP_LINKS_PER_PART = 2500 };

typedef struct {
    double rate;
    long steps;
    double mean, deviation;
} ohp_plasticity_config;

extern const ohp_kind ohp_plasticity_kind;

typedef struct {
    long units;
    ohp_choice topology;
    ohp_file weights, input_weights, bias_weights;
    double spectral_radius, weight_scale, input_scaling, input_fraction, bias_scaling, readout_fraction;
    int activation, initial_state, propagation;
    int cycles, loops; /* false, true or OHP_UNSET */
    bool conservative;
    ohp_choice wobble;
    ohp_noise_config weight_noise, state_noise;
    ohp_plasticity_config plasticity;
} ohp_esn_config;

/* An ESN's structure. The weights are as drawn or given; each member scales them. */
typedef struct {
    ohp_sparse matrix;
    double radius; /* of the matrix, if any member needs it */
    ohp_sliced packed;
    size_t padded;          /* the number of nodes as the kernels count them */
    uint32_t *position;     /* of each node among those */
    uint32_t *sensed_nodes; /* in ascending order */
    double *input_weights, *bias;
    ohp_faults faults;
    long longest_chain; /* in links; OHP_UNSET if there is a cycle or a loop */
} ohp_net;

/* The matrix, after the restrictions. */
ohp_status ohp_esn_matrix(ohp_arena *arena, const ohp_esn_config *config, ohp_seed seed, ohp_sparse *matrix,
                          ohp_error *error);
/* Saves the matrix, or loads it. */
ohp_status ohp_esn_archive_matrix(ohp_arena *arena, const ohp_archive *archive, ohp_sparse *matrix,
                                  ohp_error *error);
/* The length of the longest chain into each node. Fails, blaming `field`, if there is a cycle or
 * a forbidden loop. */
ohp_status ohp_esn_levels(const ohp_sparse *matrix, bool loops_allowed, const void *field, uint32_t *level,
                          ohp_error *error);
void ohp_draw_weights(ohp_random *random, ohp_distribution distribution, double *weights, size_t count);

ohp_status ohp_esn_build(ohp_arena *arena, const void *config, ohp_structure *structure, ohp_error *error);
/* What a member multiplies the matrix by. */
double ohp_esn_gain(const ohp_esn_config *config, const ohp_net *net);
/* The spectral radius that the weights are scaled to, or NaN for none. */
double ohp_esn_radius(const ohp_esn_config *config);
double ohp_esn_bias_gain(const ohp_esn_config *config);

ohp_status ohp_esn_start(ohp_arena *arena, ohp_batch *batch, ohp_error *error);
ohp_status ohp_esn_step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error);
ohp_variables ohp_esn_variables(ohp_batch *batch, size_t member);
extern const ohp_reservoir_kind ohp_esn;
extern const ohp_metric ohp_longest_chain;
void ohp_esn_report(const ohp_batch *batch, size_t member, ohp_outcome *outcome);
void ohp_esn_branch_noise(ohp_batch *batch, uint64_t sequence);
ohp_status ohp_esn_archive(ohp_batch *batch, const ohp_archive *archive, ohp_error *error);
