/* Times and dates: reading a column of them, finding their step, and counting on from the last. */
#pragma once

#include "io/table.h"

/* A time is a plain number, or for a date the seconds since 1970. Model files hold these numbers. */
typedef enum {
    OHP_NUMBERS,
    OHP_SECONDS,
    OHP_WEEKDAYS,
    OHP_MONTHS,
    OHP_MONTH_ENDS,
    OHP_LAST_WEEKDAYS, /* of months */
    OHP_FIRST_WEEKDAYS,
    OHP_SUNDAY_TO_THURSDAY, /* as weekdays are in UTC if they start at midnight further east */
    OHP_TUESDAY_TO_SATURDAY,
    OHP_CLOCK_UNITS
} ohp_clock_unit;
typedef enum {
    OHP_AS_NUMBER,
    OHP_AS_DATE,
    OHP_AS_MOMENT,
    OHP_AS_UTC,
    OHP_AS_TIME_OF_DAY,
    OHP_CLOCK_STYLES
} ohp_clock_style;

typedef struct {
    int unit, style;
    double step;
} ohp_clock;

typedef struct {
    char text[64];
} ohp_stamp;

/* Whether a column starts with a date or a time of day. */
bool ohp_is_dated(const ohp_table *table, size_t column);
/* Fills in a time per row, and the clock's style. `format` is as for strptime; with NULL, the one common format
 * that fits every row is taken. */
ohp_status ohp_read_times(const ohp_table *table, size_t column, const char *format, double *times,
                          ohp_clock *clock, ohp_error *error);
/* Adds a day to times of day whenever they pass midnight. */
void ohp_pass_midnights(double *times, size_t count);
/* Finds the usual step. The times rise, except where one series ends and the next begins. */
ohp_status ohp_clock_measure(ohp_clock *clock, const double *times, size_t count, ohp_error *error);

double ohp_clock_advance(const ohp_clock *clock, double time, size_t steps);
/* How many steps lie between two times. */
double ohp_clock_steps(const ohp_clock *clock, double from, double to);
/* The steps in a year, a week or a day: the longest that is a whole number of them, up to
 * `most`. Otherwise 1. */
double ohp_clock_cycle(const ohp_clock *clock, double most);
/* Whether a sample is missing between two times. */
bool ohp_clock_skips(const ohp_clock *clock, double time, double next);
/* The step as a number or in seconds, with months of average length. */
double ohp_clock_span(const ohp_clock *clock);
/* Whether data with `steps` distances between their rows keep another step than a model's. Two or three rows
 * that are further apart do not, since they may only have gaps. */
bool ohp_clock_differs(const ohp_clock *clock, size_t steps, const ohp_clock *fitted);
/* The step in words, such as "2 hours". */
ohp_stamp ohp_clock_describe(const ohp_clock *clock);
/* Dates are written as ISO 8601. */
ohp_stamp ohp_clock_stamp(const ohp_clock *clock, double time);
