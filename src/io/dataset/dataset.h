/* A table as time series. Every command and task reads its data through this, so they share one policy for
 * times, columns and missing values. docs/reference/data-files.md gives it. */
#pragma once

#include "io/time/clock.h"

/* What the user said of the columns. Any field may be zero. */
typedef struct {
    const ohp_list *inputs, *targets; /* patterns; a column that they name is never taken for a time */
    const char *group, *label, *time, *time_format; /* as in ohp_files */
    /* Each row is a sample that a device was given. So a ramp is a signal and no index, and where the times
     * cannot order the rows, the file does. */
    bool is_recording;
    bool in_spec; /* messages name keys, not options */
} ohp_roles;

typedef struct {
    const char *name; /* of its group, or "" */
    size_t first, rows;
} ohp_run_of_rows;

/* In `order`, a row that the file lacks. */
static const size_t OHP_RESTORED = SIZE_MAX;

typedef struct {
    const ohp_table *table;
    ohp_roles roles;
    bool *named;             /* per column: the user named it as a signal */
    bool *spare;             /* per column: it is a time, a counter, a group or a label, and no signal */
    bool *timing;            /* per column: the times were read from it */
    long time, group, label; /* columns, or OHP_UNSET */
    size_t rows;
    size_t *order; /* the table's rows: groups as they first appear, and each in order of time */
    double *times; /* in that order, or NULL */
    ohp_clock clock;
    double time_unit; /* in seconds; NaN if the times are plain counts, or if there are none */
    bool unit_is_stated;
    bool has_schedule; /* some times of the day, the week or the year never have a row */
    size_t count;
    ohp_run_of_rows *series;
} ohp_dataset;

/* Finds the time and the groups, and sorts the rows. The table and the roles' texts must outlive it. */
ohp_status ohp_dataset_open(ohp_arena *arena, const ohp_table *table, const ohp_roles *roles, ohp_dataset *data,
                            ohp_error *error);
/* As ohp_table_select, without the spare columns. A failure blames the patterns. */
ohp_status ohp_dataset_select(ohp_arena *arena, const ohp_dataset *data, const ohp_list *patterns,
                              ohp_columns *columns, ohp_error *error);
/* Failures suggest options such as --time. If the roles came from a spec, this adds the keys to use instead. */
ohp_status ohp_dataset_explain(const ohp_dataset *data, ohp_status status, ohp_error *error);

/* ---- Gaps in time ---- */

/* Where the times keep a regular step, puts back the rows that are missing from it. */
ohp_status ohp_dataset_restore_rows(ohp_arena *arena, ohp_dataset *data, ohp_error *error);
/* The seconds from one row to the next. It needs a `time_unit`, and fails unless the rows are evenly spaced. */
ohp_status ohp_dataset_step(const ohp_dataset *data, double *seconds, ohp_error *error);

/* ---- Missing values ---- */

/* The first three are the words of `fill`, and leave no NaN. The last leaves NaN, in restored rows too. */
typedef enum { OHP_REFUSE_MISSING, OHP_REPEAT_PREVIOUS, OHP_ESTIMATE_MISSING, OHP_MASK_MISSING } ohp_missing;
#define OHP_FILL_WORDS OHP_WORDS("none", "previous", "estimate")

/* Of a signal's real values. It is unknown unless low < high. */
typedef struct {
    double low, high;
} ohp_usual_range;

enum { OHP_SMALLEST_MARKER = 99 };
/* Whether a value only marks a reading as missing: it is an instrument's overload, or a number such as -9999
 * that stands far from the usual ones. */
bool ohp_is_marker(double value, ohp_usual_range usual);

/* From the value of --fill, which may be NULL. */
ohp_status ohp_missing_policy(const char *fill, ohp_missing *policy, ohp_error *error);
/* The first `rows` rows of some columns, in sorted order. An instrument's marker, such as 9.91e37, is a missing
 * value, and a restored row is estimated. *missing, unless NULL, counts the file's own missing values. */
ohp_status ohp_dataset_values(ohp_arena *arena, const ohp_dataset *data, const ohp_columns *columns,
                              size_t rows, ohp_missing policy, double **values, size_t *missing,
                              ohp_error *error);

/* ---- The same choices as keys, beside a `file` key in a spec ---- */

typedef struct {
    const char *time, *time_format;
    int fill;
} ohp_table_keys;

/* For a config whose field `table` is an ohp_table_keys. */
// clang-format off
#define OHP_TABLE_KEYS(config) \
    {.name = "time", .offset = offsetof(config, table.time), .type = OHP_TEXT, \
     .help = "The column of times, or none to take the rows as they come. By default it is found."}, \
    {.name = "time_format", .offset = offsetof(config, table.time_format), .type = OHP_TEXT, \
     .help = "How dates are written, as for strptime. By default, the one common way that fits them all."}, \
    {.name = "fill", .offset = offsetof(config, table.fill), .type = OHP_WORD, .fallback = "none", \
     .help = "A missing value is an error, repeats the one before it, or is estimated from those before it.", \
     .words = OHP_FILL_WORDS}
// clang-format on

static inline ohp_roles ohp_roles_in_spec(const ohp_table_keys *keys, const ohp_list *inputs,
                                          const ohp_list *targets, bool is_recording) {
    return (ohp_roles){.inputs = inputs,
                       .targets = targets,
                       .time = keys->time,
                       .time_format = keys->time_format,
                       .is_recording = is_recording,
                       .in_spec = true};
}
