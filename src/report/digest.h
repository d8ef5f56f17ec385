/* Results as tables for people: rounded, explained and of bounded size. The terminal and the page show the same
 * digest, with different room. */
#pragma once

#include <stdio.h>

#include "study/results.h"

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

typedef struct {
    const char *extent;      /* "48 cells x 10 repeats: 477 trials succeeded, 3 failed" */
    const char *warnings[3]; /* NULL where there is none */
    ohp_section *sections;
} ohp_digest;

/* A `brief` digest fits a terminal. */
ohp_status ohp_digest_build(ohp_arena *arena, const ohp_results *results, bool brief, ohp_digest *digest,
                            ohp_error *error);
/* As aligned text. The title may be NULL. */
void ohp_digest_write(FILE *stream, const char *title, const ohp_digest *digest);
/* To four digits, or "-" for NaN. */
const char *ohp_rounded(ohp_arena *arena, double value);
/* "memory capacity" for "Memory capacity", but "NMSE" as it is. */
const char *ohp_mid_sentence(ohp_arena *arena, const char *label);
/* "NMSE", or "NMSE (capped at 1)". */
const char *ohp_measure_label(ohp_arena *arena, const ohp_results *results, const ohp_measure *measure);
/* A sentence on what the ratios divide. */
const char *ohp_ratio_meaning(ohp_arena *arena, const ohp_results *results);
