#include "io/table.h"

#include <math.h>
#include <string.h>

#include "base/checksum.h"
#include "io/csv/cell.h"
#include "io/numpy/npy.h"
#include "io/table_source.h"
#include "io/text.h"
#include "io/time/clock.h"

static ohp_status table_from_npy(ohp_arena *arena, const char *bytes, size_t size, ohp_table *table,
                                 ohp_error *error) {
    ohp_npy array;
    if (ohp_npy_parse(bytes, size, &array, error)) return ohp_error_prefix(error, "%s: ", table->path);
    if (!array.rows || !array.columns)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: the array is empty", table->path);
    double *values = OHP_NEW(arena, double, array.rows *array.columns);
    bool *numeric = OHP_NEW(arena, bool, array.columns);
    const ohp_table_source *source = OHP_KEEP(arena, (ohp_table_source){.numeric = numeric});
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_npy_values(&array, values);
    for (size_t column = 0; column < array.columns; column++)
        for (size_t row = 0; row < array.rows && !numeric[column]; row++)
            numeric[column] = !isnan(values[row * array.columns + column]);
    *table = (ohp_table){
        .path = table->path, .rows = array.rows, .columns = array.columns, .values = values, .source = source};
    return OHP_OK;
}

/* Dates order the rows but are not among the values, so a file that has any counts by its text too. */
static uint64_t mix_dates(uint64_t sum, const ohp_table *file) {
    for (size_t column = 0; file->source && column < file->columns; column++) {
        if (!ohp_is_dated(file, column)) continue;
        const char *body = file->source->rows[0];
        size_t words = strlen(body) / sizeof sum;
        return ohp_checksum_text(ohp_checksum_words(sum, body, words), body + words * sizeof sum);
    }
    return sum;
}

static uint64_t checksum_of(const ohp_table *table) {
    uint64_t sum = ohp_checksum_word(ohp_checksum_word(1, table->rows), table->columns);
    for (size_t column = 0; table->names && column < table->columns; column++)
        sum = ohp_checksum_text(sum, table->names[column]);
    sum = ohp_checksum_words(sum, table->values, table->rows * table->columns);
    if (!table->source || !table->source->parts) return mix_dates(sum, table);
    for (size_t i = 0; i < table->source->files; i++)
        sum = mix_dates(ohp_checksum_word(sum, table->source->starts[i]), &table->source->parts[i]);
    return sum;
}

static ohp_status read_file(ohp_arena *arena, const char *path, ohp_lines lines, const char *encoding,
                            ohp_table *table, ohp_error *error) {
    OHP_SCRATCH(scratch);
    char *bytes = NULL, *text = NULL;
    size_t size = 0;
    table->path = strcmp(path, "-") == 0 ? "standard input" : path;
    if (ohp_read_bytes(&scratch, path, &bytes, &size, error))
        return ohp_error_prefix(error, "%s: ", table->path);
    if (ohp_is_npy(bytes, size) || ohp_has_extension(path, ".npy"))
        return lines.first || lines.last
                   ? ohp_fail(error, OHP_BAD_INPUT, "%s: an array has no lines to pick", path)
                   : table_from_npy(arena, bytes, size, table, error);
    if (ohp_decode(arena, table->path, bytes, size, encoding, &text, error) == OHP_OK)
        return ohp_table_from_text(arena, text, lines, table, error);
    OHP_TRY(ohp_refuse_known_format(table->path, bytes, size, error));
    return error->status;
}

ohp_status ohp_table_read(ohp_arena *arena, const char *path, const char *encoding, const ohp_table **table,
                          ohp_error *error) {
    ohp_inputs inputs;
    OHP_TRY(ohp_find_inputs(arena, path, &inputs, error));
    ohp_table *parts = OHP_NEW(arena, ohp_table, inputs.count + inputs.is_set), *whole = parts;
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < inputs.count; i++)
        OHP_TRY(read_file(arena, inputs.files[i], inputs.lines, encoding, &parts[i], error));
    if (inputs.is_set) {
        whole += inputs.count;
        whole->path = inputs.name;
        OHP_TRY(ohp_table_stack(arena, parts, inputs.count, whole, error));
    }
    whole->checksum = checksum_of(whole);
    *table = whole;
    return OHP_OK;
}

const ohp_table *ohp_table_copy(ohp_arena *arena, const ohp_table *table) {
    ohp_table copy = {.path = ohp_format(arena, "%s", table->path),
                      .rows = table->rows,
                      .columns = table->columns,
                      .names = table->names ? OHP_NEW(arena, const char *, table->columns) : NULL,
                      .values = ohp_copy(arena, table->values, table->rows * table->columns, sizeof(double)),
                      .checksum = table->checksum ? table->checksum : checksum_of(table)};
    for (size_t i = 0; copy.names && i < copy.columns; i++)
        copy.names[i] = ohp_format(arena, "%s", table->names[i]);
    return OHP_KEEP(arena, copy);
}

bool ohp_table_is_numeric(const ohp_table *table, size_t column) {
    return !table->source || table->source->numeric[column];
}

const char *ohp_table_unit(const ohp_table *table, size_t column) {
    table = ohp_table_part(table, &(size_t){0});
    return table->source && table->source->units && column < table->columns ? table->source->units[column] : "";
}

ohp_status ohp_table_locate(const ohp_table *table, size_t row, size_t column, ohp_error *error) {
    table = ohp_table_part(table, &row);
    if (column == table->columns) return ohp_error_prefix(error, "%s: ", table->path);
    if (!ohp_table_is_text(table))
        return ohp_error_prefix(error, "%s: row %zu, column %zu: ", table->path, row + 1, column + 1);
    size_t line = ohp_line_number(table->source->text, table->source->rows[row]);
    if (table->names && *table->names[column])
        return ohp_error_prefix(error, "%s:%zu: column %.200s: ", table->path, line, table->names[column]);
    return ohp_error_prefix(error, "%s:%zu: column %zu: ", table->path, line, column + 1);
}

static const char *fault_of(ohp_csv_cell cell, bool first_row) {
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
                      fault_of((ohp_csv_cell){.text = text, .length = strlen(text)}, row == 0));
    else
        ohp_error_set(error, OHP_BAD_INPUT, NULL, "the cell is empty, where a number is needed");
    return ohp_table_locate(table, row, column, error);
}

const char *ohp_table_text(ohp_arena *arena, const ohp_table *table, size_t row, size_t column) {
    table = ohp_table_part(table, &row);
    if (column == table->columns) return table->path;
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
