/* A table of text under a heading. */
#pragma once

#include "base/arena.h"

enum { OHP_MOST_COLUMNS = 64 };

typedef struct {
    const char *group; /* a heading shared with its neighbours, or NULL */
    const char *name;  /* "" for the stars of the column before */
    bool numeric;
    const char **texts; /* per row */
} ohp_digest_column;

typedef struct ohp_section {
    const char *heading;
    const char *note; /* how to read it, or NULL */
    const char *file; /* that has it in full */
    size_t rows, rows_left_out, count;
    size_t marked; /* a row to stress, or SIZE_MAX */
    bool detail;   /* a reference table, to come after the figures */
    ohp_digest_column *columns;
    struct ohp_section *next;
} ohp_section;

/* How many columns from this one share its group. */
static inline size_t ohp_section_span(const ohp_section *section, size_t column) {
    size_t end = column + 1;
    while (end < section->count && section->columns[end].group == section->columns[column].group) end++;
    return end - column;
}

/* Appends sections to a list, and fills the last a row at a time. Start from {arena, &list}. */
typedef struct {
    ohp_arena *arena;
    ohp_section **end;
    ohp_section *section;
    size_t row, column;
    const char *group; /* of the next columns */
} ohp_tabulator;

/* Returns how many of the rows are to be filled: at most `room`, and none if the arena refuses. */
size_t ohp_section_begin(ohp_tabulator *table, const char *heading, const char *note, const char *file,
                         size_t rows, size_t room);
/* The next entry of a row. The first row makes the columns. */
void ohp_section_put(ohp_tabulator *table, size_t row, const char *name, bool numeric, const char *text);
