/* The figures of `fit` and `forecast`. Each makes its folder if need be. */
#pragma once

#include "model/tables/tables.h"

ohp_status ohp_draw_fit(const char *folder, const char *target, const ohp_example *example, ohp_error *error);

/* One for each series and target, up to a limit: forecast.svg, forecast-2.svg and so on. */
ohp_status ohp_draw_forecasts(const char *folder, const ohp_model *model, const ohp_forecasts *forecasts,
                              ohp_error *error);
