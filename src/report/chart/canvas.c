#include "report/chart/canvas.h"

#include <math.h>
#include <stdarg.h>

enum { MARGIN = 10 };

void ohp_canvas_print(ohp_canvas *canvas, const char *format, ...) {
    if (!canvas->stream) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(canvas->stream, format, arguments);
    va_end(arguments);
}

void ohp_canvas_reach(ohp_canvas *canvas, ohp_xy point) {
    canvas->left = fmin(canvas->left, point.x);
    canvas->right = fmax(canvas->right, point.x);
    canvas->top = fmin(canvas->top, point.y);
    canvas->bottom = fmax(canvas->bottom, point.y);
}

static void paint_title(ohp_canvas *canvas, const char *title) {
    ohp_label label = {.text = title, .size = 14, .room = fmax(canvas->width, OHP_PLOT_WIDTH) + 60, .wraps = 2};
    ohp_paint_label(canvas, (ohp_xy){.x = canvas->width / 2, .y = canvas->top - ohp_label_size(label).y},
                    label);
}

static void open_page(FILE *stream, const ohp_canvas *measured, const char *name) {
    double left = ceil(MARGIN - measured->left), top = ceil(MARGIN - measured->top);
    double width = left + ceil(measured->right + MARGIN), height = top + ceil(measured->bottom + MARGIN);
    fprintf(
        stream,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
        "role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"%d\">\n<title>",
        width, height, width, height, OHP_FONT);
    ohp_write_escaped(stream, name);
    fprintf(stream,
            "</title>\n<rect width=\"%.0f\" height=\"%.0f\" fill=\"#ffffff\"/>\n"
            "<g transform=\"translate(%.1f %.1f)\" stroke-linejoin=\"round\">\n",
            width, height, left + 0.5, top + 0.5); /* the half puts the frame on whole pixels */
}

void ohp_render(FILE *stream, const char *title, const char *kind, ohp_xy size, ohp_painter *paint,
                const void *subject) {
    ohp_canvas measured = {.width = size.x, .height = size.y, .right = size.x, .bottom = size.y};
    ohp_canvas page = measured;
    page.stream = stream;
    paint(&measured, subject);
    paint_title(&measured, title);
    open_page(stream, &measured, title && *title ? title : kind);
    paint(&page, subject);
    paint_title(&page, title);
    fputs("</g>\n</svg>\n", stream);
}

void ohp_path_begin(ohp_canvas *canvas) { ohp_canvas_print(canvas, "<path d=\""); }

void ohp_path_step(ohp_canvas *canvas, char command, ohp_xy to) {
    ohp_canvas_reach(canvas, to);
    ohp_canvas_print(canvas, "%c%.1f %.1f", command, to.x, to.y);
}

/* Closes the last attribute of any shape, and then the shape. */
void ohp_path_end(ohp_canvas *canvas, unsigned fill, ohp_stroke stroke) {
    if (fill == OHP_NO_FILL)
        ohp_canvas_print(canvas, "\" fill=\"none\"");
    else
        ohp_canvas_print(canvas, "\" fill=\"#%06x\"", fill);
    if (stroke.width > 0)
        ohp_canvas_print(canvas, " stroke=\"#%06x\" stroke-width=\"%.2g\"", stroke.colour, stroke.width);
    if (stroke.dashes) ohp_canvas_print(canvas, " stroke-dasharray=\"%s\"", stroke.dashes);
    ohp_canvas_print(canvas, "/>\n");
}

void ohp_paint_line(ohp_canvas *canvas, ohp_xy from, ohp_xy to, ohp_stroke stroke) {
    ohp_path_begin(canvas);
    ohp_path_step(canvas, 'M', from);
    ohp_path_step(canvas, 'L', to);
    ohp_path_end(canvas, OHP_NO_FILL, stroke);
}

void ohp_paint_rectangle(ohp_canvas *canvas, ohp_xy corner, ohp_xy size, unsigned fill, ohp_stroke stroke) {
    ohp_canvas_reach(canvas, corner);
    ohp_canvas_reach(canvas, (ohp_xy){.x = corner.x + size.x, .y = corner.y + size.y});
    ohp_canvas_print(canvas, "<rect x=\"%.5g\" y=\"%.5g\" width=\"%.5g\" height=\"%.5g", corner.x, corner.y,
                     size.x, size.y);
    ohp_path_end(canvas, fill, stroke);
}

/* Corners lie alternately at two distances, chosen so that the shapes look equal in weight. */
static void trace_polygon(ohp_canvas *canvas, ohp_xy centre, ohp_marker marker) {
    static const struct {
        int corners;
        double first_angle, distance[2];
    } polygons[] = {
        [OHP_SQUARE] = {.corners = 4, .first_angle = M_PI_4, .distance = {1.25, 1.25}},
        [OHP_ARROW_UP] = {.corners = 3, .first_angle = 0, .distance = {1.4, 1.4}},
        [OHP_DIAMOND] = {.corners = 4, .first_angle = 0, .distance = {1.3, 1.3}},
        [OHP_ARROW_DOWN] = {.corners = 3, .first_angle = M_PI, .distance = {1.4, 1.4}},
        [OHP_STAR] = {.corners = 10, .first_angle = 0, .distance = {1.4, 0.6}},
        [OHP_CROSS] = {.corners = 8, .first_angle = M_PI_4, .distance = {1.4, 0}},
    };
    int corners = polygons[marker.shape].corners;
    ohp_path_begin(canvas);
    for (int i = 0; i < corners; i++) {
        double angle = polygons[marker.shape].first_angle + 2 * M_PI * i / corners;
        double distance = marker.radius * polygons[marker.shape].distance[i % 2];
        ohp_path_step(canvas, i ? 'L' : 'M',
                      (ohp_xy){.x = centre.x + distance * sin(angle), .y = centre.y - distance * cos(angle)});
    }
    ohp_canvas_print(canvas, "Z");
}

void ohp_paint_marker(ohp_canvas *canvas, ohp_xy centre, ohp_marker marker) {
    if (marker.radius == 0) return;
    if (marker.shape == OHP_CIRCLE)
        ohp_canvas_print(canvas, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f", centre.x, centre.y, marker.radius);
    else
        trace_polygon(canvas, centre, marker);
    ohp_path_end(canvas, marker.fill, marker.outline);
}
