/* Draws a path of any length inside the plot, in a bounded number of bytes, with the look of the whole. */
#pragma once

#include "report/chart/canvas.h"

/* One bit for each pixel of the plot. */
typedef struct {
    uint8_t bits[(OHP_PLOT_HEIGHT + 1) * (OHP_PLOT_WIDTH + 1) / 8 + 1];
} ohp_ink;

/* Marks the square of this many pixels a side that holds a point of the plot. True if it was blank. */
bool ohp_ink_mark(ohp_ink *ink, ohp_point point, int side);

/* The nearest point of the plot. */
ohp_point ohp_confine(ohp_point point);
/* Cuts a segment down to its part in the plot. If it has none, returns false and leaves the ends on the edge.
 */
bool ohp_clip(ohp_point *from, ohp_point *to);

/* Start from {.canvas = canvas}, inside a path. */
typedef struct {
    ohp_canvas *canvas;
    bool down;
    ohp_point first, top, bottom, last; /* of the points waiting in one thin column */
    bool top_came_last;
    ohp_point reached, drawn; /* the end of the path, and of the part that was written */
    size_t segments;
    ohp_ink ink;
} ohp_pen;

void ohp_pen_to(ohp_pen *pen, ohp_point point);
/* Leaves a gap. A path must end with this. */
void ohp_pen_lift(ohp_pen *pen);
