/* The figures of `fit` and `forecast`. Each makes its folder if need be. */
#pragma once

#include "model/tables/tables.h"

ohp_status ohp_draw_fit(const char *folder, const char *target, const ohp_example *example, ohp_error *error);

typedef struct {
    const char *title, *target;
    size_t steps, known;
    const double *values, *low, *high; /* with a stride */
    size_t stride;
    const double *past; /* the last `known` samples, with a stride of its own */
    size_t past_stride;
} ohp_forecast_figure;

/* The first is forecast.svg, the second forecast-2.svg, and so on. */
ohp_status ohp_draw_forecast(const char *folder, size_t index, const ohp_forecast_figure *figure,
                             ohp_error *error);
/* One for each series and target, up to a limit. */
ohp_status ohp_draw_forecasts(const char *folder, const ohp_model *model, const ohp_forecasts *forecasts,
                              ohp_error *error);
