/* The frame round a plot: ticks, their labels and the names of the axes. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/scale.h"

typedef enum { OHP_BELOW, OHP_LEFT, OHP_RIGHT } ohp_side;

#define OHP_FRAME_STROKE ((ohp_stroke){OHP_INK, 1})
#define OHP_AXIS_PADDING 0.04

/* An `empty` plot says that it has no data. */
void ohp_paint_frame(ohp_canvas *canvas, bool empty);
/* Faint lines at the labelled ticks, to go under the data. */
void ohp_paint_grid(ohp_canvas *canvas, ohp_side side, const ohp_scale *scale);
/* On the right, the axis stands against whatever was painted last. */
void ohp_paint_axis(ohp_canvas *canvas, ohp_side side, const ohp_scale *scale, const char *name);

typedef struct {
    const char *name, *note;
} ohp_category;

typedef struct {
    size_t count;
    const void *list;
    ohp_category (*get)(const void *list, size_t index);
} ohp_category_list;

ohp_category_list ohp_list_categories(const ohp_categories *categories);
/* Categories share the side equally. Names that would collide are wrapped, slanted or thinned. */
void ohp_paint_categories(ohp_canvas *canvas, ohp_side side, ohp_category_list categories, const char *name);
