/* Walks the rows and cells of decoded text without changing or copying it. */
#pragma once

#include <csv.h>

#include "base/arena.h"

/* Trimmed and unquoted. Not terminated, but never followed by more of a number. */
typedef struct {
    const char *text;
    size_t length;
    bool quoted;
} ohp_csv_cell;

const char *ohp_cell_copy(ohp_arena *arena, ohp_csv_cell cell);

typedef struct {
    const char *at;
    char separator; /* ' ' is any run of spaces and tabs; '\n' leaves each line whole */
    bool row_ended;
    bool bad_quote;    /* this row ended early, at a quote that is stray or never closed */
    ohp_csv_cell cell; /* valid until the next cell is read */
    struct csv_parser parser;
} ohp_cursor;

void ohp_cursor_free(ohp_cursor *cursor);
/* Declares a cursor at the start of a row. It is freed when its scope ends. */
#define OHP_CURSOR(name, row, between)                                                                         \
    __attribute__((cleanup(ohp_cursor_free))) ohp_cursor name = {.at = (row), .separator = (between)}

/* Reads the row's next cell. At the row's end it returns false, and moves to the start of the next row. */
bool ohp_cursor_next(ohp_cursor *cursor);
/* A short cut for ohp_cursor_next when the next cell is a bare number. Otherwise it does nothing. */
bool ohp_cursor_number(ohp_cursor *cursor, char mark, double *value);

static inline bool ohp_ends_line(char c) { return c == '\n' || c == '\r' || c == '\0'; }
const char *ohp_next_line(const char *at);
/* The line of `text` that holds `at`, from 1. */
size_t ohp_line_number(const char *text, const char *at);
/* What follows the mark that starts a comment line, or NULL for any other line. */
const char *ohp_comment(const char *line);
