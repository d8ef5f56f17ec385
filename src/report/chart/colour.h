/* Colours, as 0xRRGGBB, that people with any common colour blindness can tell apart. */
#pragma once

#include "report/chart/axis.h"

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
