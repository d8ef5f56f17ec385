/* Numbers and names as text. */
#pragma once

#include <stdio.h>

#include "base/common.h"

typedef struct {
    char text[32];
} ohp_digits;

/* The fewest digits that read back as the same double: "0.1", not "0.10000000000000001". */
ohp_digits ohp_shortest(double value);
/* Whether the whole of `text` is a decimal number. */
bool ohp_parse_number(const char *text, double *value);

/* Writes a CSV field that a spreadsheet will read as text, never as a formula, and that starts no comment.
 * Numbers stay numbers. */
void ohp_write_field(FILE *stream, const char *text);

/* Remembers the candidate nearest to a mistyped name. Start from {.typed = name}. */
typedef struct {
    const char *typed, *nearest;
    size_t distance;
} ohp_suggestion;
void ohp_suggest(ohp_suggestion *suggestion, const char *candidate);

/* Whether `path` ends with `extension`, such as ".npy", in any letter case. */
bool ohp_has_extension(const char *path, const char *extension);
