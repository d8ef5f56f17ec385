/* The public calls on a model and arrays. */
#include <math.h>

#include "api/call.h"
#include "base/denormals.h"
#include "io/dataset/dataset.h"
#include "io/output.h"
#include "io/table.h"
#include "model/file.h"
#include "model/fit/fit.h"
#include "model/forecast/forecast.h"
#include "model/step.h"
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

/* Two standard deviations about the mean in training, if the model kept them. */
static ohp_usual_range trained_range(const ohp_model *model, size_t signal) {
    if (!model->config->scale) return (ohp_usual_range){0};
    ohp_series_scale own = model->series_scales ? model->series_scales[signal] : (ohp_series_scale){.size = 1};
    double mean = own.level + own.size * model->signals.mean[signal],
           reach = 2 * own.size * model->signals.deviation[signal];
    return (ohp_usual_range){.low = mean - reach, .high = mean + reach};
}

/* A few rows are too few to show that one of them is a marker, so they are judged by the training data. */
static inline ohp_status refuse_markers(const ohp_model *model, const double *values, size_t rows,
                                        bool are_targets, ohp_error *error) {
    enum { FEW_ROWS = 16 };
    size_t columns = are_targets ? model->signals.targets : model->signals.inputs,
           first = are_targets ? model->signals.inputs : 0;
    for (size_t i = 0; rows <= FEW_ROWS && i < rows * columns; i++)
        if (fabs(values[i]) >= OHP_SMALLEST_MARKER &&
            ohp_is_marker(values[i], trained_range(model, first + i % columns)))
            return ohp_fail(error, OHP_BAD_INPUT,
                            "%s row %zu, column %zu: %g marks an overload or a missing value; give %s in its "
                            "place, or change it slightly if it is real",
                            are_targets ? "target" : "input", i / columns + 1, i % columns + 1, values[i],
                            are_targets ? "NaN" : "an estimate");
    return OHP_OK;
}

ohp_status ohp_model_predict(ohp_model *model, const double *inputs, size_t steps, double *outputs,
                             const ohp_options *options, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    ohp_model_begin(model, steps, options);
    OHP_TRY(refuse_markers(model, inputs, steps, false, error));
    return ohp_model_advance(model, inputs, steps, outputs, NULL, error);
}

ohp_status ohp_model_transform(ohp_model *model, const double *inputs, size_t steps, double *states,
                               const ohp_options *options, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    ohp_model_begin(model, steps, options);
    OHP_TRY(refuse_markers(model, inputs, steps, false, error));
    return ohp_model_advance(model, inputs, steps, NULL, states, error);
}

static ohp_status pass_and_rewind(ohp_model *model, bool from_rest, ohp_model_pass *pass, const double *inputs,
                                  size_t steps, double *rows, const ohp_options *options, ohp_error *error) {
    OHP_SCRATCH(scratch);
    OHP_REWIND(&scratch, &model->state);
    OHP_TRY(ohp_arena_check(&scratch, error));
    if (from_rest) ohp_model_start_series(model, inputs, steps);
    ohp_status status = pass(model, inputs, steps, rows, options, error);
    if (from_rest && rows && pass == ohp_model_predict) ohp_blank_warm_up(model, steps, rows);
    return status;
}

ohp_status ohp_model_from_rest(ohp_model *model, ohp_model_pass *pass, const double *inputs, size_t steps,
                               double *rows, const ohp_options *options, ohp_error *error) {
    return pass_and_rewind(model, true, pass, inputs, steps, rows, options, error);
}

ohp_status ohp_model_from_here(ohp_model *model, ohp_model_pass *pass, const double *inputs, size_t steps,
                               double *rows, const ohp_options *options, ohp_error *error) {
    return pass_and_rewind(model, false, pass, inputs, steps, rows, options, error);
}

ohp_status ohp_model_partial_fit(ohp_model *model, const double *inputs, const double *targets, size_t steps,
                                 const ohp_options *options, ohp_error *error) {
    OHP_PUBLIC_CALL;
    OHP_FLUSH_DENORMALS;
    ohp_model_begin(model, steps, options);
    OHP_TRY(refuse_markers(model, inputs, steps, false, error));
    OHP_TRY(refuse_markers(model, targets, steps, true, error));
    return ohp_model_update(model, inputs, targets, steps, error);
}

ohp_status ohp_model_forecast(ohp_model *model, size_t steps, const double *future, double *values,
                              double *margins, const ohp_options *options, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    ohp_model_begin(model, steps, options);
    return ohp_forecast_from_here(
        model, &(ohp_forecast){.steps = steps, .future = future, .values = values, .margins = margins}, error);
}

size_t ohp_model_series(const ohp_model *model) { return ohp_kept_series_count(model); }

ohp_status ohp_model_forecast_series(ohp_model *model, size_t index, size_t steps, const double *future,
                                     double *values, double *margins, const ohp_options *options,
                                     ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    ohp_model_begin(model, steps, options);
    return ohp_forecast_kept_series(
        model, index, &(ohp_forecast){.steps = steps, .future = future, .values = values, .margins = margins},
        error);
}

ohp_status ohp_model_classify(ohp_model *model, const double *inputs, const size_t *lengths, size_t sequences,
                              double *scores, const ohp_options *options, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    ohp_model_begin(model, 0, options);
    return ohp_model_score_sequences(model, inputs, lengths, sequences, scores, error);
}

ohp_status ohp_model_save(const ohp_model *model, const char *path, ohp_error *error) {
    OHP_PUBLIC_CALL;
    return ohp_print_to_file(ohp_print_model, model, path, error);
}

ohp_status ohp_model_set_note(ohp_model *model, const char *note, ohp_error *error) {
    return json_object_set_new(model->about, "note", json_string(note))
               ? ohp_fail(error, OHP_BAD_INPUT, "the note is not UTF-8, or does not fit in memory")
               : OHP_OK;
}

const char *ohp_model_note(const ohp_model *model) {
    const char *note = json_string_value(json_object_get(model->about, "note"));
    return note ? note : "";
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
