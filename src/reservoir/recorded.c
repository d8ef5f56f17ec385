#include "reservoir/recorded.h"

#include "io/dataset/dataset.h"
#include "io/table_source.h"

enum { MEASURED, SHUFFLED, WIRE };

typedef struct {
    ohp_file file;
    ohp_list input, states, exclude;
    int replay;
    ohp_table_keys table;
    const ohp_readings *shared; /* not a key: see ohp_readings_share */
} config;

static void take_out(ohp_columns *columns, const ohp_columns *unwanted) {
    for (size_t u = 0; u < unwanted->count; u++) {
        size_t kept = 0;
        for (size_t i = 0; i < columns->count; i++)
            if (columns->index[i] != unwanted->index[u]) columns->index[kept++] = columns->index[i];
        columns->count = kept;
    }
}

static ohp_status choose_columns(ohp_arena *arena, const config *c, const ohp_dataset *data, ohp_columns *input,
                                 ohp_columns *states, ohp_error *error) {
    ohp_columns excluded = {0};
    OHP_TRY(ohp_dataset_select(arena, data, &c->input, input, error));
    if (input->count != 1)
        return ohp_blame(error, &c->input, "this picks %zu columns of %s, and a recording has one input",
                         input->count, c->file.table->path);
    OHP_TRY(ohp_dataset_select(arena, data, &c->states, states, error));
    if (c->exclude.count)
        OHP_TRY(ohp_blame_on(&c->exclude, ohp_table_select(arena, data->table, &c->exclude, &excluded, error),
                             error));
    take_out(states, &excluded);
    take_out(states, input);
    if (!states->count)
        return ohp_blame(error, &c->states, "without the input and the excluded columns, none is left");
    return OHP_OK;
}

/* Whether the table is a stack of files that each hold one value of the input. */
static bool has_a_file_per_sample(const ohp_dataset *data, const double *input) {
    const ohp_table_source *source = data->table->source;
    if (!source || source->files < 2) return false;
    for (size_t i = 1; i < data->rows; i++) {
        size_t row = data->order[i];
        ohp_table_part(data->table, &row);
        if (row && (data->order[i] != data->order[i - 1] + 1 || input[i] != input[i - 1])) return false;
    }
    return true;
}

/* Each file becomes one sample, whose channels are all of its rows, side by side. */
static ohp_status join_rows(ohp_arena *arena, const config *c, double *input, ohp_readings *readings,
                            ohp_error *error) {
    const ohp_table_source *source = c->file.table->source;
    size_t slots = source->parts->rows, channels = readings->channels;
    for (const ohp_table *file = source->parts; file < source->parts + source->files; file++)
        if (file->rows != slots)
            return ohp_fail(
                error, OHP_BAD_INPUT,
                "%s: has %zu rows, but %s has %zu; with a file for each sample, each needs the same readings",
                file->path, file->rows, source->parts->path, slots);
    readings->rows = source->files;
    for (size_t i = 0; i < readings->rows; i++) input[i] = input[i * slots];
    if (slots == 1) return OHP_OK;
    const char **names = OHP_NEW(arena, const char *, slots *channels);
    for (size_t k = 0; names && k < slots * channels; k++)
        names[k] = ohp_format(arena, "%s@%zu", readings->names[k % channels], k / channels + 1);
    readings->names = names;
    readings->channels *= slots;
    return ohp_arena_check(arena, error);
}

static ohp_status load(ohp_arena *arena, const config *c, ohp_readings *readings, ohp_error *error) {
    const ohp_table *table = c->file.table;
    ohp_roles roles = ohp_roles_in_spec(&c->table, &c->input, &c->states, true);
    ohp_dataset data;
    ohp_columns input, states;
    double *drive = NULL, *sensed = NULL;
    OHP_TRY(ohp_dataset_open(arena, table, &roles, &data, error));
    OHP_TRY(choose_columns(arena, c, &data, &input, &states, error));
    OHP_TRY(ohp_dataset_values(arena, &data, &input, data.rows, c->table.fill, &drive, NULL, error));
    OHP_TRY(ohp_dataset_values(arena, &data, &states, data.rows, c->table.fill, &sensed, NULL, error));
    *readings = (ohp_readings){.path = table->path,
                               .input_name = ohp_column_name(arena, table, input.index[0]),
                               .names = ohp_column_names(arena, table, &states),
                               .rows = data.rows,
                               .channels = states.count,
                               .input = drive,
                               .states = sensed};
    OHP_TRY(ohp_arena_check(arena, error));
    return has_a_file_per_sample(&data, drive) ? join_rows(arena, c, drive, readings, error) : OHP_OK;
}

ohp_status ohp_readings_load(ohp_arena *arena, const void *values, ohp_readings *readings, ohp_error *error) {
    const config *c = values;
    if (c->shared)
        *readings = *c->shared;
    else
        OHP_TRY(load(arena, c, readings, error));
    readings->blame = &c->input;
    if (c->replay != WIRE) return OHP_OK;
    readings->channels = 1;
    readings->names = OHP_KEEP(arena, readings->input_name);
    readings->states = readings->input;
    return ohp_arena_check(arena, error);
}

void ohp_readings_share(const void *values, const ohp_readings *measured) {
    ((config *)values)->shared = measured;
}

/* Each channel keeps its values, but loses its ties to the input and to the other channels. */
static ohp_status shuffle(ohp_arena *arena, ohp_seed seed, ohp_readings *readings, ohp_error *error) {
    size_t n = readings->channels;
    double *states = OHP_NEW(arena, double, readings->rows *n);
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_random random = ohp_random_stream(seed, "shuffle");
    for (size_t row = 0; row < readings->rows; row++) {
        for (size_t k = 0; k < n; k++) {
            size_t other = ohp_random_below(&random, row + 1) * n + k;
            states[row * n + k] = states[other];
            states[other] = readings->states[row * n + k];
        }
    }
    readings->states = states;
    return OHP_OK;
}

/* A recording does not say which of its channels share a unit, so none is taken to. */
static const bool *separate_units(ohp_arena *arena, size_t channels) {
    bool *starts = OHP_NEW(arena, bool, channels);
    for (size_t i = 0; starts && i < channels; i++) starts[i] = true;
    return starts;
}

static ohp_status build(ohp_arena *arena, const void *values, ohp_structure *structure, ohp_error *error) {
    ohp_readings *readings = OHP_NEW(arena, ohp_readings, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_readings_load(arena, values, readings, error));
    structure->own = readings;
    structure->features = readings->channels;
    structure->starts_unit = separate_units(arena, structure->features);
    OHP_TRY(ohp_arena_check(arena, error));
    if (structure->setup.inputs != 1)
        return ohp_blame(error, readings->blame, "a recording has one input, but %zu drive it",
                         structure->setup.inputs);
    OHP_TRY(ohp_structure_admit(structure, readings->channels, error));
    return ((const config *)values)->replay == SHUFFLED ? shuffle(arena, structure->setup.seed, readings, error)
                                                        : OHP_OK;
}

static ohp_status start(ohp_arena *arena, ohp_batch *batch, ohp_error *error) {
    batch->own = OHP_NEW(arena, double, ohp_round_up(batch->structure->features * batch->width, OHP_STRIP));
    return ohp_arena_check(arena, error);
}

static ohp_status step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error) {
    (void)phase;
    const ohp_readings *readings = batch->structure->own;
    double *x = batch->own;
    for (size_t m = 0; m < batch->width; m++) {
        if (batch->step >= readings->rows || batch->input[m] != readings->input[batch->step])
            return ohp_fail(
                error, OHP_BAD_INPUT,
                "%s: a recording answers only to its own input, and row %zu of the drive differs from it",
                readings->path, batch->step + 1);
        for (size_t k = 0; k < readings->channels; k++)
            x[k * batch->width + m] = readings->states[batch->step * readings->channels + k];
    }
    *values = x;
    return OHP_OK;
}

static ohp_variables variables(ohp_batch *batch, size_t member) {
    (void)batch, (void)member;
    return (ohp_variables){0};
}

static const char *name_feature(ohp_arena *arena, const ohp_structure *structure, size_t feature) {
    (void)arena;
    return ((const ohp_readings *)structure->own)->names[feature];
}

static void print_links(FILE *stream, const ohp_batch *batch) {
    (void)batch;
    fputs("from,to\n", stream); /* nobody knows them */
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, file), .type = OHP_FILE,
     .help =
         "A text table or .npy array with a row per sample, or a folder or a pattern with a file per sample.",
     .flags = OHP_REQUIRED},
    {OHP_KEY(config, input), .type = OHP_TEXT,
     .help = "The column that drove the device, by name or by number from 1.",
     .flags = OHP_LIST | OHP_REQUIRED},
    {OHP_KEY(config, states), .type = OHP_TEXT,
     .help = "The columns of readings; * is a wildcard. The input is never among them.",
     .flags = OHP_LIST | OHP_REQUIRED},
    {OHP_KEY(config, exclude), .type = OHP_TEXT, .help = "Columns to take out of the states.",
     .flags = OHP_LIST},
    {OHP_KEY(config, replay), .type = OHP_WORD, .fallback = "measured",
     .help = "The readings as they are; each channel shuffled in time, which scores the chance level; or the "
             "input in their place, as a plain wire would give.",
     .words = OHP_WORDS("measured", "shuffled", "wire")},
    OHP_TABLE_KEYS(config),
    {0},
};

const ohp_reservoir_kind ohp_recorded = {
    .kind = {.name = "recorded",
             .help = "A lab recording. The task takes its input from it, and the readings are the states.",
             .params = PARAMS,
             .size = sizeof(config)},
    .build = build,
    .start = start,
    .step = step,
    .variables = variables,
    .name_feature = name_feature,
    .print_links = print_links,
    .is_filtered = true,
};
