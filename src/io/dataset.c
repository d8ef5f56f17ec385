#include "io/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "io/table_source.h"
#include "io/time/detect.h"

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
    ohp_likeness like = ohp_find_time(data, &calendar, given != OHP_UNSET);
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
    OHP_TRY(sort_rows(arena, data, time || like > OHP_COUNTER, error));
    if (like == OHP_COUNTER && found != data->time)
        OHP_TRY(ohp_check_direction(data->table, (size_t)found, error));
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
