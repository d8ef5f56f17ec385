#include "reservoir/state_vector.h"

#include <math.h>

/* The state of a device once the caller has asked for `wanted`. One that is kept in log odds cannot pass 0 or
 * 1, so it is reflected there. One that flips at random cannot change a little, so it goes to its other end. */
static double changed_state(const ohp_law *law, double state, double wanted, double range) {
    if (law && law->tick) return state < 0.5;
    if (!law || !law->in_log_odds) return wanted * range;
    double x = fabs(remainder(wanted, 2));
    return log(x / (1 - x));
}

/* Only what has changed is written back, so that looking at a state does not round it. */
static void copy_part(ohp_state_copy *copy, ohp_variables part, const ohp_law *law) {
    ohp_variables *vector = copy->vector;
    if (!part.count || part.range == 0) return;
    for (size_t i = 0; vector->values && i < part.count; i++) {
        double *own = &part.values[(part.index ? part.index[i] : i) * copy->width];
        double *gathered = &vector->values[(vector->count + i) * copy->width];
        double share = law && law->in_log_odds ? ohp_shown_state(law, *own) : *own / part.range;
        if (!copy->back)
            *gathered = share;
        else if (*gathered != share)
            *own = changed_state(law, *own, *gathered, part.range);
    }
    vector->count += part.count;
    vector->step_error = fmax(vector->step_error, part.step_error);
    vector->is_discrete |= part.is_discrete;
}

void ohp_copy_variables(ohp_state_copy *copy, ohp_variables part) { copy_part(copy, part, NULL); }

void ohp_copy_devices(ohp_state_copy *copy, const ohp_bank *bank, size_t member, double range,
                      double step_error) {
    ohp_variables states = {.values = bank->x + member,
                            .count = bank->law->states ? bank->devices : 0,
                            .range = range,
                            .step_error = step_error,
                            .is_discrete = bank->law->tick != NULL};
    copy_part(copy, states, bank->law);
}

ohp_status ohp_state_vector_start(ohp_arena *arena, ohp_batch *batch, ohp_memory_lister *list,
                                  ohp_state_vector *vector, ohp_error *error) {
    size_t most = 0;
    for (size_t m = 0; m < batch->count; m++) {
        ohp_variables counted = {0};
        list(batch, m, &(ohp_state_copy){.vector = &counted, .width = batch->width});
        most = ohp_max(most, counted.count);
    }
    *vector = (ohp_state_vector){.values = OHP_NEW(arena, double, (most + 1) * batch->width)};
    return ohp_arena_check(arena, error);
}

/* Gathers a member's state into the vector or, if it was gathered, scatters it back. */
static void transfer(ohp_state_vector *vector, ohp_batch *batch, size_t m, ohp_memory_lister *list) {
    vector->members[m] = (ohp_variables){.values = vector->values + m, .range = 1};
    list(batch, m,
         &(ohp_state_copy){
             .vector = &vector->members[m], .width = batch->width, .back = vector->is_gathered[m]});
    vector->is_gathered[m] = !vector->is_gathered[m];
}

ohp_variables ohp_state_vector_gather(ohp_state_vector *vector, ohp_batch *batch, size_t member,
                                      ohp_memory_lister *list) {
    if (!vector->is_gathered[member]) transfer(vector, batch, member, list);
    return vector->members[member];
}

bool ohp_state_vector_scatter(ohp_state_vector *vector, ohp_batch *batch, ohp_memory_lister *list) {
    bool any = false;
    for (size_t m = 0; m < batch->count; m++) {
        any |= vector->is_gathered[m];
        if (vector->is_gathered[m]) transfer(vector, batch, m, list);
    }
    return any;
}
