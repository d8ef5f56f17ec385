/* Trains a model whose settings are all known, and examines it on the way. */
#pragma once

#include "model/fit/training_data.h"

/* How the weights learnt from the first four fifths of the examples did on the rest. */
typedef struct {
    size_t first;      /* the first held-out row */
    double *predicted; /* scaled, for that row and each after it */
    double nmse;
    double lasting_ridge; /* a larger forecast_ridge, if the final weights need one to stay in range; or 0 */
    double free_nmse;     /* of forecasts as long as the back-test's; NaN if the model cannot run free */
} ohp_exam;

/* Leaves the model as it stands after the last row, with weights learnt from every example. If `least` is above
 * 0, it chooses forecast_ridge among 0, and some from `least` up. */
ohp_status ohp_model_train(ohp_arena *arena, ohp_model *model, const ohp_course *course, double least,
                           ohp_exam *exam, ohp_error *error);
/* The mean over the targets of squared error over variance, on the examples from `first` on that have a
 * prediction. */
double ohp_course_nmse(const ohp_course *course, size_t first, const double *predicted);
/* Goes on learning, with an online readout. Row t of `targets` is what should follow row t of `inputs`. */
ohp_status ohp_model_update(ohp_model *model, const double *inputs, const double *targets, size_t steps,
                            ohp_error *error);
