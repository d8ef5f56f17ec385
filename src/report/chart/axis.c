/* The frame round a plot, with its grid, its ticks and the names of its axes. */
#include "report/chart/guides.h"

#include <math.h>

enum { TICK = 4, CLEARANCE = 10, NAME_ROOM = 170, NOTE_COLOUR = 0xA34700 };

void ohp_paint_frame(ohp_canvas *canvas, bool empty) {
    ohp_paint_rectangle(canvas, (ohp_xy){.x = 0, .y = 0}, (ohp_xy){.x = canvas->width, .y = canvas->height},
                        OHP_NO_FILL, OHP_FRAME_STROKE);
    if (empty)
        ohp_paint_label(canvas, (ohp_xy){.x = canvas->width / 2, .y = canvas->height / 2},
                        (ohp_label){.text = "no data", .size = 14, .colour = OHP_INK});
}

/* The point `away` pixels outside the plot, at a place from 0 to 1 along a side. */
static ohp_xy beside(const ohp_canvas *canvas, ohp_side side, double place, double away) {
    if (side == OHP_BELOW) return (ohp_xy){.x = place * canvas->width, .y = canvas->height + away};
    return (ohp_xy){.x = side == OHP_LEFT ? -away : canvas->width + away, .y = (1 - place) * canvas->height};
}

static void paint_tick(ohp_canvas *canvas, ohp_side side, double place, double away, ohp_label label) {
    bool major = label.text && *label.text, level_below = side == OHP_BELOW && label.angle == 0;
    ohp_paint_line(canvas, beside(canvas, side, place, away),
                   beside(canvas, side, place, away + (major ? TICK : 2)), OHP_FRAME_STROKE);
    label.alignment = level_below ? OHP_CENTRED : side == OHP_RIGHT ? OHP_FLUSH_LEFT : OHP_FLUSH_RIGHT;
    ohp_paint_label(canvas, beside(canvas, side, place, away + TICK + (side == OHP_BELOW ? 10 : 3)), label);
}

static void paint_name(ohp_canvas *canvas, ohp_side side, const char *name) {
    ohp_label label = {.text = name, .size = 13, .wraps = 2, .angle = side == OHP_BELOW ? 0 : 90};
    label.room = fmax(side == OHP_BELOW ? canvas->width : canvas->height, OHP_PLOT_HEIGHT);
    ohp_xy at = {.x = canvas->width / 2, .y = canvas->bottom + 12};
    if (side == OHP_LEFT)
        at = (ohp_xy){.x = canvas->left - ohp_label_size(label).y + 3, .y = canvas->height / 2};
    if (side == OHP_RIGHT) at = (ohp_xy){.x = canvas->right + 13, .y = canvas->height / 2};
    ohp_paint_label(canvas, at, label);
}

static ohp_label label_of(const ohp_tick *tick) {
    return (ohp_label){.text = tick->numeral.text, .exponent = tick->numeral.exponent};
}

static bool crowded(const ohp_ticks *ticks, double length) {
    double taken = -INFINITY;
    for (const ohp_tick *tick = ticks->at; tick < ticks->at + ticks->count; tick++) {
        double half = ohp_label_size(label_of(tick)).x / 2;
        if (half == 0) continue;
        if (tick->place * length - half < taken) return true;
        taken = tick->place * length + half + CLEARANCE;
    }
    return false;
}

static ohp_ticks ticks_along(const ohp_canvas *canvas, ohp_side side, const ohp_scale *scale) {
    int intervals = 8;
    ohp_ticks ticks = ohp_scale_ticks(scale, intervals);
    while (side == OHP_BELOW && intervals > 3 && crowded(&ticks, canvas->width))
        ticks = ohp_scale_ticks(scale, --intervals);
    return ticks;
}

void ohp_paint_grid(ohp_canvas *canvas, ohp_side side, const ohp_scale *scale) {
    ohp_ticks ticks = ticks_along(canvas, side, scale);
    double across = side == OHP_BELOW ? canvas->height : canvas->width;
    for (const ohp_tick *tick = ticks.at; tick < ticks.at + ticks.count; tick++)
        if (*tick->numeral.text)
            ohp_paint_line(canvas, beside(canvas, side, tick->place, 0),
                           beside(canvas, side, tick->place, -across),
                           (ohp_stroke){.colour = 0xEBEBEB, .width = 1});
}

void ohp_paint_axis(ohp_canvas *canvas, ohp_side side, const ohp_scale *scale, const char *name) {
    ohp_ticks ticks = ticks_along(canvas, side, scale);
    double away = side == OHP_RIGHT ? canvas->right - canvas->width : 0;
    for (const ohp_tick *tick = ticks.at; tick < ticks.at + ticks.count; tick++)
        paint_tick(canvas, side, tick->place, away, label_of(tick));
    paint_name(canvas, side, name);
}

static ohp_category named(const void *names, size_t index) {
    return (ohp_category){.name = ((const char *const *)names)[index]};
}

ohp_category_list ohp_list_categories(const ohp_categories *categories) {
    return (ohp_category_list){.count = categories->count, .list = categories->names, .get = named};
}

/* The greatest width and height among names and notes set in this style. */
static ohp_xy largest_size(ohp_category_list categories, ohp_label style) {
    ohp_xy largest = {.x = 0, .y = 0};
    for (size_t i = 0; i < 2 * categories.count; i++) {
        ohp_category category = categories.get(categories.list, i / 2);
        style.text = i % 2 ? category.note : category.name;
        ohp_xy size = ohp_label_size(style);
        largest = (ohp_xy){.x = fmax(largest.x, size.x), .y = fmax(largest.y, size.y)};
    }
    return largest;
}

/* Sets categories' names level, wrapped or slanted, whichever fits a slot of this many pixels. `needed` gets
 * the length of axis that each then takes. */
static ohp_label choose_style(ohp_category_list categories, ohp_side side, double slot, double *needed) {
    ohp_label level = {.room = NAME_ROOM}, wrapped = {.room = slot - CLEARANCE, .wraps = 4};
    *needed = OHP_LEADING + 2;
    if (side != OHP_BELOW) return level;
    double widest = largest_size(categories, level).x;
    if (slot >= 80 && largest_size(categories, wrapped).y <= 4 * OHP_LEADING) return wrapped;
    /* Many short names are the steps of a sweep, and still make sense when some are skipped. */
    if (widest + CLEARANCE <= slot || (widest < 50 && slot < 30)) {
        *needed = widest + CLEARANCE;
        return level;
    }
    *needed *= M_SQRT2;
    return (ohp_label){.room = NAME_ROOM, .angle = 45};
}

static void paint_category(ohp_canvas *canvas, ohp_side side, double place, ohp_category category,
                           ohp_label label) {
    label.text = category.name;
    paint_tick(canvas, side, place, 0, label);
    double height = ohp_label_size(label).y;
    ohp_xy at = beside(canvas, side, place, TICK + 10);
    if (label.angle != 0) {
        at.x += height * 1.2;
        label.alignment = OHP_FLUSH_RIGHT;
    } else {
        at.y += height;
    }
    label.text = category.note;
    label.size = 11;
    label.colour = NOTE_COLOUR;
    ohp_paint_label(canvas, at, label);
}

void ohp_paint_categories(ohp_canvas *canvas, ohp_side side, ohp_category_list categories, const char *name) {
    double slot = (side == OHP_BELOW ? canvas->width : canvas->height) / ohp_max(categories.count, 1), needed;
    ohp_label style = choose_style(categories, side, slot, &needed);
    size_t stride = (size_t)ohp_round_step(fmax(1, needed / slot));
    for (size_t i = 0; i < categories.count; i += stride)
        paint_category(canvas, side, (i + 0.5) / categories.count, categories.get(categories.list, i), style);
    paint_name(canvas, side, name);
}
