#include "reservoir/state_vector.h"

#include <math.h>

void ohp_copy_variables(ohp_state_copy *copy, ohp_variables part) {
    ohp_variables *shown = copy->shown;
    for (size_t i = 0; shown->values && i < part.count; i++) {
        double *own = &part.values[(part.index ? part.index[i] : i) * copy->width];
        double *image = &shown->values[(shown->count + i) * copy->width];
        *(copy->back ? own : image) = *(copy->back ? image : own);
    }
    shown->count += part.count;
    if (part.count) shown->range = fmax(shown->range, part.range);
}

ohp_status ohp_state_vector_start(ohp_arena *arena, ohp_batch *batch, ohp_memory_lister *list,
                                  ohp_state_vector *vector, ohp_error *error) {
    ohp_variables counted = {0};
    list(batch, 0, &(ohp_state_copy){&counted, batch->width});
    *vector = (ohp_state_vector){OHP_NEW(arena, double, (counted.count + 1) * batch->width)};
    return ohp_arena_check(arena, error);
}

static void transfer(ohp_state_vector *vector, ohp_batch *batch, size_t member, ohp_memory_lister *list) {
    vector->shown[member] = (ohp_variables){vector->values + member};
    list(batch, member, &(ohp_state_copy){&vector->shown[member], batch->width, vector->open[member]});
    vector->open[member] = !vector->open[member];
}

ohp_variables ohp_state_vector_gather(ohp_state_vector *vector, ohp_batch *batch, size_t member,
                                      ohp_memory_lister *list) {
    if (!vector->open[member]) transfer(vector, batch, member, list);
    return vector->shown[member];
}

bool ohp_state_vector_scatter(ohp_state_vector *vector, ohp_batch *batch, ohp_memory_lister *list) {
    bool any = false;
    for (size_t m = 0; m < batch->count; m++) {
        any |= vector->open[m];
        if (vector->open[m]) transfer(vector, batch, m, list);
    }
    return any;
}
