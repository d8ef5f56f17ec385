/* Results as tables for programs, with every digit. A sheet has a row per cell of a layout: the layout's
 * factors, then its own columns. */
#pragma once

#include "io/output.h"
#include "study/analysis/results.h"

/* A field of each element of an array. */
typedef struct {
    const char *name;
    enum { OHP_REALS, OHP_COUNTS, OHP_STARS_OF_P } type;
    const char *first;
    size_t stride;
} ohp_sheet_column;

typedef struct {
    const char *name;         /* of its file, and its key in JSON */
    const ohp_layout *layout; /* NULL if the study did not ask for this sheet */
    size_t count;
    ohp_sheet_column *columns;
} ohp_sheet;

enum { OHP_SHEETS = 6 };
/* The summary of the cells first, then the analyses. */
ohp_status ohp_sheets_build(ohp_arena *arena, const ohp_results *results, ohp_sheet sheets[OHP_SHEETS],
                            ohp_error *error);

/* CSV. The subject of the first is a sheet, and that of the others is the results. */
ohp_printer ohp_sheet_print, ohp_trials_print, ohp_profiles_print;

/* Each is followed by a comma. OHP_NO_CELL gives the factors' names. */
void ohp_write_factors(FILE *stream, const ohp_layout *layout, size_t cell);
/* NaN is an empty field. */
void ohp_write_number(FILE *stream, double value);

/* The subject is the results. */
ohp_printer ohp_json_print;

static inline double ohp_sheet_number(const ohp_sheet_column *column, size_t row) {
    const void *field = column->first + row * column->stride;
    return column->type == OHP_COUNTS ? (double)*(const size_t *)field : *(const double *)field;
}
