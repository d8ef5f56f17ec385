/* Takes a dataset's values, and deals with those that are missing. */
#include <math.h>
#include <string.h>

#include "io/dataset/dataset.h"

enum { FEWEST_OTHERS = 10 };

ohp_status ohp_missing_policy(const char *fill, ohp_missing *policy, ohp_error *error) {
    for (*policy = OHP_REFUSE_MISSING; *policy < OHP_MASK_MISSING; ++*policy)
        if (!fill || strcmp(fill, OHP_FILL_WORDS[*policy]) == 0) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "--fill: '%.80s' is not one of: previous, estimate, none", fill);
}

/* The SCPI standard's infinity, 9.9e37, and not-a-number, 9.91e37. */
static bool is_overload(double value) { return fabs(value) > 9.899e37 && fabs(value) < 9.911e37; }

/* Loggers write a row of nines, or the largest number of their type, where they have no reading. */
static inline bool could_be_marker(double value) {
    double size = fabs(value), round = 100;
    if (!(size >= OHP_SMALLEST_MARKER)) return false;
    if (size >= 1e6) return size > 9e36 && size < 3.5e38;
    while (round <= size) round *= 10;
    if (size < round - 1) return value == -32768;
    double shortfall = round - size, slack = 1e-7 * round; /* for a float's rounding */
    return (value < 0 || round > 100) && (shortfall == 1 || value == -999.25 || fabs(shortfall - 0.1) < slack ||
                                          fabs(shortfall - 0.01) < slack);
}

bool ohp_is_marker(double value, ohp_usual_range usual) {
    double low = usual.low, high = usual.high;
    bool is_far = value < 0 ? low >= 0 || low - value > 2 * (high - low) : value - high > 5 * (high - low);
    return is_overload(value) || (low < high && is_far && could_be_marker(value));
}

static ohp_usual_range find_usual_range(const double *x, size_t rows, size_t stride) {
    ohp_usual_range usual = {.low = INFINITY, .high = -INFINITY};
    size_t others = 0;
    for (size_t i = 0; i < rows * stride; i += stride)
        if (isfinite(x[i]) && !could_be_marker(x[i]))
            usual.low = fmin(usual.low, x[i]), usual.high = fmax(usual.high, x[i]), others++;
    return others >= FEWEST_OTHERS ? usual : (ohp_usual_range){0};
}

/* Returns whether the column had a marker. With a NULL `blanked` it only looks. */
static bool blank_markers(const double *x, size_t rows, size_t stride, double *blanked) {
    ohp_usual_range usual = find_usual_range(x, rows, stride);
    bool found = false;
    for (size_t i = 0; i < rows * stride; i += stride) {
        if (!ohp_is_marker(x[i], usual)) continue;
        found = true;
        if (blanked) blanked[i] = NAN;
    }
    return found;
}

bool ohp_blank_markers(const double *values, size_t rows, size_t columns, double *blanked) {
    size_t first = 0;
    while (first < rows * columns && !could_be_marker(values[first])) first++;
    bool found = false;
    for (size_t k = 0; first < rows * columns && k < columns; k++)
        found |= blank_markers(values + k, rows, columns, blanked ? blanked + k : NULL);
    return found;
}

static ohp_status refuse_missing(const ohp_dataset *data, size_t row, size_t column, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_table *table = data->table;
    const char *text = ohp_table_text(&scratch, table, row, column);
    const char *fault =
        isfinite(table->values[row * table->columns + column])
            ? ohp_format(&scratch, "%.80s marks an overload or a missing value", text)
        : data->roles.is_recording || data->roles.in_spec
            ? (*text ? ohp_format(&scratch, "\"%.80s\" is not a finite number", text) : "the cell is empty")
            : ohp_format(&scratch, "an input is missing in row %zu", row + 1);
    (void)ohp_fail(error, OHP_BAD_INPUT,
                   "%s; --fill previous repeats the value before it, and --fill estimate forecasts it", fault);
    return ohp_dataset_explain(data, ohp_table_locate(table, row, column, error), error);
}

/* Deals with the missing cells of one column of one series, but leaves restored rows. Rows before the first
 * value repeat that value. */
static ohp_status fill_column(const ohp_dataset *data, size_t first, size_t end, size_t column,
                              ohp_missing policy, double *x, size_t stride, ohp_error *error) {
    size_t known = first;
    while (known < end && isnan(x[known * stride])) known++;
    if (known == end)
        return ohp_fail_at(error, data->table, data->order[first], column,
                           "this series has no value to fill the missing ones from");
    for (size_t i = first; policy == OHP_REPEAT_PREVIOUS && i < end; i++) {
        if (data->order[i] == OHP_RESTORED) continue;
        if (isnan(x[i * stride])) x[i * stride] = x[known * stride];
        known = i;
    }
    return OHP_OK;
}

static ohp_status fill(const ohp_dataset *data, const ohp_columns *columns, size_t rows, ohp_missing policy,
                       double *values, ohp_error *error) {
    size_t count = columns->count;
    for (const ohp_run_of_rows *s = data->series; s < data->series + data->count && s->first < rows; s++) {
        size_t end = ohp_min(rows, s->first + s->rows);
        for (size_t k = 0; k < count; k++)
            OHP_TRY(fill_column(data, s->first, end, columns->index[k], policy, values + k, count, error));
        if (policy == OHP_ESTIMATE_MISSING || data->rows > data->table->rows)
            OHP_TRY(ohp_estimate_missing(values + s->first * count, end - s->first, count, error));
    }
    return OHP_OK;
}

/* Copies the values, with NaN for each that is missing or a marker. Returns whether there are any such. */
static bool gather(const ohp_dataset *data, const ohp_columns *columns, size_t rows, bool *suspect,
                   double *values) {
    const ohp_table *table = data->table;
    size_t count = columns->count;
    bool incomplete = false;
    for (size_t i = 0; i < rows; i++) {
        bool restored = data->order[i] == OHP_RESTORED;
        const double *cells = table->values + (restored ? 0 : data->order[i]) * table->columns;
        for (size_t k = 0; k < count; k++) {
            double value = values[i * count + k] = restored ? NAN : cells[columns->index[k]];
            if (fabs(value) < OHP_SMALLEST_MARKER) continue;
            if (!isfinite(value)) values[i * count + k] = NAN, incomplete = true;
            suspect[k] |= could_be_marker(value);
        }
    }
    for (size_t k = 0; k < count; k++)
        incomplete |= suspect[k] && blank_markers(values + k, rows, count, values + k);
    return incomplete;
}

ohp_status ohp_dataset_values(ohp_arena *arena, const ohp_dataset *data, const ohp_columns *columns,
                              size_t rows, ohp_missing policy, double **values, size_t *missing,
                              ohp_error *error) {
    const ohp_table *table = data->table;
    size_t count = columns->count, found = 0;
    bool *suspect = OHP_NEW(arena, bool, count);
    double *picked = *values = OHP_NEW(arena, double, rows *count);
    OHP_TRY(ohp_arena_check(arena, error));
    bool incomplete = gather(data, columns, rows, suspect, picked);
    for (size_t i = 0; incomplete && i < rows * count; i++) {
        size_t row = data->order[i / count], column = columns->index[i % count];
        if (!isnan(picked[i]) || row == OHP_RESTORED) continue;
        if (isnan(table->values[row * table->columns + column]) && !ohp_table_is_missing(table, row, column))
            return ohp_table_refuse(table, row, column, error);
        if (policy == OHP_REFUSE_MISSING) return refuse_missing(data, row, column, error);
        found++;
    }
    if (missing) *missing = found;
    return incomplete && policy != OHP_MASK_MISSING ? fill(data, columns, rows, policy, picked, error) : OHP_OK;
}
