/* `predict` and `forecast`: from a model and files to a table. */
#include <math.h>
#include <string.h>

#include "api/call.h"
#include "io/text.h"
#include "io/writer.h"
#include "model/columns.h"
#include "model/forecast/backtest.h"
#include "model/summary.h"
#include "report/figures/model.h"

enum { MOST_FIGURES = 24, INTERVAL_COLUMNS = 3 };

typedef struct {
    ohp_arena arena;
    ohp_model *model;
    const void *snapshot;
    const ohp_files *files;
    const ohp_options *options;
    ohp_feed feed, future;
    ohp_histories histories;
    ohp_writer writer;
    size_t figures;
} job;

static void finish(job *j) {
    if (j->snapshot) ohp_arena_restore(&j->model->state, j->snapshot);
    ohp_output_discard(&j->writer.output);
    ohp_arena_free(&j->arena);
}

static ohp_status start(job *j, ohp_error *error) {
    const char *data = j->files->data;
    j->snapshot = ohp_arena_snapshot(&j->arena, &j->model->state);
    OHP_TRY(ohp_arena_check(&j->arena, error));
    if (data)
        OHP_TRY(ohp_read_feed(&j->arena, j->model, data, j->files, ohp_encoding(j->options), false, &j->feed,
                              error));
    return ohp_find_histories(&j->arena, j->model, data ? &j->feed : NULL, &j->histories, error);
}

/* The group, then the time or the class, then a column per target and suffix. */
static ohp_status open_table(job *j, size_t rows, const char *second, size_t suffixes, ohp_error *error) {
    static const char *const SUFFIXES[INTERVAL_COLUMNS] = {"", "_low", "_high"};
    const ohp_signals *s = &j->model->signals;
    const char **names = OHP_NEW(&j->arena, const char *, 2 + suffixes * s->targets);
    size_t labels = 0;
    OHP_TRY(ohp_arena_check(&j->arena, error));
    if (j->histories.group) names[labels++] = j->histories.group;
    if (second) names[labels++] = second;
    for (size_t i = 0; i < suffixes * s->targets; i++)
        names[labels + i] = ohp_format(&j->arena, "%s%s", ohp_model_name(j->model, s->inputs + i % s->targets),
                                       SUFFIXES[i / s->targets]);
    OHP_TRY(ohp_arena_check(&j->arena, error));
    return ohp_writer_open_labelled(&j->writer, j->files->output ? j->files->output : "-", rows, labels,
                                    suffixes * s->targets, names, error);
}

static ohp_status write_row(job *j, const ohp_history *series, double time, const double *values,
                            ohp_error *error) {
    if (j->histories.group) ohp_writer_label(&j->writer, series->name);
    if (j->histories.time) ohp_writer_label(&j->writer, ohp_clock_stamp(&j->histories.clock, time).text);
    return ohp_writer_append(&j->writer, values, 1, error);
}

static ohp_status classify(job *j, ohp_error *error) {
    const ohp_signals *s = &j->model->signals;
    double *scores = OHP_NEW(&j->arena, double, s->targets);
    j->histories.time = NULL;
    OHP_TRY(open_table(j, j->histories.count, s->targets > 1 ? "class" : NULL, 1, error));
    for (const ohp_history *series = j->histories.series; series < j->histories.series + j->histories.count;
         series++) {
        OHP_TRY(ohp_model_classify(j->model, series->inputs, &series->rows, 1, scores, j->options, error));
        if (j->histories.group) ohp_writer_label(&j->writer, series->name);
        if (s->targets > 1)
            ohp_writer_label(&j->writer, ohp_model_name(j->model, s->inputs + ohp_largest(scores, s->targets)));
        OHP_TRY(ohp_writer_append(&j->writer, scores, 1, error));
    }
    return ohp_output_commit(&j->writer.output, error);
}

/* A later row's own time if it is the one that is due, so that rounded times stay as they are written. */
static double predicted_time(const ohp_dataset *data, const ohp_run_of_rows *series, size_t i, size_t horizon) {
    double due = ohp_clock_advance(&data->clock, data->times[i], horizon);
    if (i + horizon >= series->first + series->rows) return due;
    double actual = data->times[i + horizon];
    return fabs(actual - due) < 0.25 * (ohp_clock_advance(&data->clock, due, 1) - due) ? actual : due;
}

ohp_status ohp_predict_file(ohp_model *model, const ohp_files *files, const ohp_options *options,
                            ohp_error *error) {
    OHP_PUBLIC_CALL;
    __attribute__((cleanup(finish))) job j = {.model = model, .files = files, options};
    if (!files->data) return ohp_fail(error, OHP_BAD_INPUT, "there is no data file to predict from");
    OHP_TRY(start(&j, error));
    if (model->config->pooling != OHP_UNSET) return classify(&j, error);
    const ohp_dataset *data = &j.feed.data;
    size_t rows = data->table->rows, targets = model->signals.targets;
    double *outputs = OHP_NEW(&j.arena, double, rows *targets);
    size_t *places = OHP_NEW(&j.arena, size_t, rows),
           *owners = OHP_NEW(&j.arena, size_t, rows); /* per row of the file */
    OHP_TRY(ohp_arena_check(&j.arena, error));
    for (size_t q = 0; q < data->count; q++) {
        size_t first = data->series[q].first, length = data->series[q].rows;
        ohp_model_reset(model);
        OHP_TRY(ohp_model_predict(model, j.histories.series[q].inputs, length, outputs + first * targets,
                                  options, error));
        for (size_t i = first; i < first + length; i++) places[data->order[i]] = i, owners[data->order[i]] = q;
    }
    OHP_TRY(open_table(&j, rows, j.histories.time, 1, error));
    for (size_t row = 0; row < rows; row++) {
        double time =
            data->times ? predicted_time(data, data->series + owners[row], places[row], model->horizon) : NAN;
        OHP_TRY(write_row(&j, j.histories.series + owners[row], time, outputs + places[row] * targets, error));
    }
    return ohp_output_commit(&j.writer.output, error);
}

/* Two files mostly list their series in one order, so the search starts at the same place. */
static ohp_run_of_rows rows_of(const ohp_dataset *data, const char *name, size_t place) {
    for (size_t i = 0; i < data->count; i++) {
        ohp_run_of_rows own = data->series[(place + i) % data->count];
        if (data->group == OHP_UNSET || strcmp(own.name, name) == 0) return own;
    }
    return (ohp_run_of_rows){0};
}

/* The rows of the future file that follow a series. If the file has no groups, every series shares them. */
static ohp_status find_future(const job *j, const ohp_history *series, size_t needed, const double **future,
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
        (void)ohp_fail(
            error, OHP_BAD_INPUT, "the row for %s is missing before this one",
            ohp_clock_stamp(&j->histories.clock, ohp_clock_advance(&j->histories.clock, before, 1)).text);
        return ohp_table_locate(data->table, data->order[i], (size_t)data->time, error);
    }
    *future = j->future.inputs + first * j->model->signals.inputs;
    return OHP_OK;
}

/* `table` has the values, lows and highs of each step. */
static ohp_status draw(job *j, const ohp_history *series, size_t steps, const double *table, ohp_error *error) {
    const ohp_signals *s = &j->model->signals;
    for (size_t k = 0; j->files->figures && k < s->targets && j->figures < MOST_FIGURES; k++) {
        size_t known = s->sources[k] < s->inputs ? series->rows : 0;
        ohp_forecast_figure figure = {*series->name ? series->name : "Forecast",
                                      ohp_model_name(j->model, s->inputs + k),
                                      steps,
                                      known,
                                      table + k,
                                      table + s->targets + k,
                                      table + 2 * s->targets + k,
                                      INTERVAL_COLUMNS * s->targets,
                                      known ? series->inputs + s->sources[k] : NULL,
                                      s->inputs};
        OHP_TRY(ohp_draw_forecast(j->files->figures, j->figures++, &figure, error));
    }
    return OHP_OK;
}

/* Series of different sizes have different errors, so each scales the model's intervals to its own. */
static void scale_margins(const ohp_model *model, const ohp_history *series, const double *outputs,
                          size_t steps, double *margins) {
    size_t targets = model->signals.targets;
    for (size_t k = 0; k < targets; k++) {
        double scale =
            ohp_series_margin(model, series->inputs, outputs, series->rows, k) / ohp_model_margin(model, 0, k);
        for (size_t t = 0; isfinite(scale) && t < steps; t++) margins[t * targets + k] *= scale;
    }
}

static ohp_status forecast_series(job *j, const ohp_history *series, size_t steps, double *table,
                                  ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_model *model = j->model;
    size_t targets = model->signals.targets;
    double *values = ohp_alloc(&scratch, steps, targets * sizeof(double)),
           *margins = ohp_alloc(&scratch, steps, targets * sizeof(double));
    bool is_one_of_several =
        j->histories.count > 1 || json_array_size(json_object_get(model->about, "series")) > 1;
    double *outputs = is_one_of_several ? OHP_NEW(&scratch, double, series->rows *targets) : NULL;
    const double *future = NULL;
    OHP_TRY(ohp_arena_check(&scratch, error));
    if (j->files->future)
        OHP_TRY(find_future(j, series, steps - ohp_min(steps, model->horizon), &future, error));
    if (j->files->data || j->histories.count > 1) {
        ohp_model_reset(model);
        OHP_TRY(ohp_model_predict(model, series->inputs, series->rows, outputs, j->options, error));
    }
    OHP_TRY(ohp_model_forecast(model, steps, future, values, margins, j->options, error));
    if (outputs) scale_margins(model, series, outputs, steps, margins);
    for (size_t t = 0; t < steps; t++) {
        double *row = table + t * INTERVAL_COLUMNS * targets;
        for (size_t k = 0, i = t * targets; k < targets; k++, i++) {
            row[k] = values[i];
            row[targets + k] = values[i] - margins[i];
            row[2 * targets + k] = values[i] + margins[i];
        }
    }
    return draw(j, series, steps, table, error);
}

ohp_status ohp_forecast_file(ohp_model *model, size_t steps, const ohp_files *files, const ohp_options *options,
                             ohp_error *error) {
    OHP_PUBLIC_CALL;
    __attribute__((cleanup(finish))) job j = {.model = model, .files = files, options};
    OHP_TRY(start(&j, error));
    if (files->future)
        OHP_TRY(ohp_read_feed(&j.arena, model, files->future, files, ohp_encoding(options), true, &j.future,
                              error));
    bool is_array =
        files->output && ohp_has_extension(files->output, ".npy"); /* which has no names to tell bounds by */
    /* Every series is forecast before any is written, so that a failure prints nothing. */
    const ohp_histories *h = &j.histories;
    size_t width = INTERVAL_COLUMNS * model->signals.targets;
    double *table = ohp_alloc(&j.arena, steps, h->count * width * sizeof(double));
    OHP_TRY(ohp_arena_check(&j.arena, error));
    for (size_t q = 0; q < h->count; q++)
        if (forecast_series(&j, h->series + q, steps, table + q * steps * width, error))
            return *h->series[q].name ? ohp_error_prefix(error, "series %.80s: ", h->series[q].name)
                                      : error->status;
    OHP_TRY(open_table(&j, h->count * steps, h->time, is_array ? 1 : INTERVAL_COLUMNS, error));
    for (size_t row = 0; row < h->count * steps; row++) {
        const ohp_history *series = h->series + row / steps;
        double time = h->time ? ohp_clock_advance(&h->clock, series->end, row % steps + 1) : NAN;
        OHP_TRY(write_row(&j, series, time, table + row * width, error));
    }
    return ohp_output_commit(&j.writer.output, error);
}
