/* From a file's columns to the samples that a model is fitted to. */
#include <string.h>

#include "io/json.h"
#include "model/tables/tables.h"

typedef struct {
    ohp_arena arena;
    ohp_feed feed;
    ohp_list input_patterns, target_patterns;
    ohp_columns inputs, targets;
    size_t filled;
    ohp_samples samples;
    const char **names;
} fitting;

static void discard(fitting *f) { ohp_arena_free(&f->arena); }

static size_t place_of(const ohp_columns *columns, size_t column) {
    size_t i = 0;
    while (i < columns->count && columns->index[i] != column) i++;
    return i;
}

/* Without --input, the inputs are the signals that are not targets, if there are any. */
static ohp_status choose_columns(fitting *f, const ohp_table *table, const ohp_files *files, ohp_error *error) {
    ohp_dataset *data = &f->feed.data;
    f->input_patterns = ohp_split_patterns(&f->arena, files->input);
    f->target_patterns = ohp_split_patterns(&f->arena, files->target);
    const ohp_list *inputs = &f->input_patterns, *targets = &f->target_patterns;
    ohp_roles roles = {.inputs = inputs,
                       .targets = targets,
                       .group = files->group,
                       .label = files->label,
                       .time = files->time,
                       .time_format = files->time_format};
    OHP_TRY(ohp_dataset_open(&f->arena, table, &roles, data, error));
    OHP_TRY(ohp_dataset_select(&f->arena, data, inputs, &f->inputs, error));
    OHP_TRY(ohp_dataset_select(&f->arena, data, targets->count ? targets : inputs, &f->targets, error));
    size_t others = 0;
    for (size_t i = 0; !inputs->count && i < f->inputs.count; i++)
        if (place_of(&f->targets, f->inputs.index[i]) == f->targets.count)
            f->inputs.index[others++] = f->inputs.index[i];
    if (others) f->inputs.count = others;
    return OHP_OK;
}

static ohp_status read_targets(fitting *f, ohp_error *error) {
    size_t *sources = OHP_NEW(&f->arena, size_t, f->targets.count);
    double *targets = NULL;
    OHP_TRY(ohp_dataset_values(&f->arena, &f->feed.data, &f->targets, f->feed.data.rows, OHP_MASK_MISSING,
                               &targets, NULL, error));
    for (size_t k = 0; k < f->targets.count; k++) {
        sources[k] = place_of(&f->inputs, f->targets.index[k]);
        f->names[f->inputs.count + k] =
            f->feed.data.table->names ? ohp_column_pattern(&f->arena, f->feed.data.table, f->targets.index[k])
                                      : "";
    }
    f->samples.targets = targets;
    f->samples.target_count = f->targets.count;
    f->samples.sources = sources;
    return OHP_OK;
}

static ohp_status read_label(fitting *f, const ohp_run_of_rows *series, const char **label, ohp_error *error) {
    const ohp_dataset *data = &f->feed.data;
    *label = ohp_table_text(&f->arena, data->table, data->order[series->first], (size_t)data->label);
    for (size_t i = series->first; i < series->first + series->rows; i++) {
        OHP_SCRATCH(scratch);
        if (data->order[i] == OHP_RESTORED) continue;
        const char *own = ohp_table_text(&scratch, data->table, data->order[i], (size_t)data->label);
        if (*own && strcmp(own, *label) == 0) continue;
        return ohp_fail_at(error, data->table, data->order[i], (size_t)data->label,
                           "every row of series \"%.80s\" needs the same label, but this is \"%.80s\"",
                           series->name, own);
    }
    return OHP_OK;
}

/* A target per class, in the order that they first appear. */
static ohp_status read_classes(fitting *f, ohp_error *error) {
    const ohp_dataset *data = &f->feed.data;
    const char **classes = f->names + f->inputs.count;
    size_t count = 0, *members = OHP_NEW(&f->arena, size_t, data->count);
    OHP_TRY(ohp_arena_check(&f->arena, error));
    for (size_t q = 0; q < data->count; q++) {
        OHP_TRY(read_label(f, data->series + q, &classes[count], error));
        while (strcmp(classes[members[q]], classes[count]) != 0) members[q]++;
        count += members[q] == count;
    }
    if (count < 2 || count == data->count)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: its %zu series have %zu different labels; a classifier needs at least two, "
                        "and several series of each",
                        data->table->path, data->count, count);
    double *targets = OHP_NEW(&f->arena, double, data->count *count);
    for (size_t q = 0; targets && q < data->count; q++) targets[q * count + members[q]] = 1;
    f->samples.targets = targets;
    f->samples.target_count = count;
    return ohp_arena_check(&f->arena, error);
}

static ohp_status read_samples(fitting *f, const ohp_files *files, ohp_error *error) {
    const ohp_dataset *data = &f->feed.data;
    ohp_missing policy;
    size_t *lengths = OHP_NEW(&f->arena, size_t, data->count);
    f->names = OHP_NEW(&f->arena, const char *, f->inputs.count + f->targets.count + data->count);
    OHP_TRY(ohp_missing_policy(files->fill, &policy, error));
    OHP_TRY(ohp_dataset_values(&f->arena, data, &f->inputs, data->rows, policy, &f->feed.inputs, &f->filled,
                               error));
    for (size_t q = 0; q < data->count; q++) lengths[q] = data->series[q].rows;
    for (size_t i = 0; i < f->inputs.count; i++)
        f->names[i] = data->table->names ? ohp_column_pattern(&f->arena, data->table, f->inputs.index[i]) : "";
    f->samples = (ohp_samples){.inputs = f->feed.inputs,
                               .input_count = f->inputs.count,
                               .lengths = lengths,
                               .sequences = data->count,
                               .names = f->names};
    return files->label ? read_classes(f, error) : read_targets(f, error);
}

/* Notes the time column and its gaps, which are counted as they were before any rows were put back. */
static void note_times(const ohp_dataset *data, json_t *summary) {
    OHP_SCRATCH(scratch);
    size_t gaps = 0;
    for (const ohp_run_of_rows *series = data->series; series < data->series + data->count; series++)
        for (size_t i = series->first + 1, before = series->first; i < series->first + series->rows; i++) {
            if (data->order[i] == OHP_RESTORED) continue;
            if (ohp_clock_skips(&data->clock, data->times[before], data->times[i]) && !gaps++)
                ohp_json_put_text(summary, "first_gap",
                                  ohp_clock_stamp(&data->clock, data->times[before]).text);
            before = i;
        }
    if (data->rows > data->table->rows) ohp_json_put_count(summary, "restored", data->rows - data->table->rows);
    ohp_json_put_text(summary, "time", ohp_column_pattern(&scratch, data->table, (size_t)data->time));
    ohp_json_put_count(summary, "gaps", gaps);
}

/* Accounts for every column that the summary does not otherwise name. */
static void note_columns(const fitting *f, json_t *summary) {
    OHP_SCRATCH(scratch);
    const ohp_dataset *data = &f->feed.data;
    for (size_t column = 0; column < data->table->columns; column++) {
        bool timing = data->times && data->timing[column];
        bool signal =
            place_of(&f->inputs, column) < f->inputs.count || place_of(&f->targets, column) < f->targets.count;
        if ((signal && !timing) || (long)column == data->time || (long)column == data->group ||
            (long)column == data->label)
            continue;
        const char *key = timing ? "time_parts" : "ignored",
                   *name = ohp_column_name(&scratch, data->table, column);
        if (!json_object_get(summary, key)) json_object_set_new(summary, key, json_array());
        json_array_append_new(json_object_get(summary, key),
                              *name ? json_string(name) : json_sprintf("column %zu", column + 1));
    }
}

static ohp_status note_file(const fitting *f, const ohp_files *files, ohp_model *model, ohp_error *error) {
    json_t *summary = json_object_get(model->about, "summary");
    ohp_json_begin();
    if (f->feed.data.times) note_times(&f->feed.data, summary);
    note_columns(f, summary);
    if (f->filled) ohp_json_put_count(summary, "filled", f->filled);
    OHP_TRY(ohp_remember_file(model, files, &f->feed, &f->inputs, error));
    return ohp_json_end(error);
}

ohp_status ohp_fit_table(const ohp_spec *spec, const ohp_files *files, const ohp_options *options,
                         ohp_model **model, ohp_example *example, ohp_error *error) {
    __attribute__((cleanup(discard))) fitting f = {0};
    const ohp_table *table = NULL;
    if (!files->data) return ohp_fail(error, OHP_BAD_INPUT, "there is no data file to fit to");
    if (files->label && (!files->group || files->target || files->figures))
        return ohp_fail(
            error, OHP_BAD_INPUT,
            "--label needs --group COL, which separates the sequences, and takes no --target or --figures");
    OHP_TRY(ohp_table_read(&f.arena, files->data, ohp_encoding(options), &table, error));
    OHP_TRY(choose_columns(&f, table, files, error));
    OHP_TRY(ohp_dataset_restore_rows(&f.arena, &f.feed.data, error));
    OHP_TRY(read_samples(&f, files, error));
    OHP_TRY(
        ohp_fit(spec, &f.samples, files->label ? OHP_LABELLED : OHP_BY_ROW, options, model, example, error));
    return note_file(&f, files, *model, error);
}
