/* Drawings of a network: nodes coloured by a value, and edges weighted by another. */
#include <math.h>

#include "report/chart/guides.h"

enum { BORDER = 14, LEVELS = 16, INPUT_COLOUR = 0xD55E00, SENSED_COLOUR = 0xCC79A7 };
#define FAINTEST 1e-6 /* as a share of the largest magnitude; any below it look alike */

typedef struct {
    const ohp_network_chart *chart;
    ohp_colour_map colours;
    ohp_scale magnitudes;
    double samples[3];        /* the magnitudes at the start, middle and end of their scale */
    bool weighted, floored;   /* whether any edge has a magnitude, and whether any is below the scale */
    ohp_xy middle, size;      /* the middle of the positions, and the plot's size */
    double half_side, pixels; /* one length, as a position and on the page */
    double radius;            /* of a node */
} network_plot;

static ohp_xy position_of(const ohp_network_chart *chart, size_t node) {
    if (node >= chart->nodes) return (ohp_xy){.x = NAN, .y = NAN};
    if (chart->x && chart->y) return (ohp_xy){.x = chart->x[node], .y = chart->y[node]};
    double angle = 2 * M_PI * node / chart->nodes;
    return (ohp_xy){.x = -cos(angle), .y = sin(angle)};
}

/* False if the node has no position. */
static bool locate(const network_plot *plot, size_t node, ohp_xy *point) {
    ohp_xy position = position_of(plot->chart, node);
    point->x = plot->size.x / 2 + (position.x - plot->middle.x) / plot->half_side * plot->pixels;
    point->y = plot->size.y / 2 - (position.y - plot->middle.y) / plot->half_side * plot->pixels;
    return isfinite(point->x + point->y);
}

static void fit_positions(network_plot *plot) {
    ohp_data_range x = {0}, y = {0};
    for (size_t node = 0; node < plot->chart->nodes; node++) {
        ohp_data_range_add(&x, position_of(plot->chart, node).x);
        ohp_data_range_add(&y, position_of(plot->chart, node).y);
    }
    ohp_xy half = {.x = x.most / 2 - x.least / 2, .y = y.most / 2 - y.least / 2};
    double nodes = (double)ohp_max(plot->chart->nodes, 1);
    plot->middle = (ohp_xy){.x = x.least + half.x, .y = y.least + half.y};
    plot->half_side = fmax(half.x, half.y) > 0 ? fmax(half.x, half.y) : 1;
    double elongation = plot->half_side / fmax(fmin(half.x, half.y), plot->half_side / 10);
    plot->pixels = ohp_clamp(8 * sqrt(nodes * elongation), 200, 340);
    ohp_xy drawn = {.x = half.x / plot->half_side * 2 * plot->pixels,
                    .y = half.y / plot->half_side * 2 * plot->pixels};
    plot->size = (ohp_xy){.x = fmax(drawn.x + 2 * BORDER, 180), .y = fmax(drawn.y + 2 * BORDER, 180)};
    double spacing = fmax(sqrt(drawn.x * drawn.y / nodes), 2 * plot->pixels / nodes);
    if (!plot->chart->x || !plot->chart->y) spacing = 4 * M_PI * plot->pixels / nodes;
    plot->radius = ohp_clamp(0.2 * spacing, 1.2, 7);
}

static void fit_magnitudes(network_plot *plot) {
    ohp_data_range range = {.axis.log = true}; /* which leaves out zeros */
    for (size_t edge = 0; plot->chart->edge_values && edge < plot->chart->edges; edge++)
        ohp_data_range_add(&range, fabs(plot->chart->edge_values[edge]));
    double least = fmax(range.least, FAINTEST * range.most);
    bool log = range.most / 100 > least;
    range.axis = (ohp_chart_axis){.log = log, .low = log ? least : 0, .high = range.most};
    plot->magnitudes = ohp_scale_fit(&range, 0);
    plot->samples[0] = range.axis.low;
    plot->samples[1] = log ? sqrt(least) * sqrt(range.most) : range.most / 2;
    plot->samples[2] = range.most;
    plot->weighted = range.count > 0;
    plot->floored = range.least < least;
}

static int level_of(const network_plot *plot, size_t edge) {
    if (!plot->weighted) return plot->chart->edge_values ? 0 : LEVELS / 4;
    double place = ohp_scale_place(&plot->magnitudes, fabs(plot->chart->edge_values[edge]));
    return place > 0 ? (int)lround(fmin(place, 1) * LEVELS) : 0;
}

static ohp_stroke stroke_at(const network_plot *plot, int level) {
    /* Over many decades most edges are near the top, so that is where the contrast goes. */
    double strength = pow((double)level / LEVELS, plot->magnitudes.log ? 3 : 1);
    double widest = 1.5 + 0.4 * plot->radius, thinnest = 0.3 + 0.08 * plot->radius;
    return (ohp_stroke){.colour = ohp_blend(0xCCCCCC, 0x111111, strength),
                        .width = thinnest + (widest - thinnest) * strength};
}

/* Draws all the edges of one level of strength as one path, which keeps the file small. */
static void paint_edges(ohp_canvas *canvas, const network_plot *plot, int level) {
    size_t drawn = 0;
    for (size_t edge = 0; edge < plot->chart->edges; edge++) {
        ohp_xy from, to;
        if (level_of(plot, edge) != level || !locate(plot, plot->chart->from[edge], &from) ||
            !locate(plot, plot->chart->to[edge], &to))
            continue;
        if (!drawn++) ohp_path_begin(canvas);
        ohp_path_step(canvas, 'M', from);
        ohp_path_step(canvas, 'L', to);
    }
    if (drawn) ohp_path_end(canvas, OHP_NO_FILL, stroke_at(plot, level));
}

static void paint_node(ohp_canvas *canvas, const network_plot *plot, size_t node, ohp_marker marker) {
    ohp_xy centre;
    if (!locate(plot, node, &centre)) return;
    const double *values = plot->chart->node_values;
    double place = values ? ohp_scale_place(&plot->colours.scale, values[node]) : NAN;
    marker.fill = isnan(place) ? OHP_WHITE : ohp_colour_at(&plot->colours, place);
    if (marker.outline.width == 0 && (isnan(place) || plot->chart->colours.diverging || plot->radius > 3))
        marker.outline = (ohp_stroke){.colour = OHP_INK, .width = plot->radius / 8};
    ohp_paint_marker(canvas, centre, marker);
}

/* A few electrodes are large enough to find among thousands of nodes; many would bury them. */
static void paint_electrodes(ohp_legend *legend, const network_plot *plot, ohp_node_set set, const char *name,
                             ohp_marker_shape shape, unsigned colour) {
    if (!set.count) return;
    double radius = fmax(1.15 * plot->radius, fmin(7, 30 / sqrt((double)set.count)));
    ohp_marker marker = {.shape = shape,
                         .radius = radius,
                         .outline = {.colour = colour, .width = radius / (set.count > 50 ? 8 : 3.5)}};
    for (size_t i = 0; i < set.count; i++) paint_node(legend->canvas, plot, set.nodes[i], marker);
    ohp_legend_add(
        legend, (ohp_label){.text = name}, (ohp_stroke){0},
        (ohp_marker){
            .shape = shape, .radius = 5, .fill = OHP_WHITE, .outline = {.colour = colour, .width = 1.8}});
}

static void paint_edge_legend(ohp_canvas *canvas, const network_plot *plot) {
    ohp_legend legend = ohp_legend_below(canvas);
    ohp_legend_add(&legend, (ohp_label){.text = plot->chart->edge_label}, (ohp_stroke){0}, (ohp_marker){0});
    for (int i = 0; i < 3; i++) {
        ohp_numeral numeral = ohp_numeral_of(plot->samples[i], 2);
        char text[sizeof numeral.text + 8];
        snprintf(text, sizeof text, "%s%s", i == 0 && plot->floored ? "≤ " : "", numeral.text);
        ohp_legend_add(&legend, (ohp_label){.text = text, .exponent = numeral.exponent},
                       stroke_at(plot, i * LEVELS / 2), (ohp_marker){0});
    }
}

static void paint_plot(ohp_canvas *canvas, const void *subject) {
    const network_plot *plot = subject;
    const ohp_network_chart *chart = plot->chart;
    if (!chart->nodes) ohp_paint_frame(canvas, true);
    ohp_paint_colour_bar(canvas, &plot->colours);
    for (int level = 0; level <= LEVELS; level++) paint_edges(canvas, plot, level);
    for (size_t node = 0; node < chart->nodes; node++)
        paint_node(canvas, plot, node, (ohp_marker){.shape = OHP_CIRCLE, .radius = plot->radius});
    if (plot->weighted) paint_edge_legend(canvas, plot);
    ohp_legend legend = ohp_legend_below(canvas);
    paint_electrodes(&legend, plot, chart->sensed, "sensed", OHP_DIAMOND, SENSED_COLOUR);
    paint_electrodes(&legend, plot, chart->inputs, "input", OHP_ARROW_UP, INPUT_COLOUR);
    paint_electrodes(&legend, plot, chart->grounds, "ground", OHP_SQUARE, OHP_BLACK);
}

void ohp_draw_network(FILE *stream, const ohp_network_chart *chart) {
    network_plot plot = {.chart = chart,
                         .colours = ohp_colour_map_fit(&chart->colours, chart->node_values, chart->nodes)};
    fit_positions(&plot);
    fit_magnitudes(&plot);
    ohp_render(stream, chart->title, "Network", plot.size, paint_plot, &plot);
}
