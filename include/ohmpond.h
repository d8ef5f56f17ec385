/* Ohmpond: a simulator and test bench for reservoir computing on unreliable nanoscale hardware.
 *
 * The library never prints or exits. A call that can fail returns a status and describes the failure in
 * the ohp_error it is given. Arrays are row-major, (time, channel). Objects are independent of each other,
 * so different threads may use different objects at once. Every free function accepts NULL. */
#ifndef OHMPOND_H
#define OHMPOND_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum {
    OHP_OK,
    OHP_BAD_INPUT, /* a spec, file or argument is wrong */
    OHP_TOO_LARGE, /* the job does not fit in memory */
    OHP_FAILED,    /* anything else: a full disk, a run that diverged */
    OHP_CANCELLED, /* the progress callback asked to stop */
} ohp_status;

typedef struct {
    ohp_status status;
    char message[1024]; /* the file, the place and the cause */
    const void *blame;  /* for the library's own use */
} ohp_error;

/* Called on the caller's thread several times a second. Return false to cancel. */
typedef bool ohp_progress(void *context, size_t done, size_t total);

/* Processes that share a study, and a way to pass bytes between them, such as MPI. Both functions are called
 * from several threads at once. Messages from one rank to one channel must arrive in order. */
typedef struct {
    int rank, size;
    void *context;
    void (*send)(void *context, int rank, int channel, const void *bytes, size_t size);
    /* A waiting message from any rank, in memory from malloc(), or NULL at once if there is none. */
    void *(*receive)(void *context, int channel, size_t *size);
} ohp_cluster;

/* Zero is the default of every field, and NULL stands for all defaults. */
typedef struct {
    int threads;          /* default: the cores this process may use */
    const char *encoding; /* of text tables, as iconv names it; default UTF-8 */
    ohp_progress *progress;
    void *context;
    const ohp_cluster *cluster; /* rank 0 calls ohp_run, and the others call ohp_serve */
} ohp_options;

typedef enum { OHP_AS_TEXT, OHP_AS_JSON } ohp_style;
/* In place of the path of a table to write, "-" is standard output as CSV, and this is the same as JSON. */
#define OHP_JSON_OUTPUT "-.json"

const char *ohp_version(void);
/* The cores this process may use: those of its affinity mask, within its control group's quota. */
size_t ohp_cores(void);
/* Seconds on a steady clock, to time progress by. */
double ohp_now(void);

/* Describes a block, kind or key, or all of them if `topic` is NULL. The caller frees *text with free(). */
ohp_status ohp_help(const char *topic, ohp_style style, char **text, ohp_error *error);

/* ---- Specs: the settings of a study or a reservoir ---- */

typedef struct ohp_spec ohp_spec;

/* Reads a YAML file. Paths in it are relative to it. */
ohp_status ohp_spec_read(const char *path, ohp_spec **spec, ohp_error *error);
/* Reads YAML text. Paths in it are relative to the working directory. */
ohp_status ohp_spec_parse(const char *yaml, ohp_spec **spec, ohp_error *error);
/* Overrides one key by its dotted path, as in "reservoir.units=500". The value is YAML. */
ohp_status ohp_spec_set(ohp_spec *spec, const char *assignment, ohp_error *error);
/* Gives a key that takes a file a copy of this table instead. `names` is NULL, or has one per column, such as
 * from, to and weight for a list of links. */
ohp_status ohp_spec_set_array(ohp_spec *spec, const char *key, const double *values, size_t rows,
                              size_t columns, const char *const *names, ohp_error *error);
/* Whether reading `input`, which may be a folder, a pattern or FILE:FIRST-LAST, reads the file at `path`. */
bool ohp_input_includes(const char *input, const char *path);
/* Whether any of its values is a path to this existing file, which writing an output there would destroy. */
bool ohp_spec_names_file(const ohp_spec *spec, const char *path);
void ohp_spec_free(ohp_spec *spec);

/* A device of your own: a conductance that depends on one state x. Its functions fill arrays of `count`
 * devices, where keys[k][i] is key k of device i. They may be called from several threads at once. */
typedef struct {
    const char *name;
    double value, min, max; /* the default and the range; both ends zero for any number */
} ohp_device_key;

typedef struct {
    const char *name; /* stored trials know the law only by this, so change it when the law changes */
    const ohp_device_key *keys;
    size_t key_count;          /* at most 16 */
    double low, high, initial; /* of the state */
    void (*conductance)(size_t count, const double *const *keys, const double *x, double *siemens);
    void (*rate)(size_t count, const double *const *keys, const double *x, const double *volts, double *dx_dt);
} ohp_device;

/* Makes it the kind of a device block, such as "reservoir.device", for studies and simulations; a model
 * cannot hold it. The device and the spec must outlive all that is built from them. */
ohp_status ohp_spec_set_device(ohp_spec *spec, const char *key, const ohp_device *device, ohp_error *error);

/* ---- Reservoirs: inputs in, sensed states out ---- */

typedef struct ohp_reservoir ohp_reservoir;

/* Builds the spec's reservoir, at rest, for `inputs` input channels. The spec may be freed afterwards. */
ohp_status ohp_reservoir_create(const ohp_spec *spec, size_t inputs, const ohp_options *options,
                                ohp_reservoir **reservoir, ohp_error *error);
/* The number of sensed values in one row of states. */
size_t ohp_reservoir_features(const ohp_reservoir *reservoir);
/* Continues for `steps` samples; row t of `states` has seen row t of `inputs`. Allocates nothing. */
ohp_status ohp_reservoir_advance(ohp_reservoir *reservoir, const double *inputs, size_t steps, double *states,
                                 ohp_error *error);
void ohp_reservoir_free(ohp_reservoir *reservoir);

/* The files of one simulation. Any may be NULL. */
typedef struct {
    const char *data;    /* inputs; without it, the spec's `source` drives the reservoir */
    const char *states;  /* the sensed states, as .npy or a text table */
    const char *network; /* the links, as an edge list */
    const char *devices; /* a circuit's device states at each step */
    const char *figures; /* a folder for drawings of the run */
    const char *input, *time, *time_format, *fill; /* the columns of `data`, as in ohp_files */
} ohp_simulation;

/* Drives the spec's reservoir and writes the files. The caller frees *summary with free(). */
ohp_status ohp_simulate(const ohp_spec *spec, const ohp_simulation *files, const ohp_options *options,
                        ohp_style style, char **summary, ohp_error *error);
/* Writes the spec's circuit and its drive as a netlist for ngspice. `data` is as in ohp_simulation. */
ohp_status ohp_export_spice(const ohp_spec *spec, const char *data, const char *path,
                            const ohp_options *options, ohp_error *error);

/* The same with a choice of columns. It reads `files->data`, and writes none of the other files. */
ohp_status ohp_export_netlist(const ohp_spec *spec, const ohp_simulation *files, const char *path,
                              const ohp_options *options, ohp_error *error);

/* Solves a text maze with a grid of memristors. `figure` is an SVG file to draw, or NULL. The caller frees
 * *text. */
ohp_status ohp_solve_maze(const char *path, const char *figure, const ohp_options *options, ohp_style style,
                          char **text, ohp_error *error);

/* ---- Models: a reservoir and a readout, trained on your data ---- */

typedef struct ohp_model ohp_model;

/* Sequences, one after the other. Each starts from rest, and has its own washout. */
typedef struct {
    const double *inputs;
    size_t input_count;
    /* A row per row of the inputs, or with the key `pooling` per sequence. NaN is a missing value. NULL makes
     * the inputs the targets. */
    const double *targets;
    size_t target_count;
    const size_t *lengths;
    size_t sequences;
    const size_t *sources;    /* per target: the input that it is, or input_count for none; may be NULL */
    const char *const *names; /* of the inputs, then of any targets; may be NULL */
} ohp_samples;

/* Chooses what the spec leaves open, and trains. `spec` may be NULL; see `ohmpond help model`. The model keeps
 * nothing of its arguments, and is left as it stands after the last row. */
ohp_status ohp_model_fit(const ohp_spec *spec, const ohp_samples *samples, const ohp_options *options,
                         ohp_model **model, ohp_error *error);
size_t ohp_model_inputs(const ohp_model *model);
size_t ohp_model_targets(const ohp_model *model);
/* The number of values in one row of states. */
size_t ohp_model_features(const ohp_model *model);
size_t ohp_model_horizon(const ohp_model *model);
/* Its names, settings and held-out scores. The caller frees *text with free(). */
ohp_status ohp_model_describe(const ohp_model *model, ohp_style style, char **text, ohp_error *error);
void ohp_model_free(ohp_model *model);

/* Puts the model at rest, with fresh noise. The four calls after it continue from where the model stands, and
 * take only the progress callback from their options. */
void ohp_model_reset(ohp_model *model);
/* Output row t predicts the target at row t + horizon. It allocates nothing, so one step at a time suits a
 * control loop. */
ohp_status ohp_model_predict(ohp_model *model, const double *inputs, size_t steps, double *outputs,
                             const ohp_options *options, ohp_error *error);
/* The same, but it gives the reservoir's states. */
ohp_status ohp_model_transform(ohp_model *model, const double *inputs, size_t steps, double *states,
                               const ohp_options *options, ohp_error *error);
/* Goes on learning, with an rls or lms readout. Row t of `targets` is the output wanted after row t of
 * `inputs`, so it is already shifted by the horizon. */
ohp_status ohp_model_partial_fit(ohp_model *model, const double *inputs, const double *targets, size_t steps,
                                 const ohp_options *options, ohp_error *error);
/* Predicts the next `steps` rows, and leaves the model where it stood. If some inputs are not targets, `future`
 * gives them for the first steps - horizon of those rows; its other columns are ignored. `margins`, which may
 * be NULL, gets half the width of each value's 95% interval. A forecast that diverges fails. */
ohp_status ohp_model_forecast(ohp_model *model, size_t steps, const double *future, double *values,
                              double *margins, const ohp_options *options, ohp_error *error);
/* How many series the model was fitted to, or 1 once it has moved on. The second call continues one of them,
 * counted from 0, with intervals that are scaled to that series' own errors. */
size_t ohp_model_series(const ohp_model *model);
ohp_status ohp_model_forecast_series(ohp_model *model, size_t index, size_t steps, const double *future,
                                     double *values, double *margins, const ohp_options *options,
                                     ohp_error *error);
/* These make a pass, ohp_model_predict or ohp_model_transform, from rest or from where the model stands, and
 * leave it where it stood. From rest, the outputs for the first `warm_up` rows are NaN. */
typedef ohp_status ohp_model_pass(ohp_model *model, const double *inputs, size_t steps, double *rows,
                                  const ohp_options *options, ohp_error *error);
ohp_status ohp_model_from_rest(ohp_model *model, ohp_model_pass *pass, const double *inputs, size_t steps,
                               double *rows, const ohp_options *options, ohp_error *error);
ohp_status ohp_model_from_here(ohp_model *model, ohp_model_pass *pass, const double *inputs, size_t steps,
                               double *rows, const ohp_options *options, ohp_error *error);
/* Runs each sequence from rest, and gives its last row of outputs. Train with `pooling` on targets that are 1
 * for a sequence's class and 0 for the others; the largest score then names the class. */
ohp_status ohp_model_classify(ohp_model *model, const double *inputs, const size_t *lengths, size_t sequences,
                              double *scores, const ohp_options *options, ohp_error *error);

/* A model file holds everything, with the present state, and needs no other file. */
ohp_status ohp_model_save(const ohp_model *model, const char *path, ohp_error *error);
ohp_status ohp_model_load(const char *path, const ohp_options *options, ohp_model **model, ohp_error *error);
/* A text of the caller's own, which is saved with the model. It must be UTF-8, and is at first "". */
ohp_status ohp_model_set_note(ohp_model *model, const char *note, ohp_error *error);
const char *ohp_model_note(const ohp_model *model);
/* Saves to memory, and loads from it. The caller frees *bytes with free(). */
ohp_status ohp_model_to_bytes(const ohp_model *model, char **bytes, size_t *size, ohp_error *error);
ohp_status ohp_model_from_bytes(const char *bytes, size_t size, const ohp_options *options, ohp_model **model,
                                ohp_error *error);
/* Writes a trained echo state network as one C file that never allocates. */
ohp_status ohp_export_c(const ohp_model *model, const char *path, ohp_error *error);

/* The files of `fit`, `predict` and `forecast`, and which of their columns are what. Any may be NULL. */
typedef struct {
    const char *data, *future, *output;
    const char *figures;        /* a folder */
    const char *input, *target; /* comma-separated names or numbers from 1, with * as a wildcard */
    const char *group, *label;  /* one column each: it separates the series, or gives each its class */
    const char *time;           /* one column, or "none"; by default it is found */
    const char *time_format;    /* as for strptime */
    const char *fill;           /* for a missing input: "previous" or "estimate" */
} ohp_files;

/* These do what the commands do. The last two leave the model where it stood. */
ohp_status ohp_fit_file(const ohp_spec *spec, const ohp_files *files, const ohp_options *options,
                        ohp_model **model, ohp_error *error);
ohp_status ohp_predict_file(ohp_model *model, const ohp_files *files, const ohp_options *options,
                            ohp_error *error);
ohp_status ohp_forecast_file(ohp_model *model, size_t steps, const ohp_files *files, const ohp_options *options,
                             ohp_error *error);

/* What those calls do about gaps in time, for arrays. Given rising times, which for dates are seconds since
 * 1970, the first finds the row of each once the rows that are missing from a regular step are put back. The
 * second replaces each NaN by a forecast from the values before it in its column. */
ohp_status ohp_place_times(const double *times, size_t rows, bool are_dates, size_t *places, ohp_error *error);
ohp_status ohp_estimate_missing(double *values, size_t rows, size_t columns, ohp_error *error);
/* Fails if rising times keep another step than those that a model was `fitted` to. */
ohp_status ohp_check_time_step(const double *times, size_t rows, const double *fitted, size_t fitted_rows,
                               bool are_dates, ohp_error *error);
/* Finds the times in CSV text of `rows` rows below a header, and gives them in the text's order. They are NaN
 * unless a column is written as dates or named as a time. */
ohp_status ohp_parse_times(const char *csv, size_t rows, double *times, bool *are_dates, ohp_error *error);
/* Whether any value is an instrument's marker, such as 9.9e37 or -9999. Unless it is NULL, `blanked` is a copy
 * of the values, and gets NaN for each. */
bool ohp_blank_markers(const double *values, size_t rows, size_t columns, double *blanked);

/* ---- Signals ---- */

typedef struct {
    size_t rows, input_count, target_count;
    /* Target row t is wanted after input row t, and is NaN until the task's longest delay has passed. The
     * caller frees both with free(). */
    double *inputs, *targets;
} ohp_generated;

/* The washout, training and test rows of the spec's task, as that repeat of its first cell gets them. Without a
 * task, the spec's source. */
ohp_status ohp_generate(const ohp_spec *spec, size_t repeat, const ohp_options *options,
                        ohp_generated *generated, ohp_error *error);

/* ---- Studies: train and score, once or over a sweep ---- */

typedef struct ohp_results ohp_results;

/* Runs the trials that `folder` does not hold yet, then writes its tables and report. With a NULL folder it
 * uses NAME-results, after the spec's file, or NAME-results-2 and so on if that holds another study. */
ohp_status ohp_run(const ohp_spec *spec, const char *folder, const ohp_options *options, ohp_results **results,
                   ohp_error *error);
/* Runs trials for rank 0 of the options' cluster, with the same spec, until its ohp_run ends. Failures go to
 * it. */
void ohp_serve(const ohp_spec *spec, const ohp_options *options);
/* Which columns of a lab recording are what: comma-separated names or numbers from 1, with * as a wildcard. */
typedef struct {
    const char *path, *input, *states;
    const char *exclude; /* taken out of `states`; may be NULL */
} ohp_recording;

/* Measures what a recorded device can compute. `spec` may set `task` and `readout` keys. With a folder it also
 * writes a report there. The caller frees *summary with free(). */
ohp_status ohp_score_recording(const ohp_spec *spec, const ohp_recording *recording, const char *folder,
                               const ohp_options *options, ohp_style style, char **summary, ohp_error *error);
/* Rewrites the tables and the report of a folder from its stored trials. */
ohp_status ohp_report(const char *folder, ohp_results **results, ohp_error *error);
/* The number of cells: combinations of a case and swept values, in the order of summary.csv. */
size_t ohp_results_cells(const ohp_results *results);
/* A metric's mean over a cell's successful trials, or NaN if there is none. */
double ohp_results_mean(const ohp_results *results, size_t cell, const char *metric);
/* Summarises the results as the command does. The caller frees *text with free(). */
ohp_status ohp_results_describe(const ohp_results *results, ohp_style style, char **text, ohp_error *error);
void ohp_results_free(ohp_results *results);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
