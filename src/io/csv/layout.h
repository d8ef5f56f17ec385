/* Finds the table in a text file. docs/reference/data-files.md gives the rule. */
#pragma once

#include "base/error.h"
#include "io/csv/cell.h"

typedef struct {
    char separator;             /* as ohp_cursor takes it */
    const char *header, *units; /* rows, or NULL */
    const char *body;
    size_t columns;
    size_t remarks; /* further columns that the header names, and that a row may leave out or fill with text */
} ohp_csv_layout;

/* The separator, and a typical row of data, whose width is 0 if the text has no numbers or dates. */
char ohp_find_separator(const char *text, size_t size, ohp_row *typical);
/* The start of any notes below the table, or else the end of the text. */
const char *ohp_find_footer(const char *text, size_t size);
/* Looks at the text from `start` on. Messages count lines from `text`. */
ohp_status ohp_find_layout(const char *path, const char *text, const char *start, ohp_csv_layout *layout,
                           ohp_error *error);
