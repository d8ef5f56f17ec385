#include "io/dataset/dataset.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "io/table_source.h"
#include "io/time/detect.h"

/* Keeps columns that are named without a wildcard from being taken for times. */
static ohp_status reserve(ohp_dataset *data, const ohp_list *patterns, ohp_error *error) {
    OHP_SCRATCH(scratch);
    if (!patterns) return OHP_OK;
    const char **names = OHP_NEW(&scratch, const char *, patterns->count);
    OHP_TRY(ohp_arena_check(&scratch, error));
    size_t count = 0;
    for (size_t i = 0; i < patterns->count; i++)
        if (!strchr(patterns->texts[i], '*')) names[count++] = patterns->texts[i];
    ohp_columns found = {0};
    if (count &&
        ohp_table_select(&scratch, data->table, &(ohp_list){.count = count, .texts = names}, &found, error))
        return ohp_blame_on(patterns, error->status, error);
    for (size_t i = 0; i < found.count; i++) data->named[found.index[i]] = true;
    return OHP_OK;
}

/* Finds one column that is no signal. With a NULL pattern it is OHP_UNSET. */
static ohp_status find_spare(ohp_dataset *data, const char *pattern, long *column, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_columns found;
    *column = OHP_UNSET;
    if (!pattern) return OHP_OK;
    OHP_TRY(ohp_table_select(&scratch, data->table, &(ohp_list){.count = 1, .texts = &pattern}, &found, error));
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

static ohp_status read_times(ohp_arena *arena, ohp_dataset *data, const ohp_calendar *calendar,
                             ohp_error *error) {
    const ohp_table *table = data->table;
    double *times = OHP_NEW(arena, double, 2 * table->rows);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_read_times(table, (size_t)data->time, data->roles.time_format, times, &data->clock, error));
    add_time_of_day(data, times, times + table->rows, &data->clock);
    ohp_calendar_refine(calendar, table, data->time, times, &data->clock, data->timing);
    if (data->clock.style == OHP_AS_TIME_OF_DAY && data->group == OHP_UNSET)
        ohp_pass_midnights(times, table->rows);
    data->timing[data->time] = true;
    data->times = times;
    return OHP_OK;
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
        entries[row] = (entry){.name = name, .row = row, .time = data->times ? data->times[row] : 0};
        if (data->group == OHP_UNSET || *name) continue;
        OHP_TRY(ohp_arena_check(scratch, error));
        return ohp_fail_at(error, data->table, row, (size_t)data->group,
                           "the cell is empty, where the name of a series is needed");
    }
    if (data->group == OHP_UNSET) return OHP_OK;
    qsort(entries, rows, sizeof *entries, by_name);
    for (size_t i = 0; i < rows; i++)
        entries[i].leader =
            i && strcmp(entries[i].name, entries[i - 1].name) == 0 ? entries[i - 1].leader : entries[i].row;
    return OHP_OK;
}

/* Sorting several runs that each start their clock again would shuffle them into one. That shows as a mean
 * step well below the usual step between the file's rows. *row is the first that goes back, or 0 if the runs
 * do not overlap. */
static ohp_status find_restart(const ohp_dataset *data, const entry *sorted, size_t *row, ohp_error *error) {
    const double *times = data->times;
    size_t rows = data->rows, falls = 0, first_fall = 0;
    for (size_t i = rows; --i;)
        if (times[i] < times[i - 1]) falls++, first_fall = i;
    *row = 0;
    if (data->group != OHP_UNSET || !falls || 4 * falls > rows) return OHP_OK;
    ohp_clock in_file = {.style = OHP_AS_NUMBER};
    OHP_TRY(ohp_clock_measure(&in_file, times, rows, error));
    size_t jumps = 0;
    for (size_t i = 1; i < rows; i++) jumps += sorted[i].row != sorted[i - 1].row + 1;
    if (jumps > 3 * falls + 1 &&
        sorted[rows - 1].time - sorted[0].time < 0.75 * in_file.step * (double)(rows - 1))
        *row = first_fall;
    return OHP_OK;
}

/* A recording's column of durations, such as pulse widths, may be called a time too. It moves both ways, and
 * unlike shuffled times it is not evenly spaced once it is sorted. */
static bool holds_durations(const ohp_dataset *data, const entry *sorted) {
    size_t rows = data->rows, falls = 0, even = 0;
    double step = (sorted[rows - 1].time - sorted[0].time) / (double)(rows - 1);
    for (size_t i = 1; i < rows; i++) {
        falls += data->times[i] < data->times[i - 1];
        even += fabs(sorted[i].time - sorted[i - 1].time - step) < step / 2;
    }
    return data->roles.is_recording && !data->roles.time && data->clock.style == OHP_AS_NUMBER &&
           4 * falls > rows && 4 * falls < 3 * rows && 4 * even < 3 * (rows - 1);
}

static ohp_status check_times_order_rows(const ohp_dataset *data, const entry *sorted, ohp_error *error) {
    size_t row = 0;
    OHP_TRY(find_restart(data, sorted, &row, error));
    if (holds_durations(data, sorted)) row = 1;
    const char *fault = "goes back to a time that earlier rows cover";
    for (size_t i = 1; i < data->rows; i++) {
        if (sorted[i].leader != sorted[i - 1].leader || sorted[i].time != sorted[i - 1].time) continue;
        row = sorted[i].row, fault = "comes twice";
        break;
    }
    if (!row) return OHP_OK;
    return ohp_fail_at(
        error, data->table, row, (size_t)data->time, "%s %s; give %s--time none to take the rows as they come",
        ohp_clock_stamp(&data->clock, data->times[row]).text, fault,
        data->roles.in_spec || data->roles.is_recording ? ""
                                                        : "--group COL if the file has several series, or ");
}

static bool is_in_order(const ohp_dataset *data) {
    for (size_t row = 1; data->times && row < data->rows; row++)
        if (data->times[row] <= data->times[row - 1]) return false;
    return data->group == OHP_UNSET;
}

/* After a failure the dataset is as it was. */
static ohp_status sort_rows(ohp_arena *arena, ohp_dataset *data, ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t rows = data->rows, count = 1;
    if (is_in_order(data)) {
        for (size_t row = 0; row < rows; row++) data->order[row] = row;
        data->series = ohp_copy(arena, &(ohp_run_of_rows){.name = "", .rows = rows}, data->count = 1,
                                sizeof *data->series);
        return ohp_arena_check(arena, error);
    }
    entry *entries = OHP_NEW(&scratch, entry, rows);
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(list_entries(&scratch, data, entries, error));
    qsort(entries, rows, sizeof *entries, by_time);
    if (data->times) OHP_TRY(check_times_order_rows(data, entries, error));
    for (size_t i = 1; i < rows; i++) count += entries[i].leader != entries[i - 1].leader;
    data->series = OHP_NEW(arena, ohp_run_of_rows, count);
    for (size_t i = 0; data->series && i < rows; i++) {
        if (!i || entries[i].leader != entries[i - 1].leader)
            data->series[data->count++] =
                (ohp_run_of_rows){.name = ohp_format(arena, "%s", entries[i].name), .first = i};
        data->series[data->count - 1].rows++;
        data->order[i] = entries[i].row;
        if (data->times) data->times[i] = entries[i].time;
    }
    return ohp_arena_check(arena, error);
}

static ohp_status arrange(ohp_arena *arena, ohp_dataset *data, ohp_error *error) {
    const ohp_roles *roles = &data->roles;
    long given = OHP_UNSET;
    if (roles->time && strcasecmp(roles->time, "none") != 0)
        OHP_TRY(find_spare(data, roles->time, &given, error));
    ohp_calendar calendar = ohp_find_calendar(data->table);
    for (long *part = calendar.part; part < calendar.part + OHP_CALENDAR_PARTS; part++)
        if (*part == data->group) *part = OHP_UNSET;
    ohp_likeness like = ohp_find_time(data, &calendar, given != OHP_UNSET);
    if (roles->time) data->time = given;
    if (data->time == OHP_UNSET) return sort_rows(arena, data, error);
    ohp_status status = read_times(arena, data, &calendar, error);
    bool is_optional = !roles->time && (roles->is_recording || (status == OHP_OK && like <= OHP_COUNTER));
    if (status == OHP_OK) status = sort_rows(arena, data, error);
    ohp_find_time_unit(data);
    if (status == OHP_OK) return ohp_clock_measure(&data->clock, data->times, data->rows, error);
    if (status != OHP_BAD_INPUT || !is_optional) return status;
    if (like >= OHP_COUNTER) OHP_TRY(ohp_check_direction(data, error));
    data->times = NULL;
    if (!roles->is_recording) data->time = OHP_UNSET;
    return sort_rows(arena, data, error);
}

static ohp_status assign_roles(ohp_arena *arena, const ohp_table *table, const ohp_roles *roles,
                               ohp_dataset *data, ohp_error *error) {
    *data = (ohp_dataset){.table = table,
                          .roles = *roles,
                          .named = OHP_NEW(arena, bool, table->columns),
                          .spare = OHP_NEW(arena, bool, table->columns),
                          .timing = OHP_NEW(arena, bool, table->columns),
                          .time = OHP_UNSET,
                          .rows = table->rows,
                          .order = OHP_NEW(arena, size_t, table->rows),
                          .time_unit = NAN};
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(reserve(data, roles->inputs, error));
    OHP_TRY(reserve(data, roles->targets, error));
    OHP_TRY(find_spare(data, roles->label, &data->label, error));
    return find_spare(data, roles->group, &data->group, error);
}

ohp_status ohp_dataset_open(ohp_arena *arena, const ohp_table *table, const ohp_roles *roles, ohp_dataset *data,
                            ohp_error *error) {
    OHP_TRY(assign_roles(arena, table, roles, data, error));
    return ohp_dataset_explain(data, arrange(arena, data, error), error);
}

ohp_status ohp_parse_times(const char *csv, size_t rows, double *times, bool *are_dates, ohp_error *error) {
    OHP_SCRATCH(arena);
    ohp_table table = {.path = "times"};
    ohp_dataset data;
    char *text = ohp_copy(&arena, csv, strlen(csv) + 1, 1);
    OHP_TRY(ohp_arena_check(&arena, error));
    for (size_t row = 0; row < rows; row++) times[row] = NAN;
    if (ohp_table_from_text(&arena, text, (ohp_lines){0}, &table, error))
        return error->status == OHP_BAD_INPUT ? OHP_OK : error->status;
    OHP_TRY(assign_roles(&arena, &table, &(ohp_roles){0}, &data, error));
    ohp_calendar calendar = ohp_find_calendar(&table);
    if (ohp_find_time(&data, &calendar, false) < OHP_COUNTER) return OHP_OK;
    if (table.rows != rows) return ohp_fail(error, OHP_BAD_INPUT, "some rows have no time");
    OHP_TRY(read_times(&arena, &data, &calendar, error));
    memcpy(times, data.times, rows * sizeof *times);
    *are_dates = data.clock.style != OHP_AS_NUMBER;
    return OHP_OK;
}

ohp_status ohp_dataset_select(ohp_arena *arena, const ohp_dataset *data, const ohp_list *patterns,
                              ohp_columns *columns, ohp_error *error) {
    OHP_TRY(ohp_blame_on(patterns, ohp_table_select(arena, data->table, patterns, columns, error), error));
    size_t kept = 0;
    for (size_t i = 0; i < columns->count; i++)
        if (!data->spare[columns->index[i]]) columns->index[kept++] = columns->index[i];
    columns->count = kept;
    return kept ? OHP_OK
                : ohp_blame(error, patterns, "%s: has no numeric column but its times and groups",
                            data->table->path);
}

ohp_status ohp_dataset_explain(const ohp_dataset *data, ohp_status status, ohp_error *error) {
    if (status == OHP_OK || !data->roles.in_spec || !strstr(error->message, " --")) return status;
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used,
             " (in a spec, these options are the keys time, time_format and fill, beside file)");
    return status;
}
