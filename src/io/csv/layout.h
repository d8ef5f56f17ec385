/* Works out how a text table is laid out. docs/data-files.md gives the rules. */
#pragma once

#include "base/error.h"
#include "io/csv/cell.h"

typedef struct {
    char separator;     /* as ohp_cursor takes it */
    const char *header; /* NULL if there is none */
    const char *body;
    size_t columns;
} ohp_layout;

/* The separator, and a typical row of data, whose width is 0 if the text has no numbers or dates. */
char ohp_find_separator(const char *text, size_t size, ohp_row *typical);
ohp_status ohp_find_layout(const char *path, const char *text, size_t size, ohp_layout *layout,
                           ohp_error *error);
