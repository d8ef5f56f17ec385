#include "report/figures/model.h"

#include "io/output.h"
#include "model/summary.h"
#include "report/figures/gallery.h"

enum { MOST_FORECAST_FIGURES = 24 };

static ohp_status save(const char *folder, const char *name, const ohp_line_chart *chart, ohp_error *error) {
    OHP_TRY(ohp_make_folder(folder, error));
    return ohp_save_chart(folder, name, (ohp_chart){.lines = chart}, error);
}

ohp_status ohp_draw_fit(const char *folder, const char *target, const ohp_example *example, ohp_error *error) {
    double first = 1 - (double)example->points;
    ohp_series series[] = {
        {.name = "True", .points = example->points, .y = example->wanted, .first_x = first, .reference = true},
        {.name = "Predicted", .points = example->points, .y = example->predicted, .first_x = first}};
    ohp_line_chart chart = {.title = "Predictions on held-out rows",
                            .x = {.label = "Rows from the end"},
                            .y = {.label = target},
                            .series = series,
                            .count = OHP_COUNT(series)};
    return save(folder, "fit.svg", &chart, error);
}

static ohp_status draw_forecast(const char *folder, const char *name, const ohp_model *model,
                                const ohp_forecasts *forecasts, size_t q, size_t target, ohp_error *error) {
    const ohp_signals *s = &model->signals;
    const ohp_series_end *end = &forecasts->histories.series[q];
    size_t steps = forecasts->steps, width = OHP_INTERVAL_COLUMNS * s->targets, source = s->sources[target];
    size_t shown = source < s->inputs ? ohp_min(end->rows, ohp_max(50, 3 * steps)) : 0;
    const double *values = forecasts->rows + q * steps * width + target;
    ohp_series series[] = {{.name = "Forecast, 95% interval",
                            .points = steps,
                            .y = values,
                            .low = values + s->targets,
                            .high = values + 2 * s->targets,
                            .stride = width,
                            .first_x = 1,
                            .markers = steps < 3},
                           {.name = "Data",
                            .points = shown,
                            .y = shown ? end->inputs + (end->rows - shown) * s->inputs + source : NULL,
                            .stride = s->inputs,
                            .first_x = 1 - (double)shown,
                            .reference = true}};
    ohp_line_chart chart = {.title = *end->name ? end->name : "Forecast",
                            .x = {.label = "Steps ahead"},
                            .y = {.label = ohp_model_name(model, s->inputs + target)},
                            .series = series,
                            .count = shown ? 2 : 1};
    return save(folder, name, &chart, error);
}

ohp_status ohp_draw_forecasts(const char *folder, const ohp_model *model, const ohp_forecasts *forecasts,
                              ohp_error *error) {
    size_t targets = model->signals.targets;
    for (size_t i = 0; i < ohp_min(forecasts->histories.count * targets, MOST_FORECAST_FIGURES); i++) {
        char name[32] = "forecast.svg";
        if (i) snprintf(name, sizeof name, "forecast-%zu.svg", i + 1);
        OHP_TRY(draw_forecast(folder, name, model, forecasts, i / targets, i % targets, error));
    }
    return OHP_OK;
}
