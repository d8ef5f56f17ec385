/* What a table remembers of its file. */
#pragma once

#include "io/cursor.h"
#include "io/table.h"

typedef struct ohp_table_source {
    const bool *numeric; /* per column: it holds more numbers than text */
    const char *text;    /* the decoded file, or NULL for an array, which has none of the fields below */
    const char **rows;   /* where each row starts in `text` */
    char separator;
} ohp_table_source;

/* Fills in all but the path, which it needs, and the digest. It does not keep `bytes`. */
ohp_status ohp_table_from_text(ohp_arena *arena, const char *bytes, size_t size, const char *encoding,
                               ohp_table *table, ohp_error *error);

/* The text of a cell of a text table, trimmed and unquoted. */
const char *ohp_table_cell(ohp_arena *arena, const ohp_table *table, size_t row, size_t column);
