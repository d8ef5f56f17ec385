#include "model/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/json.h"
#include "io/text.h"

enum { BASELINE_LAGS = 12, MOST_BASELINE_VALUES = 240 };

static ohp_status score_last_value(const ohp_model *model, const ohp_examples *examples, size_t first,
                                   json_t *summary, ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t targets = examples->target_count, back = ohp_max(1, model->horizon);
    double *predicted = OHP_NEW(&scratch, double, (examples->rows - first) * targets);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = first * targets; i < examples->rows * targets; i++)
        predicted[i - first * targets] =
            examples->ages[i / targets] < back ? NAN : examples->targets[i - back * targets];
    ohp_json_put_real(summary, "nmse_last_value", ohp_examples_nmse(examples, first, predicted));
    return OHP_OK;
}

/* The linear baseline: least squares on recent inputs, with the same examples. */
static ohp_status score_linear(const ohp_model *model, const ohp_examples *examples, json_t *summary,
                               ohp_error *error) {
    OHP_SCRATCH(scratch);
    OHP_MODEL(linear);
    size_t room = ohp_min(MOST_BASELINE_VALUES, ohp_examples_count(examples) / 3) / examples->input_count;
    size_t lags = ohp_max(1, ohp_min(BASELINE_LAGS, room));
    ohp_model_plan plan = {.signals = &model->signals, .linear = true};
    ohp_held_out held_out;
    const char *yaml =
        ohp_format(&scratch, "{readout: pinv, lags: %zu, horizon: %zu, free_run: 1}", lags, model->horizon);
    OHP_TRY(ohp_yaml_parse(&scratch, yaml, "the baseline", NULL, false, &plan.tree, error));
    OHP_TRY(ohp_model_create(&plan, &linear, error));
    OHP_TRY(ohp_model_train(&scratch, linear, examples, (ohp_open_choices){0}, &held_out, error));
    ohp_json_begin();
    ohp_json_put_real(summary, "nmse_linear", held_out.nmse);
    if (isfinite(held_out.nmse)) ohp_json_put_count(summary, "linear_lags", lags);
    return OHP_OK;
}

static ohp_status score_classes(const ohp_examples *examples, const ohp_held_out *held_out, json_t *summary,
                                ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t classes = examples->target_count;
    double *votes = OHP_NEW(&scratch, double, classes), count = 0, right = 0, common = 0;
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t row = 0; row < examples->rows; row++) {
        if (!ohp_is_example(examples, row)) continue;
        size_t truth = ohp_largest(examples->targets + row * classes, classes);
        votes[truth] += row < held_out->first;
        if (row < held_out->first) continue;
        count++;
        right += truth == ohp_largest(held_out->predicted + (row - held_out->first) * classes, classes);
        common += truth == ohp_largest(votes, classes);
    }
    ohp_json_put_real(summary, "accuracy", right / count);
    ohp_json_put_real(summary, "accuracy_majority", common / count);
    return OHP_OK;
}

/* Lists the settings by dotted keys, as they would be given on the command line. */
static ohp_status list_settings(json_t *settings, const ohp_node *node, const char *path, ohp_error *error) {
    OHP_SCRATCH(scratch);
    for (size_t i = 0; node->shape == OHP_MAPPING && i < node->count; i++)
        OHP_TRY(list_settings(settings, node->children[i],
                              ohp_path_join(&scratch, path, node->children[i]->key), error));
    if (node->shape == OHP_MAPPING || ohp_node_is_null(node)) return OHP_OK;
    double number = 0;
    const char *text = NULL;
    if (!node->text) OHP_TRY(ohp_yaml_text(&scratch, node, true, &text, error));
    if (text)
        json_object_set_new(settings, path, json_stringn(text, strcspn(text, "\n")));
    else if (!ohp_parse_number(node->text, &number))
        ohp_json_put_text(settings, path, node->text);
    else
        json_object_set_new(settings, path,
                            number == floor(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
                                                                           : json_real(number));
    return OHP_OK;
}

static json_t *list_names(const char *const *names, size_t count, char letter) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *name = names && *names[i] ? json_string(names[i]) : NULL;
        json_array_append_new(list, name ? name : json_sprintf("%c%zu", letter, i + 1));
    }
    return list;
}

static ohp_status summarise(ohp_model *model, const ohp_samples *samples, const ohp_examples *examples,
                            const ohp_held_out *held_out, bool is_linear, ohp_error *error) {
    const ohp_signals *s = &model->signals;
    const char *const *names = samples->names;
    json_t *summary = json_pack(
        "{so so s{}}", "inputs", list_names(names, s->inputs, 'u'), "targets",
        list_names(names && samples->targets ? names + s->inputs : names, s->targets, 'y'), "settings");
    model->about = json_pack("{so sb}", "summary", summary, "named", names && *names[0]);
    if (!model->about) return ohp_out_of_memory(error);
    OHP_TRY(list_settings(json_object_get(summary, "settings"), model->tree, "", error));
    ohp_json_put_count(summary, "rows", examples->rows);
    ohp_json_put_count(summary, "sequences", samples->sequences);
    ohp_json_put_count(summary, "examples", ohp_examples_count(examples));
    if (model->config->pooling != OHP_UNSET && s->targets > 1)
        return score_classes(examples, held_out, summary, error);
    ohp_json_put_real(summary, "nmse", held_out->nmse);
    if (model->config->pooling != OHP_UNSET) return OHP_OK;
    ohp_json_put_count(summary, "horizon", model->horizon);
    if (ohp_signals_loop(s)) ohp_json_put_count(summary, "backtest_steps", model->leads);
    if (is_linear)
        ohp_json_put_text(summary, "note",
                          "the reservoir did not clearly beat the lags alone, so its weights are held at zero");
    OHP_TRY(score_last_value(model, examples, held_out->first, summary, error));
    OHP_TRY(ohp_json_end(error));
    return score_linear(model, examples, summary, error);
}

ohp_status ohp_summarise(ohp_model *model, const ohp_samples *samples, const ohp_examples *examples,
                         const ohp_held_out *held_out, bool is_linear, ohp_error *error) {
    ohp_json_begin();
    OHP_TRY(summarise(model, samples, examples, held_out, is_linear, error));
    return ohp_json_end(error);
}

const char *ohp_model_name(const ohp_model *model, size_t signal) {
    size_t inputs = model->signals.inputs;
    const json_t *names =
        json_object_get(json_object_get(model->about, "summary"), signal < inputs ? "inputs" : "targets");
    const char *name = json_string_value(json_array_get(names, signal < inputs ? signal : signal - inputs));
    return name ? name : "";
}
