/* Box plots. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "report/chart/guides.h"

enum { MOST_POINTS = 300 }; /* in one box, before a sample stands for them */

typedef struct {
    const ohp_box_chart *chart;
    ohp_scale y;
    bool empty;
} box_plot;

/* The levels of one box, from 0 at the bottom of the plot to 1 at the top. */
typedef struct {
    double low_whisker, low_quartile, median, high_quartile, high_whisker;
} five_numbers;

/* An infinite value ranks beyond all others, and so beyond the scale. */
static double value_of(const ohp_chart_axis *axis, const ohp_box *box, size_t i) {
    if (axis->log && box->values[i] == -INFINITY) return DBL_MIN;
    return ohp_clamp(box->values[i], -DBL_MAX, DBL_MAX);
}

static size_t count_up_to(const ohp_chart_axis *axis, const ohp_box *box, double limit) {
    size_t count = 0;
    for (size_t i = 0; i < box->count; i++) {
        double value = value_of(axis, box, i);
        count += value <= limit && ohp_axis_shows(axis, value);
    }
    return count;
}

/* Maps the 64-bit integers to the doubles, so that a larger integer gives a larger double. */
static double double_at(uint64_t ordinal) {
    uint64_t sign = UINT64_C(1) << 63, bits = ordinal & sign ? ordinal ^ sign : ~ordinal;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The value with `rank` others below it, found a bit at a time so that nothing need be copied or sorted. */
static double ranked(const ohp_chart_axis *axis, const ohp_box *box, size_t rank) {
    uint64_t ordinal = 0;
    for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1)
        if (count_up_to(axis, box, double_at(ordinal + bit - 1)) <= rank) ordinal += bit;
    return double_at(ordinal);
}

/* Interpolates between ranks, as NumPy and R do by default. */
static double quantile(const ohp_chart_axis *axis, const ohp_box *box, size_t count, double share) {
    double rank = share * (count - 1), beyond = rank - floor(rank);
    return (1 - beyond) * ranked(axis, box, (size_t)rank) + beyond * ranked(axis, box, (size_t)ceil(rank));
}

static five_numbers summarise(const box_plot *plot, const ohp_box *box, size_t count) {
    double quartiles[3];
    for (int i = 0; i < 3; i++)
        quartiles[i] = ohp_scale_place(&plot->y, quantile(&plot->chart->y, box, count, (i + 1) / 4.0));
    five_numbers five = {.low_whisker = quartiles[0],
                         .low_quartile = quartiles[0],
                         .median = quartiles[1],
                         .high_quartile = quartiles[2],
                         .high_whisker = quartiles[2]};
    double reach = 1.5 * (five.high_quartile - five.low_quartile);
    for (size_t i = 0; i < box->count; i++) {
        double place = ohp_scale_place(&plot->y, value_of(&plot->chart->y, box, i));
        if (place >= five.low_quartile - reach) five.low_whisker = fmin(five.low_whisker, place);
        if (place <= five.high_quartile + reach) five.high_whisker = fmax(five.high_whisker, place);
    }
    return five;
}

static double height_of(double place) { return OHP_PLOT_HEIGHT * (1 - ohp_clamp(place, 0, 1)); }

static void paint_level(ohp_canvas *canvas, double x, double half_width, double place, double thickness) {
    if (place < 0 || place > 1) return;
    ohp_paint_line(canvas, (ohp_xy){.x = x - half_width, .y = height_of(place)},
                   (ohp_xy){.x = x + half_width, .y = height_of(place)},
                   (ohp_stroke){.colour = OHP_BLACK, .width = thickness});
}

static void paint_box(ohp_canvas *canvas, five_numbers five, double x, double width, unsigned colour) {
    double top = height_of(five.high_quartile), bottom = height_of(five.low_quartile);
    ohp_paint_line(canvas, (ohp_xy){.x = x, .y = height_of(five.low_whisker)},
                   (ohp_xy){.x = x, .y = height_of(five.high_whisker)}, OHP_FRAME_STROKE);
    paint_level(canvas, x, width / 4, five.low_whisker, 1);
    paint_level(canvas, x, width / 4, five.high_whisker, 1);
    ohp_paint_rectangle(canvas, (ohp_xy){.x = x - width / 2, .y = top}, (ohp_xy){.x = width, .y = bottom - top},
                        ohp_blend(colour, OHP_WHITE, 0.85), OHP_FRAME_STROKE);
}

/* Of many values it draws a sample, and also any value at a height where nothing is drawn yet, so no
 * outlier is lost. */
static void paint_points(ohp_canvas *canvas, const box_plot *plot, const ohp_box *box, double x, double width,
                         unsigned colour) {
    bool shown[OHP_PLOT_HEIGHT + 1] = {0};
    ohp_canvas_print(canvas, "<g fill-opacity=\"0.6\">\n");
    for (size_t i = 0, drawn = 0, stride = 1 + (box->count - 1) / MOST_POINTS; i < box->count; i++) {
        double place = ohp_scale_place(&plot->y, value_of(&plot->chart->y, box, i)), y = height_of(place);
        if (isnan(place) || (i % stride && shown[(int)y])) continue;
        shown[(int)y] = true;
        double jitter = fmod(0.5 + 0.6180339887 * drawn++, 1) - 0.5; /* the golden ratio spreads them evenly */
        ohp_marker_shape shape = place > 1 ? OHP_ARROW_UP : place < 0 ? OHP_ARROW_DOWN : OHP_CIRCLE;
        double radius = shape != OHP_CIRCLE ? 3.5 : box->count > 100 ? 1.6 : 2.4;
        ohp_paint_marker(canvas, (ohp_xy){.x = x + 0.75 * width * jitter, .y = y},
                         (ohp_marker){.shape = shape, .radius = radius, .fill = colour});
    }
    ohp_canvas_print(canvas, "</g>\n");
}

static void paint_distribution(ohp_canvas *canvas, const box_plot *plot, size_t index) {
    const ohp_box *box = &plot->chart->boxes[index];
    size_t count = count_up_to(&plot->chart->y, box, INFINITY);
    if (!count) return;
    double slot = canvas->width / plot->chart->count, x = (index + 0.5) * slot, width = fmin(0.62 * slot, 60);
    unsigned colour = ohp_series_colour(plot->chart->count <= OHP_SERIES_COLOURS ? index : 0);
    five_numbers five = summarise(plot, box, count);
    paint_box(canvas, five, x, width, colour);
    paint_points(canvas, plot, box, x, width, colour);
    paint_level(canvas, x, width / 2, five.median, 2);
}

static ohp_category category_of(const void *boxes, size_t index) {
    const ohp_box *box = (const ohp_box *)boxes + index;
    return (ohp_category){.name = box->name, .note = box->note};
}

static void paint_plot(ohp_canvas *canvas, const void *subject) {
    const box_plot *plot = subject;
    const ohp_box_chart *chart = plot->chart;
    ohp_paint_grid(canvas, OHP_LEFT, &plot->y);
    ohp_paint_frame(canvas, plot->empty);
    ohp_paint_categories(canvas, OHP_BELOW,
                         (ohp_category_list){.count = chart->count, .list = chart->boxes, .get = category_of},
                         chart->x_label);
    ohp_paint_axis(canvas, OHP_LEFT, &plot->y, chart->y.label);
    for (size_t i = 0; canvas->stream && i < chart->count; i++) paint_distribution(canvas, plot, i);
}

void ohp_draw_boxes(FILE *stream, const ohp_box_chart *chart) {
    ohp_data_range y = {.axis = chart->y};
    double slot = 30; /* the plot grows, so that every box keeps its name and its note */
    for (size_t index = 0; index < chart->count; index++) {
        const ohp_box *box = &chart->boxes[index];
        for (size_t i = 0; i < box->count; i++) ohp_data_range_add(&y, box->values[i]);
        if (box->note && *box->note) slot = 42;
    }
    box_plot plot = {.chart = chart, .y = ohp_scale_fit(&y, OHP_AXIS_PADDING), .empty = !y.count};
    double width = fmax(slot * chart->count, ohp_clamp(120.0 * chart->count, 240, OHP_PLOT_WIDTH));
    ohp_render(stream, chart->title, "Box plot", (ohp_xy){.x = width, .y = OHP_PLOT_HEIGHT}, paint_plot, &plot);
}
