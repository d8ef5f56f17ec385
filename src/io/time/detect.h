/* Tells a column of times from a signal, by its name and by how it moves. */
#pragma once

#include "io/dataset/dataset.h"
#include "io/time/calendar.h"

/* How sure it is that a column holds times. Row labels order nothing, and the three sorts after them order the
 * rows only if they have no repeats. */
typedef enum {
    OHP_SIGNAL,
    OHP_ROW_LABEL,
    OHP_SPACED,
    OHP_INDEX,
    OHP_COUNTER,
    OHP_NAMED_TIME,
    OHP_DATED
} ohp_likeness;

/* Whether it is named as pandas names an index. */
bool ohp_is_unnamed(const ohp_table *table, size_t column);
/* Marks every column that looks like times as spare, and makes the surest of them the dataset's time.
 * `is_timed` says that the user named one. */
ohp_likeness ohp_find_time(ohp_dataset *data, const ohp_calendar *calendar, bool is_timed);
/* Sets the unit of the dataset's times, once they are read. */
void ohp_find_time_unit(ohp_dataset *data);
/* Times with repeats cannot sort the rows, so this fails if they mostly run backwards. */
ohp_status ohp_check_direction(const ohp_dataset *data, ohp_error *error);
