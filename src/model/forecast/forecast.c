#include "model/forecast/forecast.h"

#include <math.h>
#include <string.h>

#include "model/forecast/backtest.h"
#include "model/series_scale.h"
#include "model/step.h"
#include "model/summary.h"

static const double SLACK = 0.1; /* how far beyond its training range a forecast may go, as a share of that */
/* New rows on which the errors are this many times those of the back-test have not let the model settle, or are
 * of another kind. */
static const double UNUSUAL_ERRORS = 2;
enum { ROWS_TO_JUDGE = 10 }; /* the fewest that can show those errors */

/* ---- The closed loop ---- */

static bool has_run_away(const ohp_signals *s, const double *first, const double *value) {
    for (size_t k = 0; k < s->targets; k++)
        if (!(fabs(value[k] - first[k]) <= OHP_RUNAWAY_RANGES * s->ranges[k])) return true;
    return false;
}

static bool has_strayed(const ohp_signals *s, const double *value) {
    for (size_t k = 0; k < s->targets; k++)
        if (fabs((value[k] - s->lows[k]) / s->ranges[k] - 0.5) > 0.5 + SLACK) return true;
    return false;
}

/* Once an output leaves the range of the training data, it and all later ones come from
 * the forecast weights. */
static ohp_status step_free(ohp_model *m, const double *input, ohp_error *error) {
    OHP_TRY(ohp_model_run(m, input, 1, NULL, error));
    const double *output = m->pending + (ohp_model_steps(m) - 1) % m->horizon * m->signals.targets;
    if (m->forecast_ridge == 0 || m->learner->weights == m->forecast_weights ||
        !has_strayed(&m->signals, output))
        return OHP_OK;
    m->learner->weights = m->forecast_weights;
    ohp_model_emit(m, 0, 1, NULL);
    ohp_trainer_feed_outputs(&m->trainer, 0);
    return OHP_OK;
}

/* The value for each step was predicted `horizon` steps before it, and is then that step's input. */
static ohp_status run_free(ohp_model *m, size_t steps, const double *future, double *input, double *values,
                           size_t *t, ohp_error *error) {
    const ohp_signals *s = &m->signals;
    size_t origin = ohp_model_steps(m);
    for (*t = 0; *t < steps; ++*t) {
        double *value = values + *t * s->targets;
        if (m->horizon)
            memcpy(value, m->pending + (origin + *t) % m->horizon * s->targets, s->targets * sizeof *value);
        else
            OHP_TRY(ohp_model_run(m, future + *t * s->inputs, 1, value, error));
        if (has_run_away(s, values, value)) break;
        if (!m->horizon || *t + m->horizon >= steps) continue;
        if (future) memcpy(input, future + *t * s->inputs, s->inputs * sizeof *input);
        for (size_t k = 0; k < s->targets; k++) input[s->sources[k]] = value[k];
        OHP_TRY(step_free(m, input, error));
    }
    return OHP_OK;
}

ohp_status ohp_model_run_free(ohp_model *m, size_t steps, const double *future, double *values, size_t *reached,
                              ohp_error *error) {
    OHP_SCRATCH(scratch);
    OHP_REWIND(&scratch, &m->state);
    double *input =
        OHP_NEW(&scratch, double, m->signals.inputs + 1); /* the last takes targets that are no input */
    OHP_TRY(ohp_arena_check(&scratch, error));
    double *weights = m->learner->weights;
    ohp_status status = run_free(m, steps, future, input, values, reached, error);
    m->learner->weights = weights;
    return status;
}

/* ---- A forecast for the user ---- */

static ohp_status check_future(const ohp_model *model, size_t rows, const double *future, ohp_error *error) {
    const ohp_signals *s = &model->signals;
    for (size_t i = 0; rows && i < s->inputs; i++) {
        if (ohp_signals_is_target(s, i)) continue;
        if (!future)
            return ohp_fail(error, OHP_BAD_INPUT,
                            "the model does not predict its input %s; give the future values of that "
                            "with --future",
                            ohp_model_name(model, i));
        for (size_t t = 0; t < rows; t++)
            if (!isfinite(future[t * s->inputs + i]))
                return ohp_fail(error, OHP_BAD_INPUT, "future row %zu, column %zu is not a finite number",
                                t + 1, i + 1);
    }
    return OHP_OK;
}

static ohp_status forecast(ohp_model *m, size_t rows_needed, const ohp_forecast *f, ohp_error *error) {
    size_t reached = 0, targets = m->signals.targets;
    if (m->config->pooling != OHP_UNSET)
        return ohp_fail(error, OHP_BAD_INPUT, "a model of whole sequences cannot forecast");
    if (ohp_model_steps(m) < rows_needed)
        return ohp_fail(
            error, OHP_BAD_INPUT,
            "a forecast needs %zu rows to start from, but the model has seen %zu since it was at rest",
            rows_needed, ohp_model_steps(m));
    OHP_TRY(check_future(m, f->steps - ohp_min(f->steps, m->horizon), f->future, error));
    OHP_TRY(ohp_model_run_free(m, f->steps, f->future, f->values, &reached, error));
    if (reached < f->steps)
        return ohp_fail(
            error, OHP_FAILED,
            "the forecast diverged at step %zu, where it had moved over %d times the range of the "
            "training data; ask for fewer steps, or fit again with free_run=%zu or a larger forecast_ridge",
            reached + 1, OHP_RUNAWAY_RANGES, f->steps);
    if (f->margins) ohp_forecast_margins(m, f->values, f->steps, f->margins);
    if (!m->series_scales) return OHP_OK;
    const ohp_series_scale *scales = m->series_scales + m->signals.inputs;
    ohp_to_series_units(scales, targets, f->values, f->steps);
    for (size_t t = 0; f->margins && t < f->steps; t++)
        for (size_t k = 0; k < targets; k++) f->margins[t * targets + k] *= scales[k].size;
    return OHP_OK;
}

ohp_status ohp_forecast_from_here(ohp_model *m, const ohp_forecast *f, ohp_error *error) {
    return forecast(m, m->horizon + m->warm_up, f, error);
}

ohp_status ohp_forecast_after(ohp_model *m, const ohp_past *past, const ohp_forecast *f, ohp_error *error) {
    OHP_SCRATCH(scratch);
    OHP_REWIND(&scratch, &m->state);
    double *outputs = OHP_NEW(&scratch, double, past->rows * m->signals.targets);
    OHP_TRY(ohp_arena_check(&scratch, error));
    size_t targets = m->signals.targets, needed = m->horizon;
    size_t to_judge = (size_t)ohp_clamp((double)m->config->washout, 0, ROWS_TO_JUDGE);
    if (past->is_new) needed = ohp_max(m->horizon + ohp_max(m->warm_up, to_judge), (size_t)m->config->lags);
    ohp_model_start_series(m, past->inputs, past->rows);
    OHP_TRY(ohp_model_advance(m, past->inputs, past->rows, outputs, NULL, error));
    OHP_TRY(forecast(m, needed, f, error));
    for (size_t k = 0; f->margins && f->steps && k < targets; k++) {
        double scale =
            ohp_series_margin(m, past->inputs, outputs, past->rows / 2, past->rows, k) / f->margins[k];
        if (!isfinite(scale) || !(past->is_one_of_several || scale > UNUSUAL_ERRORS)) continue;
        for (size_t t = 0; t < f->steps; t++) f->margins[t * targets + k] *= scale;
    }
    return OHP_OK;
}

/* ---- The series that it was fitted to ---- */

static json_t *position(const ohp_model *m) {
    return json_pack("[II]", (json_int_t)m->trainer.state->sequences, (json_int_t)ohp_model_steps(m));
}

ohp_status ohp_keep_series(ohp_model *m, const ohp_samples *samples, ohp_error *error) {
    size_t most = OHP_RECENT_ROWS + m->horizon + (size_t)m->config->lags, inputs = m->signals.inputs, total = 0;
    for (size_t q = 0; q < samples->sequences; q++) total += ohp_min(most, samples->lengths[q]);
    m->recent = OHP_NEW(&m->arena, double, total *inputs);
    OHP_TRY(ohp_arena_check(&m->arena, error));
    json_t *list = json_array();
    bool failed = json_object_set_new(m->about, "series", list) ||
                  json_object_set_new(m->about, "fitted_at", position(m));
    for (size_t q = 0, end = 0; !failed && q < samples->sequences; q++) {
        size_t rows = ohp_min(most, samples->lengths[q]);
        end += samples->lengths[q];
        memcpy(m->recent + m->recent_rows * inputs, samples->inputs + (end - rows) * inputs,
               rows * inputs * sizeof(double));
        m->recent_rows += rows;
        failed = json_array_append_new(list, json_pack("{ss sI}", "name", "", "rows", (json_int_t)rows));
    }
    return failed ? ohp_out_of_memory(error) : OHP_OK;
}

size_t ohp_kept_series_count(const ohp_model *m) {
    json_auto_t *now = position(m);
    const json_t *then = json_object_get(m->about, "fitted_at");
    return then && !json_equal(then, now) ? 1
                                          : ohp_max(1, json_array_size(json_object_get(m->about, "series")));
}

ohp_status ohp_forecast_kept_series(ohp_model *m, size_t index, const ohp_forecast *f, ohp_error *error) {
    size_t count = ohp_kept_series_count(m), first = 0, rows = 0;
    if (index >= count)
        return ohp_fail(error, OHP_BAD_INPUT, "there is no series %zu: the model has %zu, counted from 0",
                        index, count);
    if (count == 1) return ohp_forecast_from_here(m, f, error);
    for (size_t q = 0; q <= index; q++) {
        const json_t *entry = json_array_get(json_object_get(m->about, "series"), q);
        first += rows;
        rows = ohp_min((size_t)json_integer_value(json_object_get(entry, "rows")), m->recent_rows - first);
    }
    ohp_past past = {.inputs = m->recent + first * m->signals.inputs, .rows = rows, .is_one_of_several = true};
    return ohp_forecast_after(m, &past, f, error);
}
