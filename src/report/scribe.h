/* Puts a study's results into the rows of a digest. */
#pragma once

#include "report/tables/table.h"
#include "report/wording.h"

typedef struct {
    ohp_arena *arena;
    const ohp_results *results;
    const ohp_measure *measure;
    bool brief;
    ohp_tabulator table;
    const char *label; /* the measure's, for headings */
} ohp_scribe;

static inline size_t ohp_most_rows(const ohp_scribe *w) { return w->brief ? 16 : 200; }

/* Returns how many of the rows there is room for. */
static inline size_t ohp_begin_table(ohp_scribe *w, const char *heading, const char *file, size_t rows,
                                     const char *note) {
    return ohp_section_begin(&w->table, heading, note, file, rows, ohp_most_rows(w));
}

/* A word stands to the left of its column, and a numeral to the right. */
void ohp_put_word(ohp_scribe *w, size_t row, const char *name, const char *text);
void ohp_put_numeral(ohp_scribe *w, size_t row, const char *name, const char *text);
void ohp_put_real(ohp_scribe *w, size_t row, const char *name, double value);
void ohp_put_count(ohp_scribe *w, size_t row, const char *name, size_t count);
/* Nothing, in a study without repeats. */
void ohp_put_interval(ohp_scribe *w, size_t row, double low, double high);
/* Where a cell lies on some axes. */
void ohp_put_factors(ohp_scribe *w, size_t row, const ohp_layout *layout, ohp_axes axes, size_t cell);
