#include "report/figures/model.h"

#include "io/output.h"
#include "model/summary.h"
#include "report/chart/chart.h"

static ohp_status print_chart(FILE *stream, const void *chart, ohp_error *error) {
    (void)error;
    ohp_draw_lines(stream, chart);
    return OHP_OK;
}

static ohp_status save(const char *folder, const char *name, size_t index, const ohp_line_chart *chart,
                       ohp_error *error) {
    OHP_SCRATCH(scratch);
    const char *path =
        ohp_format(&scratch, "%s/%s%s.svg", folder, name, index ? ohp_format(&scratch, "-%zu", index + 1) : "");
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(ohp_make_folder(folder, error));
    return ohp_print_to_file(print_chart, chart, path, error);
}

ohp_status ohp_draw_fit(const char *folder, const char *target, const ohp_example *example, ohp_error *error) {
    double first = 1 - (double)example->points;
    ohp_series series[] = {{"True", example->points, .y = example->wanted, .first_x = first, .reference = true},
                           {"Predicted", example->points, .y = example->predicted, .first_x = first}};
    ohp_line_chart chart = {
        "Predictions on held-out rows", {"Rows from the end"}, {target}, .series = series, OHP_COUNT(series)};
    return save(folder, "fit", 0, &chart, error);
}

ohp_status ohp_draw_forecast(const char *folder, size_t index, const ohp_forecast_figure *f, ohp_error *error) {
    size_t shown = ohp_min(f->known, ohp_max(50, 3 * f->steps));
    ohp_series series[] = {{"Forecast, 95% interval", f->steps, NULL, f->values, f->low, f->high, f->stride, 1,
                            .markers = f->steps < 3},
                           {"Data", shown, .y = shown ? f->past + (f->known - shown) * f->past_stride : NULL,
                            .stride = f->past_stride, 1 - (double)shown, .reference = true}};
    ohp_line_chart chart = {f->title, {"Steps ahead"}, {f->target}, .series = series, shown ? 2 : 1};
    return save(folder, "forecast", index, &chart, error);
}

ohp_status ohp_draw_forecasts(const char *folder, const ohp_model *model, const ohp_forecasts *forecasts,
                              ohp_error *error) {
    enum { MOST_FIGURES = 24 };
    const ohp_signals *s = &model->signals;
    size_t width = OHP_INTERVAL_COLUMNS * s->targets;
    for (size_t i = 0; i < ohp_min(forecasts->histories.count * s->targets, MOST_FIGURES); i++) {
        size_t q = i / s->targets, k = i % s->targets;
        const ohp_series_end *series = &forecasts->histories.series[q];
        const double *values = forecasts->rows + q * forecasts->steps * width + k;
        size_t known = s->sources[k] < s->inputs ? series->rows : 0;
        ohp_forecast_figure figure = {.title = *series->name ? series->name : "Forecast",
                                      .target = ohp_model_name(model, s->inputs + k),
                                      .steps = forecasts->steps,
                                      .known = known,
                                      .values = values,
                                      .low = values + s->targets,
                                      .high = values + 2 * s->targets,
                                      .stride = width,
                                      .past = known ? series->inputs + s->sources[k] : NULL,
                                      .past_stride = s->inputs};
        OHP_TRY(ohp_draw_forecast(folder, i, &figure, error));
    }
    return OHP_OK;
}
