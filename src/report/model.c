/* What `fit` and `info` print. */
#include "base/memory_stream.h"
#include "io/json.h"
#include "report/report.h"
#include "report/tables/table.h"

/* The keys of a model's stored summary, in the order shown. */
static const ohp_result_column LINES[] = {
    {.key = "inputs", .label = "Inputs"},
    {.key = "targets", .label = "Targets"},
    {.key = "ignored", .label = "Columns ignored"},
    {.key = "time", .label = "Time column"},
    {.key = "time_parts", .label = "  refined by"},
    {.key = "gaps", .label = "Gaps in time"},
    {.key = "first_gap", .label = "  the first is after"},
    {.key = "restored", .label = "  rows put back, with estimated inputs"},
    {.key = "filled", .label = "Missing inputs filled"},
    {.key = "horizon", .label = "Horizon"},
    {.key = "rows", .label = "Rows"},
    {.key = "sequences", .label = "Sequences"},
    {.key = "examples", .label = "Examples learnt from"},
    {.key = "accuracy", .label = "Accuracy on the last fifth, held out"},
    {.key = "accuracy_majority", .label = "  naming the commonest class"},
    {.key = "nmse", .label = "NMSE on the last fifth, held out"},
    {.key = "nmse_last_value", .label = "  repeating the last value"},
    {.key = "nmse_linear", .label = "  linear regression on past inputs"},
    {.key = "linear_lags", .label = "  its lags"},
    {.key = "backtest_steps", .label = "Steps that the back-test reached"},
    {.key = "settings", .label = "Settings"},
    {.key = "note", .label = "Note"},
};

/* A list as "a, b" and a block as "a=1 b=2", so that settings can be pasted on a command line. */
static void write_inline(FILE *stream, json_t *value) {
    const char *key = NULL;
    json_t *item = NULL;
    size_t i = 0;
    if (json_is_string(value)) fputs(json_string_value(value), stream);
    if (json_is_number(value)) fprintf(stream, "%.15g", json_number_value(value));
    json_object_foreach(value, key, item) {
        fprintf(stream, "%s%s=", i++ ? " " : "", key);
        write_inline(stream, item);
    }
    json_array_foreach(value, i, item) {
        fputs(i ? ", " : "", stream);
        write_inline(stream, item);
    }
}

ohp_status ohp_describe_model(const ohp_model *model, ohp_style style, char **text, ohp_error *error) {
    const json_t *summary = json_object_get(model->about, "summary");
    if (style == OHP_AS_JSON) return ohp_print_to_string(ohp_print_json, summary, text, error);
    OHP_SCRATCH(arena);
    ohp_document d = ohp_document_start(&arena);
    for (const ohp_result_column *line = LINES; line < LINES + OHP_COUNT(LINES); line++) {
        json_t *value = json_object_get(summary, line->key);
        ohp_memory_stream memory;
        if (json_is_number(value)) {
            ohp_put_whole(&d.root, line->key, line->label, json_number_value(value));
        } else if (value) {
            if (ohp_memory_stream_open(&memory)) write_inline(memory.stream, value);
            ohp_put_text(&d.root, line->key, line->label, ohp_memory_stream_keep(&arena, &memory));
        }
    }
    return ohp_render_document(&d, style, text, error);
}
