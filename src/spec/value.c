#include "spec/value.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "io/table.h"
#include "io/text.h"

struct ohp_cached_file {
    const char *path;
    const ohp_table *carried, *table; /* the second is a copy of the first, if there is one */
    struct ohp_cached_file *next;
};

static int word_index(const char *const *words, const char *text) {
    for (int i = 0; words && text && words[i]; i++)
        if (strcasecmp(words[i], text) == 0) return i;
    return OHP_UNSET;
}

/* "'TEXT' is not WHAT, or one of: WORDS" */
static ohp_status refuse(const ohp_param *param, const char *text, const char *what, ohp_error *error) {
    char words[256] = "";
    for (size_t i = 0, used = 0; param->words && param->words[i] && used < sizeof words; i++)
        used += (size_t)snprintf(words + used, sizeof words - used, "%s%s", i ? ", " : "", param->words[i]);
    return ohp_fail(error, OHP_BAD_INPUT, "'%.200s' is not %s%s%s%s", text, what,
                    *what && *words ? ", or " : "", *words ? "one of: " : "", words);
}

static ohp_status read_number(const ohp_param *param, const char *text, double *number, ohp_error *error) {
    if (!ohp_parse_number(text, number)) return refuse(param, text, "a finite number", error);
    *number += 0.0; /* -0 is 0 */
    return ohp_param_check(param, *number, error);
}

const ohp_table *ohp_file_cache_find(const ohp_file_cache *files, const ohp_node *node) {
    OHP_SCRATCH(scratch);
    const char *path = ohp_node_file_path(&scratch, node);
    for (const struct ohp_cached_file *known = files->tables; known; known = known->next)
        if (known->carried == node->table && strcmp(known->path, path) == 0) return known->table;
    return NULL;
}

static ohp_status read_file(ohp_file_cache *files, const ohp_param *param, const ohp_node *node,
                            const ohp_table **table, ohp_error *error) {
    *table = ohp_file_cache_find(files, node);
    if (*table) return OHP_OK;
    const char *path = ohp_node_file_path(files->arena, node);
    OHP_TRY(ohp_arena_check(files->arena, error));
    if (node->table)
        *table = ohp_table_copy(files->arena, node->table); /* the spec may be freed first */
    else if (!node->origin->folder)
        return ohp_fail(error, OHP_BAD_INPUT, "the contents of %s are missing", path);
    else if (param->words && !ohp_input_exists(path))
        return refuse(param, path, "a file", error);
    else
        OHP_TRY(ohp_table_read(files->arena, path, files->encoding, table, error));
    struct ohp_cached_file entry = {
        .path = path, .carried = node->table, .table = *table, .next = files->tables};
    files->tables = OHP_KEEP(files->arena, entry);
    return ohp_arena_check(files->arena, error);
}

static ohp_status read_item(const ohp_param *param, const ohp_node *item, double *number, const char **text,
                            ohp_error *error) {
    if (!item->text) return ohp_fail(error, OHP_BAD_INPUT, "each item of this list must be a single value");
    *text = item->text;
    return param->type == OHP_TEXT ? OHP_OK : read_number(param, item->text, number, error);
}

static ohp_status read_list(ohp_arena *arena, const ohp_param *param, const ohp_node *node, ohp_list *list,
                            ohp_error *error) {
    *list = (ohp_list){.word = node && word_index(param->words, node->text) != OHP_UNSET};
    if (!node || list->word) return OHP_OK;
    size_t width = param->flags & OHP_PAIRS ? 2 : 1;
    bool single = node->shape != OHP_SEQUENCE || (width == 2 && node->count && node->children[0]->text);
    size_t items = single ? 1 : node->count;
    double *numbers = OHP_NEW(arena, double, items *width);
    const char **texts = OHP_NEW(arena, const char *, items *width);
    OHP_TRY(ohp_arena_check(arena, error));
    if (!items) return ohp_fail(error, OHP_BAD_INPUT, "the list is empty");
    for (size_t i = 0; i < items * width; i++) {
        const ohp_node *item = single ? node : node->children[i / width];
        if (width == 2 && (item->shape != OHP_SEQUENCE || item->count != 2))
            return ohp_fail(error, OHP_BAD_INPUT, "each item of this list must be a pair, such as [0, 0.5]");
        OHP_TRY(read_item(param, width == 2 ? item->children[i % 2] : item, &numbers[i], &texts[i], error));
    }
    if (param->flags & OHP_LOW_HIGH && (items != 2 || numbers[0] > numbers[1]))
        return ohp_fail(error, OHP_BAD_INPUT, "this must be [low, high]");
    *list = (ohp_list){.count = items * width, .numbers = numbers, .texts = texts};
    return OHP_OK;
}

static ohp_status read_scalar(ohp_file_cache *files, const ohp_param *param, const ohp_node *node, void *field,
                              ohp_error *error) {
    const char *text = node ? node->text : NULL;
    int word = word_index(
        param->type == OHP_FLAG ? OHP_WORDS("false", "true", "no", "yes", "off", "on") : param->words, text);
    bool other = text && word == OHP_UNSET;
    double number = NAN;
    switch (param->type) {
    case OHP_INTEGER:
        if (other) OHP_TRY(read_number(param, text, &number, error));
        *(long *)field = other ? (long)number : OHP_UNSET;
        return OHP_OK;
    case OHP_REAL: *(double *)field = NAN; return other ? read_number(param, text, field, error) : OHP_OK;
    case OHP_FLAG:
        *(bool *)field = word % 2 == 1;
        return other ? refuse(param, text, "true or false", error) : OHP_OK;
    case OHP_WORD: *(int *)field = word; return other ? refuse(param, text, "", error) : OHP_OK;
    case OHP_FILE:
        *(ohp_file *)field = (ohp_file){.word = word};
        return other ? read_file(files, param, node, &((ohp_file *)field)->table, error) : OHP_OK;
    default: *(const char **)field = text; return OHP_OK;
    }
}

const ohp_origin ohp_default_origin = {.place = "the default", .folder = ""};

ohp_status ohp_value_default(ohp_arena *arena, const ohp_param *param, const ohp_node **node,
                             ohp_error *error) {
    *node = NULL;
    if (!param->fallback) return OHP_OK;
    if (*param->fallback == '[')
        return ohp_yaml_parse(arena, param->fallback, ohp_default_origin.place, "", false, node, error);
    *node = OHP_KEEP(arena, (ohp_node){.text = param->fallback, .origin = &ohp_default_origin});
    return ohp_arena_check(arena, error);
}

ohp_status ohp_value_read(ohp_file_cache *files, const ohp_param *param, const ohp_node *node, void *field,
                          ohp_error *error) {
    ohp_node fallback = {.text = param->fallback, .origin = &ohp_default_origin};
    if (ohp_node_is_null(node)) {
        if (param->flags & OHP_REQUIRED)
            return ohp_fail(error, OHP_BAD_INPUT, "this key is needed. %s", param->help);
        node = param->fallback ? &fallback : NULL;
        if (node && *node->text == '[') OHP_TRY(ohp_value_default(files->arena, param, &node, error));
    }
    if (node && node->table && param->type != OHP_FILE)
        return ohp_fail(error, OHP_BAD_INPUT, "this key takes no array");
    if (param->flags & OHP_LIST) return read_list(files->arena, param, node, field, error);
    if (node && node->shape != OHP_SCALAR)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "this takes a single value; to try several, list them under `sweep`");
    return read_scalar(files, param, node, field, error);
}

static void print_list(FILE *stream, const ohp_param *param, const ohp_list *list) {
    fputs(list->word ? param->words[0] : "[", stream);
    for (size_t i = 0; i < list->count; i++) {
        if (i) fputs(", ", stream);
        ohp_write_field(stream, param->type == OHP_TEXT ? list->texts[i] : ohp_shortest(list->numbers[i]).text);
    }
    fputs(list->word ? "" : "]", stream);
}

void ohp_value_print(FILE *stream, const ohp_param *param, const void *field) {
    const ohp_file *file = field;
    if (param->flags & OHP_LIST)
        print_list(stream, param, field);
    else if (param->type == OHP_INTEGER)
        fprintf(stream, "%ld", *(const long *)field);
    else if (param->type == OHP_REAL)
        fputs(isnan(*(const double *)field) ? param->words[0] : ohp_shortest(*(const double *)field).text,
              stream);
    else if (param->type == OHP_FLAG)
        fputs(*(const bool *)field ? "true" : "false", stream);
    else if (param->type == OHP_TEXT)
        ohp_write_field(stream, *(const char *const *)field);
    else if (param->type == OHP_FILE && file->table)
        fprintf(stream, "data with checksum %016" PRIx64, file->table->checksum);
    else
        fputs(param->words[param->type == OHP_FILE ? file->word : *(const int *)field], stream);
}

ohp_status ohp_value_is_default(const ohp_param *param, const void *field, bool *same, ohp_error *error) {
    *same = false;
    if (!param->fallback) return OHP_OK;
    OHP_SCRATCH(scratch);
    void *fallback = OHP_NEW(&scratch, ohp_list, 1); /* the largest field */
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(ohp_value_read(&(ohp_file_cache){.arena = &scratch}, param, NULL, fallback, error));
    char texts[2][128] = {"", ""}; /* longer than any default */
    for (size_t i = 0; i < 2; i++) {
        FILE *stream = fmemopen(texts[i], sizeof texts[i] - 1, "w");
        if (!stream) return ohp_out_of_memory(error);
        ohp_value_print(stream, param, i ? field : fallback);
        fclose(stream);
    }
    *same = strcmp(texts[0], texts[1]) == 0;
    return OHP_OK;
}
