/* A task poses a problem, and scores what a batch of trials makes of it. */
#pragma once

#include "reservoir/recorded.h"
#include "train/examples.h"
#include "train/readout.h"

extern const ohp_family ohp_tasks;

typedef struct {
    long calibration, deadline;
    double threshold;
} ohp_recovery_config;

/* The keys of every task. NaN stands for the kind's own default. */
typedef struct {
    double washout, train, test;
    double validation; /* 0 for none */
    bool controls;
    long ahead, resync;
    ohp_recovery_config recovery;
} ohp_task_config;

typedef struct ohp_problem {
    size_t washout, train, test; /* consecutive stretches of rows */
    size_t input_count, target_count;
    const double *inputs;
    /* Row t, which starts at t x target_stride, is wanted once input row t has been seen. */
    const double *targets;
    ptrdiff_t target_stride;
    const char **target_names; /* NULL if the targets are not scored one by one */
    bool free_run;             /* in testing, each prediction is the next input */
    bool has_missing_targets;  /* as NaN. Those rows are neither learnt from nor scored */
    double mean, deviation;    /* that turn the first target back into its own units */
    size_t redraws;
    size_t history;       /* how far back the targets reach. Set before splitting, it is the least washout */
    ohp_task_config keys; /* copied by splitting */
    /* Stands in for `targets` where they are cheaper to make than to keep. */
    void (*make_targets)(const void *own, size_t row, double *targets);
    const void *own;
} ohp_problem;

static inline size_t ohp_problem_rows(const ohp_problem *problem) {
    return problem->washout + problem->train + problem->test;
}

/* Its rows up to the end of training. The targets of later rows can be fetched from them too. */
ohp_examples ohp_problem_examples(const ohp_problem *problem);

/* Trials that share a structure and a problem. */
typedef struct {
    const ohp_structure *structure;
    const ohp_problem *problem;
    const ohp_choice *task;
    size_t count;
    ohp_choice reservoirs[OHP_MOST_LANES], readouts[OHP_MOST_LANES];
    ohp_outcome *outcomes;
    bool keep_examples;
} ohp_trials;

/* How one member's predictions matched the targets in testing. */
typedef struct ohp_tally {
    size_t rows, padded;
    double *moments; /* as the kernel add_moments keeps them */
    /* If these rows are a sample of others, whose variance then normalises the error. */
    const struct ohp_tally *whole;
} ohp_tally;

typedef struct {
    ohp_kind kind;
    ohp_status (*pose)(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error);
    /* A member that fails says so in its outcome; a failure that is returned is the whole batch's. */
    ohp_status (*run)(const ohp_trials *trials, ohp_error *error);
    /* Turns a member's test predictions into scores. Only tasks that use ohp_train_and_test have it. */
    void (*score)(const ohp_trials *trials, const ohp_tally *tally, ohp_outcome *outcome);
    /* Poses the problem on a recording's input. It blames the readings' key if that input cannot support the
     * measure. NULL if no recording could. */
    ohp_status (*replay)(ohp_arena *arena, const ohp_choice *task, const ohp_readings *readings,
                         ohp_problem *problem, ohp_error *error);
} ohp_task;

/* Poses a task's problem for this reservoir, which supplies the input if it is a recording. */
ohp_status ohp_task_pose(ohp_arena *arena, const ohp_choice *task, const ohp_choice *reservoir, ohp_seed seed,
                         ohp_problem *problem, ohp_error *error);

/* Turns the task's keys into stretches of the `rows` that exist. With `validation`, the problem ends where the
 * training stretch does, and its test is the end of that stretch. */
ohp_status ohp_split_rows(const ohp_task_config *config, size_t rows, ohp_problem *problem, ohp_error *error);
/* The same where any number can be generated: `train` and `test` are the defaults. */
ohp_status ohp_split_generated(const ohp_task_config *config, size_t train, size_t test, ohp_problem *problem,
                               ohp_error *error);

void ohp_draw_uniform(ohp_random *random, const ohp_list *range, double *values, size_t count);

/* For tasks with a `run` of their own: gives every member the same input, as row t of the problem. `states`
 * gets a row per member, or is NULL. */
ohp_status ohp_step_together(ohp_batch *batch, const ohp_problem *problem, size_t t, const double *input,
                             double *states, ohp_error *error);
/* A member's own failure goes in its outcome, and leaves the others running. Any other status is returned. */
ohp_status ohp_note_failure(ohp_status status, ohp_outcome *outcome, const ohp_error *error);

/* The `run` of a task that trains a readout. */
ohp_status ohp_train_and_test(const ohp_trials *trials, ohp_error *error);

// clang-format off
#define OHP_MODE_KEY(config) \
    {OHP_KEY(config, mode), .type = OHP_WORD, .fallback = "one_step", \
     .help = "In testing, the input is the true series or the last prediction.", \
     .words = OHP_WORDS("one_step", "free_run")}
// clang-format on
