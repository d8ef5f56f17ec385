/* A study's searches, as files and figures. */
#pragma once

#include "io/output.h"
#include "report/figures/gallery.h"

/* search.csv and best.yaml. The subject is the results. */
ohp_printer ohp_candidates_print, ohp_best_print;

/* Each search's scores against the trials spent. */
void ohp_searches_draw(ohp_figures *figures);
