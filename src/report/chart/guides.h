/* What tells a reader how to read a plot: its frame and axes, its legend and its colour bar. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/scale.h"

typedef enum { OHP_BELOW, OHP_LEFT, OHP_RIGHT } ohp_side;

#define OHP_FRAME_STROKE ((ohp_stroke){.colour = OHP_INK, .width = 1})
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

/* ---- Legends. One stands clear of all that is already painted, so it can never cover data. ---- */

typedef struct {
    ohp_canvas *canvas;
    ohp_xy next;
    bool in_a_row;
} ohp_legend;

/* Columns to the right of the chart, or one row under it. */
ohp_legend ohp_legend_beside(ohp_canvas *canvas);
ohp_legend ohp_legend_below(ohp_canvas *canvas);
/* An entry with neither line nor marker is a heading. One without text is left out. */
void ohp_legend_add(ohp_legend *legend, ohp_label label, ohp_stroke line, ohp_marker marker);

/* ---- Colours, as 0xRRGGBB, that people with any common colour blindness can tell apart ---- */

enum { OHP_SERIES_COLOURS = 6 };
unsigned ohp_series_colour(size_t index);
unsigned ohp_blend(unsigned from, unsigned to, double share);
/* Black or white, whichever reads better on this colour. */
unsigned ohp_contrasting(unsigned colour);

typedef struct {
    ohp_data_range range;
    ohp_scale scale;
    double centre; /* its place on the scale; NaN unless diverging */
} ohp_colour_map;

ohp_colour_map ohp_colour_map_fit(const ohp_colour_scale *colours, const double *values, size_t count);
/* For a place on the map's scale. */
unsigned ohp_colour_at(const ohp_colour_map *map, double place);
/* To the right of the plot, with a pointed end where data lies beyond it. Nothing, if there is no data. */
void ohp_paint_colour_bar(ohp_canvas *canvas, const ohp_colour_map *map);
