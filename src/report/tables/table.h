/* Every result is a table first. Text, JSON, CSV and HTML then render tables, and know nothing of the results.
 *
 * A table is filled a row at a time, and its first row makes the columns. A column has a `key`, its name in CSV
 * and JSON, and a `label`, its name in text and HTML. Either may be NULL, which hides it from those formats. */
#pragma once

#include <math.h>

#include "base/arena.h"
#include "io/output.h"

typedef enum {
    OHP_WORDS_COLUMN,   /* text, aligned left */
    OHP_NUMERAL_COLUMN, /* text, aligned right */
    OHP_REAL_COLUMN,    /* rounded for people */
    OHP_WHOLE_COLUMN,   /* the same, but a whole number is shown as an integer */
} ohp_column_format;

typedef struct {
    const char *key, *label;
    const char *group; /* a heading that it shares with its neighbours, or NULL */
    ohp_column_format format;
} ohp_result_column;

typedef struct {
    double number;    /* NaN if it has none */
    const char *text; /* or NULL. JSON prefers the number, and the other formats the text. */
    const struct ohp_result_table *table; /* of a table inside a table */
} ohp_result_value;

typedef struct ohp_result_table {
    ohp_arena *arena; /* after a refusal nothing more is added, so one check at the end is enough */
    /* Its form in JSON: an array with an object per row (left out if it has none); one object; or an array of
     * its values. */
    enum { OHP_ROWS, OHP_RECORD, OHP_ARRAY } shape;
    const char *prefix; /* of the keys of the next columns, or NULL */
    const char *group;  /* of the next columns */
    FILE *csv;          /* if set, each row is written there and forgotten, so a long table takes no memory */

    /* People see only a table that has a heading. */
    const char *heading, *note;
    size_t most_rows;   /* 0: any number. Later rows are only counted, */
    const char *file;   /* and the reader is sent here for them. */
    size_t best_row;    /* to stress, from 1; 0: none */
    bool after_figures; /* on a page */

    size_t rows, rows_left_out, column_count, column_room, value_count, value_room;
    ohp_result_column *columns;
    ohp_result_value *values; /* row by row */
    bool header_written;
} ohp_result_table;

/* Starts a row, unless the table is full. A record or an array needs no rows. */
bool ohp_begin_row(ohp_result_table *table);
/* Whether the next value makes a column. Keys and labels are ignored otherwise. */
static inline bool ohp_at_new_column(const ohp_result_table *table) {
    return table->rows <= 1 && table->value_count == table->column_count;
}

/* Each adds a value to the row. Strings are not copied. */
void ohp_put_real(ohp_result_table *table, const char *key, const char *label, double number);
void ohp_put_whole(ohp_result_table *table, const char *key, const char *label, double number);
void ohp_put_text(ohp_result_table *table, const char *key, const char *label, const char *text);
/* A value as the user wrote it, which JSON gives as `number` unless that is NaN. */
void ohp_put_literal(ohp_result_table *table, const char *key, const char *label, const char *text,
                     double number);
/* A number that is already formatted, for people alone. */
void ohp_put_numeral(ohp_result_table *table, const char *label, const char *text);
/* Returns a new table that starts as a copy of `inner`. */
ohp_result_table *ohp_put_table(ohp_result_table *table, const char *key, ohp_result_table inner);

static inline ohp_result_table *ohp_put_record(ohp_result_table *table, const char *key) {
    return ohp_put_table(table, key, (ohp_result_table){.shape = OHP_RECORD});
}

/* Writes the last row of a table that has `csv`, and its header if no row has done so. */
void ohp_flush_csv(ohp_result_table *table);

static inline bool ohp_is_integer(double number) { return number == floor(number) && fabs(number) < 0x1p53; }

/* ---- For people ---- */

/* To four digits; "-" for NaN, and "off scale" for an infinity. */
const char *ohp_rounded(ohp_arena *arena, double value);
/* A copy with only the labelled columns and with text in every value. Its first row is the labels. */
ohp_result_table ohp_table_for_people(const ohp_result_table *table);
/* How many columns from this one share its group. */
size_t ohp_group_span(const ohp_result_table *table, size_t column);

/* ---- A command's whole answer ---- */

enum { OHP_MOST_WARNINGS = 8 };

typedef struct {
    ohp_result_table root; /* a record of single values and of tables */
    /* For people. Any may be NULL. */
    const char *title, *subtitle, *warnings[OHP_MOST_WARNINGS], *footer[2];
} ohp_document;

static inline ohp_document ohp_document_start(ohp_arena *arena) {
    return (ohp_document){.root = {.arena = arena, .shape = OHP_RECORD}};
}

/* The subject of each is an ohp_document. */
ohp_printer ohp_print_document_text, ohp_print_document_json;

static inline ohp_status ohp_render_document(const ohp_document *document, ohp_style style, char **text,
                                             ohp_error *error) {
    return ohp_print_to_string(style == OHP_AS_JSON ? ohp_print_document_json : ohp_print_document_text,
                               document, text, error);
}
