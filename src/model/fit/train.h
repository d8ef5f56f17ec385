/* Trains a model whose settings are all known, and scores it on the way. */
#pragma once

#include "model/model.h"

/* How the weights learnt from the first four fifths of the examples did on the rest. */
typedef struct {
    size_t first;      /* the first held-out row */
    double *predicted; /* scaled, for that row and each after it */
    double nmse;
    double lasting_ridge; /* a larger forecast_ridge, if the final weights need one to stay in range; or 0 */
    double free_nmse;     /* of forecasts as long as the back-test's; NaN if the model cannot run free */
} ohp_held_out;

/* Has the model's readout learn from some rows, and finish. */
ohp_status ohp_model_learn(ohp_model *model, const ohp_examples *examples, size_t first, size_t end,
                           ohp_error *error);
typedef struct {
    bool ridge_was_chosen;       /* by tuning, which may have made it tiny */
    double least_forecast_ridge; /* if above 0, forecast_ridge is chosen among 0, and some from this up */
} ohp_open_choices;

/* Leaves the model as it stands after the last row, with weights learnt from every example. */
ohp_status ohp_model_train(ohp_arena *arena, ohp_model *model, const ohp_examples *examples,
                           ohp_open_choices open, ohp_held_out *held_out, ohp_error *error);
/* The mean over the targets of squared error over variance, on the examples from `first` on that
 * have a prediction. */
double ohp_examples_nmse(const ohp_examples *examples, size_t first, const double *predicted);
