/* Shows memory that lies in several arrays as one set of variables. The owner lists its arrays in one function,
 * which both fills the mirror and, before the next step, writes it back. */
#pragma once

#include "reservoir/reservoir.h"

typedef struct {
    double *values;
    bool open[OHP_MOST_LANES];
    ohp_variables shown[OHP_MOST_LANES];
} ohp_mirror;

typedef struct {
    ohp_variables *shown;
    size_t width;
    bool back;
} ohp_reflection;

/* Calls ohp_reflect on each of a member's arrays. */
typedef void ohp_memory_lister(ohp_batch *batch, size_t member, ohp_reflection *reflection);
void ohp_reflect(ohp_reflection *reflection, ohp_variables part);

ohp_status ohp_mirror_start(ohp_arena *arena, ohp_batch *batch, ohp_memory_lister *list, ohp_mirror *mirror,
                            ohp_error *error);
ohp_variables ohp_mirror_open(ohp_mirror *mirror, ohp_batch *batch, size_t member, ohp_memory_lister *list);
/* Returns whether anything was open. */
bool ohp_mirror_close(ohp_mirror *mirror, ohp_batch *batch, ohp_memory_lister *list);
