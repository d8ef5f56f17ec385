/* What the cells of a text table hold. */
#pragma once

#include "io/csv/cursor.h"

typedef enum {
    OHP_CELL_EMPTY,
    OHP_CELL_MISSING, /* nan, NA, inf, #DIV/0! */
    OHP_CELL_NUMBER,
    OHP_CELL_GARBLED, /* meant as a number: 1,234.5, 12%, 0.5x */
    OHP_CELL_DATE,    /* or a time of day */
    OHP_CELL_WORD,
    OHP_CELL_KINDS
} ohp_cell_kind;

/* `value` is NaN for all but a number, which may have a decimal point or a decimal comma. */
ohp_cell_kind ohp_cell_read(ohp_csv_cell cell, double *value);
/* Whether it reads as a number in which `mark` separates thousands: 1,234 or 12,345,678.9 for a comma. */
bool ohp_cell_is_grouped(ohp_csv_cell cell, char mark);
/* Whether it has any of these characters. */
bool ohp_cell_has(ohp_csv_cell cell, const char *characters);

typedef struct {
    const char *start, *next; /* of this row and of the next */
    size_t cells;
    size_t width; /* without the empty cells at the end */
    size_t count[OHP_CELL_KINDS];
    ohp_cell_kind first; /* of the first cell that is not empty */
    size_t quoted;       /* numbers in quotes */
    bool decimal_comma;
    size_t indent;   /* empty cells before the first that is not */
    size_t integers; /* cells of digits alone */
    bool rising;     /* each of those is above the one before */
    bool missplit;   /* a cell holds what looks like another separator */
} ohp_row;

ohp_row ohp_row_survey(const char *start, char separator);
/* The first row from `start` on that is neither empty nor a comment. Its width is 0 if there is none. */
ohp_row ohp_row_find(const char *start, char separator);
static inline size_t ohp_row_numbers(const ohp_row *row) {
    return row->count[OHP_CELL_NUMBER] + row->count[OHP_CELL_GARBLED];
}

/* Reads 2020Q1, 2020-Q1 or Q1 2020. */
bool ohp_read_quarter(ohp_csv_cell cell, int *year, int *quarter);
