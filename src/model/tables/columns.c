#include "model/tables/columns.h"

#include <math.h>
#include <string.h>

#include "model/summary.h"

/* The model has listed its series, which now get their names and their last times. */
static ohp_status name_series(const ohp_dataset *data, json_t *list, ohp_error *error) {
    for (size_t q = 0; q < json_array_size(list); q++) {
        const ohp_run_of_rows *series = &data->series[q];
        json_t *end = data->times ? json_real(data->times[series->first + series->rows - 1]) : NULL;
        if (json_object_update_new(json_array_get(list, q),
                                   json_pack("{ss so*}", "name", series->name, "end", end)))
            return ohp_out_of_memory(error);
    }
    return OHP_OK;
}

static const char *pattern_of(ohp_arena *arena, const ohp_dataset *data, long column) {
    return column == OHP_UNSET ? NULL : ohp_column_pattern(arena, data->table, (size_t)column);
}

ohp_status ohp_remember_file(ohp_model *model, const ohp_files *files, const ohp_feed *feed,
                             const ohp_columns *inputs, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_dataset *data = &feed->data;
    json_t *numbers = json_array();
    for (size_t i = 0; i < inputs->count; i++)
        json_array_append_new(numbers, json_integer((json_int_t)inputs->index[i] + 1));
    json_t *file = json_pack("{sI sI so ss* ss* ss* ss* s[iif] sb}", "steps",
                             (json_int_t)ohp_model_steps(model), "width", (json_int_t)data->table->columns,
                             "inputs", numbers, "group", pattern_of(&scratch, data, data->group), "time",
                             data->times ? pattern_of(&scratch, data, data->time) : files->time, "time_format",
                             files->time_format, "fill", files->fill, "clock", data->clock.unit,
                             data->clock.style, data->clock.step, "schedule", data->has_schedule);
    if (json_object_set_new(model->about, "file", file)) return ohp_out_of_memory(error);
    return name_series(data, json_object_get(model->about, "series"), error);
}

static const json_t *recall(const ohp_model *model, const char *key) {
    return json_object_get(json_object_get(model->about, "file"), key);
}

static const char *given_or_recalled(const char *given, const ohp_model *model, const char *key) {
    return given ? given : json_string_value(recall(model, key));
}

static bool is_as_wide(const ohp_model *model, const ohp_table *table) {
    return (size_t)json_integer_value(recall(model, "width")) == table->columns;
}

/* The pattern for the group or time column: the one given, or else the fitted file's if this file
 * has it too. */
static const char *role(const char *given, const ohp_model *model, const char *key, const ohp_table *table) {
    const char *pattern = given_or_recalled(given, model, key);
    if (given || !pattern || strcmp(pattern, "none") == 0) return pattern;
    bool numbered = !pattern[strspn(pattern, "0123456789")];
    return (numbered ? is_as_wide(model, table) : ohp_table_find(table, pattern) != OHP_UNSET) ? pattern : NULL;
}

/* Patterns that find the model's inputs in a new file: by name if both files have names, or by position if they
 * are as wide. Otherwise the list is empty, which picks every signal. */
static ohp_list input_patterns(ohp_arena *arena, const ohp_model *model, const ohp_table *table,
                               const ohp_columns *wanted) {
    bool by_name = table->names && json_is_true(json_object_get(model->about, "named"));
    const char **texts =
        by_name || is_as_wide(model, table) ? OHP_NEW(arena, const char *, wanted->count) : NULL;
    for (size_t i = 0; texts && i < wanted->count; i++)
        texts[i] =
            by_name ? ohp_model_name(model, wanted->index[i])
                    : ohp_format(arena, "%lld",
                                 json_integer_value(json_array_get(recall(model, "inputs"), wanted->index[i])));
    return (ohp_list){.count = texts ? wanted->count : 0, .texts = texts};
}

static ohp_clock recall_clock(const ohp_model *model) {
    ohp_clock clock = {0};
    json_unpack((json_t *)recall(model, "clock"), "[iiF]", &clock.unit, &clock.style, &clock.step);
    bool sound =
        clock.unit >= 0 && clock.unit < OHP_CLOCK_UNITS && clock.style >= 0 && clock.style < OHP_CLOCK_STYLES;
    return sound ? clock : (ohp_clock){0};
}

/* A model predicts at the step that it was fitted to, so data at another step are refused. */
static ohp_status adopt_clock(const ohp_model *model, ohp_dataset *data, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_clock fitted = recall_clock(model), own = data->clock;
    if (!(fitted.step > 0) || (fitted.style == OHP_AS_NUMBER) != (own.style == OHP_AS_NUMBER)) return OHP_OK;
    data->clock = (ohp_clock){
        .unit = fitted.unit, .style = fitted.style > own.style ? fitted.style : own.style, .step = fitted.step};
    if (!data->times) return OHP_OK;
    const char *name = given_or_recalled(NULL, model, "time");
    if (own.style == OHP_AS_NUMBER && (!name || strcasecmp(name, pattern_of(&scratch, data, data->time)) != 0))
        return OHP_OK; /* numbers under another name may be in another unit */
    if (!ohp_clock_differs(&own, data->table->rows - data->count, &fitted)) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT,
                    "%s: its step is %s, but the model's is %s; resample it, or give --time none to take the "
                    "rows as they come",
                    data->table->path, ohp_clock_describe(&own).text, ohp_clock_describe(&fitted).text);
}

static ohp_status spread_out(ohp_arena *arena, const ohp_columns *wanted, size_t inputs, ohp_feed *feed,
                             ohp_error *error) {
    const double *packed = feed->inputs;
    size_t rows = feed->data.table->rows;
    feed->inputs = OHP_NEW(arena, double, rows *inputs);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < rows * wanted->count; i++)
        feed->inputs[i / wanted->count * inputs + wanted->index[i % wanted->count]] = packed[i];
    return OHP_OK;
}

ohp_status ohp_read_feed(ohp_arena *arena, const ohp_model *model, const char *path, const ohp_files *files,
                         const char *encoding, bool known_only, ohp_feed *feed, ohp_error *error) {
    ohp_dataset *data = &feed->data;
    ohp_columns wanted = {.index = OHP_NEW(arena, size_t, model->signals.inputs)}, found;
    ohp_missing policy;
    const ohp_table *table = NULL;
    OHP_TRY(ohp_missing_policy(given_or_recalled(files->fill, model, "fill"), &policy, error));
    OHP_TRY(ohp_table_read(arena, path, encoding, &table, error));
    for (size_t i = 0; i < model->signals.inputs; i++)
        if (!known_only || !ohp_signals_is_target(&model->signals, i)) wanted.index[wanted.count++] = i;
    if (!wanted.count)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "the model predicts all of its inputs, so it has no use for --future");
    ohp_list patterns = files->input && !known_only ? ohp_split_patterns(arena, files->input)
                                                    : input_patterns(arena, model, table, &wanted);
    ohp_roles roles = {.inputs = OHP_KEEP(arena, patterns),
                       .group = role(files->group, model, "group", table),
                       .time = role(files->time, model, "time", table),
                       .time_format = given_or_recalled(files->time_format, model, "time_format")};
    OHP_TRY(ohp_dataset_open(arena, table, &roles, data, error));
    OHP_TRY(ohp_dataset_select(arena, data, &patterns, &found, error));
    if (found.count != wanted.count)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: has %zu input columns, but the model takes %zu; pick them with --input",
                        data->table->path, found.count, wanted.count);
    OHP_TRY(adopt_clock(model, data, error));
    data->has_schedule = json_is_true(recall(model, "schedule"));
    if (!known_only) OHP_TRY(ohp_dataset_restore_rows(arena, data, error));
    OHP_TRY(ohp_dataset_values(arena, data, &found, data->rows, policy, &feed->inputs, NULL, error));
    return known_only ? spread_out(arena, &wanted, model->signals.inputs, feed, error) : OHP_OK;
}

static const char *heading(const char *pattern, const char *otherwise) {
    return pattern && !pattern[strspn(pattern, "0123456789")] ? otherwise : pattern;
}

static ohp_status recall_histories(ohp_arena *arena, const ohp_model *model, ohp_histories *h,
                                   ohp_error *error) {
    const json_t *list = json_object_get(model->about, "series");
    *h = (ohp_histories){.group = json_string_value(recall(model, "group")),
                         .time = json_string_value(recall(model, "time")),
                         .clock = recall_clock(model),
                         .count = ohp_max(1, json_array_size(list))};
    /* A lone series goes on from where the model stands. If it has moved since the fit, the time is lost. */
    const json_t *steps = recall(model, "steps");
    if (h->count == 1 && steps && (size_t)json_integer_value(steps) != ohp_model_steps(model))
        list = NULL, h->group = NULL;
    h->series = OHP_NEW(arena, ohp_series_end, h->count);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t q = 0, first = 0; q < h->count; first += h->series[q++].rows) {
        ohp_series_end *series = &h->series[q];
        json_int_t rows = 0;
        *series = (ohp_series_end){.name = "", .end = NAN};
        json_unpack(json_array_get(list, q), "{ss sI s?F}", "name", &series->name, "rows", &rows, "end",
                    &series->end);
        series->rows = ohp_min((size_t)rows, model->recent_rows - first);
        series->inputs = series->rows ? model->recent + first * model->signals.inputs : NULL;
        if (isnan(series->end)) h->time = NULL;
    }
    return OHP_OK;
}

static ohp_status list_histories(ohp_arena *arena, const ohp_feed *feed, size_t inputs, ohp_histories *h,
                                 ohp_error *error) {
    const ohp_dataset *data = &feed->data;
    *h = (ohp_histories){.group = pattern_of(arena, data, data->group),
                         .time = pattern_of(arena, data, data->time),
                         .clock = data->clock,
                         .count = data->count,
                         .series = OHP_NEW(arena, ohp_series_end, data->count)};
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t q = 0; q < h->count; q++) {
        const ohp_run_of_rows *series = &data->series[q];
        h->series[q] =
            (ohp_series_end){.name = series->name,
                             .inputs = feed->inputs + series->first * inputs,
                             .rows = series->rows,
                             .end = data->times ? data->times[series->first + series->rows - 1] : NAN};
    }
    return OHP_OK;
}

ohp_status ohp_find_histories(ohp_arena *arena, const ohp_model *model, const ohp_feed *feed, ohp_histories *h,
                              ohp_error *error) {
    OHP_TRY(feed ? list_histories(arena, feed, model->signals.inputs, h, error)
                 : recall_histories(arena, model, h, error));
    h->group = heading(h->group, "group");
    h->time = heading(h->time, "time");
    if (h->time && h->clock.style != OHP_AS_NUMBER && strcasecmp(h->time, "year") == 0) h->time = "date";
    return OHP_OK;
}
