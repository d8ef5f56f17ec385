/* Forecasts from many origins among the held-out rows. Their errors at each lead give a model its intervals. */
#pragma once

#include "model/model.h"

typedef struct {
    ohp_model *model;
    const ohp_examples *examples;
    size_t first;             /* held-out row */
    size_t leads, spacing;    /* steps in a forecast, and rows between origins */
    double *values;           /* scratch for one forecast */
    double *squares, *counts; /* of the scaled errors, per lead and target */
} ohp_backtest;

ohp_status ohp_backtest_start(ohp_arena *arena, ohp_model *model, const ohp_examples *examples, size_t first,
                              ohp_backtest *test, ohp_error *error);
/* The model has just predicted the rows before `origin`. */
ohp_status ohp_backtest_from(ohp_backtest *test, size_t origin, ohp_error *error);
/* Sets the model's margins. `predicted` is as in ohp_held_out. */
ohp_status ohp_backtest_finish(const ohp_backtest *test, const double *predicted, double *nmse,
                               ohp_error *error);
/* The half-width for the first row of a forecast, judged on one series from the model's `outputs` for its
 * `inputs`, from row `first` on. NaN if the target is no input or the rows are too few. */
double ohp_series_margin(const ohp_model *model, const double *inputs, const double *outputs, size_t first,
                         size_t rows, size_t target);
/* Half the width of the 95% interval of each of a forecast's values. */
void ohp_forecast_margins(const ohp_model *model, const double *values, size_t steps, double *margins);
