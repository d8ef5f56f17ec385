/* report.html: one file that needs no network and runs no script. */
#pragma once

#include "io/output.h"
#include "report/figures.h"

typedef struct {
    const ohp_results *results;
    const ohp_gallery *galleries;
    const char *const *files; /* the tables to link to; ends with NULL */
} ohp_page;

/* The subject is a page. */
ohp_printer ohp_page_print;
