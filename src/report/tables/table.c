#include "report/tables/table.h"

#include <math.h>
#include <string.h>

/* Returns an array that has room for one more than `count` items, or NULL. */
static void *with_room(ohp_arena *arena, void *items, size_t count, size_t *room, size_t size) {
    if (count < *room) return items;
    *room = 2 * count + 8;
    void *larger = ohp_alloc(arena, *room, size);
    return larger && count ? memcpy(larger, items, count * size) : larger;
}

static void put(ohp_result_table *t, const char *key, const char *label, ohp_column_format format,
                ohp_result_value value) {
    ohp_arena *arena = t->arena;
    if (arena->refused == 0 && ohp_at_new_column(t)) {
        if (key && t->prefix) key = ohp_format(arena, "%s%s%s", t->prefix, *key ? "_" : "", key);
        t->columns = with_room(arena, t->columns, t->column_count, &t->column_room, sizeof *t->columns);
        if (!t->columns) return;
        t->columns[t->column_count++] =
            (ohp_result_column){.key = key, .label = label, .group = t->group, .format = format};
    }
    t->values = with_room(arena, t->values, t->value_count, &t->value_room, sizeof value);
    if (arena->refused == 0) t->values[t->value_count++] = value;
}

bool ohp_begin_row(ohp_result_table *t) {
    if (t->csv && t->rows) ohp_flush_csv(t);
    bool full = t->most_rows && t->rows == t->most_rows;
    ++*(full ? &t->rows_left_out : &t->rows);
    t->prefix = t->group = NULL;
    return !full;
}

void ohp_put_real(ohp_result_table *t, const char *key, const char *label, double number) {
    put(t, key, label, OHP_REAL_COLUMN, (ohp_result_value){.number = number});
}

void ohp_put_whole(ohp_result_table *t, const char *key, const char *label, double number) {
    put(t, key, label, OHP_WHOLE_COLUMN, (ohp_result_value){.number = number});
}

void ohp_put_literal(ohp_result_table *t, const char *key, const char *label, const char *text, double number) {
    put(t, key, label, OHP_WORDS_COLUMN, (ohp_result_value){.number = number, .text = text});
}

void ohp_put_text(ohp_result_table *t, const char *key, const char *label, const char *text) {
    ohp_put_literal(t, key, label, text, NAN);
}

void ohp_put_numeral(ohp_result_table *t, const char *label, const char *text) {
    put(t, NULL, label, OHP_NUMERAL_COLUMN, (ohp_result_value){.number = NAN, .text = text});
}

ohp_result_table *ohp_put_table(ohp_result_table *t, const char *key, ohp_result_table inner) {
    inner.arena = t->arena;
    ohp_result_table *kept = OHP_KEEP(t->arena, inner);
    put(t, key, NULL, OHP_WORDS_COLUMN, (ohp_result_value){.table = kept});
    return kept ? kept : t; /* after a refusal, any table will ignore what it is given */
}

const char *ohp_rounded(ohp_arena *arena, double value) {
    if (!isfinite(value)) return isnan(value) ? "-" : "off scale";
    bool whole = value == 0 || (fabs(value) >= 999.5 && fabs(value) < 1e6);
    return ohp_format(arena, whole ? "%.0f" : "%#.4g", value);
}

static const char *shown(ohp_arena *arena, ohp_result_value value, ohp_column_format format) {
    if (value.text) return value.text;
    if (format == OHP_WHOLE_COLUMN && ohp_is_integer(value.number))
        return ohp_format(arena, "%.0f", value.number);
    return ohp_rounded(arena, value.number);
}

ohp_result_table ohp_table_for_people(const ohp_result_table *t) {
    ohp_result_table copy = {.arena = t->arena};
    for (size_t row = 0; row <= (t->shape == OHP_ROWS ? t->rows : 1) && ohp_begin_row(&copy); row++)
        for (size_t c = 0; c < t->column_count; c++) {
            const ohp_result_column *column = &t->columns[c];
            if (!column->label) continue;
            const char *text = row ? shown(t->arena, t->values[(row - 1) * t->column_count + c], column->format)
                                   : column->label;
            copy.group = column->group;
            put(&copy, NULL, column->label, column->format, (ohp_result_value){.text = text});
        }
    return t->arena->refused == 0 ? copy : (ohp_result_table){0};
}

size_t ohp_group_span(const ohp_result_table *t, size_t column) {
    size_t end = column + 1;
    while (end < t->column_count && t->columns[end].group == t->columns[column].group) end++;
    return end - column;
}
