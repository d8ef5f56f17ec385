#include "model/forecast/forecast_ridge.h"

#include <math.h>

#include "base/bounds.h"
#include "model/forecast/forecast.h"

enum { LONG_FORECAST = 1000 };
static const double SETTLED = 0.75; /* of the range, in four fifths of the rows; a straight line has 0.8 */

ohp_status ohp_solve_for_forecasts(ohp_model *model, ohp_error *error) {
    if (model->forecast_ridge == 0) return OHP_OK;
    return ohp_solve_with_further_ridge(model->learner, model->forecast_ridge, model->forecast_weights, error);
}

/* Whether the last fifth of the rows takes a target far outside its earlier range. */
static bool grows(const ohp_model *model, const ohp_examples *examples, size_t k) {
    const ohp_signals *s = &model->signals;
    ohp_bounds early = ohp_bounds_of(examples->targets + k, examples->rows - examples->rows / 5, s->targets);
    return (early.high - early.low) * s->deviation[s->inputs + k] < SETTLED * s->ranges[k];
}

/* A forecast that needs future inputs cannot be tried, and that of a growing series is right to
 * leave its range. */
static bool should_last(const ohp_model *model, const ohp_examples *examples) {
    const ohp_signals *s = &model->signals;
    for (size_t i = 0; i < s->inputs; i++)
        if (!ohp_signals_is_target(s, i)) return false;
    for (size_t k = 0; k < s->targets; k++)
        if (grows(model, examples, k)) return false;
    return true;
}

ohp_status ohp_find_lasting_ridge(ohp_model *model, const ohp_examples *examples, double least, double *lasting,
                                  ohp_error *error) {
    OHP_SCRATCH(scratch);
    long asked = model->config->free_run;
    size_t steps = asked > 0 ? (size_t)asked : ohp_min(LONG_FORECAST, examples->rows), reached = 0;
    *lasting = 0;
    if (ohp_model_steps(model) < model->horizon || !should_last(model, examples)) return OHP_OK;
    double *values = OHP_NEW(&scratch, double, steps * model->signals.targets), own = model->forecast_ridge;
    OHP_TRY(ohp_arena_check(&scratch, error));
    while (ohp_leaves_a_fit(model, model->forecast_ridge)) {
        OHP_TRY(ohp_solve_for_forecasts(model, error));
        OHP_TRY(ohp_model_run_free(model, steps, NULL, values, &reached, error));
        if (reached == steps) break;
        model->forecast_ridge = fmax(least, ohp_shift_ridge(model->forecast_ridge, 1));
    }
    if (reached == steps && model->forecast_ridge > own) *lasting = model->forecast_ridge;
    model->forecast_ridge = own;
    return OHP_OK;
}
