/* Takes a model through time. */
#pragma once

#include "model/model.h"

/* What every public call that takes steps does first. */
void ohp_model_begin(ohp_model *model, size_t steps, const ohp_options *options);

/* Both of these work in the model's own units, which with `scale_series` are not those of any series. */

/* Finds the outputs of the steps just observed, which lie from `place` in the trainer's rows. `outputs`
 * may be NULL. */
void ohp_model_emit(ohp_model *model, size_t place, size_t steps, double *outputs);
/* Observes and emits any number of steps. It allocates nothing. */
ohp_status ohp_model_run(ohp_model *model, const double *inputs, size_t steps, double *outputs,
                         ohp_error *error);

/* The rest work in the units of the series that the model is on, and check what goes in and comes out. */

/* Puts the model at rest, on the series that has these rows. */
void ohp_model_start_series(ohp_model *model, const double *inputs, size_t rows);
/* Either of `outputs` and `states` may be NULL. It allocates nothing. */
ohp_status ohp_model_advance(ohp_model *model, const double *inputs, size_t steps, double *outputs,
                             double *states, ohp_error *error);
/* Makes NaN of the outputs for the first rows from rest, in which the model is still warming up. */
void ohp_blank_warm_up(const ohp_model *model, size_t rows, double *outputs);
/* Runs each sequence from rest, and gives its last row of outputs. */
ohp_status ohp_model_score_sequences(ohp_model *model, const double *inputs, const size_t *lengths,
                                     size_t sequences, double *scores, ohp_error *error);
/* Goes on learning, with an online readout. Row t of `targets` is what should follow row t of `inputs`. */
ohp_status ohp_model_update(ohp_model *model, const double *inputs, const double *targets, size_t steps,
                            ohp_error *error);
