/* A readout learns weights w so that [1, input, state] w is near the targets. Rows stream through
 * it in blocks. */
#pragma once

#include "base/archive.h"
#include "base/metric.h"
#include "base/param.h"
#include "base/progress.h"
#include "numeric/qr.h"

extern const ohp_family ohp_readouts;

/* The keys of every readout. */
typedef struct {
    bool include_input;
} ohp_readout_config;

/* Scores weights that were fitted without the last `held_out` rows. */
typedef ohp_status ohp_loss(void *context, const double *weights, size_t held_out, double *loss,
                            ohp_error *error);

enum { OHP_MOST_FOLDS = 5 };

/* Makes a ridge readout score itself in place of learning weights. The later half of the rows is cut into
 * folds, and each is predicted by a fit to all the rows before it. All the targets share one ridge. */
typedef struct {
    size_t folds;
    bool is_rough; /* only every second power of ten is tried */
    double ridge;  /* the best, if it was automatic. A value above 0 beforehand is where to start looking */
    size_t rows;   /* that were predicted */
    double loss;   /* the logarithm of their mean squared error */
    double losses[OHP_MOST_FOLDS]; /* the same for each fold */
} ohp_validation;

/* One readout in training. */
typedef struct {
    const ohp_qr *qr;        /* the shape: feature 0 is the constant */
    const bool *starts_unit; /* per feature, as in train/scales.h */
    const void *config;
    size_t rows, seen; /* in all, and so far */
    double *weights;   /* features x padded targets */
    ohp_job_progress *progress;
    ohp_loss *loss; /* that chooses an automatic ridge; NULL for the squared error on the held-out rows */
    void *loss_context;
    ohp_validation *validation; /* may be NULL */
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
    /* Leaves the weights, and may add to the outcome, which may be NULL. Unless it has chosen a ridge, it may
     * then go on learning. */
    ohp_status (*finish)(ohp_learner *learner, ohp_outcome *outcome, ohp_error *error);
    /* Saves or loads what further learning needs beside the weights. Only online readouts have it. */
    ohp_status (*archive)(ohp_learner *learner, const ohp_archive *archive, ohp_error *error);
} ohp_readout;

static inline bool ohp_is_exempt(const ohp_learner *learner, size_t feature) {
    return feature > 0 && feature <= learner->exempt;
}

static inline size_t ohp_padded_targets(const ohp_qr *qr) { return ohp_round_up(qr->targets, OHP_STRIP); }

/* Gives `count` padded rows of outputs, for rows of features that are a stride apart. */
void ohp_apply_weights(const ohp_qr *qr, const double *weights, const double *rows, size_t count,
                       double *outputs);
/* Lays out one row of a block to learn from: the features, which may be in place, the targets, then zeros. */
void ohp_lay_example(const ohp_qr *qr, const double *features, const double *targets, double *row);

/* For readouts that end with a factor [R | Z]. Each copies Z to `weights`, and solves there. */
void ohp_solve_exactly(const ohp_qr *qr, const double *factor, double *weights);
ohp_status ohp_solve_shortest(const ohp_learner *learner, const double *factor, ohp_error *error);
/* Fails if the states were not finite. */
ohp_status ohp_check_factor(const ohp_qr *qr, const double *factor, ohp_error *error);

/* ---- Ridge regression ---- */

typedef struct {
    double ridge;    /* NaN for `auto` */
    int standardise; /* false, true or OHP_UNSET */
} ohp_ridge_config;

/* NULL if the readout is of another kind. */
const ohp_ridge_config *ohp_ridge_keys(const ohp_choice *readout);
/* The weights of a readout that has just finished with a given ridge, under a further one on every feature. */
ohp_status ohp_solve_with_further_ridge(const ohp_learner *learner, double further, double *weights,
                                        ohp_error *error);
/* ridge x 10^decades, with the digits that a person would write. */
double ohp_shift_ridge(double ridge, int decades);
