/* What a model remembers of the file that it was fitted to, so that it can find the same things in another. */
#pragma once

#include "io/dataset/dataset.h"
#include "model/model.h"

/* Where a series stands at the end of its data. */
typedef struct {
    const char *name;
    const double *inputs; /* its last rows */
    size_t rows;
    double end; /* the time of the last, or NaN */
} ohp_series_end;

/* A file's inputs, as a model takes them. */
typedef struct {
    ohp_dataset data;
    double *inputs;
} ohp_feed;

/* Adds the columns, the clock and the end of each series to model->about. */
ohp_status ohp_remember_file(ohp_model *model, const ohp_files *files, const ohp_feed *feed,
                             const ohp_columns *inputs, ohp_error *error);
/* Reads the model's inputs from `path`, or with `known_only` just those that it does not predict. */
ohp_status ohp_read_feed(ohp_arena *arena, const ohp_model *model, const char *path, const ohp_files *files,
                         const char *encoding, bool known_only, ohp_feed *feed, ohp_error *error);

/* The series that an output file continues, and the names of its group and time columns, which may be NULL. */
typedef struct {
    const char *group, *time;
    ohp_clock clock;
    size_t count;
    ohp_series_end *series;
} ohp_histories;

/* Lists the series of `feed`, or with NULL those that the model was fitted to. */
ohp_status ohp_find_histories(ohp_arena *arena, const ohp_model *model, const ohp_feed *feed,
                              ohp_histories *histories, ohp_error *error);
