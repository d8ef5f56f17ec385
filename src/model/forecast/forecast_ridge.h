/* The weights that predict one step best can run away once their output is fed back. So a forecast that strays
 * is taken over by others, under a further penalty: the model's forecast_ridge. */
#pragma once

#include "model/model.h"

/* A closed loop's error is noisy, so a stiffer readout must halve it. */
static inline bool ohp_forecasts_better(double nmse, double than) { return nmse < than / 2; }
/* Beyond this, a ridge leaves little but the mean. */
static inline bool ohp_leaves_a_fit(const ohp_model *model, double ridge) {
    return ridge <= (double)model->learner->seen;
}

/* Finds the weights under forecast_ridge. This and the next need the readout to have just finished. */
ohp_status ohp_solve_for_forecasts(ohp_model *model, ohp_error *error);
/* If a long forecast from where the model stands diverges, finds the first larger forecast_ridge, from `least`
 * up, under which it does not. Otherwise, or if there is none, *lasting is 0. The forecast weights must be
 * solved again afterwards. */
ohp_status ohp_find_lasting_ridge(ohp_model *model, const ohp_examples *examples, double least, double *lasting,
                                  ohp_error *error);
