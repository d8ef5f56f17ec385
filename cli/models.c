#include "commands.h"

#include <string.h>

static void drop(ohp_model **model) { ohp_model_free(*model); }
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `name`
#define MODEL(name) __attribute__((cleanup(drop))) ohp_model *name = NULL

static ohp_files files_of(const arguments *given, const char *data, const char *output) {
    const char *const *v = given->values;
    return (ohp_files){.data = data,
                       .future = v[FUTURE],
                       .output = output,
                       .figures = v[FIGURES],
                       .input = v[INPUT],
                       .target = v[TARGET],
                       .group = v[GROUP],
                       .label = v[LABEL],
                       .time = v[TIME],
                       .time_format = v[TIME_FORMAT],
                       .fill = v[FILL]};
}

ohp_status fit(const arguments *given, char **text, ohp_error *error) {
    MODEL(model);
    ohp_files files = files_of(given, given->operands[0], given->values[OUTPUT]);
    if (option_to_key(given, HORIZON, "horizon", error)) return error->status;
    if (ohp_fit_file(given->spec, &files, &given->options, &model, error)) return error->status;
    bool piped = files.output && strcmp(files.output, "-") == 0;
    return piped ? OHP_OK : ohp_model_describe(model, given->style, text, error);
}

/* With the table in a file, --json still leaves a script an object to read. */
static ohp_status summarise(const arguments *given, const ohp_model *model, char **text, ohp_error *error) {
    if (given->style != OHP_AS_JSON || is_standard_output(table_path(given))) return OHP_OK;
    if (asprintf(text, "{\"inputs\": %zu, \"targets\": %zu, \"horizon\": %zu}\n", ohp_model_inputs(model),
                 ohp_model_targets(model), ohp_model_horizon(model)) >= 0)
        return OHP_OK;
    *text = NULL;
    return refuse("out of memory");
}

ohp_status predict(const arguments *given, char **text, ohp_error *error) {
    MODEL(model);
    ohp_files files = files_of(given, given->operands[1], table_path(given));
    if (ohp_model_load(given->operands[0], &given->options, &model, error)) return error->status;
    if (ohp_predict_file(model, &files, &given->options, error)) return error->status;
    return summarise(given, model, text, error);
}

ohp_status forecast(const arguments *given, char **text, ohp_error *error) {
    MODEL(model);
    ohp_files files = files_of(given, given->values[DATA], table_path(given));
    if (ohp_model_load(given->operands[0], &given->options, &model, error)) return error->status;
    if (ohp_forecast_file(model, given->steps, &files, &given->options, error)) return error->status;
    return summarise(given, model, text, error);
}

ohp_status export_c(const arguments *given, char **text, ohp_error *error) {
    (void)text;
    MODEL(model);
    if (ohp_model_load(given->operands[0], &given->options, &model, error)) return error->status;
    return ohp_export_c(model, given->values[OUTPUT], error);
}
