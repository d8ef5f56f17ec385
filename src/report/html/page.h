/* report.html: one file that needs no network and runs no script. */
#pragma once

#include "io/output.h"
#include "report/figures/study.h"
#include "report/tables/study.h"

typedef struct {
    const ohp_results *results;
    const ohp_gallery *galleries;
    const char *const *files; /* the tables to link to; ends with NULL */
} ohp_page;

/* The parts of any page: its tables and figures, and then its last line, with links to `files`. */
void ohp_page_begin(FILE *stream, const char *title, const ohp_digest *digest, const ohp_gallery *galleries);
void ohp_page_end(FILE *stream, const char *version, const char *const *files);

/* The subject is a page. */
ohp_printer ohp_page_print;
