#include "report/figures/gallery.h"

#include "base/memory_stream.h"
#include "io/output.h"

void ohp_start_gallery(ohp_figures *figures, const char *heading, const char *note) {
    ohp_gallery *gallery = OHP_KEEP(figures->arena, (ohp_gallery){.heading = heading, .note = note});
    if (!gallery) return;
    *(figures->last ? &figures->last->next : &figures->galleries) = gallery;
    figures->last = gallery;
}

static ohp_status print_chart(FILE *stream, const void *subject, ohp_error *error) {
    (void)error;
    const ohp_chart *chart = subject;
    if (chart->lines) ohp_draw_lines(stream, chart->lines);
    if (chart->boxes) ohp_draw_boxes(stream, chart->boxes);
    if (chart->map) ohp_draw_heat_map(stream, chart->map);
    if (chart->network) ohp_draw_network(stream, chart->network);
    return OHP_OK;
}

ohp_status ohp_save_chart(const char *folder, const char *name, ohp_chart chart, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const char *path = folder ? ohp_format(&scratch, "%s/%s", folder, name) : name;
    OHP_TRY(ohp_arena_check(&scratch, error));
    return ohp_print_to_file(print_chart, &chart, path, error);
}

void ohp_add_figure(ohp_figures *figures, const char *name, ohp_chart chart) {
    ohp_memory_stream memory;
    if (figures->arena->refused > 0) return;
    if (ohp_memory_stream_open(&memory)) print_chart(memory.stream, &chart, NULL);
    ohp_figure figure = {.name = name, .svg = ohp_memory_stream_keep(figures->arena, &memory)};
    ohp_figure **end = &figures->last->figures;
    while (*end) end = &(*end)->next;
    *end = OHP_KEEP(figures->arena, figure);
}

ohp_chart_axis ohp_bounds_axis(ohp_bounds extent, const char *label, bool log) {
    const double MARGIN = 0.05;
    if (log) {
        double factor = pow(extent.high / extent.low, MARGIN);
        return (ohp_chart_axis){
            .label = label, .log = true, .low = extent.low / factor, .high = extent.high * factor};
    }
    double margin = (extent.high - extent.low) * MARGIN;
    return (ohp_chart_axis){.label = label, .low = extent.low - margin, .high = extent.high + margin};
}
