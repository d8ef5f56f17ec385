#include "reservoir/mirror.h"

#include <math.h>

void ohp_reflect(ohp_reflection *reflection, ohp_variables part) {
    ohp_variables *shown = reflection->shown;
    for (size_t i = 0; shown->values && i < part.count; i++) {
        double *own = &part.values[(part.index ? part.index[i] : i) * reflection->width];
        double *image = &shown->values[(shown->count + i) * reflection->width];
        *(reflection->back ? own : image) = *(reflection->back ? image : own);
    }
    shown->count += part.count;
    if (part.count) shown->range = fmax(shown->range, part.range);
}

ohp_status ohp_mirror_start(ohp_arena *arena, ohp_batch *batch, ohp_memory_lister *list, ohp_mirror *mirror,
                            ohp_error *error) {
    ohp_variables counted = {0};
    list(batch, 0, &(ohp_reflection){&counted, batch->width});
    *mirror = (ohp_mirror){OHP_NEW(arena, double, (counted.count + 1) * batch->width)};
    return ohp_arena_check(arena, error);
}

static void copy(ohp_mirror *mirror, ohp_batch *batch, size_t member, ohp_memory_lister *list) {
    mirror->shown[member] = (ohp_variables){mirror->values + member};
    list(batch, member, &(ohp_reflection){&mirror->shown[member], batch->width, mirror->open[member]});
    mirror->open[member] = !mirror->open[member];
}

ohp_variables ohp_mirror_open(ohp_mirror *mirror, ohp_batch *batch, size_t member, ohp_memory_lister *list) {
    if (!mirror->open[member]) copy(mirror, batch, member, list);
    return mirror->shown[member];
}

bool ohp_mirror_close(ohp_mirror *mirror, ohp_batch *batch, ohp_memory_lister *list) {
    bool any = false;
    for (size_t m = 0; m < batch->count; m++) {
        any |= mirror->open[m];
        if (mirror->open[m]) copy(mirror, batch, m, list);
    }
    return any;
}
