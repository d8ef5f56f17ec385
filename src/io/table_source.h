/* What a table remembers of its file. */
#pragma once

#include <math.h>

#include "io/csv/cursor.h"
#include "io/table.h"

typedef struct ohp_table_source {
    bool *numeric;         /* per column: it holds more numbers than text */
    const char *text;      /* the decoded file, or NULL for an array, which has none of the fields below */
    const char **rows;     /* where each row starts in `text` */
    const char **cells;    /* and each cell of the first */
    const char ***by_name; /* points into the names, in their sorted order; NULL without a header */
    char separator;
} ohp_table_source;

/* The value of a cell whose text is no number. Its sign tells it from a missing value. */
#define OHP_UNREADABLE copysign(NAN, -1)

static inline bool ohp_table_is_text(const ohp_table *table) { return table->source && table->source->text; }

/* Fills in all but the path, which it needs, and the digest. It does not keep `bytes`. */
ohp_status ohp_table_from_text(ohp_arena *arena, const char *bytes, size_t size, const char *encoding,
                               ohp_table *table, ohp_error *error);

/* What to keep as `by_name`. */
const char ***ohp_sort_names(ohp_arena *arena, const char **names, size_t count);

/* The text of a cell of a text table, trimmed and unquoted. */
const char *ohp_table_cell(ohp_arena *arena, const ohp_table *table, size_t row, size_t column);
