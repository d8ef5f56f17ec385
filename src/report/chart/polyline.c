/* Thins in two stages. Of the points in one thin column only the first, last, highest and lowest matter,
 * which is enough for a time series. A path that keeps turning back also loses the segments that would
 * add no new pixel. */
#include "report/chart/canvas.h"

#include <math.h>

enum { COLUMNS_PER_PIXEL = 2, FREE_SEGMENTS = 4 * COLUMNS_PER_PIXEL * OHP_PLOT_WIDTH };

bool ohp_pixel_mask_set(ohp_pixel_mask *covered, ohp_xy point, int side) {
    int index = (int)point.y / side * (OHP_PLOT_WIDTH + 1) + (int)point.x / side, bit = 1 << index % 8;
    bool blank = !(covered->bits[index / 8] & bit);
    covered->bits[index / 8] |= bit;
    return blank;
}

ohp_xy ohp_confine(ohp_xy point) {
    return (ohp_xy){.x = ohp_clamp(point.x, 0, OHP_PLOT_WIDTH), .y = ohp_clamp(point.y, 0, OHP_PLOT_HEIGHT)};
}

static ohp_xy between(ohp_xy from, ohp_xy to, double share) {
    return (ohp_xy){.x = from.x * (1 - share) + to.x * share, .y = from.y * (1 - share) + to.y * share};
}

/* Liang and Barsky's method, for one coordinate: narrows the shares of the segment that lie in [0, limit]. */
static bool narrow(double from, double to, double limit, double *enter, double *leave) {
    if (from == to) return from >= 0 && from <= limit;
    double at_zero = from / (from - to), at_limit = (from - limit) / (from - to);
    *enter = fmax(*enter, fmin(at_zero, at_limit));
    *leave = fmin(*leave, fmax(at_zero, at_limit));
    return true;
}

bool ohp_clip(ohp_xy *from, ohp_xy *to) {
    double enter = 0, leave = 1;
    ohp_xy start = *from, end = *to;
    bool visible = narrow(start.x, end.x, OHP_PLOT_WIDTH, &enter, &leave) &&
                   narrow(start.y, end.y, OHP_PLOT_HEIGHT, &enter, &leave) && enter <= leave;
    *from = ohp_confine(between(start, end, ohp_clamp(enter, 0, 1)));
    *to = ohp_confine(between(start, end, ohp_clamp(leave, 0, 1)));
    return visible;
}

static double distance(ohp_xy a, ohp_xy b) { return fmax(fabs(a.x - b.x), fabs(a.y - b.y)); }

static bool covers_new_pixels(ohp_pixel_mask *covered, ohp_xy from, ohp_xy to) {
    int steps = 1 + (int)distance(from, to);
    bool added = false;
    for (int i = 0; i <= steps; i++)
        added |= ohp_pixel_mask_set(covered, between(from, to, (double)i / steps), 1);
    return added;
}

static void draw_to(ohp_polyline *polyline, ohp_xy to) {
    ohp_xy from = polyline->reached;
    polyline->reached = to;
    if (distance(from, to) == 0 || !ohp_clip(&from, &to)) return;
    bool sparing = polyline->segments >= FREE_SEGMENTS;
    if (!covers_new_pixels(&polyline->covered, from, to) && sparing) return;
    if (!polyline->segments++ || distance(polyline->drawn, from) > (sparing ? 1.5 : 0))
        ohp_path_step(polyline->canvas, 'M', from);
    ohp_path_step(polyline->canvas, 'L', to);
    polyline->drawn = to;
}

static void draw_column(ohp_polyline *polyline) {
    draw_to(polyline, polyline->first);
    draw_to(polyline, polyline->top_came_last ? polyline->bottom : polyline->top);
    draw_to(polyline, polyline->top_came_last ? polyline->top : polyline->bottom);
    draw_to(polyline, polyline->last);
}

void ohp_polyline_add(ohp_polyline *polyline, ohp_xy point) {
    if (!polyline->started ||
        floor(point.x * COLUMNS_PER_PIXEL) != floor(polyline->first.x * COLUMNS_PER_PIXEL)) {
        if (polyline->started)
            draw_column(polyline);
        else
            polyline->reached = point;
        polyline->first = polyline->top = polyline->bottom = point;
        polyline->started = true;
    } else if (point.y < polyline->top.y || point.y > polyline->bottom.y) {
        polyline->top_came_last = point.y < polyline->top.y;
        *(polyline->top_came_last ? &polyline->top : &polyline->bottom) = point;
    }
    polyline->last = point;
}

void ohp_polyline_break(ohp_polyline *polyline) {
    if (polyline->started) draw_column(polyline);
    polyline->started = false;
}
