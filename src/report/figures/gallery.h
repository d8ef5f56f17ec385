/* Collects figures into galleries as they are drawn. */
#pragma once

#include <math.h>

#include "base/bounds.h"
#include "report/chart/chart.h"
#include "report/wording.h"

typedef struct ohp_figure {
    const char *name; /* what it shows, in any characters */
    const char *svg;
    const char *file; /* set when it is saved */
    struct ohp_figure *next;
} ohp_figure;

/* Figures that belong side by side. */
typedef struct ohp_gallery {
    const char *heading, *note;
    ohp_figure *figures;
    struct ohp_gallery *next;
} ohp_gallery;

typedef struct {
    ohp_arena *arena; /* also records a drawing that did not fit in memory */
    const ohp_results *results;
    ohp_gallery *galleries, *last;
} ohp_figures;

/* Later figures go into this gallery. */
void ohp_start_gallery(ohp_figures *figures, const char *heading, const char *note);

/* A chart of any kind: one of these is set. */
typedef struct {
    const ohp_line_chart *lines;
    const ohp_box_chart *boxes;
    const ohp_heat_map *map;
    const ohp_network_chart *network;
} ohp_chart;

void ohp_add_figure(ohp_figures *figures, const char *name, ohp_chart chart);
/* Writes a chart straight to FOLDER/NAME, or to NAME if the folder is NULL. */
ohp_status ohp_save_chart(const char *folder, const char *name, ohp_chart chart, ohp_error *error);

/* Logarithmic if the values are positive and span more than a factor of 50. */
static inline bool ohp_bounds_is_wide(ohp_bounds extent) {
    return extent.low > 0 && extent.high > 50 * extent.low;
}
/* A fixed range with a margin, for panels to share. */
ohp_chart_axis ohp_bounds_axis(ohp_bounds extent, const char *label, bool log);

/* Writes the figures into figures/ under a folder, gives each its file name, and removes those of ours
 * that are stale. */
ohp_status ohp_figures_save(ohp_arena *arena, ohp_gallery *galleries, const char *parent, ohp_error *error);
