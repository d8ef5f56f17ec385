/* Thins in two stages. Of the points in one thin column only the first, last, highest and lowest matter, which
 * is enough for a time series. A path that keeps turning back also loses the segments that would add no ink. */
#include "report/chart/pen.h"

#include <math.h>

enum { COLUMNS_PER_PIXEL = 2, FREE_SEGMENTS = 4 * COLUMNS_PER_PIXEL * OHP_PLOT_WIDTH };

bool ohp_ink_mark(ohp_ink *ink, ohp_point point, int side) {
    int index = (int)point.y / side * (OHP_PLOT_WIDTH + 1) + (int)point.x / side, bit = 1 << index % 8;
    bool blank = !(ink->bits[index / 8] & bit);
    ink->bits[index / 8] |= bit;
    return blank;
}

ohp_point ohp_confine(ohp_point point) {
    return (ohp_point){ohp_clamp(point.x, 0, OHP_PLOT_WIDTH), ohp_clamp(point.y, 0, OHP_PLOT_HEIGHT)};
}

static ohp_point between(ohp_point from, ohp_point to, double share) {
    return (ohp_point){from.x * (1 - share) + to.x * share, from.y * (1 - share) + to.y * share};
}

/* Liang and Barsky's method, for one coordinate: narrows the shares of the segment that lie in [0, limit]. */
static bool narrow(double from, double to, double limit, double *enter, double *leave) {
    if (from == to) return from >= 0 && from <= limit;
    double at_zero = from / (from - to), at_limit = (from - limit) / (from - to);
    *enter = fmax(*enter, fmin(at_zero, at_limit));
    *leave = fmin(*leave, fmax(at_zero, at_limit));
    return true;
}

bool ohp_clip(ohp_point *from, ohp_point *to) {
    double enter = 0, leave = 1;
    ohp_point start = *from, end = *to;
    bool visible = narrow(start.x, end.x, OHP_PLOT_WIDTH, &enter, &leave) &&
                   narrow(start.y, end.y, OHP_PLOT_HEIGHT, &enter, &leave) && enter <= leave;
    *from = ohp_confine(between(start, end, ohp_clamp(enter, 0, 1)));
    *to = ohp_confine(between(start, end, ohp_clamp(leave, 0, 1)));
    return visible;
}

static double distance(ohp_point a, ohp_point b) { return fmax(fabs(a.x - b.x), fabs(a.y - b.y)); }

static bool adds_ink(ohp_ink *ink, ohp_point from, ohp_point to) {
    int steps = 1 + (int)distance(from, to);
    bool added = false;
    for (int i = 0; i <= steps; i++) added |= ohp_ink_mark(ink, between(from, to, (double)i / steps), 1);
    return added;
}

static void draw_to(ohp_pen *pen, ohp_point to) {
    ohp_point from = pen->reached;
    pen->reached = to;
    if (distance(from, to) == 0 || !ohp_clip(&from, &to)) return;
    bool sparing = pen->segments >= FREE_SEGMENTS;
    if (!adds_ink(&pen->ink, from, to) && sparing) return;
    if (!pen->segments++ || distance(pen->drawn, from) > (sparing ? 1.5 : 0))
        ohp_path_step(pen->canvas, 'M', from);
    ohp_path_step(pen->canvas, 'L', to);
    pen->drawn = to;
}

static void draw_column(ohp_pen *pen) {
    draw_to(pen, pen->first);
    draw_to(pen, pen->top_came_last ? pen->bottom : pen->top);
    draw_to(pen, pen->top_came_last ? pen->top : pen->bottom);
    draw_to(pen, pen->last);
}

void ohp_pen_to(ohp_pen *pen, ohp_point point) {
    if (!pen->down || floor(point.x * COLUMNS_PER_PIXEL) != floor(pen->first.x * COLUMNS_PER_PIXEL)) {
        if (pen->down)
            draw_column(pen);
        else
            pen->reached = point;
        pen->first = pen->top = pen->bottom = point;
        pen->down = true;
    } else if (point.y < pen->top.y || point.y > pen->bottom.y) {
        pen->top_came_last = point.y < pen->top.y;
        *(pen->top_came_last ? &pen->top : &pen->bottom) = point;
    }
    pen->last = point;
}

void ohp_pen_lift(ohp_pen *pen) {
    if (pen->down) draw_column(pen);
    pen->down = false;
}
