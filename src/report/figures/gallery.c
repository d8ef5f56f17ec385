#include "report/figures/gallery.h"

void ohp_start_gallery(ohp_figures *figures, const char *heading, const char *note) {
    ohp_gallery *gallery = ohp_copy(figures->arena, &(ohp_gallery){heading, note}, 1, sizeof *gallery);
    if (!gallery) return;
    *(figures->last ? &figures->last->next : &figures->galleries) = gallery;
    figures->last = gallery;
}

FILE *ohp_figure_begin(ohp_figures *figures) {
    figures->drawing = (ohp_memory_stream){0};
    return figures->arena->refused > 0 ? NULL : ohp_memory_stream_open(&figures->drawing);
}

void ohp_figure_end(ohp_figures *figures, const char *name) {
    ohp_figure figure = {.name = name, .svg = ohp_keep_written(figures->arena, &figures->drawing)};
    if (!figure.svg) return;
    ohp_figure **end = &figures->last->figures;
    while (*end) end = &(*end)->next;
    *end = ohp_copy(figures->arena, &figure, 1, sizeof figure);
}

ohp_chart_axis ohp_bounds_axis(ohp_bounds extent, const char *label, bool log) {
    const double MARGIN = 0.05;
    if (log) {
        double factor = pow(extent.high / extent.low, MARGIN);
        return (ohp_chart_axis){label, true, extent.low / factor, extent.high * factor};
    }
    double margin = (extent.high - extent.low) * MARGIN;
    return (ohp_chart_axis){label, false, extent.low - margin, extent.high + margin};
}
