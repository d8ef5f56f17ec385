/* What a table remembers of its files. */
#pragma once

#include <math.h>

#include "io/csv/cursor.h"
#include "io/table.h"

typedef struct ohp_table_source {
    bool *numeric;         /* per column: it holds more numbers than text */
    const char ***by_name; /* points into the names, in their sorted order; NULL without a header */
    const char **units;    /* per column, or NULL without a row of units */

    /* Of one text file. */
    const char *text;   /* all of it, decoded */
    const char **rows;  /* where each row starts in `text` */
    const char **cells; /* where each cell of the first row starts */
    char separator;

    /* Of several files, one below the other. */
    size_t files;
    const ohp_table *parts;
    const size_t *starts; /* the first row of each part, and then the number of rows */
} ohp_table_source;

/* The value of a cell whose text is no number. Its sign tells it from a missing value. */
#define OHP_UNREADABLE copysign(NAN, -1)

/* Whether its cells were read from text, and not from an array. */
static inline bool ohp_table_is_text(const ohp_table *table) {
    return table->source && (table->source->parts ? table->source->parts : table)->source->text;
}

/* These fill in all but the table's path, which they need, and its checksum. The first keeps the text, and cuts
 * it off where the table ends. The second adds a last column, `file`, with the name of each row's file. */
ohp_status ohp_table_from_text(ohp_arena *arena, char *text, ohp_lines lines, ohp_table *table,
                               ohp_error *error);
ohp_status ohp_table_stack(ohp_arena *arena, const ohp_table *parts, size_t count, ohp_table *table,
                           ohp_error *error);
/* The part of a stack that holds a row, which *row then counts in. Any other table is its own part. */
const ohp_table *ohp_table_part(const ohp_table *table, size_t *row);

/* Sorts pointers to the names, for a source's `by_name`. */
const char ***ohp_sort_names(ohp_arena *arena, const char **names, size_t count);

/* The text of a cell of one text file, trimmed and unquoted. */
const char *ohp_table_cell(ohp_arena *arena, const ohp_table *table, size_t row, size_t column);
