/* Line charts, with error bands and markers. */
#include <math.h>

#include "report/chart/canvas.h"
#include "report/chart/guides.h"

enum { MANY_POINTS = 1000 };

typedef struct {
    const ohp_line_chart *chart;
    ohp_scale x, y;
    bool empty;
} line_plot;

/* A series as it is drawn. */
typedef struct {
    const line_plot *plot;
    const ohp_series *series;
    ohp_stroke stroke;
    ohp_marker marker;
    double shift; /* sets series apart within a category, so that their bars do not hide each other */
} styled_series;

static double value_at(const ohp_series *series, const double *values, size_t i) {
    return values ? values[i * ohp_max(series->stride, 1)] : NAN;
}

static double x_at(const ohp_series *series, size_t i) {
    if (series->x) return value_at(series, series->x, i);
    return series->first_x + i * (series->x_step != 0 ? series->x_step : 1);
}

static line_plot fit_plot(const ohp_line_chart *chart) {
    ohp_data_range x = {.axis = chart->x}, y = {.axis = chart->y};
    if (chart->categories.count) x.axis = (ohp_chart_axis){.low = -0.5, .high = chart->categories.count - 0.5};
    for (size_t index = 0; index < chart->count; index++)
        for (size_t i = 0; i < chart->series[index].points; i++) {
            const ohp_series *series = &chart->series[index];
            if (!ohp_axis_shows(&x.axis, x_at(series, i))) continue;
            ohp_data_range_add(&x, x_at(series, i));
            double value = value_at(series, series->y, i), low = value_at(series, series->low, i);
            ohp_data_range_add(&y, value);
            /* A band that nearly reaches zero would stretch a logarithmic axis over empty decades. */
            if (!y.axis.log || !(low < value / 10)) ohp_data_range_add(&y, low);
            ohp_data_range_add(&y, value_at(series, series->high, i));
        }
    bool empty = !y.count;
    if (chart->zero_axes) {
        ohp_data_range_add(&x, 0);
        ohp_data_range_add(&y, 0);
    }
    return (line_plot){.chart = chart,
                       .x = ohp_scale_fit(&x, OHP_AXIS_PADDING),
                       .y = ohp_scale_fit(&y, OHP_AXIS_PADDING),
                       .empty = empty};
}

/* `coloured` counts the series so far that took a colour. */
static styled_series style_series(const line_plot *plot, size_t index, size_t *coloured) {
    static const char *const dashes[] = {NULL, "2 2.5", "9 3 2 3", "13 4"};
    const ohp_line_chart *chart = plot->chart;
    const ohp_series *series = &chart->series[index];
    size_t turn = series->reference ? 0 : (*coloured)++;
    unsigned colour = series->reference ? OHP_INK : ohp_series_colour(turn);
    double slot = chart->categories.count ? (double)OHP_PLOT_WIDTH / chart->categories.count : 0;
    return (styled_series){
        .plot = plot,
        .series = series,
        .stroke = {.colour = colour,
                   .width = series->points > MANY_POINTS ? 1 : 1.6,
                   .dashes = series->dashed ? "6 4" : dashes[turn / OHP_SERIES_COLOURS % OHP_COUNT(dashes)]},
        .marker = {.shape = (ohp_marker_shape)(turn % OHP_STAR), .radius = 3, .fill = colour},
        .shift = (index - (chart->count - 1) / 2.0) * fmin(7, slot / 2 / chart->count),
    };
}

static ohp_xy locate(const styled_series *line, const double *values, size_t i) {
    return (ohp_xy){.x = OHP_PLOT_WIDTH * ohp_scale_place(&line->plot->x, x_at(line->series, i)) + line->shift,
                    .y = OHP_PLOT_HEIGHT *
                         (1 - ohp_scale_place(&line->plot->y, value_at(line->series, values, i)))};
}

static bool present(ohp_xy point) { return !isnan(point.x + point.y); }

/* A band that reaches zero runs off the bottom of a logarithmic axis. */
static ohp_xy locate_bound(const styled_series *line, const double *values, size_t i) {
    ohp_xy point = locate(line, values, i);
    if (isnan(point.y) && isfinite(value_at(line->series, values, i))) point.y = OHP_PLOT_HEIGHT;
    return point;
}

static bool has_band(const styled_series *line, size_t i) {
    return present(locate_bound(line, line->series->low, i)) &&
           present(locate_bound(line, line->series->high, i));
}

/* One side of a band: the upper goes forwards and the lower comes back. Each pixel keeps
 * its outermost point. */
static void trace_bound(ohp_canvas *canvas, const styled_series *line, size_t first, size_t count, bool upper) {
    const double *values = upper ? line->series->high : line->series->low;
    ohp_xy previous = {0};
    for (size_t done = 0; done < count;) {
        bool starting = done == 0;
        ohp_xy point = locate_bound(line, values, first + (upper ? done : count - 1 - done));
        while (++done < count) {
            ohp_xy next = locate_bound(line, values, first + (upper ? done : count - 1 - done));
            if (floor(next.x) != floor(point.x)) break;
            point.y = upper ? fmin(point.y, next.y) : fmax(point.y, next.y);
        }
        ohp_xy enters = previous, leaves = point, end = ohp_confine(point);
        if (!starting && ohp_clip(&enters, &leaves)) {
            if (enters.x != previous.x || enters.y != previous.y) ohp_path_step(canvas, 'L', enters);
            if (leaves.x != end.x || leaves.y != end.y) ohp_path_step(canvas, 'L', leaves);
        }
        ohp_path_step(canvas, starting && upper ? 'M' : 'L', end);
        previous = point;
    }
}

static void paint_error_bar(ohp_canvas *canvas, const styled_series *line, size_t i) {
    ohp_xy ends[] = {locate_bound(line, line->series->low, i), locate_bound(line, line->series->high, i)};
    if (!ohp_clip(&ends[0], &ends[1])) return;
    ohp_path_begin(canvas);
    for (int end = 0; end < 2; end++) ohp_path_step(canvas, end ? 'L' : 'M', ends[end]);
    for (int end = 0; end < 2; end++) {
        if (ends[end].y < 0.01 || ends[end].y > OHP_PLOT_HEIGHT - 0.01) continue; /* cut off, so no cap */
        ohp_path_step(canvas, 'M', (ohp_xy){.x = ends[end].x - 3, .y = ends[end].y});
        ohp_path_step(canvas, 'L', (ohp_xy){.x = ends[end].x + 3, .y = ends[end].y});
    }
    ohp_path_end(canvas, OHP_NO_FILL, (ohp_stroke){.colour = line->stroke.colour, .width = 1});
}

static void paint_band(ohp_canvas *canvas, const styled_series *line) {
    size_t points = line->series->points, longest = line->plot->chart->categories.count ? 1 : points;
    if (!line->series->low || !line->series->high) return;
    for (size_t first = 0, count; first < points; first += ohp_max(count, 1)) {
        for (count = 0; count < longest && first + count < points && has_band(line, first + count);) count++;
        if (count == 1) paint_error_bar(canvas, line, first);
        if (count <= 1) continue;
        ohp_path_begin(canvas);
        trace_bound(canvas, line, first, count, true);
        trace_bound(canvas, line, first, count, false);
        ohp_canvas_print(canvas, "Z\" fill-opacity=\"0.2");
        ohp_path_end(canvas, line->stroke.colour, (ohp_stroke){0});
    }
}

static void paint_curve(ohp_canvas *canvas, const styled_series *line) {
    ohp_polyline polyline = {.canvas = canvas};
    ohp_path_begin(canvas);
    for (size_t i = 0; i < line->series->points; i++) {
        ohp_xy point = locate(line, line->series->y, i);
        if (present(point))
            ohp_polyline_add(&polyline, point);
        else
            ohp_polyline_break(&polyline);
    }
    ohp_polyline_break(&polyline);
    ohp_path_end(canvas, OHP_NO_FILL, line->stroke);
}

/* Whether no line reaches point i, so that only a marker can show it: its neighbours are missing, or it starts
 * a series and the next point is in the same place. */
static bool stands_alone(const styled_series *line, size_t i, ohp_xy point) {
    for (size_t j = i ? i - 1 : 1; j <= i + 1 && j < line->series->points; j += 2) {
        ohp_xy neighbour = locate(line, line->series->y, j);
        if (present(neighbour) && (i > 0 || neighbour.x != point.x || neighbour.y != point.y)) return false;
    }
    return true;
}

static void paint_markers(ohp_canvas *canvas, const styled_series *line) {
    ohp_pixel_mask covered = {0};
    for (size_t i = 0; i < line->series->points; i++) {
        ohp_xy point = locate(line, line->series->y, i), inside = ohp_confine(point);
        bool wanted = inside.x == point.x && inside.y == point.y &&
                      (line->series->markers || stands_alone(line, i, point));
        if (wanted && ohp_pixel_mask_set(&covered, point, line->series->points > MANY_POINTS ? 6 : 1))
            ohp_paint_marker(canvas, point, line->marker);
    }
}

static void paint_layer(ohp_canvas *canvas, const line_plot *plot,
                        void paint(ohp_canvas *, const styled_series *)) {
    for (size_t i = 0, coloured = 0; canvas->stream && i < plot->chart->count; i++) {
        styled_series line = style_series(plot, i, &coloured);
        paint(canvas, &line);
    }
}

static void paint_zero_axes(ohp_canvas *canvas, const line_plot *plot) {
    double x = ohp_scale_place(&plot->x, 0) * canvas->width,
           y = (1 - ohp_scale_place(&plot->y, 0)) * canvas->height;
    ohp_stroke stroke = {.colour = OHP_GREY, .width = 1};
    if (x > 0 && x < canvas->width && !plot->chart->categories.count)
        ohp_paint_line(canvas, (ohp_xy){.x = x, .y = 0}, (ohp_xy){.x = x, .y = canvas->height}, stroke);
    if (y > 0 && y < canvas->height)
        ohp_paint_line(canvas, (ohp_xy){.x = 0, .y = y}, (ohp_xy){.x = canvas->width, .y = y}, stroke);
}

static void paint_legend(ohp_canvas *canvas, const line_plot *plot) {
    ohp_legend legend = ohp_legend_beside(canvas);
    ohp_legend_add(&legend, (ohp_label){.text = plot->chart->legend_title}, (ohp_stroke){0}, (ohp_marker){0});
    for (size_t i = 0, coloured = 0; i < plot->chart->count; i++) {
        styled_series line = style_series(plot, i, &coloured);
        if (!line.series->markers && line.series->points != 1) line.marker.radius = 0;
        line.stroke.width = 1.6;
        ohp_legend_add(&legend, (ohp_label){.text = line.series->name}, line.stroke, line.marker);
    }
}

static void paint_plot(ohp_canvas *canvas, const void *subject) {
    const line_plot *plot = subject;
    const ohp_line_chart *chart = plot->chart;
    ohp_paint_grid(canvas, OHP_LEFT, &plot->y);
    if (chart->categories.count) {
        ohp_paint_categories(canvas, OHP_BELOW, ohp_list_categories(&chart->categories), chart->x.label);
    } else {
        ohp_paint_grid(canvas, OHP_BELOW, &plot->x);
        ohp_paint_axis(canvas, OHP_BELOW, &plot->x, chart->x.label);
    }
    ohp_paint_axis(canvas, OHP_LEFT, &plot->y, chart->y.label);
    if (chart->zero_axes) paint_zero_axes(canvas, plot);
    ohp_paint_frame(canvas, plot->empty);
    paint_legend(canvas, plot);
    paint_layer(canvas, plot, paint_band);
    paint_layer(canvas, plot, paint_curve);
    paint_layer(canvas, plot, paint_markers);
}

void ohp_draw_lines(FILE *stream, const ohp_line_chart *chart) {
    line_plot plot = fit_plot(chart);
    ohp_render(stream, chart->title, "Line chart", (ohp_xy){.x = OHP_PLOT_WIDTH, .y = OHP_PLOT_HEIGHT},
               paint_plot, &plot);
}
