/* Tables as JSON. It has no infinity or NaN, so both are null. */
#include <string.h>

#include "io/json.h"
#include "report/tables/table.h"

/* JSON must be UTF-8, which a file name need not be. */
static const char *as_utf8(ohp_arena *arena, const char *text) {
    json_auto_t *probe = json_string(text);
    if (probe) return text;
    char *copy = ohp_copy(arena, text, strlen(text) + 1, 1);
    for (char *c = copy; c && *c; c++)
        if (*c & 0x80) *c = '?';
    return copy ? copy : "";
}

static json_t *table_json(const ohp_result_table *t);

static json_t *value_json(const ohp_result_table *t, size_t index) {
    ohp_result_value value = t->values[index];
    if (value.table) return table_json(value.table);
    if (!isfinite(value.number)) return value.text ? json_string(as_utf8(t->arena, value.text)) : json_null();
    bool whole = t->columns[index % t->column_count].format != OHP_REAL_COLUMN && ohp_is_integer(value.number);
    return whole ? json_integer((json_int_t)value.number) : json_real(value.number);
}

static json_t *row_json(const ohp_result_table *t, size_t row) {
    json_t *object = json_object();
    for (size_t c = 0; c < t->column_count; c++) {
        const ohp_result_table *inner = t->values[row * t->column_count + c].table;
        if (!t->columns[c].key || (inner && inner->shape == OHP_ROWS && !inner->rows)) continue;
        json_object_set_new(object, as_utf8(t->arena, t->columns[c].key),
                            value_json(t, row * t->column_count + c));
    }
    return object;
}

static json_t *table_json(const ohp_result_table *t) {
    if (t->shape == OHP_RECORD) return row_json(t, 0);
    json_t *array = json_array();
    for (size_t i = 0; i < (t->shape == OHP_ROWS ? t->rows : t->value_count); i++)
        json_array_append_new(array, t->shape == OHP_ROWS ? row_json(t, i) : value_json(t, i));
    return array;
}

ohp_status ohp_print_document_json(FILE *stream, const void *document, ohp_error *error) {
    const ohp_result_table *root = &((const ohp_document *)document)->root;
    OHP_TRY(ohp_arena_check(root->arena, error));
    ohp_json_begin();
    json_auto_t *json = table_json(root);
    OHP_TRY(ohp_json_end(error));
    OHP_TRY(ohp_arena_check(root->arena, error));
    return ohp_print_json(stream, json, error);
}
