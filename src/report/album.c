#include "report/album.h"

#include <stdlib.h>

void ohp_album_gallery(ohp_album *album, const char *heading, const char *note) {
    ohp_gallery *gallery = ohp_copy(album->arena, &(ohp_gallery){heading, note}, 1, sizeof *gallery);
    if (!gallery) return;
    *(album->last ? &album->last->next : &album->galleries) = gallery;
    album->last = gallery;
}

FILE *ohp_album_open(ohp_album *album) {
    album->drawing = (ohp_memory_stream){0};
    return album->arena->refused > 0 ? NULL : ohp_memory_stream_open(&album->drawing);
}

void ohp_album_keep(ohp_album *album, const char *name) {
    char *svg = ohp_memory_stream_close(&album->drawing);
    if (svg) {
        ohp_figure **end = &album->last->figures;
        while (*end) end = &(*end)->next;
        ohp_figure figure = {name, ohp_copy(album->arena, svg, album->drawing.size + 1, 1)};
        *end = ohp_copy(album->arena, &figure, 1, sizeof figure);
    } else if (album->arena->refused == 0) {
        album->arena->refused = (double)(album->arena->bytes + album->drawing.size + 1);
    }
    free(svg);
}

ohp_chart_axis ohp_extent_axis(ohp_extent extent, const char *label, bool log) {
    const double MARGIN = 0.05;
    if (log) {
        double factor = pow(extent.high / extent.low, MARGIN);
        return (ohp_chart_axis){label, true, extent.low / factor, extent.high * factor};
    }
    double margin = (extent.high - extent.low) * MARGIN;
    return (ohp_chart_axis){label, false, extent.low - margin, extent.high + margin};
}
