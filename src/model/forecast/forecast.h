/* Forecasts: a model runs on its own outputs. */
#pragma once

#include "model/model.h"

/* A forecast that moves this many times the range of its training data has diverged. */
enum { OHP_RUNAWAY_RANGES = 10 };
/* In the model's own units. It rewinds afterwards. *reached is `steps`, or the step at which it diverged. */
ohp_status ohp_model_run_free(ohp_model *model, size_t steps, const double *future, double *values,
                              size_t *reached, ohp_error *error);

/* The arguments of ohp_model_forecast. */
typedef struct {
    size_t steps;
    const double *future;
    double *values, *margins;
} ohp_forecast;

/* From where the model stands. */
ohp_status ohp_forecast_from_here(ohp_model *model, const ohp_forecast *forecast, ohp_error *error);

/* The rows that a forecast follows. */
typedef struct {
    const double *inputs;
    size_t rows;
    bool is_new;            /* the model was not fitted to them, so there must be enough to warm it up */
    bool is_one_of_several; /* so the intervals are scaled to its own errors */
} ohp_past;

/* After settling on those rows from rest. The model is left where it stood. */
ohp_status ohp_forecast_after(ohp_model *model, const ohp_past *past, const ohp_forecast *forecast,
                              ohp_error *error);

/* Keeps the last rows of each series, so that each can be continued, and lists them in about["series"]. */
ohp_status ohp_keep_series(ohp_model *model, const ohp_samples *samples, ohp_error *error);
/* How many of those a forecast continues. It is 1 once the model has moved on. */
size_t ohp_kept_series_count(const ohp_model *model);
/* Continues one of them, or with only one goes on from where the model stands. */
ohp_status ohp_forecast_kept_series(ohp_model *model, size_t index, const ohp_forecast *forecast,
                                    ohp_error *error);
