/* Solves one least-squares problem under many ridges, and picks among them by time-ordered validation. */
#pragma once

#include "train/readout.h"

typedef struct {
    const ohp_learner *learner;
    const double *scales; /* per feature: what multiplies the ridge */
    /* `folds` + 1 factors of consecutive rows, one after the other. All but the first are held out in turn. */
    double *factors;
    size_t folds, held_out;             /* the second counts their rows */
    double *residuals;                  /* per fold and target: the squared error that no weights can remove */
    double *factor, *block, *penalties; /* scratch */
} ohp_ridge_path;

/* Allocates the scratch, and with `standardise` measures the scales. They are otherwise 1. */
ohp_status ohp_ridge_path_start(ohp_arena *arena, bool standardise, ohp_ridge_path *path, ohp_error *error);
/* Makes path->factor the first factor with the learner's penalties for `ridge`, which is NaN for none, and with
 * `further` on every feature but the constant. */
ohp_status ohp_ridge_path_penalise(const ohp_ridge_path *path, double ridge, double further, ohp_error *error);
/* Chooses each target's ridge, and leaves the weights that it gives on all the rows. *chosen is the first's. */
ohp_status ohp_ridge_path_choose(const ohp_ridge_path *path, double *chosen, ohp_error *error);
/* Fills in the ridge of the learner's validation, and sets each fold's loss to its squared error. `ridge` is
 * NaN if it is to be chosen. */
ohp_status ohp_ridge_path_validate(const ohp_ridge_path *path, double ridge, ohp_error *error);
