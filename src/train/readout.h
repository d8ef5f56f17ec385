/* A readout learns weights w so that [1, input, state] w is near the targets. Rows stream through it in blocks.
 */
#pragma once

#include "base/archive.h"
#include "base/metric.h"
#include "base/param.h"
#include "base/watch.h"
#include "numeric/qr.h"

extern const ohp_family ohp_readouts;

/* The keys of every readout. */
typedef struct {
    bool include_input;
} ohp_readout_config;

/* Gives the loss of weights that were fitted without the last `held_out` rows. */
typedef ohp_status ohp_judge(void *context, const double *weights, size_t held_out, double *loss,
                             ohp_error *error);

typedef struct {
    const ohp_qr *qr; /* the shape: feature 0 is the constant */
    const void *config;
    size_t rows, seen; /* in all, and so far */
    double *weights;   /* features x padded targets */
    ohp_watch *watch;
    ohp_judge *judge; /* NULL to judge by the error on the held-out rows */
    void *judging;
    void *own;
    size_t exempt; /* this many features after the constant have the penalties below, in place of the ridge */
    const double *penalties;
} ohp_learner;

typedef struct {
    ohp_kind kind;
    /* How many features x features arrays it needs at once. */
    size_t (*squares)(const void *config);
    ohp_status (*start)(ohp_arena *arena, ohp_learner *learner, ohp_error *error);
    /* `block` is as ohp_qr_absorb takes it, and may be destroyed. */
    void (*learn)(ohp_learner *learner, double *block, size_t rows);
    /* Leaves the weights, and may add to the outcome. */
    ohp_status (*finish)(ohp_learner *learner, ohp_outcome *outcome, ohp_error *error);
    /* Saves or loads what further learning needs beside the weights. Only online readouts have it. */
    ohp_status (*archive)(ohp_learner *learner, const ohp_archive *archive, ohp_error *error);
} ohp_readout;

/* Whether this is ridge regression with a penalty still to be chosen. Any other readout may go on learning
 * after it has finished. */
bool ohp_readout_is_automatic(const ohp_choice *readout);
/* The factor, penalties included, of a ridge readout that was given its penalty and has just finished. */
const double *ohp_ridge_factor(const ohp_learner *learner);

static inline double ohp_penalty(const ohp_learner *learner, size_t feature, double ridge) {
    return feature > 0 && feature <= learner->exempt ? learner->penalties[feature - 1] : ridge;
}

static inline size_t ohp_padded_targets(const ohp_qr *qr) { return ohp_round_up(qr->targets, OHP_STRIP); }

/* Gives `count` padded rows of outputs, for rows of features that are `stride` apart. */
void ohp_apply_weights(const ohp_qr *qr, const double *weights, const double *rows, size_t stride, size_t count,
                       double *outputs);
/* Lays out one row of a block to learn from: the features, which may be in place, the targets, then zeros. */
void ohp_lay_example(const ohp_qr *qr, const double *features, const double *targets, double *row);

/* Scratch space for solving one problem at several ridges. */
typedef struct {
    const ohp_learner *learner;
    double *factor, *block, *penalties;
} ohp_ladder;

ohp_ladder ohp_ladder_start(ohp_arena *arena, const ohp_learner *learner);
/* The weights that `factor` gives once the learner's penalties for this ridge are added to it. */
ohp_status ohp_ladder_solve(const ohp_ladder *ladder, const double *factor, double ridge, double *weights,
                            ohp_error *error);

/* For readouts that end with a factor [R | Z]. Each copies Z to `weights`, and solves there. */
void ohp_solve_exactly(const ohp_qr *qr, const double *factor, double *weights);
ohp_status ohp_solve_shortest(const ohp_learner *learner, const double *factor, ohp_error *error);
/* Fails if the states were not finite. */
ohp_status ohp_check_factor(const ohp_qr *qr, const double *factor, ohp_error *error);
