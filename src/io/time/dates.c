/* Reads a column of dates, times of day or plain numbers as times. */
#include <math.h>
#include <string.h>
#include <time.h>

#include "io/csv/cell.h"
#include "io/decimal.h"
#include "io/table_source.h"
#include "io/time/clock.h"

static const double DAY = 86400;
static const char QUARTER[] = "%YQ%q", WEEK[] = "%G-W%V",
                  PACKED_WEEK[] = "%G%V"; /* which strptime cannot date */

/* Any may be followed by a time of day, which may also stand alone. */
static const char *const FORMATS[] = {"%Y-%m-%d", "%Y/%m/%d",  "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y",
                                      "%m-%d-%Y", "%d.%m.%y",  "%d/%m/%y", "%m/%d/%y", "%d %b %Y", "%d-%b-%Y",
                                      "%d-%b-%y", "%b %d, %Y", "%b %Y",    "%Y-%m",    "%Y/%m",    "%m/%Y",
                                      "%Y%m%d",   QUARTER,     WEEK,       ""};

/* Reads what follows a date, and returns its end or NULL. */
static const char *read_time_of_day(const char *text, struct tm *parts, double *seconds, int *style) {
    text += strspn(text, "T, ");
    const char *end = NULL;
    for (const char *const *format = OHP_WORDS("%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M"); *format && !end;
         format++)
        end = strptime(text, *format, parts);
    if (end && *end == '.') end = ohp_decimal_read(end, '.', seconds);
    *style = OHP_AS_MOMENT;
    if (!end || !*end) return end;
    *style = OHP_AS_UTC;
    end = strcmp(end, " UTC") == 0 ? "" : strptime(end, "%z", parts);
    *seconds -= (double)parts->tm_gmtoff;
    return end;
}

/* Gives the Monday. In ISO 8601, week 1 holds 4 January, and a week belongs to the year of its Thursday. */
static const char *read_week(const char *text, const char *format, struct tm *parts) {
    const char *digits = strptime(text, format == WEEK ? "%Y-W" : "%Y", parts);
    if (!digits || !ohp_is_digit(digits[0]) || !ohp_is_digit(digits[1])) return NULL;
    int year = parts->tm_year, week = 10 * (digits[0] - '0') + digits[1] - '0';
    parts->tm_mday = 4;
    timegm(parts);
    parts->tm_mday += 7 * (week - 1) + 3 - (parts->tm_wday + 6) % 7;
    timegm(parts);
    if (parts->tm_year != year) return NULL;
    parts->tm_mday -= 3;
    timegm(parts);
    return digits + 2;
}

static const char *read_day(const char *text, const char *format, struct tm *parts) {
    int year = 0, quarter = 0;
    if (format == WEEK || format == PACKED_WEEK) return read_week(text, format, parts);
    if (format != QUARTER) return strptime(text, format, parts);
    if (!ohp_read_quarter((ohp_csv_cell){.text = text, .length = strlen(text)}, &year, &quarter)) return NULL;
    parts->tm_year = year - 1900, parts->tm_mon = 3 * (quarter - 1);
    return "";
}

static bool read_date(const char *text, const char *format, double *time, int *style) {
    struct tm parts = {.tm_mday = 1, .tm_year = 70};
    const char *end = read_day(text, format, &parts);
    *time = 0;
    *style = parts.tm_hour || parts.tm_min || parts.tm_sec ? OHP_AS_MOMENT : OHP_AS_DATE;
    if (end && (*end || !*format)) end = read_time_of_day(end, &parts, time, style);
    if (!*format) *style = OHP_AS_TIME_OF_DAY;
    int day = parts.tm_mday;
    *time += (double)timegm(&parts);
    return end && !*end && parts.tm_mday == day && parts.tm_year + 1900 >= 1000;
}

/* Returns the first row that does not fit, or the number of rows. */
static size_t read_dates(const ohp_table *table, size_t column, const char *format, size_t rows, double *times,
                         int *style) {
    *style = OHP_AS_DATE;
    for (size_t row = 0; row < rows; row++) {
        OHP_SCRATCH(scratch);
        int own = 0;
        if (!read_date(ohp_table_text(&scratch, table, row, column), format, &times[row], &own)) return row;
        if (own > *style) *style = own;
    }
    return rows;
}

bool ohp_is_dated(const ohp_table *table, size_t column) {
    if (!ohp_table_is_text(table) || ohp_table_is_numeric(table, column)) return false;
    double time = 0;
    int style = 0;
    for (size_t i = 0; i < OHP_COUNT(FORMATS); i++)
        if (read_dates(table, column, FORMATS[i], 1, &time, &style)) return true;
    return false;
}

static ohp_status refuse_date(const ohp_table *table, size_t row, size_t column, ohp_error *error) {
    OHP_SCRATCH(scratch);
    return ohp_fail_at(error, table, row, column,
                       "\"%.80s\" is not a date%s, or give --time-format, "
                       "or --time none to take the rows as they come",
                       ohp_table_text(&scratch, table, row, column),
                       row ? " like those above it; mend it" : "; start any row of units with #");
}

static ohp_status refuse_order(const ohp_table *table, size_t column, const char *one, const char *other,
                               ohp_error *error) {
    return ohp_fail_at(error, table, 0, column,
                       "the day or the month could come first; give --time-format %s or --time-format %s", one,
                       other);
}

/* Several formats may fit, if they agree, as they do on every first of January. */
static ohp_status guess_dates(const ohp_table *table, size_t column, double *times, int *style,
                              ohp_error *error) {
    OHP_SCRATCH(scratch);
    double *others = OHP_NEW(&scratch, double, table->rows);
    OHP_TRY(ohp_arena_check(&scratch, error));
    const char *fitting = NULL;
    size_t furthest = 0;
    for (size_t i = 0; i < OHP_COUNT(FORMATS); i++) {
        size_t reached = read_dates(table, column, FORMATS[i], table->rows, fitting ? others : times,
                                    fitting ? &(int){0} : style);
        furthest = ohp_max(furthest, reached);
        if (reached < table->rows) continue;
        for (size_t row = 0; fitting && row < table->rows; row++)
            if (others[row] != times[row]) return refuse_order(table, column, fitting, FORMATS[i], error);
        fitting = FORMATS[i];
    }
    return fitting ? OHP_OK : refuse_date(table, furthest, column, error);
}

/* Dates such as 202401 or 2024013112 read as numbers too. The format that the first would have, or NULL. */
static const char *packed_format(const ohp_table *table, size_t column) {
    static const char *const PACKED[] = {"%Y%m", "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S"};
    double year = table->values[column];
    for (size_t i = 0; i < OHP_COUNT(PACKED); i++) {
        year /= 100;
        if (year > 1800 && year < 2200)
            return !i && ohp_table_find(table, "week") == (long)column ? PACKED_WEEK : PACKED[i];
    }
    return NULL;
}

ohp_status ohp_read_times(const ohp_table *table, size_t column, const char *format, double *times,
                          ohp_clock *clock, ohp_error *error) {
    OHP_SCRATCH(scratch);
    bool text = ohp_table_is_text(table);
    if (text && format) {
        size_t reached = read_dates(table, column, format, table->rows, times, &clock->style);
        return reached < table->rows ? refuse_date(table, reached, column, error) : OHP_OK;
    }
    if (text && !ohp_table_is_numeric(table, column))
        return guess_dates(table, column, times, &clock->style, error);
    const char *packed = text ? packed_format(table, column) : NULL;
    if (packed && read_dates(table, column, packed, table->rows, times, &clock->style) == table->rows)
        return OHP_OK;
    const double *numbers = NULL;
    OHP_TRY(ohp_table_numbers(&scratch, table, &(ohp_columns){.count = 1, .index = &column}, table->rows,
                              &numbers, error));
    memcpy(times, numbers, table->rows * sizeof *times);
    clock->style = OHP_AS_NUMBER;
    return OHP_OK;
}

void ohp_pass_midnights(double *times, size_t count) {
    size_t falls = 0;
    for (size_t i = 1; i < count; i++) falls += times[i] < times[i - 1];
    if (4 * falls > count) return; /* the rows are not in the order of time */
    double elapsed = 0;
    for (size_t i = 1; i < count; i++) {
        if (times[i] + elapsed < times[i - 1] - DAY / 2) elapsed += DAY;
        times[i] += elapsed;
    }
}
