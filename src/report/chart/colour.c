#include "report/chart/guides.h"

#include <math.h>

enum { STOPS = 9, BAR_GAP = 14, BAR_WIDTH = 14, BAR_STEPS = 96 };

/* Okabe and Ito's palette without its yellow, which is lost on white, or its black, which marks references. */
unsigned ohp_series_colour(size_t index) {
    static const unsigned palette[OHP_SERIES_COLOURS] = {0x0072B2, 0xD55E00, 0x009E73,
                                                         0xCC79A7, 0xE69F00, 0x56B4E9};
    return palette[index % OHP_SERIES_COLOURS];
}

static unsigned channel(unsigned colour, int shift) { return colour >> shift & 0xFF; }

unsigned ohp_blend(unsigned from, unsigned to, double share) {
    unsigned blend = 0;
    for (int shift = 0; shift < 24; shift += 8)
        blend |= (unsigned)lround(channel(from, shift) * (1 - share) + channel(to, shift) * share) << shift;
    return blend;
}

unsigned ohp_contrasting(unsigned colour) {
    double luma = 0.2126 * channel(colour, 16) + 0.7152 * channel(colour, 8) + 0.0722 * channel(colour, 0);
    return luma > 118 ? OHP_BLACK : OHP_WHITE;
}

ohp_colour_map ohp_colour_map_fit(const ohp_colour_scale *colours, const double *values, size_t count) {
    ohp_colour_map map = {.range.axis = colours->axis};
    for (size_t i = 0; values && i < count; i++) ohp_data_range_add(&map.range, values[i]);
    double centre = ohp_axis_shows(&colours->axis, colours->centre) ? colours->centre : colours->axis.log;
    ohp_data_range shown = map.range;
    if (colours->diverging) ohp_data_range_add(&shown, centre);
    map.scale = ohp_scale_fit(&shown, 0);
    map.centre = colours->diverging ? ohp_scale_place(&map.scale, centre) : NAN;
    return map;
}

static unsigned along(const unsigned stops[STOPS], double share) {
    double position = share * (STOPS - 1);
    size_t stop = ohp_min((size_t)position, STOPS - 2);
    return ohp_blend(stops[stop], stops[stop + 1], position - stop);
}

unsigned ohp_colour_at(const ohp_colour_map *map, double place) {
    static const unsigned viridis[STOPS] = {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                            0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
    static const unsigned blue_to_red[STOPS] = {0x0B3D78, 0x2A72B0, 0x6BA7D2, 0xB7D4E8, 0xF5F3F0,
                                                0xF6C7A8, 0xE58D62, 0xC04A2C, 0x7F1412};
    place = ohp_clamp(place, 0, 1);
    if (isnan(map->centre)) return along(viridis, place);
    /* Equal distances on either side of the centre are equally dark. */
    return along(blue_to_red, 0.5 + 0.5 * (place - map->centre) / fmax(map->centre, 1 - map->centre));
}

static void paint_pointed_end(ohp_canvas *canvas, double left, double y, double rise, unsigned colour) {
    ohp_path_begin(canvas);
    ohp_path_step(canvas, 'M', (ohp_xy){.x = left, .y = y});
    ohp_path_step(canvas, 'L', (ohp_xy){.x = left + BAR_WIDTH / 2.0, .y = y - rise});
    ohp_path_step(canvas, 'L', (ohp_xy){.x = left + BAR_WIDTH, .y = y});
    ohp_path_end(canvas, colour, OHP_FRAME_STROKE);
}

/* A gradient would need an id, so the bar is a stack of strips. They overlap, or seams would show. */
void ohp_paint_colour_bar(ohp_canvas *canvas, const ohp_colour_map *map) {
    if (!map->range.count) return;
    double left = canvas->right + BAR_GAP, height = canvas->height, step = height / BAR_STEPS;
    for (int i = 0; i < BAR_STEPS; i++)
        ohp_paint_rectangle(canvas, (ohp_xy){.x = left, .y = i * step},
                            (ohp_xy){.x = BAR_WIDTH, .y = fmin(2 * step, height - i * step)},
                            ohp_colour_at(map, 1 - i / (BAR_STEPS - 1.0)), (ohp_stroke){0});
    ohp_paint_rectangle(canvas, (ohp_xy){.x = left, .y = 0}, (ohp_xy){.x = BAR_WIDTH, .y = height}, OHP_NO_FILL,
                        OHP_FRAME_STROKE);
    if (ohp_scale_place(&map->scale, map->range.most) > 1)
        paint_pointed_end(canvas, left, 0, 10, ohp_colour_at(map, 1));
    if (ohp_scale_place(&map->scale, map->range.least) < 0)
        paint_pointed_end(canvas, left, height, -10, ohp_colour_at(map, 0));
    ohp_paint_axis(canvas, OHP_RIGHT, &map->scale, map->range.axis.label);
}
