/* Times that a table spreads over columns of whole numbers, such as Year, Month and Day. */
#pragma once

#include "io/time/clock.h"

enum { OHP_YEAR, OHP_QUARTER, OHP_MONTH, OHP_DAY, OHP_HOUR, OHP_MINUTE, OHP_SECOND, OHP_CALENDAR_PARTS };

/* The column of each part, or OHP_UNSET. */
typedef struct {
    long part[OHP_CALENDAR_PARTS];
} ohp_calendar;

/* A column counts if it has the name of a part, and every value is one that the part can have. */
ohp_calendar ohp_find_calendar(const ohp_table *table);
/* Whether this column holds years that another divides. */
bool ohp_calendar_starts_at(const ohp_calendar *calendar, long column);
/* Adds the finer parts to the years or dates that were read from `column`, and marks the columns it uses. */
void ohp_calendar_refine(const ohp_calendar *calendar, const ohp_table *table, long column, double *times,
                         ohp_clock *clock, bool *used);
