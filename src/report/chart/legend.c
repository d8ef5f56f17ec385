#include "report/chart/guides.h"

enum { GAP = 16, LINE_SAMPLE = 30, MARKER_SAMPLE = 12, NAME_ROOM = 210, TALLEST_COLUMN = 440 };

ohp_legend ohp_legend_beside(ohp_canvas *canvas) {
    return (ohp_legend){.canvas = canvas, .next = {.x = canvas->right + GAP, .y = OHP_LEADING / 2.0}};
}

ohp_legend ohp_legend_below(ohp_canvas *canvas) {
    return (ohp_legend){.canvas = canvas, .next = {.x = 0, .y = canvas->bottom + GAP}, .in_a_row = true};
}

void ohp_legend_add(ohp_legend *legend, ohp_label label, ohp_stroke line, ohp_marker marker) {
    if (!label.text || !*label.text) return;
    if (!legend->in_a_row && legend->next.y > TALLEST_COLUMN) *legend = ohp_legend_beside(legend->canvas);
    ohp_xy at = legend->next;
    double sample = line.width > 0 ? LINE_SAMPLE : marker.radius > 0 ? MARKER_SAMPLE : 0;
    if (line.width > 0) ohp_paint_line(legend->canvas, at, (ohp_xy){.x = at.x + sample, .y = at.y}, line);
    ohp_paint_marker(legend->canvas, (ohp_xy){.x = at.x + sample / 2, .y = at.y}, marker);
    if (sample > 0) at.x += sample + 6;
    label.alignment = OHP_FLUSH_LEFT;
    label.room = NAME_ROOM;
    label.wraps = 2;
    double height = ohp_paint_label(legend->canvas, at, label);
    if (legend->in_a_row)
        legend->next.x = at.x + ohp_label_size(label).x + GAP;
    else
        legend->next.y += height + 3;
}
