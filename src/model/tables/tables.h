/* What `fit`, `predict` and `forecast` do between a model and the tables in files. */
#pragma once

#include "model/fit/fit.h"
#include "model/tables/columns.h"

/* Fits a model to files->data. The model remembers the file's columns, and its summary accounts for each. The
 * caller frees it even after a failure. */
ohp_status ohp_fit_table(const ohp_spec *spec, const ohp_files *files, const ohp_options *options,
                         ohp_model **model, ohp_example *example, ohp_error *error);

/* Writes a row of outputs for each row of files->data, or a class for each series. It moves the model. */
ohp_status ohp_predict_table(ohp_model *model, const ohp_files *files, const ohp_options *options,
                             ohp_error *error);

enum { OHP_INTERVAL_COLUMNS = 3 };

typedef struct {
    ohp_histories histories;
    size_t steps;
    double *rows; /* per series and step: the value of each target, then the lows, then the highs */
} ohp_forecasts;

/* Continues each series of files->data, or else those that the model was fitted to. It moves the model. */
ohp_status ohp_forecast_tables(ohp_arena *arena, ohp_model *model, size_t steps, const ohp_files *files,
                               const ohp_options *options, ohp_forecasts *forecasts, ohp_error *error);
/* A NULL path is standard output. */
ohp_status ohp_write_forecasts(const ohp_model *model, const ohp_forecasts *forecasts, const char *path,
                               ohp_error *error);
