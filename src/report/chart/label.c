/* Lays text out on a canvas: wrapped, shortened and turned. */
#include <math.h>

#include "report/chart/canvas.h"

#define EXPONENT_SIZE 0.75

/* An ellipsis stands before the tail, if there is one. */
typedef struct {
    ohp_text_span head, tail;
    double width;
} text_line;

static double font_size(const ohp_label *label) { return label->size > 0 ? label->size : OHP_FONT; }
static double leading(const ohp_label *label) { return font_size(label) * OHP_LEADING / OHP_FONT; }

/* Names in one chart often differ only at the end, so it is the middle that gives way. */
static text_line take_line(const ohp_label *label, ohp_text_span *rest, bool last) {
    double room = label->room > 0 ? label->room / font_size(label) : INFINITY;
    text_line line = {0};
    if (last && ohp_span_width(*rest) > room) {
        line = (text_line){.head = ohp_span_head(*rest, (room - 1) / 2),
                           .tail = ohp_span_tail(*rest, (room - 1) / 2),
                           .width = room};
        rest->start = rest->end;
    } else {
        line.head = ohp_span_take_line(rest, last ? INFINITY : room);
        line.width = ohp_span_width(line.head) + EXPONENT_SIZE * ohp_span_width(ohp_span_of(label->exponent));
    }
    line.width *= font_size(label);
    return line;
}

ohp_xy ohp_label_size(ohp_label label) {
    ohp_xy size = {.x = 0, .y = 0};
    ohp_text_span rest = ohp_span_of(label.text);
    for (int i = 0; rest.start < rest.end; i++) {
        size.x = fmax(size.x, take_line(&label, &rest, i == label.wraps).width);
        size.y += leading(&label);
    }
    return size;
}

static void reach_corners(ohp_canvas *canvas, ohp_xy at, const ohp_label *label, ohp_xy size) {
    static const double before[] = {[OHP_CENTRED] = 0.5, [OHP_FLUSH_LEFT] = 0, [OHP_FLUSH_RIGHT] = 1};
    double cosine = cos(label->angle * M_PI / 180), sine = sin(label->angle * M_PI / 180);
    for (int corner = 0; corner < 4; corner++) {
        double x = ((corner & 1) - before[label->alignment]) * size.x;
        double y = (corner >> 1) * size.y - leading(label) / 2;
        ohp_canvas_reach(canvas,
                         (ohp_xy){.x = at.x + x * cosine + y * sine, .y = at.y - x * sine + y * cosine});
    }
}

static void write_line(FILE *stream, ohp_xy at, double drop, const ohp_label *label, text_line line) {
    static const char *const anchors[] = {
        [OHP_CENTRED] = "middle", [OHP_FLUSH_LEFT] = "start", [OHP_FLUSH_RIGHT] = "end"};
    double size = font_size(label), baseline = at.y + drop + 0.35 * size;
    fprintf(stream, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"", at.x, baseline,
            anchors[label->alignment]);
    if (size != OHP_FONT) fprintf(stream, " font-size=\"%g\"", size);
    if (label->colour != OHP_BLACK) fprintf(stream, " fill=\"#%06x\"", label->colour);
    if (label->angle != 0) fprintf(stream, " transform=\"rotate(%g %.1f %.1f)\"", -label->angle, at.x, at.y);
    fputc('>', stream);
    ohp_span_write(stream, line.head);
    if (line.tail.start) fputs("…", stream);
    ohp_span_write(stream, line.tail);
    if (label->exponent && *label->exponent)
        fprintf(stream, "<tspan dy=\"%g\" font-size=\"%g\">%s</tspan>", -0.4 * size, EXPONENT_SIZE * size,
                label->exponent);
    fputs("</text>\n", stream);
}

double ohp_paint_label(ohp_canvas *canvas, ohp_xy at, ohp_label label) {
    ohp_xy size = ohp_label_size(label);
    if (size.y > 0) reach_corners(canvas, at, &label, size);
    ohp_text_span rest = ohp_span_of(label.text);
    for (int i = 0; canvas->stream && rest.start < rest.end; i++)
        write_line(canvas->stream, at, i * leading(&label), &label, take_line(&label, &rest, i == label.wraps));
    return size.y;
}
