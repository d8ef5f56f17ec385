/* Compares the sensed states themselves with measured ones, in the file's units, so that a search can fit
 * device constants to a chip. */
#include "reservoir/table_input.h"
#include "task/metrics.h"

#include <string.h>

typedef struct {
    ohp_file file;
    ohp_list input, measured, sensed;
    ohp_table_keys table;
} config;

/* A key that is absent picks the first signal that the other key leaves. */
static ohp_status choose_columns(ohp_arena *arena, ohp_dataset *data, const ohp_list *key, ohp_columns *columns,
                                 ohp_error *error) {
    OHP_TRY(ohp_dataset_select(arena, data, key, columns, error));
    if (key->count) return OHP_OK;
    for (; columns->count && data->named[*columns->index]; columns->count--) columns->index++;
    if (!columns->count)
        return ohp_blame(error, key, "%s has no numeric column left for this; name one", data->table->path);
    columns->count = 1;
    data->named[*columns->index] = true;
    return OHP_OK;
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    (void)seed;
    const config *c = task->config;
    ohp_columns inputs, measured;
    double *drive = NULL, *readings = NULL;
    ohp_roles roles = ohp_roles_in_spec(&c->table, &c->input, &c->measured, true);
    ohp_dataset *data = OHP_NEW(arena, ohp_dataset, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_dataset_open(arena, c->file.table, &roles, data, error));
    OHP_TRY(choose_columns(arena, data, &c->input, &inputs, error));
    OHP_TRY(choose_columns(arena, data, &c->measured, &measured, error));
    *problem = (ohp_problem){.deviation = 1, .own = data};
    OHP_TRY(ohp_split_rows(task->common, data->rows, problem, error));
    size_t rows = ohp_problem_rows(problem);
    OHP_TRY(ohp_dataset_values(arena, data, &inputs, rows, c->table.fill, &drive, NULL, error));
    OHP_TRY(ohp_dataset_values(arena, data, &measured, rows, c->table.fill, &readings, NULL, error));
    problem->inputs = drive;
    problem->targets = readings;
    problem->input_count = inputs.count;
    problem->target_count = measured.count;
    problem->target_stride = (ptrdiff_t)measured.count;
    problem->target_names = ohp_column_names(arena, c->file.table, &measured);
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
    memcpy(s->wanted, problem->targets + t * problem->target_count, problem->target_count * sizeof *s->wanted);
    if (testing && tally->rows < s->points) {
        s->examples[2 * m * s->points + tally->rows] = s->got[0];
        s->examples[(2 * m + 1) * s->points + tally->rows] = s->wanted[0];
    }
    ohp_tally_add(tally, s->trials->structure->setup.kernels->dense, s->got, s->wanted, 1);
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
    comparison s = {.trials = trials,
                    .points = ohp_example_points(trials),
                    .states = OHP_NEW(&arena, double, trials->count *features),
                    .got = OHP_NEW(&arena, double, padded),
                    .wanted = OHP_NEW(&arena, double, padded)};
    s.examples = OHP_NEW(&arena, double, 2 * trials->count * s.points);
    for (size_t i = 0; i < 2 * trials->count; i++) s.tallies[i / 2][i % 2] = ohp_tally_start(&arena, padded);
    ohp_batch batch;
    ohp_choice members[OHP_MOST_LANES];
    for (size_t m = 0; m < trials->count; m++) {
        members[m] = trials->reservoirs[m];
        OHP_TRY(ohp_adopt_step(&arena, problem->own, true, &members[m], error));
    }
    OHP_TRY(ohp_batch_start(&arena, trials->structure, members, trials->count, &batch, error));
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
    {OHP_KEY(config, file), .type = OHP_FILE, .help = "A text table or .npy array, with a row per sample.",
     .flags = OHP_REQUIRED},
    {OHP_KEY(config, input), .type = OHP_TEXT,
     .help = "The columns that drive the reservoir, unscaled, by name or by number from 1. By default, the "
             "first that is no time.",
     .flags = OHP_LIST},
    {OHP_KEY(config, measured), .type = OHP_TEXT,
     .help = "The columns that its sensed states should match. By default, the next.", .flags = OHP_LIST},
    {OHP_KEY(config, sensed), .type = OHP_INTEGER,
     .help =
         "The state that each measured column is compared with, numbered from 1 as `simulate` writes them. By "
         "default, all in order.",
     .min = 1, .max = 1e9, .flags = OHP_LIST},
    OHP_TABLE_KEYS(config),
    {0},
};

const ohp_task ohp_trace = {
    .kind = {.name = "trace",
             .help = "Match a measured trace with the sensed states, in real units. No readout is trained.",
             .params = PARAMS,
             .size = sizeof(config),
             .metrics = OHP_METRICS(&TRACE_NMSE, &TRACE_RMSE, &TRACE_NMSE_TRAIN)},
    .pose = pose,
    .run = run};
