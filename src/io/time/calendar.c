#include "io/time/calendar.h"

#include <math.h>
#include <time.h>

static const struct {
    const char *name;
    double least, most, seconds;
} PARTS[OHP_CALENDAR_PARTS] = {
    {.name = "year", .least = 1000, .most = 9999}, {.name = "quarter", .least = 1, .most = 4},
    {.name = "month", .least = 1, .most = 12},     {.name = "day", .least = 1, .most = 31},
    {.name = "hour", .most = 24, .seconds = 3600}, {.name = "minute", .most = 59, .seconds = 60},
    {.name = "second", .most = 60, .seconds = 1},
};

static double cell(const ohp_table *table, size_t row, long column) {
    return table->values[row * table->columns + (size_t)column];
}

ohp_calendar ohp_find_calendar(const ohp_table *table) {
    ohp_calendar calendar;
    for (int k = 0; k < OHP_CALENDAR_PARTS; k++) {
        long column = ohp_table_find(table, PARTS[k].name);
        for (size_t row = 0; column != OHP_UNSET && row < table->rows; row++) {
            double value = cell(table, row, column);
            if (value != floor(value) || value < PARTS[k].least || value > PARTS[k].most) column = OHP_UNSET;
        }
        calendar.part[k] = column;
    }
    return calendar;
}

bool ohp_calendar_starts_at(const ohp_calendar *calendar, long column) {
    const long *part = calendar->part;
    return column != OHP_UNSET && column == part[OHP_YEAR] &&
           (part[OHP_MONTH] != OHP_UNSET || part[OHP_QUARTER] != OHP_UNSET);
}

/* Returns whether the dates go down to the day. */
static bool make_dates(const long *part, const ohp_table *table, double *times, bool *used) {
    bool monthly = part[OHP_MONTH] != OHP_UNSET, daily = monthly && part[OHP_DAY] != OHP_UNSET;
    long division = part[monthly ? OHP_MONTH : OHP_QUARTER];
    for (size_t row = 0; row < table->rows; row++)
        times[row] =
            (double)timegm(&(struct tm){.tm_year = (int)times[row] - 1900,
                                        .tm_mon = ((int)cell(table, row, division) - 1) * (monthly ? 1 : 3),
                                        .tm_mday = daily ? (int)cell(table, row, part[OHP_DAY]) : 1});
    used[division] = true;
    if (daily) used[part[OHP_DAY]] = true;
    return daily;
}

void ohp_calendar_refine(const ohp_calendar *calendar, const ohp_table *table, long column, double *times,
                         ohp_clock *clock, bool *used) {
    const long *part = calendar->part;
    bool daily = clock->style == OHP_AS_DATE;
    if (clock->style == OHP_AS_NUMBER && ohp_calendar_starts_at(calendar, column)) {
        daily = make_dates(part, table, times, used);
        clock->style = OHP_AS_DATE;
    }
    for (int k = OHP_HOUR; daily && k < OHP_CALENDAR_PARTS && part[k] != OHP_UNSET; k++) {
        for (size_t row = 0; row < table->rows; row++)
            times[row] += PARTS[k].seconds * cell(table, row, part[k]);
        used[part[k]] = true;
        clock->style = OHP_AS_MOMENT;
    }
}
