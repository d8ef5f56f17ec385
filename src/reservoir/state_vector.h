/* Gathers a member's memory, which lies in several arrays with different units, into one vector of
 * shares of each array's range. The caller may change the vector, and the changes are scattered back
 * before the next step. */
#pragma once

#include "reservoir/device/bank.h"
#include "reservoir/reservoir.h"

typedef struct {
    double *values;
    bool is_gathered[OHP_MOST_LANES];
    ohp_variables members[OHP_MOST_LANES];
} ohp_state_vector;

/* One pass over a member's arrays, which copies them to the vector or back. */
typedef struct {
    ohp_variables *vector;
    size_t width;
    bool back;
} ohp_state_copy;

/* A reservoir's own function, which calls one of the next two on each of a member's arrays. */
typedef void ohp_memory_lister(ohp_batch *batch, size_t member, ohp_state_copy *copy);
void ohp_copy_variables(ohp_state_copy *copy, ohp_variables part);
/* `range` is that of the bank's states, and `step_error` the share of it by which a step may be wrong. */
void ohp_copy_devices(ohp_state_copy *copy, const ohp_bank *bank, size_t member, double range,
                      double step_error);

ohp_status ohp_state_vector_start(ohp_arena *arena, ohp_batch *batch, ohp_memory_lister *list,
                                  ohp_state_vector *vector, ohp_error *error);
ohp_variables ohp_state_vector_gather(ohp_state_vector *vector, ohp_batch *batch, size_t member,
                                      ohp_memory_lister *list);
/* Returns whether any member had been gathered. */
bool ohp_state_vector_scatter(ohp_state_vector *vector, ohp_batch *batch, ohp_memory_lister *list);
