#include <math.h>

#include "io/dataset/dataset.h"
#include "task/input.h"
#include "task/metrics.h"

typedef struct {
    ohp_file file;
    ohp_list column, target;
    long horizon;
    int mode;
    ohp_table_keys table;
} config;

static bool overlap(const ohp_columns *a, const ohp_columns *b) {
    for (size_t i = 0; i < a->count * b->count; i++)
        if (a->index[i / b->count] == b->index[i % b->count]) return true;
    return false;
}

static bool same(const ohp_columns *a, const ohp_columns *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (a->index[i] != b->index[i]) return false;
    return a->count == b->count;
}

static ohp_status choose_columns(ohp_arena *arena, const config *c, const ohp_dataset *data,
                                 ohp_columns *inputs, ohp_columns *targets, size_t *horizon, ohp_error *error) {
    const ohp_table *table = c->file.table;
    OHP_TRY(ohp_dataset_select(arena, data, &c->column, inputs, error));
    if (!c->column.count && inputs->count > 1)
        return ohp_blame(error, &c->column, "%s has %zu numeric columns; say which to use, such as '%s'",
                         table->path, inputs->count,
                         ohp_column_name(arena, table, inputs->index[inputs->count - 1]));
    *targets = *inputs;
    if (c->target.count) OHP_TRY(ohp_dataset_select(arena, data, &c->target, targets, error));
    *horizon = c->horizon == OHP_UNSET ? overlap(inputs, targets) : (size_t)c->horizon;
    if (*horizon == 0 && overlap(inputs, targets))
        return ohp_blame(error, &c->horizon,
                         "a target is among the inputs, so at 0 there is nothing to predict");
    if (c->mode && (*horizon != 1 || !same(inputs, targets)))
        return ohp_blame(
            error, &c->mode,
            "a free run feeds each prediction back, so the targets must be the inputs, one step ahead");
    return OHP_OK;
}

/* A target that was filled in, or whose row was put back, is a guess, and is not learnt from or scored. */
static ohp_status mask_missing(ohp_arena *arena, const ohp_dataset *data, const ohp_columns *columns,
                               size_t horizon, ohp_problem *problem, ohp_error *error) {
    size_t rows = ohp_problem_rows(problem), count = columns->count;
    double *targets = NULL;
    OHP_TRY(ohp_dataset_values(arena, data, columns, rows + horizon, OHP_MASK_MISSING, &targets, NULL, error));
    targets += horizon * count;
    for (size_t i = 0; i < rows * count; i++) {
        problem->has_missing_targets |= isnan(targets[i]);
        if (!isnan(targets[i])) targets[i] = problem->targets[i];
    }
    problem->targets = targets;
    return OHP_OK;
}

static ohp_status standardise(ohp_arena *arena, const config *c, const ohp_dataset *data,
                              const ohp_columns *columns, size_t rows, ohp_problem *problem,
                              const double **scaled, ohp_error *error) {
    double *values = NULL;
    OHP_TRY(ohp_dataset_values(arena, data, columns, rows, c->table.fill, &values, NULL, error));
    ohp_standardise(values, rows, columns->count, problem);
    *scaled = values;
    return OHP_OK;
}

static ohp_status pose_rows(ohp_arena *arena, const ohp_choice *task, bool is_recording, ohp_problem *problem,
                            ohp_error *error) {
    const config *c = task->config;
    ohp_roles roles = ohp_roles_in_spec(&c->table, &c->column, &c->target, is_recording);
    ohp_dataset data;
    ohp_columns inputs, targets;
    size_t horizon = 0;
    OHP_TRY(ohp_dataset_open(arena, c->file.table, &roles, &data, error));
    if (!is_recording) OHP_TRY(ohp_dataset_restore_rows(arena, &data, error));
    OHP_TRY(choose_columns(arena, c, &data, &inputs, &targets, &horizon, error));
    *problem = (ohp_problem){.input_count = inputs.count,
                             .target_count = targets.count,
                             .target_stride = (ptrdiff_t)targets.count,
                             .target_names = ohp_column_names(arena, data.table, &targets),
                             .free_run = c->mode};
    OHP_TRY(ohp_split_rows(task->common, data.rows - ohp_min(horizon, data.rows), problem, error));
    size_t rows = ohp_problem_rows(problem);
    OHP_TRY(standardise(arena, c, &data, &targets, rows + horizon, problem, &problem->targets, error));
    problem->inputs = problem->targets;
    problem->targets += horizon * targets.count;
    if (c->table.fill != OHP_REFUSE_MISSING || data.rows > data.table->rows)
        OHP_TRY(mask_missing(arena, &data, &targets, horizon, problem, error));
    ohp_problem for_inputs = *problem;
    return same(&inputs, &targets)
               ? OHP_OK
               : standardise(arena, c, &data, &inputs, rows, &for_inputs, &problem->inputs, error);
}

static ohp_status pose(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, ohp_problem *problem,
                       ohp_error *error) {
    (void)seed;
    return pose_rows(arena, task, false, problem, error);
}

/* The targets come from the file, row for row with the recording. */
static ohp_status replay(ohp_arena *arena, const ohp_choice *task, const ohp_readings *readings,
                         ohp_problem *problem, ohp_error *error) {
    const config *c = task->config;
    if (c->mode) return ohp_blame(error, &c->mode, "a recording cannot be fed its own predictions");
    if (c->file.table->rows != readings->rows)
        return ohp_blame(error, &c->file, "this has %zu rows, but the recording %s has %zu",
                         c->file.table->rows, readings->path, readings->rows);
    OHP_TRY(pose_rows(arena, task, true, problem, error));
    problem->input_count = 1;
    problem->inputs = readings->input;
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, file), .type = OHP_FILE, .help = "A text table or .npy array, (time, channel).",
     .flags = OHP_REQUIRED},
    {OHP_KEY(config, column), .type = OHP_TEXT,
     .help =
         "The input columns, by name or by number from 1. By default, the only numeric one that is no time.",
     .flags = OHP_LIST},
    {OHP_KEY(config, target), .type = OHP_TEXT, .help = "The columns to predict. By default, the inputs.",
     .flags = OHP_LIST},
    {OHP_KEY(config, horizon), .type = OHP_INTEGER,
     .help = "How many rows ahead. By default 1 if a target is among the inputs, and otherwise 0.", .min = 0,
     .max = INFINITY},
    OHP_MODE_KEY(config),
    OHP_TABLE_KEYS(config),
    {0},
};

const ohp_task ohp_series_task = {
    .kind = {.name = "series",
             .help = "Predict a series from a file, standardised on its training part.",
             .params = PARAMS,
             .size = sizeof(config)},
    .pose = pose,
    .run = ohp_train_and_test,
    .score = ohp_score_predictions,
    .replay = replay};
