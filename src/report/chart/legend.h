/* A legend stands clear of all that is already painted, so it can never cover data. */
#pragma once

#include "report/chart/canvas.h"

typedef struct {
    ohp_canvas *canvas;
    ohp_point next;
    bool in_a_row;
} ohp_legend;

/* Columns to the right of the chart, or one row under it. */
ohp_legend ohp_legend_beside(ohp_canvas *canvas);
ohp_legend ohp_legend_below(ohp_canvas *canvas);
/* An entry with neither line nor marker is a heading. One without text is left out. */
void ohp_legend_add(ohp_legend *legend, ohp_label label, ohp_stroke line, ohp_marker marker);
