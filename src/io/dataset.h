/* A table as time series: its rows sorted by group and time, and its columns sorted into signals and the rest.
 */
#pragma once

#include "io/time/clock.h"

typedef struct {
    const char *name; /* of its group, or "" */
    size_t first, rows;
} ohp_run_of_rows;

typedef struct {
    const ohp_table *table;
    bool *named;         /* per column: asked for by name as a signal, so it is not taken for a time */
    bool *spare;         /* per column: it is a time, a counter, a group or a label, and no signal */
    bool *timing;        /* per column: the times were read from it */
    ohp_columns targets; /* if the other signals are to be their inputs */
    long time, group;
    size_t *order; /* the table's rows: groups as they first appear, and each in order of time */
    double *times; /* in that order, or NULL */
    ohp_clock clock;
    size_t count;
    ohp_run_of_rows *series;
} ohp_dataset;

ohp_status ohp_dataset_read(ohp_arena *arena, const char *path, const char *encoding, ohp_dataset *data,
                            ohp_error *error);
/* Keeps columns that are named without a wildcard from being taken for times. */
ohp_status ohp_dataset_reserve(ohp_dataset *data, const ohp_list *patterns, ohp_error *error);
/* Finds one column that is no signal. With a NULL pattern it is OHP_UNSET. */
ohp_status ohp_dataset_set_aside(ohp_dataset *data, const char *pattern, long *column, ohp_error *error);
/* Finds the time and the groups, and sorts the rows. The arguments are as in ohp_files. */
ohp_status ohp_dataset_arrange(ohp_arena *arena, ohp_dataset *data, const char *group, const char *time,
                               const char *time_format, ohp_error *error);

/* As ohp_table_select, without the spare columns. */
ohp_status ohp_dataset_select(ohp_arena *arena, const ohp_dataset *data, const ohp_list *patterns,
                              ohp_columns *columns, ohp_error *error);

typedef enum { OHP_REFUSE_MISSING, OHP_FILL_MISSING, OHP_MASK_MISSING } ohp_missing;
/* Some columns, in sorted order. *missing counts the values that were filled in or left NaN. */
ohp_status ohp_dataset_values(ohp_arena *arena, const ohp_dataset *data, const ohp_columns *columns,
                              ohp_missing policy, double **values, size_t *missing, ohp_error *error);
