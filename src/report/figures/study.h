/* Chooses the figures that suit a study. */
#pragma once

#include "report/figures/gallery.h"

/* Draws a study's figures. Their number and size are bounded, however large it is. A gallery's note says what
 * it leaves out. */
ohp_gallery *ohp_draw_study(ohp_arena *arena, const ohp_results *results);
/* Each search's scores against the trials spent. */
void ohp_draw_searches(ohp_figures *figures);

/* Predicted against true. `name` is for its file. */
void ohp_draw_prediction(ohp_figures *figures, const char *name, const char *title, const ohp_curve *curve);

static inline ohp_series ohp_curve_line(const char *name, const ohp_curve *curve) {
    return (ohp_series){.name = name, .points = curve->points, .y = curve->values, .first_x = curve->first_x};
}

/* ---- A quantity that has a value in every cell of a sweep, however many keys that has ---- */

typedef struct {
    const char *name, *label;   /* for files, and for people */
    const char *note;           /* or "" */
    const ohp_interval *points; /* per cell */
    size_t best;                /* or OHP_NO_CELL */
    const ohp_contrast *ratio;  /* for ratios: they centre on 1, and the reference itself is not drawn */
} ohp_swept_quantity;

/* Heat maps where two keys have enough values, otherwise lines, in panels that share one scale. */
void ohp_draw_sweep(ohp_figures *figures, const ohp_swept_quantity *quantity);
