/* The linear part of a forecaster: how many past samples the readout sees, and how far their
 * weights are shrunk. */
#pragma once

#include "model/fit/training_data.h"

enum { OHP_USUAL_LAGS = 13 }; /* a year of months, and one more for its trend */

double ohp_lag_penalty(double lag_ridge, size_t lag);

/* `model` is linear, and has the most lags worth trying. With `fixed_count`, only their penalty is chosen. */
ohp_status ohp_choose_lags(ohp_model *model, const ohp_examples *examples, bool fixed_count, size_t *lags,
                           double *lag_ridge, ohp_error *error);
