#include "io/table.h"

#include <math.h>
#include <string.h>

#include "io/csv/cell.h"
#include "io/numpy/npy.h"
#include "io/table_source.h"
#include "io/text.h"

static ohp_status table_from_npy(ohp_arena *arena, const char *bytes, size_t size, ohp_table *table,
                                 ohp_error *error) {
    ohp_npy array;
    if (ohp_npy_parse(bytes, size, &array, error)) return ohp_error_prefix(error, "%s: ", table->path);
    if (!array.rows || !array.columns)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: the array is empty", table->path);
    double *values = OHP_NEW(arena, double, array.rows *array.columns);
    bool *numeric = OHP_NEW(arena, bool, array.columns);
    const ohp_table_source *source = ohp_copy(arena, &(ohp_table_source){numeric}, 1, sizeof *source);
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_npy_values(&array, values);
    for (size_t column = 0; column < array.columns; column++)
        for (size_t row = 0; row < array.rows && !numeric[column]; row++)
            numeric[column] = !isnan(values[row * array.columns + column]);
    *table = (ohp_table){table->path, array.rows, array.columns, .values = values, .source = source};
    return OHP_OK;
}

/* Each step can be undone, so a change to any one word changes the digest. */
static uint64_t mix(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9E3779B97F4A7C15;
    return digest ^ digest >> 32;
}

static uint64_t digest_of(const ohp_table *table) {
    uint64_t digest = mix(mix(1, table->rows), table->columns);
    for (size_t column = 0; table->names && column < table->columns; column++)
        for (size_t i = 0, length = strlen(table->names[column]); i <= length; i++)
            digest = mix(digest, (unsigned char)table->names[column][i]);
    for (size_t i = 0; i < table->rows * table->columns; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &table->values[i], sizeof bits);
        digest = mix(digest, bits);
    }
    return digest;
}

ohp_status ohp_table_read(ohp_arena *arena, const char *path, const char *encoding, const ohp_table **table,
                          ohp_error *error) {
    OHP_SCRATCH(scratch);
    char *bytes = NULL;
    size_t size = 0;
    ohp_table *read = OHP_NEW(arena, ohp_table, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    read->path = ohp_format(arena, "%s", strcmp(path, "-") == 0 ? "standard input" : path);
    if (ohp_read_bytes(&scratch, path, &bytes, &size, error))
        return ohp_error_prefix(error, "%s: ", read->path);
    OHP_TRY(ohp_is_npy(bytes, size) || ohp_has_extension(path, ".npy")
                ? table_from_npy(arena, bytes, size, read, error)
                : ohp_table_from_text(arena, bytes, size, encoding, read, error));
    read->digest = digest_of(read);
    *table = read;
    return OHP_OK;
}

const ohp_table *ohp_table_copy(ohp_arena *arena, const ohp_table *table) {
    ohp_table copy = {ohp_format(arena, "%s", table->path),
                      table->rows,
                      table->columns,
                      table->names ? OHP_NEW(arena, const char *, table->columns) : NULL,
                      ohp_copy(arena, table->values, table->rows * table->columns, sizeof(double)),
                      table->digest ? table->digest : digest_of(table)};
    for (size_t i = 0; copy.names && i < copy.columns; i++)
        copy.names[i] = ohp_format(arena, "%s", table->names[i]);
    return ohp_copy(arena, &copy, 1, sizeof copy);
}

ohp_status ohp_table_locate(const ohp_table *table, size_t row, size_t column, ohp_error *error) {
    if (!ohp_table_is_text(table))
        return ohp_error_prefix(error, "%s: row %zu, column %zu: ", table->path, row + 1, column + 1);
    size_t line = ohp_line_number(table->source->text, table->source->rows[row]);
    if (table->names && *table->names[column])
        return ohp_error_prefix(error, "%s:%zu: column %.200s: ", table->path, line, table->names[column]);
    return ohp_error_prefix(error, "%s:%zu: column %zu: ", table->path, line, column + 1);
}

static const char *fault_of(ohp_cell cell, bool first_row) {
    double value = 0;
    ohp_cell_kind kind = ohp_cell_read(cell, &value);
    if (kind == OHP_CELL_NUMBER)
        return "could have a decimal mark or a thousands separator: remove thousands separators, or give the "
               "decimals a fourth digit";
    if (kind == OHP_CELL_GARBLED)
        return "is not a number: write it in ASCII digits, with no thousands separator, unit or symbol";
    if (kind == OHP_CELL_MISSING) return "is not a finite number";
    return kind == OHP_CELL_WORD && first_row ? "is not a number; start any title or row of units with #"
                                              : "is not a number";
}

ohp_status ohp_table_refuse(const ohp_table *table, size_t row, size_t column, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const char *text = ohp_table_text(&scratch, table, row, column);
    if (*text)
        ohp_error_set(error, OHP_BAD_INPUT, NULL, "\"%.80s\" %s", text,
                      fault_of((ohp_cell){text, strlen(text)}, row == 0));
    else
        ohp_error_set(error, OHP_BAD_INPUT, NULL, "the cell is empty, where a number is needed");
    return ohp_table_locate(table, row, column, error);
}

const char *ohp_table_text(ohp_arena *arena, const ohp_table *table, size_t row, size_t column) {
    if (ohp_table_is_text(table)) return ohp_table_cell(arena, table, row, column);
    return ohp_format(arena, "%s", ohp_shortest(table->values[row * table->columns + column]).text);
}

bool ohp_table_is_missing(const ohp_table *table, size_t row, size_t column) {
    double value = table->values[row * table->columns + column];
    return !isfinite(value) && !(ohp_table_is_text(table) && signbit(value));
}

ohp_status ohp_table_numbers(ohp_arena *arena, const ohp_table *table, const ohp_columns *columns, size_t rows,
                             const double **numbers, ohp_error *error) {
    if (rows > table->rows)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: has %zu rows, but %zu are needed", table->path, table->rows,
                        rows);
    size_t count = columns ? columns->count : table->columns;
    bool whole = count == table->columns;
    for (size_t i = 0; columns && i < count; i++) whole &= columns->index[i] == i;
    double *picked = whole ? NULL : OHP_NEW(arena, double, rows *count);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < count; i++) {
            size_t column = columns ? columns->index[i] : i;
            double value = table->values[row * table->columns + column];
            if (!isfinite(value)) return ohp_table_refuse(table, row, column, error);
            if (picked) picked[row * count + i] = value;
        }
    *numbers = whole ? table->values : picked;
    return OHP_OK;
}
