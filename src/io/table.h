/* The one reader of numeric data: text tables as people save them, and .npy arrays. */
#pragma once

#include "base/param.h"
#include "io/input.h"

typedef struct ohp_table {
    const char *path;
    size_t rows, columns;
    const char **names;   /* one per column, or NULL without a header */
    const double *values; /* rows x columns; NaN where a cell is empty or is not a number */
    uint64_t checksum;    /* of the names and values, so that a study notices when its data changes */
    const struct ohp_table_source *source; /* where each cell came from, for messages */
} ohp_table;

typedef struct {
    size_t count;
    size_t *index;
} ohp_columns;

/* `path` is as ohp_find_inputs takes it, and "-" is standard input. `encoding` is an iconv name, or
 * NULL for UTF-8. */
ohp_status ohp_table_read(ohp_arena *arena, const char *path, const char *encoding, const ohp_table **table,
                          ohp_error *error);

/* Picks columns by name (in any letter case, with or without a unit; `*` is a wildcard) or by number from 1.
 * With no patterns, it picks every numeric column. */
ohp_status ohp_table_select(ohp_arena *arena, const ohp_table *table, const ohp_list *patterns,
                            ohp_columns *columns, ohp_error *error);
/* Whether a column has numbers, and at least as many of them as words and dates. */
bool ohp_table_is_numeric(const ohp_table *table, size_t column);
/* What the row of units says of a column, or "". */
const char *ohp_table_unit(const ohp_table *table, size_t column);
/* Its name in the header, or "column 3". */
const char *ohp_column_name(ohp_arena *arena, const ohp_table *table, size_t column);
/* Those of several columns. NULL if the arena refuses. */
const char **ohp_column_names(ohp_arena *arena, const ohp_table *table, const ohp_columns *columns);
/* What picks this column out again: its name, or else its number. */
const char *ohp_column_pattern(ohp_arena *arena, const ohp_table *table, size_t column);
/* The column with this name, in any letter case and with or without a unit, or OHP_UNSET. */
long ohp_table_find(const ohp_table *table, const char *name);

/* The first `rows` rows of some columns (NULL: all), as rows x count finite numbers. A cell that is not one is
 * an error that gives its line, its column and its text. The result may share the table's memory. */
ohp_status ohp_table_numbers(ohp_arena *arena, const ohp_table *table, const ohp_columns *columns, size_t rows,
                             const double **numbers, ohp_error *error);
/* Puts "PATH:LINE: column NAME: " in front of a failure about one cell, and returns its status. */
ohp_status ohp_table_locate(const ohp_table *table, size_t row, size_t column, ohp_error *error);
/* Describes bad input in one cell, locates it, and gives its status. */
#define ohp_fail_at(error, table, row, column, ...)                                                            \
    (ohp_error_set(error, OHP_BAD_INPUT, NULL, __VA_ARGS__), ohp_table_locate(table, row, column, error))

/* A copy in the arena, which forgets the lines of its file. NULL if the arena refuses. */
const ohp_table *ohp_table_copy(ohp_arena *arena, const ohp_table *table);
/* Splits a comma-separated list of column patterns. NULL gives an empty list. */
ohp_list ohp_split_patterns(ohp_arena *arena, const char *text);

/* A cell as it is written. */
const char *ohp_table_text(ohp_arena *arena, const ohp_table *table, size_t row, size_t column);
/* Whether a cell says that it has no value, as against holding a number or something mistyped. */
bool ohp_table_is_missing(const ohp_table *table, size_t row, size_t column);
/* Fails with the place of a cell that is not a finite number, and what is wrong with it. */
ohp_status ohp_table_refuse(const ohp_table *table, size_t row, size_t column, ohp_error *error);
