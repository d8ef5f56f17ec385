/* Lets one model serve series of unlike size. With `scale_series: N`, each series that is forecast is first
 * standardised by its own first N rows. No later row counts, so no prediction depends on what it predicts. */
#pragma once

#include "model/model.h"

/* Fills in a scale per input, then per target. A signal that is not both is left as it is. */
void ohp_measure_series(const ohp_signals *signals, size_t first_rows, const double *inputs, size_t rows,
                        ohp_series_scale *scales);
/* Returns `converted`, which may be `values`. */
double *ohp_to_model_units(const ohp_series_scale *scales, size_t columns, const double *values, size_t rows,
                           double *converted);
void ohp_to_series_units(const ohp_series_scale *scales, size_t columns, double *values, size_t rows);

/* Whether some series varies far less than all do together, so that one scale may not suit it. */
bool ohp_series_differ_in_size(const ohp_signals *signals, const ohp_samples *samples);
/* A copy with each series in the model's units. */
ohp_status ohp_scale_each_series(ohp_arena *arena, const ohp_signals *signals, size_t first_rows,
                                 const ohp_samples *samples, ohp_samples *scaled, ohp_error *error);
