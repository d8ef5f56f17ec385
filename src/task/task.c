#include "task/task.h"

#include <math.h>
#include <string.h>

#include "task/controls.h"
#include "task/metrics.h"
#include "task/recovery.h"

// clang-format off
#define EACH_TASK(X) \
    X(ohp_task, ohp_series_task) \
    X(ohp_task, ohp_mackey_glass) \
    X(ohp_task, ohp_memory_capacity) \
    X(ohp_task, ohp_narma) \
    X(ohp_task, ohp_lorenz) \
    X(ohp_task, ohp_roessler) \
    X(ohp_task, ohp_henon) \
    X(ohp_task, ohp_waveform) \
    X(ohp_task, ohp_processing_capacity) \
    X(ohp_task, ohp_rank) \
    X(ohp_task, ohp_separation) \
    X(ohp_task, ohp_stability) \
    X(ohp_task, ohp_trace)
// clang-format on
EACH_TASK(OHP_DECLARE_KIND)

enum { DEFAULT_WASHOUT = 100, FEWEST_ROWS = 3, DEFAULT_RUNS = 100 };
static const double DEFAULT_TRAIN_SHARE = 0.8;

static const ohp_param COMMON_PARAMS[] = {
    {OHP_KEY(ohp_task_config, washout), .type = OHP_REAL,
     .help =
         "Samples that only settle the reservoir; below 1, a fraction of all. By default 100, or a tenth of a "
         "short file.",
     .min = 0, .max = 1e12, .flags = OHP_SHARE_OR_COUNT},
    {OHP_KEY(ohp_task_config, train), .type = OHP_REAL,
     .help = "Samples to train on; below 1, a fraction of what follows the washout. By default 2000, or 0.8 of "
             "a file.",
     .min = 0, .max = 1e12, .flags = OHP_ABOVE_MIN | OHP_SHARE_OR_COUNT},
    {OHP_KEY(ohp_task_config, test), .type = OHP_REAL,
     .help =
         "Samples to score on, or a fraction. By default 2000 (200 when free-running), or the rest of a file.",
     .min = 0, .max = 1e12, .flags = OHP_ABOVE_MIN | OHP_SHARE_OR_COUNT},
    {OHP_KEY(ohp_task_config, validation), .type = OHP_REAL, .fallback = "0",
     .help = "Scores on this many of the last training samples, or this fraction of them, and trains on the "
             "others. The test stretch is then never read.",
     .min = 0, .max = 1e12, .flags = OHP_SHARE_OR_COUNT},
    {OHP_KEY(ohp_task_config, controls), .type = OHP_FLAG, .fallback = "true",
     .help = "Whether a circuit's score comes with those of a linear and a quadratic fit on its delayed "
             "inputs, and of its devices frozen."},
    {OHP_KEY(ohp_task_config, ahead), .type = OHP_INTEGER, .fallback = "0",
     .help = "With `mode: free_run`, makes many runs of this length (by default 100) and scores the last step "
             "of each. With 0 there is one run, scored throughout.",
     .min = 0, .max = 1e9, .unit = "samples"},
    {OHP_KEY(ohp_task_config, resync), .type = OHP_INTEGER, .fallback = "300",
     .help = "True samples that bring the reservoir back before each of those runs.", .min = 0, .max = 1e9,
     .needs = OHP_WORDS("ahead")},
    {OHP_KEY(ohp_task_config, recovery), .type = OHP_BLOCK,
     .help = "Watches the states in testing for a permanent change, and refits the readout after one.",
     .block = &ohp_recovery_kind},
    {0},
};

static ohp_status check_stretches(const void *config, ohp_error *error) {
    const ohp_task_config *c = config;
    const double *stretches[] = {&c->washout, &c->train, &c->test, &c->validation};
    for (size_t i = 0; i < OHP_COUNT(stretches); i++)
        if (*stretches[i] > 1 && *stretches[i] != floor(*stretches[i]))
            return ohp_blame(error, stretches[i],
                             "%g is neither a whole number of samples nor a fraction below 1", *stretches[i]);
    return OHP_OK;
}

const ohp_family ohp_tasks = {
    .name = "task",
    .help = "What drives the reservoir in a trial, and what is measured.",
    .kinds = OHP_LIST_KINDS(EACH_TASK),
    .common = &(const ohp_kind){.name = "task",
                                .params = COMMON_PARAMS,
                                .size = sizeof(ohp_task_config),
                                .check = check_stretches,
                                .metrics = OHP_METRICS(
                                    &ohp_nmse, &ohp_nrmse, &ohp_correlation_distance, &ohp_target_nmse,
                                    &ohp_linear_control, &ohp_quadratic_control, &ohp_frozen_control,
                                    &ohp_quadratic_skipped, &ohp_linear_taps, &ohp_quadratic_taps)},
};

/* The factor undoes rounding, by which 0.29 of 100 would be 28. */
static size_t samples(double given, size_t whole) {
    return (size_t)(given < 1 ? given * (double)whole * (1 + 1e-15) : given);
}

static ohp_status check_enough(const ohp_task_config *c, const ohp_problem *problem, ohp_error *error) {
    if (problem->train >= FEWEST_ROWS && problem->test >= FEWEST_ROWS) return OHP_OK;
    return ohp_blame(error, problem->train < FEWEST_ROWS ? &c->train : &c->test,
                     "this leaves %zu samples to train on and %zu to test on, and each needs %d",
                     problem->train, problem->test, FEWEST_ROWS);
}

static ohp_status finish_split(const ohp_task_config *c, ohp_problem *problem, ohp_error *error) {
    problem->keys = *c;
    OHP_TRY(check_enough(c, problem, error));
    if (!(c->validation > 0)) return OHP_OK;
    problem->test = samples(c->validation, problem->train);
    if (problem->test < FEWEST_ROWS || problem->test + FEWEST_ROWS > problem->train)
        return ohp_blame(error, &c->validation,
                         "this takes %zu of the %zu training samples, and each part needs %d", problem->test,
                         problem->train, FEWEST_ROWS);
    problem->train -= problem->test;
    return OHP_OK;
}

ohp_status ohp_split_rows(const ohp_task_config *c, size_t rows, ohp_problem *problem, ohp_error *error) {
    problem->washout = isnan(c->washout) ? ohp_min(DEFAULT_WASHOUT, rows / 10) : samples(c->washout, rows);
    problem->washout = ohp_max(problem->washout, problem->history);
    size_t rest = rows - ohp_min(rows, problem->washout);
    problem->test = isnan(c->test) ? 0 : samples(c->test, rest);
    problem->train = !isnan(c->train) ? samples(c->train, rest)
                     : isnan(c->test) ? samples(DEFAULT_TRAIN_SHARE, rest)
                                      : rest - ohp_min(rest, problem->test);
    if (ohp_problem_rows(problem) > rows)
        return ohp_blame(error,
                         problem->washout > rows ? &c->washout
                         : isnan(c->test)        ? &c->train
                                                 : &c->test,
                         "a washout of %zu, %zu to train on and %zu to test on need %zu samples with a target, "
                         "but there are %zu",
                         problem->washout, problem->train, problem->test, ohp_problem_rows(problem), rows);
    if (isnan(c->test)) problem->test = rest - problem->train;
    return finish_split(c, problem, error);
}

ohp_status ohp_split_generated(const ohp_task_config *c, size_t train, size_t test, ohp_problem *problem,
                               ohp_error *error) {
    if (c->ahead) test = DEFAULT_RUNS * (size_t)(c->resync + c->ahead);
    size_t usual = train + test;
    problem->washout =
        ohp_max(isnan(c->washout) ? DEFAULT_WASHOUT : samples(c->washout, usual), problem->history);
    problem->train = isnan(c->train) ? train : samples(c->train, usual);
    problem->test = !isnan(c->test) ? samples(c->test, usual) : c->train < 1 ? usual - problem->train : test;
    const double *longest = problem->test > problem->train ? &c->test : &c->train;
    OHP_TRY(ohp_blame_on(longest, ohp_memory_check(16 * (double)ohp_problem_rows(problem), error), error));
    return finish_split(c, problem, error);
}

static ohp_status check_protocol(const ohp_choice *task, const ohp_problem *problem, ohp_error *error) {
    const ohp_task_config *c = task->common;
    if (c->ahead && !problem->free_run)
        return ohp_blame(error, &c->ahead, "this needs a task with `mode: free_run`");
    if (c->ahead && problem->test < FEWEST_ROWS * (size_t)(c->resync + c->ahead))
        return ohp_blame(error, &c->ahead,
                         "%zu samples to score on do not hold %d runs of %ld, each after a resync of %ld",
                         problem->test, FEWEST_ROWS, c->ahead, c->resync);
    if (c->recovery.calibration && (problem->free_run || !((const ohp_task *)task->kind)->score))
        return ohp_blame(error, &c->recovery.calibration,
                         "this needs a task that trains a readout and does not run free");
    return OHP_OK;
}

static ohp_status replay(ohp_arena *arena, const ohp_choice *task, const ohp_choice *reservoir,
                         ohp_problem *problem, ohp_error *error) {
    const ohp_task *kind = (const ohp_task *)task->kind;
    ohp_readings readings;
    if (!kind->replay)
        return ohp_blame(error, task, "`%s` needs an input of its own, which a recording cannot be given",
                         kind->kind.name);
    OHP_TRY(ohp_readings_load(arena, reservoir->config, &readings, error));
    return kind->replay(arena, task, &readings, problem, error);
}

ohp_status ohp_task_pose(ohp_arena *arena, const ohp_choice *task, const ohp_choice *reservoir, ohp_seed seed,
                         ohp_problem *problem, ohp_error *error) {
    OHP_TRY(reservoir->kind == &ohp_recorded.kind
                ? replay(arena, task, reservoir, problem, error)
                : ((const ohp_task *)task->kind)->pose(arena, task, seed, problem, error));
    return check_protocol(task, problem, error);
}

ohp_examples ohp_problem_examples(const ohp_problem *problem) {
    return (ohp_examples){.rows = problem->washout + problem->train,
                          .input_count = problem->input_count,
                          .target_count = problem->target_count,
                          .washout = problem->washout,
                          .inputs = problem->inputs,
                          .targets = problem->targets,
                          .target_stride = problem->target_stride,
                          .make_targets = problem->make_targets,
                          .context = problem->own};
}

ohp_status ohp_step_together(ohp_batch *batch, const ohp_problem *problem, size_t t, const double *input,
                             double *states, ohp_error *error) {
    ohp_stretch step = {.steps = 1,
                        .phase = t < problem->washout + problem->train ? OHP_TRAINING : OHP_TESTING};
    for (size_t m = 0; m < batch->count; m++) {
        step.inputs[m] = input;
        step.states[m] = states ? states + m * batch->structure->features : NULL;
    }
    return ohp_batch_advance(batch, &step, error);
}

ohp_status ohp_note_failure(ohp_status status, ohp_outcome *outcome, const ohp_error *error) {
    if (status != OHP_FAILED) return status;
    outcome->status = status;
    outcome->cause = ohp_format(outcome->arena, "%s", error->message);
    return OHP_OK;
}

void ohp_draw_uniform(ohp_random *random, const ohp_list *range, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = ohp_random_between(random, range->numbers[0], range->numbers[1]);
}
