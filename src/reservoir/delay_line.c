#include "reservoir/delay_line.h"

#include <string.h>

ohp_delay_line ohp_delay_line_start(ohp_arena *arena, size_t size, size_t taps, size_t stride) {
    size_t count = ((taps - 1) * stride + 1) * size;
    double *buffer = OHP_NEW(arena, double, 2 * count);
    return (ohp_delay_line){
        .size = size, .taps = taps, .stride = stride, .count = count, .kept = buffer, .buffer = buffer};
}

void ohp_delay_line_fill(ohp_delay_line *line, const double *sample) {
    for (size_t i = 0; i < line->count; i += line->size)
        memcpy(line->kept + i, sample, line->size * sizeof *sample);
}

void ohp_delay_line_step(ohp_delay_line *line, const double *sample, double *taps) {
    if (line->kept == line->buffer)
        line->kept = memcpy(line->buffer + line->count, line->kept, line->count * sizeof *sample);
    line->kept = memcpy(line->kept - line->size, sample, line->size * sizeof *sample);
    size_t adjacent = line->stride == 1 ? line->count : line->size;
    for (size_t i = 0; i < line->taps * line->size; i += adjacent)
        memcpy(taps + i, line->kept + i * line->stride, adjacent * sizeof *taps);
}
