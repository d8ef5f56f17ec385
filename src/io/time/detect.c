#include "io/time/detect.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "io/units.h"

static bool is_called(const ohp_table *table, size_t column, const char *const *names) {
    for (; table->names && *names; names++)
        if (ohp_table_find(&(ohp_table){.columns = 1, .names = table->names + column}, *names) == 0)
            return true;
    return false;
}

static bool is_called_time(const ohp_table *table, size_t column) {
    return is_called(table, column,
                     OHP_WORDS("time", "date", "datetime", "timestamp", "timestamp_*", "epoch_s", "epoch_ms",
                               "epoch_us", "epoch_ns", "epoch_time", "unix_time", "unixtime", "yyyymm*",
                               "yearmonth", "year_month"));
}

/* pandas writes its index with no name, and calls that column "Unnamed: 0" once it has read it back. */
bool ohp_is_unnamed(const ohp_table *table, size_t column) {
    return is_called(table, column, OHP_WORDS("unnamed*")) || (table->names && !column && !*table->names[0]);
}

/* The seconds in the unit of a name such as time/ms, t/s or TimeMs, or NaN. */
static double unit_after_stem(const ohp_table *table, size_t column) {
    const char *name = table->names ? table->names[column] : "";
    for (const char *const *stem = OHP_WORDS("time/", "t/", "elapsed/", "elapsedtime", "elapsed", "time");
         *stem; stem++) {
        char unit[16] = "";
        size_t length = strlen(*stem);
        if (strncasecmp(name, *stem, length) != 0 || strpbrk(name + length, "_ ([/")) continue;
        for (size_t i = 0; i + 1 < sizeof unit && name[length + i]; i++)
            unit[i] = (char)tolower((unsigned char)name[length + i]);
        return ohp_seconds_in(unit);
    }
    return NAN;
}

/* A capital T is as likely to be a temperature, unless its unit says otherwise. */
static bool is_called_elapsed(const ohp_table *table, size_t column) {
    return is_called(table, column, OHP_WORDS("seconds", "time_s", "time_ms", "time_us", "time_ns")) ||
           !isnan(unit_after_stem(table, column)) ||
           (is_called(table, column, OHP_WORDS("t", "t_s", "t_ms", "t_us", "t_ns")) &&
            *table->names[column] == 't');
}

/* The seconds in the unit that a column's name or the row of units gives, or NaN. */
static double stated_unit(const ohp_table *table, size_t column) {
    double seconds = ohp_seconds_in(ohp_table_unit(table, column));
    if (isnan(seconds)) seconds = unit_after_stem(table, column);
    return isnan(seconds) && table->names ? ohp_seconds_in(table->names[column]) : seconds;
}

/* Whether its name or its unit suggests times, as against a count of rows or of days. */
static bool suggests_seconds(const ohp_table *table, size_t column) {
    bool has_unit = !isnan(ohp_seconds_in(ohp_table_unit(table, column))) ||
                    (!isnan(stated_unit(table, column)) &&
                     table->names[column][ohp_length_without_unit(table->names[column])]);
    return is_called_time(table, column) || is_called_elapsed(table, column) || (!column && has_unit) ||
           is_called(table, column,
                     OHP_WORDS("ts", "time_*", "time *", "*_time", "* time", "*_timestamp", "unix*", "millis",
                               "x_value", "elapsed", "elapsed_*", "elapsedtime"));
}

/* How many of a column's changes go each way, and how many equal the first. */
typedef struct {
    double rises, falls, alike;
} survey;

static survey survey_steps(const ohp_table *table, size_t column) {
    survey s = {0};
    double first = 0;
    for (size_t i = column + table->columns; i < table->rows * table->columns; i += table->columns) {
        double step = table->values[i] - table->values[i - table->columns];
        if (first == 0) first = step;
        s.rises += step > 0;
        s.falls += step < 0;
        s.alike += step != 0 && fabs(step - first) <= 0.02 * fabs(first);
    }
    return s;
}

static ohp_likeness judge_column(const ohp_table *table, size_t column, bool is_only_number) {
    if (ohp_is_dated(table, column)) return OHP_DATED;
    if (is_only_number) return OHP_SIGNAL;
    if (is_called_time(table, column)) return OHP_NAMED_TIME;
    bool suggestive = suggests_seconds(table, column) ||
                      is_called(table, column,
                                OHP_WORDS("*_date", "epoch", "year", "quarter", "month", "week", "day", "hour",
                                          "step", "index", "sample"));
    bool unnamed = ohp_is_unnamed(table, column);
    if (!suggestive && !unnamed && column > 0) return OHP_SIGNAL;
    survey s = survey_steps(table, column);
    bool one_way = fmax(s.rises, s.falls) / (s.rises + s.falls) >= 0.74;
    if (unnamed) return one_way ? OHP_INDEX : column ? OHP_SIGNAL : OHP_ROW_LABEL;
    if (suggestive && one_way) return OHP_COUNTER;
    return s.alike > 0.9 * (double)table->rows ? OHP_SPACED : OHP_SIGNAL;
}

/* A device may be driven by a ramp or by a step, so there it takes a name, or a count of the rows, to make a
 * column no signal. */
static ohp_likeness judge_in_recording(const ohp_table *table, size_t column, ohp_likeness like) {
    if (is_called_elapsed(table, column)) return OHP_NAMED_TIME;
    if (like != OHP_SPACED && like != OHP_COUNTER) return like;
    survey s = survey_steps(table, column);
    if (like == OHP_COUNTER)
        return suggests_seconds(table, column) || s.rises + s.falls + 1 == (double)table->rows ? like
                                                                                               : OHP_SIGNAL;
    bool counts = table->names && table->values[(table->rows - 1) * table->columns] - table->values[0] ==
                                      (double)table->rows - 1;
    return counts ? OHP_INDEX : OHP_SIGNAL;
}

static size_t count_signals(const ohp_dataset *data) {
    size_t count = 0;
    for (size_t column = 0; column < data->table->columns; column++)
        count += ohp_table_is_numeric(data->table, column) && !data->spare[column];
    return count;
}

/* Whether the targets would have no input without the first column. */
static bool is_only_input(const ohp_dataset *data) {
    OHP_SCRATCH(scratch);
    const ohp_roles *roles = &data->roles;
    ohp_columns targets;
    if ((roles->inputs && roles->inputs->count) || !roles->targets || !roles->targets->count ||
        ohp_table_select(&scratch, data->table, roles->targets, &targets, &(ohp_error){0}))
        return false;
    size_t others = count_signals(data) + data->spare[0] - 1;
    for (size_t k = 0; k < targets.count; k++) {
        size_t target = targets.index[k];
        others -= target && ohp_table_is_numeric(data->table, target) && !data->spare[target];
    }
    return !others;
}

/* In a table that has a year or a date, columns such as Month and Day are parts of the time, and no signals. */
static ohp_likeness take_calendar(ohp_dataset *data, const ohp_calendar *calendar, ohp_likeness best,
                                  bool is_timed) {
    long year = calendar->part[OHP_YEAR];
    if (year == OHP_UNSET && best < OHP_NAMED_TIME && !is_timed) return best;
    for (const long *part = calendar->part; part < calendar->part + OHP_CALENDAR_PARTS; part++)
        if (*part != OHP_UNSET && !data->named[*part] && count_signals(data) > 1) data->spare[*part] = true;
    if (year == OHP_UNSET || !data->spare[year]) return best;
    ohp_likeness like = ohp_calendar_starts_at(calendar, year) ? OHP_NAMED_TIME : OHP_COUNTER;
    if (like <= best) return best;
    data->time = year;
    return like;
}

ohp_likeness ohp_find_time(ohp_dataset *data, const ohp_calendar *calendar, bool is_timed) {
    const ohp_table *table = data->table;
    size_t numbers = count_signals(data);
    ohp_likeness best = OHP_SIGNAL, first = OHP_SIGNAL;
    for (size_t column = 0; column < table->columns; column++) {
        if (data->named[column] || data->spare[column]) continue;
        bool numeric = ohp_table_is_numeric(table, column);
        ohp_likeness like = judge_column(table, column, numeric && numbers == 1);
        if (data->roles.is_recording && numeric && numbers > 1) like = judge_in_recording(table, column, like);
        data->spare[column] = like != OHP_SIGNAL;
        numbers -= numeric && like != OHP_SIGNAL;
        if (!column) first = like;
        if (like > best && like > OHP_ROW_LABEL) best = like, data->time = (long)column;
    }
    best = take_calendar(data, calendar, best, is_timed);
    if (first != OHP_SPACED || !is_only_input(data)) return best;
    data->spare[0] = false;
    if (data->time == 0) data->time = OHP_UNSET;
    return best;
}

void ohp_find_time_unit(ohp_dataset *data) {
    size_t column = (size_t)data->time;
    bool dated = data->clock.style != OHP_AS_NUMBER;
    double stated = dated ? 1 : stated_unit(data->table, column);
    data->unit_is_stated = !isnan(stated);
    if (dated || data->roles.time || suggests_seconds(data->table, column))
        data->time_unit = isnan(stated) ? 1 : stated;
}

ohp_status ohp_check_direction(const ohp_dataset *data, ohp_error *error) {
    size_t rises = 0, falls = 0;
    for (size_t row = 1; data->times && row < data->rows; row++)
        rises += data->times[row] > data->times[row - 1], falls += data->times[row] < data->times[row - 1];
    if (falls <= 2 * rises) return OHP_OK;
    return ohp_fail_at(
        error, data->table, 0, (size_t)data->time,
        "the rows seem to run newest first, but this column repeats, so it cannot sort them; "
        "put the oldest first, or give --time COL, --group COL, or --time none to take them as they come");
}
