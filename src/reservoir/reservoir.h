/* What every reservoir offers. A read-only structure is built once. A batch then carries members that share it,
 * and differ in their per-member keys, through time side by side. */
#pragma once

#include <stdio.h>

#include "base/archive.h"
#include "base/metric.h"
#include "base/param.h"
#include "base/pool.h"
#include "base/progress.h"
#include "base/random.h"
#include "base/thread_tuner.h"
#include "reservoir/delay_line.h"
#include "reservoir/faults.h"
#include "reservoir/noise.h"

extern const ohp_family ohp_reservoirs;

typedef struct {
    long taps, stride;
} ohp_delay_config;

typedef struct {
    ohp_noise_config noise;
    long bits;
    ohp_list range;
} ohp_sensing_config;

/* The keys of every kind of reservoir. */
typedef struct {
    double leak_rate;
    ohp_noise_config input_noise;
    ohp_delay_config input_delay;
    ohp_sensing_config sensing;
    ohp_faults_config faults;
} ohp_reservoir_config;

/* What a reservoir is built and run with, besides its keys. */
typedef struct {
    ohp_seed seed;
    size_t inputs;
    double bytes_per_pair; /* that the readout will need, per pair of features */
    const ohp_kernels *kernels;
    ohp_pool *pool;
    ohp_job_progress *progress;
    ohp_archive archive; /* building saves what it generates here, or loads it in place of generating it */
    /* For the frozen control. A batch with `averages_devices` keeps each device's mean conductance. One with
     * `frozen_from` holds its devices at the means of that batch, which has the same members (the same configs,
     * by address) or more. */
    bool averages_devices;
    const struct ohp_batch *frozen_from;
} ohp_setup;

typedef struct {
    const struct ohp_reservoir_kind *kind;
    ohp_setup setup;
    size_t features;
    const uint32_t *sensed; /* which of a step's values each feature is; NULL if they are in order */
    /* Per feature: whether its physical unit may differ from that of the one before. NULL if all share one. */
    const bool *starts_unit;
    const void *own;
    size_t taps, tap_stride; /* it is given u(t), u(t - stride), ...: this many samples of each input */
    bool has_devices;        /* it is a circuit, or has one inside */
    bool is_bounded;         /* its features lie in [-1, 1] */
    size_t fault_step;       /* the first step that a fault affects, or SIZE_MAX */
    size_t inputs;           /* that the kind takes: each of the setup's, at each of its own taps */
    const ohp_reservoir_config *common; /* for the keys that are not per member */
    ohp_picked dead_sensors;
    size_t most_parts; /* that threads could gain by splitting a step into */
} ohp_structure;

typedef struct ohp_batch {
    const ohp_structure *structure;
    const ohp_batch_kernels *kernels;
    size_t count, width;
    ohp_choice members[OHP_MOST_LANES]; /* the last fills any spare lanes */
    double *input;                      /* this step's, per input and member */
    ohp_noise input_noise, sensor_noise;
    ohp_lanes leak;
    ohp_delay_line delayed;      /* without taps if there is no input delay */
    double *filtered, *observed; /* each NULL unless its stage is needed */
    size_t step;                 /* how many have been taken */
    ohp_thread_tuner tuner;
    size_t parts; /* that this step may be split into */
    void *own;
} ohp_batch;

/* The numbers that hold a member's memory: variable i is values[index[i] * width]. */
typedef struct {
    double *values;
    const uint32_t *index; /* NULL if they are in order */
    size_t count;
    double range;      /* the size of a large change */
    double step_error; /* the share of the range by which a step may be wrong, where the error sets the steps */
    bool is_discrete;  /* some of them flip at random, and cannot change by a little */
} ohp_variables;

/* One of the keys that matter most. `fit` searches it unless it is given. */
typedef struct ohp_tunable {
    const char *key;   /* its dotted path */
    double value;      /* in effect, even if the key has no fixed default; NaN if no one number is */
    const char *range; /* in YAML, as a study's search would have it. It suits inputs of unit size */
    struct ohp_tunable *next;
} ohp_tunable;

typedef struct {
    ohp_arena *arena; /* which records a refusal */
    const char *path; /* of the reservoir's block */
    ohp_tunable **first;
} ohp_tunables;

typedef struct ohp_reservoir_kind {
    ohp_kind kind;
    /* Fills in `features`, `sensed` and `own`, from the keys that are not per member. */
    ohp_status (*build)(ohp_arena *arena, const void *config, ohp_structure *structure, ohp_error *error);
    ohp_status (*start)(ohp_arena *arena, ohp_batch *batch, ohp_error *error);
    /* Takes batch->input, and points *values at the result. It allocates nothing. */
    ohp_status (*step)(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error);
    /* The caller may change them before the next step. */
    ohp_variables (*variables)(ohp_batch *batch, size_t member);
    const char *(*name_feature)(ohp_arena *arena, const ohp_structure *structure, size_t feature);
    /* A lone member's links, as a table that a spec can name. */
    void (*print_links)(FILE *stream, const ohp_batch *batch);
    /* Adds what it has to say about a member's run. May be NULL. */
    void (*report)(const ohp_batch *batch, size_t member, ohp_outcome *outcome);
    /* Saves or loads all that a lone member's next step depends on. May be NULL. */
    ohp_status (*archive)(ohp_batch *batch, const ohp_archive *archive, ohp_error *error);
    /* Does for its own random streams what ohp_batch_branch_noise does. May be NULL. */
    void (*branch_noise)(ohp_batch *batch, uint64_t sequence);
    /* May be NULL. */
    void (*list_tunable)(const ohp_structure *structure, const ohp_choice *member, ohp_tunables list);
    bool is_filtered;  /* leak_rate filters its values, which must be in order and padded */
    bool takes_faults; /* besides dead sensors */
} ohp_reservoir_kind;

ohp_status ohp_structure_build(ohp_arena *arena, const ohp_choice *reservoir, const ohp_setup *setup,
                               ohp_structure *structure, ohp_error *error);
/* For builders: refuses a size whose readout cannot fit, before any slow work. */
ohp_status ohp_structure_admit(const ohp_structure *structure, size_t features, ohp_error *error);

/* These append to the list: one key, or all of a reservoir's. */
void ohp_add_tunable(ohp_tunables list, const char *key, double value, const char *range);
void ohp_list_tunable(const ohp_structure *structure, const ohp_choice *member, ohp_tunables list);

/* `count` is at most the kernels' lanes. */
ohp_status ohp_batch_start(ohp_arena *arena, const ohp_structure *structure, const ohp_choice *members,
                           size_t count, ohp_batch *batch, ohp_error *error);

/* Gives a batch at rest the noise of this sequence. Without it, each sequence would meet the same draws. */
void ohp_batch_branch_noise(ohp_batch *batch, uint64_t sequence);

/* Some time steps. Each member has its own rows, though members may share their inputs. */
typedef struct {
    size_t steps;
    ohp_phase phase;
    const double *inputs[OHP_MOST_LANES];
    double *states[OHP_MOST_LANES]; /* NULL to drop them */
    size_t state_stride;
} ohp_stretch;

/* One step's features. */
typedef struct {
    const double *values;
    const uint32_t *sensed; /* as in the structure */
} ohp_reading;

/* One step on the setup's inputs, which the caller puts at the start of batch->input. Denormals
 * must be flushed. */
ohp_status ohp_batch_step(ohp_batch *batch, ohp_phase phase, ohp_reading *reading, ohp_error *error);
/* leaked = (1 - leak) leaked + leak values, on padded arrays. */
void ohp_leak(const ohp_lanes *leak, const double *values, size_t count, double *restrict leaked);

ohp_status ohp_batch_advance(ohp_batch *batch, const ohp_stretch *stretch, ohp_error *error);
void ohp_batch_report(const ohp_batch *batch, size_t member, ohp_outcome *outcome);
/* Saves a lone member's state, or loads it into a batch that has just been started. */
ohp_status ohp_batch_archive(ohp_batch *batch, const ohp_archive *archive, ohp_error *error);
