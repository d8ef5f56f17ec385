/* The public calls on a model and arrays. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/call.h"
#include "base/denormals.h"
#include "io/output.h"
#include "io/table.h"
#include "model/export/c_source.h"
#include "model/file.h"
#include "model/fit/fit.h"
#include "model/forecast/backtest.h"
#include "model/summary.h"
#include "report/report.h"

ohp_status ohp_model_fit(const ohp_spec *spec, const ohp_samples *samples, const ohp_options *options,
                         ohp_model **model, ohp_error *error) {
    OHP_PUBLIC_CALL;
    return ohp_fit(spec, samples, OHP_AS_THE_SPEC_SAYS, options, model, NULL, error);
}

size_t ohp_model_inputs(const ohp_model *model) { return model->signals.inputs; }
size_t ohp_model_targets(const ohp_model *model) { return model->signals.targets; }
size_t ohp_model_features(const ohp_model *model) { return model->structure.features; }
size_t ohp_model_horizon(const ohp_model *model) { return model->horizon; }

ohp_status ohp_model_describe(const ohp_model *model, ohp_style style, char **text, ohp_error *error) {
    OHP_PUBLIC_CALL;
    return ohp_describe_model(model, style, text, error);
}

/* What every call that takes steps does first. */
static ohp_status begin(ohp_model *model, const double *inputs, size_t steps, const ohp_options *options,
                        ohp_error *error) {
    model->watch = (ohp_watch){.options = options, .total = steps};
    ohp_pool_notice_fork(model->pool);
    return inputs ? ohp_check_inputs(inputs, steps, model->signals.inputs, error) : OHP_OK;
}

static ohp_status check_reached(size_t row, size_t rows, ohp_error *error) {
    return row == rows ? OHP_OK : ohp_fail(error, OHP_FAILED, "the model diverged at row %zu", row + 1);
}

ohp_status ohp_model_predict(ohp_model *model, const double *inputs, size_t steps, double *outputs,
                             const ohp_options *options, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    OHP_TRY(begin(model, inputs, steps, options, error));
    OHP_TRY(ohp_model_run(model, inputs, steps, outputs, error));
    return outputs ? check_reached(ohp_first_bad_row(outputs, steps, model->signals.targets), steps, error)
                   : OHP_OK;
}

ohp_status ohp_model_transform(ohp_model *model, const double *inputs, size_t steps, double *states,
                               const ohp_options *options, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    OHP_TRY(begin(model, inputs, steps, options, error));
    size_t features = model->structure.features, most = ohp_model_feeds_back(model) ? 1 : OHP_BLOCK_ROWS;
    for (size_t first = 0; first < steps; first += most) {
        size_t count = ohp_min(most, steps - first);
        OHP_TRY(ohp_model_run(model, inputs + first * model->signals.inputs, count, NULL, error));
        for (size_t t = 0; t < count; t++)
            memcpy(states + (first + t) * features, model->rows + t * model->qr.stride + 1 + model->seen,
                   features * sizeof *states);
    }
    return check_reached(ohp_first_bad_state(states, steps, features), steps, error);
}

/* Whether a target equals its own input in every row, and moves too often for that to be chance. */
static bool copies_input(const ohp_signals *s, size_t k, const double *inputs, const double *targets,
                         size_t steps) {
    enum { TELLING_CHANGES = 8 };
    size_t changes = 0;
    for (size_t t = 0, i = k; t < steps; t++, i += s->targets) {
        if (targets[i] != inputs[t * s->inputs + s->sources[k]]) return false;
        changes += t && targets[i] != targets[i - s->targets];
    }
    return changes >= TELLING_CHANGES;
}

/* A fit shifts the targets by the horizon, so it is an easy mistake to expect that here too. */
static ohp_status check_shifted(const ohp_signals *s, const double *inputs, const double *targets, size_t steps,
                                ohp_error *error) {
    for (size_t k = 0; k < s->targets; k++)
        if (s->sources[k] < s->inputs && copies_input(s, k, inputs, targets, steps))
            return ohp_fail(
                error, OHP_BAD_INPUT,
                "target %zu equals its input, which the model would learn to copy; partial_fit takes "
                "targets that are already shifted by the horizon, such as x[:-1] and x[1:]",
                k + 1);
    return OHP_OK;
}

ohp_status ohp_model_partial_fit(ohp_model *model, const double *inputs, const double *targets, size_t steps,
                                 const ohp_options *options, ohp_error *error) {
    OHP_PUBLIC_CALL;
    OHP_FLUSH_DENORMALS;
    if (!ohp_model_readout(model)->archive)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "only an online readout can go on learning; fit with readout.kind=rls, which "
                        "is ridge regression unless it is told to forget");
    OHP_TRY(begin(model, inputs, steps, options, error));
    OHP_TRY(check_shifted(&model->signals, inputs, targets, steps, error));
    return ohp_model_update(model, inputs, targets, steps, error);
}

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

ohp_status ohp_model_forecast(ohp_model *model, size_t steps, const double *future, double *values,
                              double *margins, const ohp_options *options, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    size_t reached = 0, targets = model->signals.targets;
    if (model->config->pooling != OHP_UNSET)
        return ohp_fail(error, OHP_BAD_INPUT, "a model of whole sequences cannot forecast");
    if (model->memory->steps < model->horizon)
        return ohp_fail(
            error, OHP_BAD_INPUT,
            "a forecast needs %zu rows to start from, but the model has seen %zu since it was at rest",
            model->horizon, model->memory->steps);
    OHP_TRY(check_future(model, steps - ohp_min(steps, model->horizon), future, error));
    OHP_TRY(begin(model, NULL, steps, options, error));
    OHP_TRY(ohp_model_run_free(model, steps, future, values, &reached, error));
    if (reached < steps)
        return ohp_fail(
            error, OHP_FAILED,
            "the forecast diverged at step %zu, where it had moved over %d times the range of the "
            "training data; ask for fewer steps, or fit again with free_run=%zu or a larger forecast_ridge",
            reached + 1, OHP_RUNAWAY_RANGES, steps);
    for (size_t i = 0; margins && i < steps * targets; i++)
        margins[i] = ohp_model_margin(model, i / targets, i % targets);
    return OHP_OK;
}

ohp_status ohp_model_classify(ohp_model *model, const double *inputs, const size_t *lengths, size_t sequences,
                              double *scores, const ohp_options *options, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    const ohp_signals *s = &model->signals;
    size_t rows = 0;
    OHP_TRY(ohp_count_rows(lengths, sequences, &rows, error));
    OHP_TRY(begin(model, inputs, rows, options, error));
    for (size_t q = 0; q < sequences; inputs += lengths[q++] * s->inputs) {
        ohp_model_reset(model);
        OHP_TRY(ohp_model_run(model, inputs, lengths[q] - 1, NULL, error));
        OHP_TRY(ohp_model_run(model, inputs + (lengths[q] - 1) * s->inputs, 1, scores + q * s->targets, error));
    }
    return check_reached(ohp_first_bad_row(scores, sequences, s->targets), sequences, error);
}

ohp_status ohp_model_save(const ohp_model *model, const char *path, ohp_error *error) {
    OHP_PUBLIC_CALL;
    return ohp_print_to_file(ohp_print_model, model, path, error);
}

ohp_status ohp_model_to_bytes(const ohp_model *model, char **bytes, size_t *size, ohp_error *error) {
    OHP_PUBLIC_CALL;
    return ohp_print_to_bytes(ohp_print_model, model, bytes, size, error);
}

ohp_status ohp_model_from_bytes(const char *bytes, size_t size, const ohp_options *options, ohp_model **model,
                                ohp_error *error) {
    OHP_PUBLIC_CALL;
    *model = NULL;
    if (ohp_parse_model(bytes, size, options, model, error) == OHP_OK) return OHP_OK;
    ohp_model_free(*model);
    *model = NULL;
    return error->status;
}

ohp_status ohp_model_load(const char *path, const ohp_options *options, ohp_model **model, ohp_error *error) {
    OHP_SCRATCH(scratch);
    char *bytes = NULL;
    size_t size = 0;
    *model = NULL;
    if (ohp_read_bytes(&scratch, path, &bytes, &size, error) ||
        ohp_model_from_bytes(bytes, size, options, model, error))
        return ohp_error_prefix(error, "%s: ", path);
    return OHP_OK;
}

ohp_status ohp_export_c(const ohp_model *model, const char *path, ohp_error *error) {
    OHP_PUBLIC_CALL;
    return ohp_print_to_file(ohp_print_c, model, path, error);
}
