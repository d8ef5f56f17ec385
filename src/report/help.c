/* `ohmpond help`, from the declarations of parameters and metrics. They are gathered as JSON, which the text is
 * then printed from. */
#include <string.h>

#include "io/json.h"
#include "io/output.h"
#include "io/text.h"
#include "report/report.h"
#include "study/plan/study.h"

enum { PAGE_WIDTH = 100 };

static const char *type_name(const ohp_param *param) {
    static const char *const NAMES[] = {
        [OHP_INTEGER] = "integer", [OHP_REAL] = "number", [OHP_FLAG] = "true or false", [OHP_TEXT] = "text",
        [OHP_WORD] = "word",       [OHP_FILE] = "file",   [OHP_TREE] = "block",         [OHP_BLOCK] = "block",
        [OHP_KIND] = "kind",       [OHP_VARIANT] = "word"};
    if (!(param->flags & OHP_LIST)) return NAMES[param->type];
    return param->flags & OHP_PAIRS  ? "list of pairs"
           : param->type == OHP_TEXT ? "list of texts"
           : param->type == OHP_REAL ? "list of numbers"
                                     : "list of integers";
}

static json_t *choices_of(const ohp_param *param) {
    json_t *choices = param->words || param->family ? json_array() : NULL;
    for (size_t i = 0; param->words && param->words[i]; i++)
        json_array_append_new(choices, json_string(param->words[i]));
    for (size_t i = 0; param->family && param->family->kinds[i]; i++)
        json_array_append_new(choices, json_string(param->family->kinds[i]->name));
    return choices;
}

static json_t *describe_metric(const ohp_metric *metric) {
    static const char *const BETTER[] = {[OHP_LOWER] = "lower", [OHP_HIGHER] = "higher"};
    char range[96];
    ohp_param_range(&(ohp_param){.min = metric->min, .max = metric->max}, range, sizeof range);
    return json_pack("{ss ss* ss* ss* ss}", "name", metric->name, "better", BETTER[metric->better], "range",
                     *range ? range : NULL, "unit", metric->unit, "help", metric->help);
}

static void add_keys(json_t *keys, json_t *metrics, const ohp_kind *kind, const char *prefix) {
    for (size_t i = 0; kind && kind->metrics && kind->metrics[i]; i++)
        json_array_append_new(metrics, describe_metric(kind->metrics[i]));
    OHP_EACH_PARAM(param, kind) {
        char name[128], range[96];
        snprintf(name, sizeof name, "%s%s", prefix, param->name);
        ohp_param_range(param, range, sizeof range);
        json_array_append_new(keys, json_pack("{ss ss sb ss* so* ss* ss* ss}", "name", name, "type",
                                              type_name(param), "required", param->flags & OHP_REQUIRED,
                                              "default", param->fallback, "choices", choices_of(param), "range",
                                              *range ? range : NULL, "unit", param->unit, "help", param->help));
        snprintf(name, sizeof name, "%s%s.%s", prefix, param->name, param->type == OHP_TREE ? "KEY." : "");
        add_keys(keys, metrics, param->block, name);
    }
}

/* Returns false if memory ran out. */
static bool add_section(json_t *sections, const char *family, const char *kind_name, const char *help,
                        const ohp_kind *kind) {
    json_t *keys = json_array(), *metrics = json_array();
    add_keys(keys, metrics, kind, "");
    return !json_array_append_new(sections, json_pack("{ss ss* ss so so}", "block", family, "kind", kind_name,
                                                      "help", help, "keys", keys, "metrics", metrics));
}

static const char *field(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static bool is(const json_t *object, const char *name, const char *wanted) {
    return field(object, name) && strcasecmp(field(object, name), wanted) == 0;
}

/* Adds each family that this kind's keys lead to, once. */
static void add_families(json_t *sections, const ohp_kind *kind) {
    OHP_EACH_PARAM(param, kind) {
        const ohp_family *family = param->family;
        for (size_t i = 0; family && i < json_array_size(sections); i++)
            if (is(json_array_get(sections, i), "block", family->name)) family = NULL;
        if (!family || !add_section(sections, family->name, NULL, family->help, family->common)) continue;
        for (const ohp_kind *const *member = family->kinds; *member; member++)
            add_section(sections, family->name, (*member)->name, (*member)->help, *member);
        for (const ohp_kind *const *member = family->kinds; *member; member++) add_families(sections, *member);
    }
}

/* Keeps the entries that have `word` as one part of their dotted name, and returns how many. */
static size_t keep_named(json_t *entries, const char *word) {
    for (size_t i = json_array_size(entries); i-- > 0;) {
        const char *name = field(json_array_get(entries, i), "name"), *found = strcasestr(name, word);
        const char *after = found ? found + strlen(word) : NULL;
        if (!found || (found > name && found[-1] != '.') || (*after && *after != '.'))
            json_array_remove(entries, i);
    }
    return json_array_size(entries);
}

/* A topic is a block, a kind, a metric, `metrics`, or a key with or without its path. Returns whether the
 * section has anything on it, and leaves only that. */
static bool narrow(json_t *section, const char *topic) {
    const char *last = strrchr(topic, '.') ? strrchr(topic, '.') + 1 : topic;
    if (is(section, "block", last) || is(section, "kind", last)) return true;
    json_t *metrics = json_object_get(section, "metrics");
    return keep_named(json_object_get(section, "keys"), last) +
           (strcasecmp(last, "metrics") == 0 ? json_array_size(metrics) : keep_named(metrics, last));
}

static void print_wrapped(FILE *stream, const char *text, int indent) {
    for (size_t room = (size_t)(PAGE_WIDTH - indent); *text;) {
        const char *space = strlen(text) > room ? memrchr(text, ' ', room + 1) : NULL;
        size_t length = space ? (size_t)(space - text) : strlen(text);
        fprintf(stream, "%*s%.*s\n", indent, "", (int)length, text);
        text += length + (space != NULL);
    }
}

static void print_key(FILE *stream, const json_t *key) {
    const json_t *choices = json_object_get(key, "choices");
    bool typed = !is(key, "type", "word") && !is(key, "type", "kind");
    fprintf(stream, "  %s: %s", field(key, "name"), typed ? field(key, "type") : "");
    for (size_t i = 0; i < json_array_size(choices); i++)
        fprintf(stream, "%s%s", i || typed ? " | " : "", json_string_value(json_array_get(choices, i)));
    if (field(key, "range")) fprintf(stream, "; %s", field(key, "range"));
    if (field(key, "unit")) fprintf(stream, "; in %s", field(key, "unit"));
    if (field(key, "default")) fprintf(stream, "; default %s", field(key, "default"));
    fputs(json_is_true(json_object_get(key, "required")) ? "; required\n" : "\n", stream);
    print_wrapped(stream, field(key, "help"), 6);
}

static void print_metric(FILE *stream, const json_t *metric) {
    fprintf(stream, "  metric %s", field(metric, "name"));
    if (field(metric, "better")) fprintf(stream, "; %s is better", field(metric, "better"));
    if (field(metric, "range")) fprintf(stream, "; %s", field(metric, "range"));
    if (field(metric, "unit")) fprintf(stream, "; in %s", field(metric, "unit"));
    fputc('\n', stream);
    print_wrapped(stream, field(metric, "help"), 6);
}

static ohp_status print_text(FILE *stream, const void *sections, ohp_error *error) {
    (void)error;
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *section = json_array_get(sections, i), *keys = json_object_get(section, "keys");
        const char *kind = field(section, "kind");
        fprintf(stream, "%s%s%s%s\n", i ? "\n" : "", field(section, "block"), kind ? ": " : "",
                kind ? kind : "");
        print_wrapped(stream, field(section, "help"), 2);
        for (size_t k = 0; k < json_array_size(keys); k++) print_key(stream, json_array_get(keys, k));
        const json_t *metrics = json_object_get(section, "metrics");
        for (size_t k = 0; k < json_array_size(metrics); k++) print_metric(stream, json_array_get(metrics, k));
    }
    return OHP_OK;
}

ohp_status ohp_describe_keys(const char *topic, ohp_style style, char **text, ohp_error *error) {
    ohp_json_begin();
    json_auto_t *all = json_array(), *whole = NULL;
    add_section(all, ohp_study_kind.name, NULL, ohp_study_kind.help, &ohp_study_kind);
    add_section(all, ohp_model_kind.name, NULL, ohp_model_kind.help, &ohp_model_kind);
    add_families(all, &ohp_study_kind);
    whole = json_deep_copy(all); /* keeps the names that a suggestion points to */
    ohp_suggestion suggestion = {.typed = topic};
    for (size_t i = json_array_size(whole); topic && i-- > 0;) {
        const json_t *section = json_array_get(whole, i), *keys = json_object_get(section, "keys");
        ohp_suggest(&suggestion, field(section, field(section, "kind") ? "kind" : "block"));
        for (size_t k = 0; k < json_array_size(keys); k++)
            ohp_suggest(&suggestion, field(json_array_get(keys, k), "name"));
        const json_t *metrics = json_object_get(section, "metrics");
        for (size_t k = 0; k < json_array_size(metrics); k++)
            ohp_suggest(&suggestion, field(json_array_get(metrics, k), "name"));
        if (!narrow(json_array_get(all, i), topic)) json_array_remove(all, i);
    }
    OHP_TRY(ohp_json_end(error));
    if (!json_array_size(all))
        return ohp_fail(error, OHP_BAD_INPUT, "there is no help on '%s'; the nearest topic is %s", topic,
                        suggestion.nearest);
    return ohp_print_to_string(style == OHP_AS_JSON ? ohp_print_json : print_text, all, text, error);
}
