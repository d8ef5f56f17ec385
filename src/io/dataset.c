#include "io/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "io/calendar.h"
#include "io/source.h"

ohp_status ohp_dataset_read(ohp_arena *arena, const char *path, const char *encoding, ohp_dataset *data,
                            ohp_error *error) {
    const ohp_table *table = NULL;
    OHP_TRY(ohp_table_read(arena, path, encoding, &table, error));
    *data = (ohp_dataset){.table = table,
                          .named = OHP_NEW(arena, bool, table->columns),
                          .spare = OHP_NEW(arena, bool, table->columns),
                          .timing = OHP_NEW(arena, bool, table->columns),
                          .time = OHP_UNSET,
                          .group = OHP_UNSET,
                          .order = OHP_NEW(arena, size_t, table->rows)};
    return ohp_arena_check(arena, error);
}

ohp_status ohp_dataset_reserve(ohp_dataset *data, const ohp_list *patterns, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const char **names = OHP_NEW(&scratch, const char *, patterns->count);
    OHP_TRY(ohp_arena_check(&scratch, error));
    size_t count = 0;
    for (size_t i = 0; i < patterns->count; i++)
        if (!strchr(patterns->texts[i], '*')) names[count++] = patterns->texts[i];
    ohp_columns found = {0};
    if (count)
        OHP_TRY(ohp_table_select(&scratch, data->table, &(ohp_list){count, .texts = names}, &found, error));
    for (size_t i = 0; i < found.count; i++) data->named[found.index[i]] = true;
    return OHP_OK;
}

ohp_status ohp_dataset_set_aside(ohp_dataset *data, const char *pattern, long *column, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_columns found;
    *column = OHP_UNSET;
    if (!pattern) return OHP_OK;
    OHP_TRY(ohp_table_select(&scratch, data->table, &(ohp_list){1, .texts = &pattern}, &found, error));
    if (found.count > 1 || data->named[found.index[0]] || data->spare[found.index[0]])
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: \"%s\" must pick one column, which has no other part to play", data->table->path,
                        pattern);
    *column = (long)found.index[0];
    data->spare[*column] = true;
    return OHP_OK;
}

/* How sure it is that a column holds times. Row labels order nothing, and the three sorts after them order the
 * rows only if they have no repeats. */
typedef enum { SIGNAL, ROW_LABEL, SPACED, INDEX, COUNTER, NAMED_TIME, DATED } likeness;

static bool is_called(const ohp_table *table, size_t column, const char *const *names) {
    for (; table->names && *names; names++)
        if (ohp_table_find(&(ohp_table){.columns = 1, .names = table->names + column}, *names) == 0)
            return true;
    return false;
}

static bool is_called_time(const ohp_table *table, size_t column) {
    return is_called(table, column,
                     OHP_WORDS("time", "date", "datetime", "timestamp", "timestamp_*", "epoch_s", "epoch_ms",
                               "epoch_us", "epoch_ns", "epoch_time", "unix_time", "unixtime"));
}

/* pandas writes its index with no name, and calls that column "Unnamed: 0" once it has read it back. */
bool ohp_is_unnamed(const ohp_table *table, size_t column) {
    return is_called(table, column, OHP_WORDS("unnamed*")) || (table->names && !column && !*table->names[0]);
}

/* A capital T is as likely to be a temperature. */
bool ohp_is_named_time(const ohp_table *table, size_t column) {
    return is_called_time(table, column) || (!column && ohp_is_unnamed(table, column)) ||
           is_called(table, column, OHP_WORDS("seconds", "time_s", "time_ms", "time_us", "time_ns")) ||
           (is_called(table, column, OHP_WORDS("t", "t_s", "t_ms")) && *table->names[column] == 't');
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

static likeness judge_column(const ohp_table *table, size_t column, bool is_only_number) {
    if (ohp_is_dated(table, column)) return DATED;
    if (is_only_number) return SIGNAL;
    if (is_called_time(table, column)) return NAMED_TIME;
    bool suggestive = is_called(table, column,
                                OHP_WORDS("t", "t_s", "t_ms", "ts", "time_*", "time *", "*_time", "*_timestamp",
                                          "*_date", "epoch", "unix*", "millis", "seconds", "year", "quarter",
                                          "month", "week", "day", "hour", "step", "index", "sample"));
    bool unnamed = ohp_is_unnamed(table, column);
    if (!suggestive && !unnamed && column > 0) return SIGNAL;
    survey s = survey_steps(table, column);
    bool one_way = fmax(s.rises, s.falls) / (s.rises + s.falls) >= 0.74;
    if (unnamed) return one_way ? INDEX : column ? SIGNAL : ROW_LABEL;
    if (suggestive && one_way) return COUNTER;
    return s.alike > 0.9 * (double)table->rows ? SPACED : SIGNAL;
}

static size_t count_signals(const ohp_dataset *data) {
    size_t count = 0;
    for (size_t column = 0; column < data->table->columns; column++)
        count += data->table->source->numeric[column] && !data->spare[column];
    return count;
}

/* Whether the targets would have no input without this column. */
static bool is_only_input(const ohp_dataset *data, size_t column) {
    size_t others = count_signals(data) + data->spare[column] - 1;
    for (size_t k = 0; k < data->targets.count; k++) {
        size_t target = data->targets.index[k];
        others -= target != column && data->table->source->numeric[target] && !data->spare[target];
    }
    return data->targets.count && !others;
}

/* Beside a year or a date, the parts of a calendar are times however they move. */
static likeness take_calendar(ohp_dataset *data, const ohp_calendar *calendar, likeness best, bool is_timed) {
    long year = calendar->part[OHP_YEAR];
    if (year == OHP_UNSET && best < NAMED_TIME && !is_timed) return best;
    for (const long *part = calendar->part; part < calendar->part + OHP_CALENDAR_PARTS; part++)
        if (*part != OHP_UNSET && !data->named[*part] && count_signals(data) > 1) data->spare[*part] = true;
    if (year == OHP_UNSET || !data->spare[year]) return best;
    likeness like = ohp_calendar_starts_at(calendar, year) ? NAMED_TIME : COUNTER;
    if (like <= best) return best;
    data->time = year;
    return like;
}

static likeness find_time(ohp_dataset *data, const ohp_calendar *calendar, bool is_timed) {
    const ohp_table *table = data->table;
    size_t numbers = count_signals(data);
    likeness best = SIGNAL, first = SIGNAL;
    for (size_t column = 0; column < table->columns; column++) {
        if (data->named[column] || data->spare[column]) continue;
        bool numeric = table->source->numeric[column];
        likeness like = judge_column(table, column, numeric && numbers == 1);
        data->spare[column] = like != SIGNAL;
        numbers -= numeric && like != SIGNAL;
        if (!column) first = like;
        if (like > best && like > ROW_LABEL) best = like, data->time = (long)column;
    }
    best = take_calendar(data, calendar, best, is_timed);
    if (first != SPACED || !is_only_input(data, 0)) return best;
    data->spare[0] = false;
    if (data->time == 0) data->time = OHP_UNSET;
    return best;
}

/* A counter with repeats cannot sort the rows, so they must not run backwards. */
static ohp_status check_direction(const ohp_table *table, size_t column, ohp_error *error) {
    survey s = survey_steps(table, column);
    if (s.falls <= s.rises) return OHP_OK;
    (void)ohp_fail(
        error, OHP_BAD_INPUT,
        "the rows seem to run newest first, but this column repeats, so it cannot sort them; "
        "put the oldest first, or give --time COL, --group COL, or --time none to take them as they come");
    return ohp_table_locate(table, 0, column, error);
}

/* A file may give the date and the time of day in two columns. */
static void add_time_of_day(const ohp_dataset *data, double *times, double *spare, ohp_clock *clock) {
    ohp_error unread;
    size_t next = (size_t)data->time + 1;
    ohp_clock other = {0};
    if (clock->style != OHP_AS_DATE || next == data->table->columns || !ohp_is_dated(data->table, next)) return;
    if (ohp_read_times(data->table, next, "", spare, &other, &unread)) return;
    for (size_t row = 0; row < data->table->rows; row++) times[row] += spare[row];
    clock->style = OHP_AS_MOMENT;
    data->timing[next] = true;
}

typedef struct {
    const char *name;
    size_t leader, row; /* the first row of its group, and its own */
    double time;
} entry;

static int by_name(const void *first, const void *second) {
    const entry *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : OHP_COMPARE(a->row, b->row);
}

static int by_time(const void *first, const void *second) {
    const entry *a = first, *b = second;
    if (a->leader != b->leader) return OHP_COMPARE(a->leader, b->leader);
    if (a->time != b->time) return OHP_COMPARE(a->time, b->time);
    return OHP_COMPARE(a->row, b->row);
}

static ohp_status list_entries(ohp_arena *scratch, const ohp_dataset *data, entry *entries, ohp_error *error) {
    size_t rows = data->table->rows;
    for (size_t row = 0; row < rows; row++) {
        const char *name =
            data->group == OHP_UNSET ? "" : ohp_table_text(scratch, data->table, row, (size_t)data->group);
        entries[row] = (entry){name, 0, row, data->times ? data->times[row] : 0};
        if (data->group == OHP_UNSET || *name) continue;
        OHP_TRY(ohp_arena_check(scratch, error));
        (void)ohp_fail(error, OHP_BAD_INPUT, "the cell is empty, where the name of a series is needed");
        return ohp_table_locate(data->table, row, (size_t)data->group, error);
    }
    if (data->group == OHP_UNSET) return OHP_OK;
    qsort(entries, rows, sizeof *entries, by_name);
    for (size_t i = 0; i < rows; i++)
        entries[i].leader =
            i && strcmp(entries[i].name, entries[i - 1].name) == 0 ? entries[i - 1].leader : entries[i].row;
    return OHP_OK;
}

static void sort_entries(entry *entries, size_t rows) {
    size_t sorted = 1;
    while (sorted < rows && by_time(entries + sorted - 1, entries + sorted) < 0) sorted++;
    if (sorted < rows) qsort(entries, rows, sizeof *entries, by_time);
}

static ohp_status sort_rows(ohp_arena *arena, ohp_dataset *data, bool is_sure, ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t rows = data->table->rows, count = 1;
    entry *entries = OHP_NEW(&scratch, entry, rows);
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(list_entries(&scratch, data, entries, error));
    sort_entries(entries, rows);
    for (size_t i = 1; i < rows; i++) {
        count += entries[i].leader != entries[i - 1].leader;
        if (!data->times || entries[i].leader != entries[i - 1].leader ||
            entries[i].time != entries[i - 1].time)
            continue;
        data->times = NULL;
        if (!is_sure) return data->time = OHP_UNSET, sort_rows(arena, data, true, error);
        (void)ohp_fail(error, OHP_BAD_INPUT,
                       "%s comes twice; give --group COL if the file has several series, or --time none to "
                       "take the rows as they come",
                       ohp_clock_stamp(&data->clock, entries[i].time).text);
        return ohp_table_locate(data->table, entries[i].row, (size_t)data->time, error);
    }
    data->series = OHP_NEW(arena, ohp_run_of_rows, count);
    for (size_t i = 0; data->series && i < rows; i++) {
        if (!i || entries[i].leader != entries[i - 1].leader)
            data->series[data->count++] = (ohp_run_of_rows){ohp_format(arena, "%s", entries[i].name), i};
        data->series[data->count - 1].rows++;
        data->order[i] = entries[i].row;
        if (data->times) data->times[i] = entries[i].time;
    }
    return ohp_arena_check(arena, error);
}

ohp_status ohp_dataset_arrange(ohp_arena *arena, ohp_dataset *data, const char *group, const char *time,
                               const char *time_format, ohp_error *error) {
    size_t rows = data->table->rows;
    long given = OHP_UNSET;
    OHP_TRY(ohp_dataset_set_aside(data, group, &data->group, error));
    if (time && strcasecmp(time, "none") != 0) OHP_TRY(ohp_dataset_set_aside(data, time, &given, error));
    ohp_calendar calendar = ohp_find_calendar(data->table);
    for (long *part = calendar.part; part < calendar.part + OHP_CALENDAR_PARTS; part++)
        if (*part == data->group) *part = OHP_UNSET;
    likeness like = find_time(data, &calendar, given != OHP_UNSET);
    if (time) data->time = given;
    long found = data->time;
    if (data->time != OHP_UNSET) {
        data->times = OHP_NEW(arena, double, 2 * rows);
        OHP_TRY(ohp_arena_check(arena, error));
        OHP_TRY(ohp_read_times(data->table, (size_t)data->time, time_format, data->times, &data->clock, error));
        add_time_of_day(data, data->times, data->times + rows, &data->clock);
        ohp_calendar_refine(&calendar, data->table, data->time, data->times, &data->clock, data->timing);
        data->timing[data->time] = true;
    }
    OHP_TRY(sort_rows(arena, data, time || like > COUNTER, error));
    if (like == COUNTER && found != data->time) OHP_TRY(check_direction(data->table, (size_t)found, error));
    return data->times ? ohp_clock_measure(&data->clock, data->times, rows, error) : OHP_OK;
}

ohp_status ohp_dataset_select(ohp_arena *arena, const ohp_dataset *data, const ohp_list *patterns,
                              ohp_columns *columns, ohp_error *error) {
    OHP_TRY(ohp_table_select(arena, data->table, patterns, columns, error));
    size_t kept = 0;
    for (size_t i = 0; i < columns->count; i++)
        if (!data->spare[columns->index[i]]) columns->index[kept++] = columns->index[i];
    columns->count = kept;
    return kept ? OHP_OK
                : ohp_fail(error, OHP_BAD_INPUT, "%s: has no numeric column but its times and groups",
                           data->table->path);
}

/* Rows before a series' first value take that value. */
static ohp_status fill(const ohp_dataset *data, const ohp_run_of_rows *series, size_t column, double *values,
                       size_t stride, ohp_error *error) {
    size_t known = series->first, end = known + series->rows;
    while (known < end && isnan(values[known * stride])) known++;
    if (known == end) {
        (void)ohp_fail(error, OHP_BAD_INPUT, "this series has no value to fill the missing ones from");
        return ohp_table_locate(data->table, data->order[series->first], column, error);
    }
    for (size_t i = series->first; i < end; i++)
        if (isnan(values[i * stride])) values[i * stride] = values[(i < known ? known : i - 1) * stride];
    return OHP_OK;
}

ohp_status ohp_dataset_values(ohp_arena *arena, const ohp_dataset *data, const ohp_columns *columns,
                              ohp_missing policy, double **values, size_t *missing, ohp_error *error) {
    const ohp_table *table = data->table;
    size_t count = columns->count;
    double *picked = *values = OHP_NEW(arena, double, table->rows *count);
    OHP_TRY(ohp_arena_check(arena, error));
    *missing = 0;
    for (size_t i = 0; i < table->rows; i++) {
        for (size_t k = 0, row = data->order[i]; k < count; k++) {
            size_t column = columns->index[k];
            double value = table->values[row * table->columns + column];
            picked[i * count + k] = isfinite(value) ? value : NAN;
            if (isfinite(value)) continue;
            if (!ohp_table_is_missing(table, row, column)) return ohp_table_refuse(table, row, column, error);
            ++*missing;
            if (policy != OHP_REFUSE_MISSING) continue;
            (void)ohp_fail(error, OHP_BAD_INPUT,
                           "an input is missing in row %zu; --fill previous repeats the value before it",
                           row + 1);
            return ohp_table_locate(table, row, column, error);
        }
    }
    for (size_t q = 0; policy == OHP_FILL_MISSING && *missing && q < data->count; q++)
        for (size_t k = 0; k < count; k++)
            OHP_TRY(fill(data, data->series + q, columns->index[k], picked + k, count, error));
    return OHP_OK;
}
