/* SVG shapes and text, in pixels from the top left corner of the plot. A chart is painted twice: once with no
 * stream, to learn how far its labels reach, and then on a page of that size, so nothing is ever cut off. */
#pragma once

#include "report/chart/chart.h"

enum { OHP_BLACK = 0, OHP_INK = 0x333333, OHP_GREY = 0x999999, OHP_WHITE = 0xFFFFFF, OHP_NO_FILL = 1 << 24 };
enum { OHP_FONT = 12, OHP_LEADING = 15, OHP_PLOT_WIDTH = 440, OHP_PLOT_HEIGHT = 280 };

typedef struct {
    double x, y;
} ohp_xy;

typedef struct {
    FILE *stream;                    /* NULL while measuring */
    double width, height;            /* of the plot */
    double left, top, right, bottom; /* of all that has been painted so far */
} ohp_canvas;

typedef void ohp_painter(ohp_canvas *canvas, const void *subject);
/* `kind` names the picture to screen readers when it has no title. */
void ohp_render(FILE *stream, const char *title, const char *kind, ohp_xy size, ohp_painter *paint,
                const void *subject);

void ohp_canvas_print(ohp_canvas *canvas, const char *format, ...) OHP_PRINTF(2);
void ohp_canvas_reach(ohp_canvas *canvas, ohp_xy point);

typedef struct {
    unsigned colour;
    double width;       /* 0: no line */
    const char *dashes; /* or NULL */
} ohp_stroke;

/* A path is begun, given steps ('M' to move, 'L' to draw), and ended with its looks. */
void ohp_path_begin(ohp_canvas *canvas);
void ohp_path_step(ohp_canvas *canvas, char command, ohp_xy to);
void ohp_path_end(ohp_canvas *canvas, unsigned fill, ohp_stroke stroke);

void ohp_paint_line(ohp_canvas *canvas, ohp_xy from, ohp_xy to, ohp_stroke stroke);
void ohp_paint_rectangle(ohp_canvas *canvas, ohp_xy corner, ohp_xy size, unsigned fill, ohp_stroke stroke);

typedef enum {
    OHP_CIRCLE,
    OHP_SQUARE,
    OHP_ARROW_UP,
    OHP_DIAMOND,
    OHP_ARROW_DOWN,
    OHP_STAR,
    OHP_CROSS
} ohp_marker_shape;

typedef struct {
    ohp_marker_shape shape;
    double radius; /* 0: no marker */
    unsigned fill;
    ohp_stroke outline;
} ohp_marker;

void ohp_paint_marker(ohp_canvas *canvas, ohp_xy centre, ohp_marker marker);

typedef enum { OHP_CENTRED, OHP_FLUSH_LEFT, OHP_FLUSH_RIGHT } ohp_alignment;

typedef struct {
    const char *text;
    const char *exponent; /* raised after the text, or NULL */
    ohp_alignment alignment;
    double size;  /* 0: OHP_FONT */
    double angle; /* degrees anticlockwise */
    double room;  /* the width at which it wraps; 0: any */
    int wraps;    /* how often it may wrap; if that is not enough, its last line loses its middle */
    unsigned colour;
} ohp_label;

ohp_xy ohp_label_size(ohp_label label);
/* `at` is half way up the first line. Returns the label's height. */
double ohp_paint_label(ohp_canvas *canvas, ohp_xy at, ohp_label label);

/* ---- Pieces of users' text: how wide they will be, and where to break them. Widths are in ems. ---- */

typedef struct {
    const char *start, *end;
} ohp_text_span;

ohp_text_span ohp_span_of(const char *text);
void ohp_span_write(FILE *stream, ohp_text_span span);
/* Errs on the wide side, since the viewer chooses the font. */
double ohp_span_width(ohp_text_span span);
/* The longest start, and the longest end, of a span that fit in `room`. */
ohp_text_span ohp_span_head(ohp_text_span span, double room);
ohp_text_span ohp_span_tail(ohp_text_span span, double room);
/* Takes one line off the front of `rest`, breaking between words where it can. */
ohp_text_span ohp_span_take_line(ohp_text_span *rest, double room);

/* ---- Polylines of any length, drawn in a bounded number of bytes by skipping what would not show ---- */

/* One bit for each pixel of the plot. */
typedef struct {
    uint8_t bits[(OHP_PLOT_HEIGHT + 1) * (OHP_PLOT_WIDTH + 1) / 8 + 1];
} ohp_pixel_mask;

/* Marks the square of this many pixels a side that holds a point of the plot. True if it was blank. */
bool ohp_pixel_mask_set(ohp_pixel_mask *covered, ohp_xy point, int side);

/* The nearest point of the plot. */
ohp_xy ohp_confine(ohp_xy point);
/* Cuts a segment down to its part in the plot. If it has none, returns false and leaves the ends
 * on the edge. */
bool ohp_clip(ohp_xy *from, ohp_xy *to);

/* Start from {.canvas = canvas}, inside a path. */
typedef struct {
    ohp_canvas *canvas;
    bool started;
    ohp_xy first, top, bottom, last; /* of the points waiting in one thin column */
    bool top_came_last;
    ohp_xy reached, drawn; /* the end of the path, and of the part that was written */
    size_t segments;
    ohp_pixel_mask covered;
} ohp_polyline;

void ohp_polyline_add(ohp_polyline *polyline, ohp_xy point);
/* Leaves a gap. A path must end with this. */
void ohp_polyline_break(ohp_polyline *polyline);
