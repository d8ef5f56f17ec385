/* report.html: tables and figures in one file that needs no network and runs no script. */
#pragma once

#include "report/figures/gallery.h"
#include "report/tables/table.h"

typedef struct {
    const ohp_document *document;
    const ohp_gallery *galleries;
    const char *spec;         /* or NULL */
    const char *version;      /* that made the results */
    const char *const *files; /* to link to; ends with NULL */
} ohp_page;

/* Its subject is an ohp_page. */
ohp_printer ohp_print_page;
