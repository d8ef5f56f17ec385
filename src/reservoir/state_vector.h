/* Shows memory that lies in several arrays as one set of variables. The owner lists its arrays in one function,
 * which both fills the vector and, before the next step, writes it back. */
#pragma once

#include "reservoir/reservoir.h"

typedef struct {
    double *values;
    bool open[OHP_MOST_LANES];
    ohp_variables shown[OHP_MOST_LANES];
} ohp_state_vector;

typedef struct {
    ohp_variables *shown;
    size_t width;
    bool back;
} ohp_state_copy;

/* Calls ohp_copy_variables on each of a member's arrays. */
typedef void ohp_memory_lister(ohp_batch *batch, size_t member, ohp_state_copy *copy);
void ohp_copy_variables(ohp_state_copy *copy, ohp_variables part);

ohp_status ohp_state_vector_start(ohp_arena *arena, ohp_batch *batch, ohp_memory_lister *list,
                                  ohp_state_vector *vector, ohp_error *error);
ohp_variables ohp_state_vector_gather(ohp_state_vector *vector, ohp_batch *batch, size_t member,
                                      ohp_memory_lister *list);
/* Returns whether anything was open. */
bool ohp_state_vector_scatter(ohp_state_vector *vector, ohp_batch *batch, ohp_memory_lister *list);
