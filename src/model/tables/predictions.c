/* From a model and files to the tables of `predict` and `forecast`. */
#include <math.h>
#include <string.h>

#include "io/text.h"
#include "io/writer.h"
#include "model/forecast/forecast.h"
#include "model/step.h"
#include "model/summary.h"
#include "model/tables/tables.h"

typedef struct {
    const ohp_model *model;
    const ohp_histories *histories;
    const char *path;
    ohp_writer writer;
} output_table;

static void discard(output_table *out) { ohp_output_discard(&out->writer.output); }

/* The group, then the time or the class, then a column per target and suffix. */
static ohp_status open_table(output_table *out, size_t rows, const char *second, size_t suffixes,
                             ohp_error *error) {
    static const char *const SUFFIXES[OHP_INTERVAL_COLUMNS] = {"", "_low", "_high"};
    OHP_SCRATCH(scratch);
    const ohp_signals *s = &out->model->signals;
    const char **names = OHP_NEW(&scratch, const char *, 2 + suffixes * s->targets);
    size_t labels = 0;
    OHP_TRY(ohp_arena_check(&scratch, error));
    if (out->histories->group) names[labels++] = out->histories->group;
    if (second) names[labels++] = second;
    for (size_t i = 0; i < suffixes * s->targets; i++)
        names[labels + i] = ohp_format(&scratch, "%s%s", ohp_model_name(out->model, s->inputs + i % s->targets),
                                       SUFFIXES[i / s->targets]);
    OHP_TRY(ohp_arena_check(&scratch, error));
    return ohp_writer_open(&out->writer, out->path ? out->path : "-", rows, labels, suffixes * s->targets,
                           names, error);
}

static ohp_status write_row(output_table *out, const ohp_series_end *series, double time, const double *values,
                            ohp_error *error) {
    const ohp_histories *h = out->histories;
    if (h->group) ohp_writer_label(&out->writer, series->name);
    if (h->time) ohp_writer_label(&out->writer, ohp_clock_stamp(&h->clock, time).text);
    return ohp_writer_append(&out->writer, values, 1, error);
}

static ohp_status classify(ohp_model *model, const ohp_options *options, output_table *out, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_signals *s = &model->signals;
    const ohp_histories *h = out->histories;
    double *scores = OHP_NEW(&scratch, double, s->targets);
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(open_table(out, h->count, s->targets > 1 ? "class" : NULL, 1, error));
    for (const ohp_series_end *series = h->series; series < h->series + h->count; series++) {
        OHP_TRY(ohp_model_classify(model, series->inputs, &series->rows, 1, scores, options, error));
        if (h->group) ohp_writer_label(&out->writer, series->name);
        if (s->targets > 1)
            ohp_writer_label(&out->writer, ohp_model_name(model, s->inputs + ohp_largest(scores, s->targets)));
        OHP_TRY(ohp_writer_append(&out->writer, scores, 1, error));
    }
    return ohp_output_commit(&out->writer.output, error);
}

/* The time that row i predicts. If the file has a row at about that time, its time is kept as it is written. */
static double predicted_time(const ohp_dataset *data, const ohp_run_of_rows *series, size_t i, size_t horizon) {
    double due = ohp_clock_advance(&data->clock, data->times[i], horizon);
    if (i + horizon >= series->first + series->rows) return due;
    double actual = data->times[i + horizon];
    return fabs(actual - due) < 0.25 * (ohp_clock_advance(&data->clock, due, 1) - due) ? actual : due;
}

ohp_status ohp_predict_table(ohp_model *model, const ohp_files *files, const ohp_options *options,
                             ohp_error *error) {
    OHP_SCRATCH(arena);
    ohp_feed feed;
    ohp_histories h;
    __attribute__((cleanup(discard)))
    output_table out = {.model = model, .histories = &h, .path = files->output};
    if (!files->data) return ohp_fail(error, OHP_BAD_INPUT, "there is no data file to predict from");
    OHP_TRY(ohp_read_feed(&arena, model, files->data, files, ohp_encoding(options), false, &feed, error));
    OHP_TRY(ohp_find_histories(&arena, model, &feed, &h, error));
    if (model->config->pooling != OHP_UNSET) return classify(model, options, &out, error);
    const ohp_dataset *data = &feed.data;
    size_t rows = data->table->rows, targets = model->signals.targets;
    double *outputs = OHP_NEW(&arena, double, data->rows *targets);
    /* Per row of the file: its place in the dataset, and its series. */
    size_t *places = OHP_NEW(&arena, size_t, rows), *owners = OHP_NEW(&arena, size_t, rows);
    OHP_TRY(ohp_arena_check(&arena, error));
    for (size_t q = 0; q < data->count; q++) {
        size_t first = data->series[q].first, length = data->series[q].rows;
        ohp_model_start_series(model, h.series[q].inputs, length);
        OHP_TRY(
            ohp_model_predict(model, h.series[q].inputs, length, outputs + first * targets, options, error));
        ohp_blank_warm_up(model, length, outputs + first * targets);
        for (size_t i = first; i < first + length; i++)
            if (data->order[i] != OHP_RESTORED) places[data->order[i]] = i, owners[data->order[i]] = q;
    }
    OHP_TRY(open_table(&out, rows, h.time, 1, error));
    for (size_t row = 0; row < rows; row++) {
        double time =
            data->times ? predicted_time(data, data->series + owners[row], places[row], model->horizon) : NAN;
        OHP_TRY(write_row(&out, h.series + owners[row], time, outputs + places[row] * targets, error));
    }
    return ohp_output_commit(&out.writer.output, error);
}

typedef struct {
    ohp_model *model;
    const ohp_files *files;
    const ohp_options *options;
    ohp_feed future;
    ohp_histories histories;
} job;

/* Two files mostly list their series in one order, so the search starts at the same place. */
static ohp_run_of_rows rows_of(const ohp_dataset *data, const char *name, size_t place) {
    for (size_t i = 0; i < data->count; i++) {
        ohp_run_of_rows own = data->series[(place + i) % data->count];
        if (data->group == OHP_UNSET || strcmp(own.name, name) == 0) return own;
    }
    return (ohp_run_of_rows){0};
}

/* The rows of the future file that follow a series. If the file has no groups, every series shares them. */
static ohp_status find_future(const job *j, const ohp_series_end *series, size_t needed, const double **future,
                              ohp_error *error) {
    const ohp_dataset *data = &j->future.data;
    ohp_run_of_rows own = rows_of(data, series->name, (size_t)(series - j->histories.series));
    size_t first = own.first, end = first + own.rows;
    bool timed = data->times && !isnan(series->end);
    while (timed && first < end && data->times[first] <= series->end) first++;
    if (end - first < needed)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: has %zu rows after the end of the data, but the forecast needs %zu",
                        data->table->path, end - first, needed);
    for (size_t i = first; timed && i < first + needed; i++) {
        double before = i > first ? data->times[i - 1] : series->end;
        if (!ohp_clock_skips(&j->histories.clock, before, data->times[i])) continue;
        return ohp_fail_at(
            error, data->table, data->order[i], (size_t)data->time, "the row for %s is missing before this one",
            ohp_clock_stamp(&j->histories.clock, ohp_clock_advance(&j->histories.clock, before, 1)).text);
    }
    *future = j->future.inputs + first * j->model->signals.inputs;
    return OHP_OK;
}

static ohp_status forecast_series(job *j, const ohp_series_end *series, size_t steps, double *table,
                                  ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_model *model = j->model;
    size_t targets = model->signals.targets;
    double *values = ohp_alloc(&scratch, steps, targets * sizeof(double)),
           *margins = ohp_alloc(&scratch, steps, targets * sizeof(double));
    ohp_forecast forecast = {.steps = steps, .values = values, .margins = margins};
    ohp_past past = {.inputs = series->inputs,
                     .rows = series->rows,
                     .is_new = j->files->data,
                     .is_one_of_several = j->histories.count > 1 ||
                                          json_array_size(json_object_get(model->about, "series")) > 1};
    OHP_TRY(ohp_arena_check(&scratch, error));
    if (j->files->future)
        OHP_TRY(find_future(j, series, steps - ohp_min(steps, model->horizon), &forecast.future, error));
    ohp_model_begin(model, series->rows + steps, j->options);
    if (!past.is_new && j->histories.count == 1)
        OHP_TRY(ohp_forecast_from_here(model, &forecast, error));
    else if (ohp_forecast_after(model, &past, &forecast, error))
        return past.is_new && error->status == OHP_BAD_INPUT ? ohp_error_prefix(error, "%s: ", j->files->data)
                                                             : error->status;
    for (size_t t = 0; t < steps; t++) {
        double *row = table + t * OHP_INTERVAL_COLUMNS * targets;
        for (size_t k = 0, i = t * targets; k < targets; k++, i++) {
            row[k] = values[i];
            row[targets + k] = values[i] - margins[i];
            row[2 * targets + k] = values[i] + margins[i];
        }
    }
    return OHP_OK;
}

ohp_status ohp_forecast_tables(ohp_arena *arena, ohp_model *model, size_t steps, const ohp_files *files,
                               const ohp_options *options, ohp_forecasts *forecasts, ohp_error *error) {
    job j = {.model = model, .files = files, .options = options};
    const ohp_histories *h = &j.histories;
    ohp_feed feed;
    if (files->data)
        OHP_TRY(ohp_read_feed(arena, model, files->data, files, ohp_encoding(options), false, &feed, error));
    OHP_TRY(ohp_find_histories(arena, model, files->data ? &feed : NULL, &j.histories, error));
    if (files->future)
        OHP_TRY(
            ohp_read_feed(arena, model, files->future, files, ohp_encoding(options), true, &j.future, error));
    size_t width = OHP_INTERVAL_COLUMNS * model->signals.targets;
    *forecasts = (ohp_forecasts){
        .histories = *h, .steps = steps, .rows = ohp_alloc(arena, steps, h->count * width * sizeof(double))};
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t q = 0; q < h->count; q++)
        if (forecast_series(&j, h->series + q, steps, forecasts->rows + q * steps * width, error))
            return *h->series[q].name ? ohp_error_prefix(error, "series %.80s: ", h->series[q].name)
                                      : error->status;
    return OHP_OK;
}

ohp_status ohp_write_forecasts(const ohp_model *model, const ohp_forecasts *forecasts, const char *path,
                               ohp_error *error) {
    const ohp_histories *h = &forecasts->histories;
    __attribute__((cleanup(discard))) output_table out = {.model = model, .histories = h, .path = path};
    size_t steps = forecasts->steps, width = OHP_INTERVAL_COLUMNS * model->signals.targets;
    bool is_array = path && ohp_has_extension(path, ".npy"); /* it has no names to tell the bounds by */
    OHP_TRY(open_table(&out, h->count * steps, h->time, is_array ? 1 : OHP_INTERVAL_COLUMNS, error));
    for (size_t row = 0; row < h->count * steps; row++) {
        const ohp_series_end *series = h->series + row / steps;
        double time = h->time ? ohp_clock_advance(&h->clock, series->end, row % steps + 1) : NAN;
        OHP_TRY(write_row(&out, series, time, forecasts->rows + row * width, error));
    }
    return ohp_output_commit(&out.writer.output, error);
}
