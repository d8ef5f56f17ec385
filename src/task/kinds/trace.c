/* Compares the sensed states themselves with measured ones, in the file's units, so that a search can fit
 * device constants to a chip. */
#include "io/table.h"
#include "task/metrics.h"

typedef struct {
    ohp_file file;
    ohp_list input, measured, sensed;
} config;

static ohp_status read_columns(ohp_arena *arena, const config *c, const ohp_list *key, size_t rows,
                               ohp_columns *columns, const double **values, ohp_error *error) {
    OHP_TRY(ohp_blame_on(key, ohp_table_select(arena, c->file.table, key, columns, error), error));
    return ohp_table_numbers(arena, c->file.table, columns, rows, values, error);
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    (void)seed;
    const config *c = task->config;
    ohp_columns inputs, measured;
    *problem = (ohp_problem){.deviation = 1};
    OHP_TRY(ohp_split_rows(task->common, c->file.table->rows, problem, error));
    OHP_TRY(read_columns(arena, c, &c->input, ohp_problem_rows(problem), &inputs, &problem->inputs, error));
    OHP_TRY(
        read_columns(arena, c, &c->measured, ohp_problem_rows(problem), &measured, &problem->targets, error));
    problem->input_count = inputs.count;
    problem->target_count = measured.count;
    problem->target_stride = (ptrdiff_t)measured.count;
    problem->target_names = OHP_NEW(arena, const char *, measured.count);
    for (size_t k = 0; problem->target_names && k < measured.count; k++)
        problem->target_names[k] = ohp_column_name(arena, c->file.table, measured.index[k]);
    return ohp_arena_check(arena, error);
}

static size_t feature_of(const config *c, size_t column) {
    return c->sensed.count ? (size_t)c->sensed.numbers[column] - 1 : column;
}

static ohp_status check_pairing(const config *c, size_t measured, size_t features, ohp_error *error) {
    if (!c->sensed.count && measured != features)
        return ohp_blame(
            error, &c->measured,
            "%zu columns are measured, but the reservoir senses %zu states; say which to compare with `sensed`",
            measured, features);
    if (c->sensed.count && measured != c->sensed.count)
        return ohp_blame(error, &c->sensed, "this lists %zu states for %zu measured columns", c->sensed.count,
                         measured);
    for (size_t k = 0; k < measured; k++)
        if (feature_of(c, k) >= features)
            return ohp_blame(error, &c->sensed, "there is no state %zu; the reservoir senses %zu",
                             feature_of(c, k) + 1, features);
    return OHP_OK;
}

typedef struct {
    const ohp_trials *trials;
    size_t points;                        /* of the example */
    double *states, *got, *wanted;        /* one row */
    ohp_tally tallies[OHP_MOST_LANES][2]; /* of the training and the test stretch */
    double *examples;
} comparison;

static void compare_row(comparison *s, size_t m, size_t t) {
    const ohp_problem *problem = s->trials->problem;
    const double *state = s->states + m * s->trials->structure->features;
    bool testing = t >= problem->washout + problem->train;
    ohp_tally *tally = &s->tallies[m][testing];
    for (size_t k = 0; k < problem->target_count; k++)
        s->got[k] = state[feature_of(s->trials->task->config, k)];
    ohp_problem_targets(problem, t, s->wanted);
    if (testing && tally->rows < s->points) {
        s->examples[2 * m * s->points + tally->rows] = s->got[0];
        s->examples[(2 * m + 1) * s->points + tally->rows] = s->wanted[0];
    }
    ohp_tally_add(tally, s->trials->structure->site.kernels->dense, s->got, s->wanted, 1);
}

static const ohp_metric TRACE_NMSE = {
    .name = "trace_nmse",
    .label = "NMSE of the trace",
    .better = OHP_LOWER,
    .max = INFINITY,
    .help = "The NMSE of the sensed states against the measured ones, in the test stretch."};
static const ohp_metric TRACE_RMSE = {.name = "trace_rmse",
                                      .label = "RMS error of the trace, in its units",
                                      .better = OHP_LOWER,
                                      .max = INFINITY,
                                      .help = "The root of their mean squared difference."};
static const ohp_metric TRACE_NMSE_TRAIN = {.name = "trace_nmse_train",
                                            .label = "NMSE of the trace's training stretch",
                                            .better = OHP_LOWER,
                                            .max = INFINITY,
                                            .help = "The same NMSE in the training stretch."};

static void score(const comparison *s, size_t m, ohp_outcome *outcome) {
    const ohp_problem *problem = s->trials->problem;
    const ohp_tally *train = &s->tallies[m][0], *test = &s->tallies[m][1];
    ohp_outcome_score(outcome, TRACE_NMSE, ohp_tally_mean_nmse(test, problem->target_count));
    ohp_outcome_score(outcome, TRACE_RMSE, ohp_tally_rmse(test, problem->target_count));
    ohp_outcome_score(outcome, TRACE_NMSE_TRAIN, ohp_tally_mean_nmse(train, problem->target_count));
    if (s->points) ohp_keep_example(problem, s->examples + 2 * m * s->points, s->points, outcome);
}

static ohp_status run(const ohp_trials *trials, ohp_error *error) {
    OHP_SCRATCH(arena);
    const ohp_problem *problem = trials->problem;
    size_t features = trials->structure->features, padded = ohp_round_up(problem->target_count, OHP_STRIP);
    OHP_TRY(check_pairing(trials->task->config, problem->target_count, features, error));
    comparison s = {trials, ohp_example_points(trials), OHP_NEW(&arena, double, trials->count *features),
                    OHP_NEW(&arena, double, padded), OHP_NEW(&arena, double, padded)};
    s.examples = OHP_NEW(&arena, double, 2 * trials->count * s.points);
    for (size_t i = 0; i < 2 * trials->count; i++) s.tallies[i / 2][i % 2] = ohp_tally_start(&arena, padded);
    ohp_batch batch;
    OHP_TRY(ohp_batch_start(&arena, trials->structure, trials->reservoirs, trials->count, &batch, error));
    for (size_t t = 0; t < ohp_problem_rows(problem); t++) {
        OHP_TRY(
            ohp_step_together(&batch, problem, t, problem->inputs + t * problem->input_count, s.states, error));
        for (size_t m = 0; t >= problem->washout && m < trials->count; m++) compare_row(&s, m, t);
    }
    for (size_t m = 0; m < trials->count; m++) {
        OHP_TRY(
            ohp_note_failure(ohp_tally_check(&s.tallies[m][1], problem, error), &trials->outcomes[m], error));
        if (trials->outcomes[m].status != OHP_OK) continue;
        score(&s, m, &trials->outcomes[m]);
        ohp_batch_report(&batch, m, &trials->outcomes[m]);
    }
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, file), OHP_FILE, NULL, "A text table or .npy array, with a row per sample.",
     .flags = OHP_REQUIRED},
    {OHP_KEY(config, input), OHP_TEXT, "1",
     "The columns that drive the reservoir, unscaled, by name or by number from 1.", .flags = OHP_LIST},
    {OHP_KEY(config, measured), OHP_TEXT, "2", "The columns that its sensed states should match.",
     .flags = OHP_LIST},
    {OHP_KEY(config, sensed), OHP_INTEGER, NULL,
     "The state that each measured column is compared with, numbered from 1 as `simulate` writes them. By "
     "default, all in order.",
     1, 1e9, OHP_LIST},
    {0},
};

const ohp_task ohp_trace = {
    {"trace", "Match a measured trace with the sensed states, in real units. No readout is trained.", PARAMS,
     sizeof(config), .metrics = OHP_METRICS(&TRACE_NMSE, &TRACE_RMSE, &TRACE_NMSE_TRAIN)},
    pose,
    run};
