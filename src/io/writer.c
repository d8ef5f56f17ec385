#include "io/writer.h"

#include <math.h>
#include <string.h>

#include "io/decimal.h"
#include "io/json.h"
#include "io/numpy/npy.h"
#include "io/text.h"

static void write_text(ohp_writer *writer, const char *text) {
    FILE *stream = writer->output.stream;
    if (!writer->json) {
        ohp_write_field(stream, text);
        return;
    }
    ohp_json_begin();
    json_t *string = json_string(text);
    json_dumpf(string ? string : json_null(), stream, JSON_ENCODE_ANY);
    json_decref(string);
    writer->lost |= ohp_json_end(&(ohp_error){0}) != OHP_OK;
}

static void write_header(ohp_writer *writer, size_t columns, const char *const *names) {
    FILE *stream = writer->output.stream;
    if (writer->json) fputs("{\"columns\": [", stream);
    for (size_t column = 0; column < columns; column++) {
        char numbered[24];
        if (column) fputc(writer->separator, stream);
        if (!names) snprintf(numbered, sizeof numbered, "x%zu", column + 1);
        const char *name = names ? names[column] : numbered;
        if (ohp_parse_number(name, &(double){0}))
            fprintf(stream, "\"%s\"", name); /* or it would read back as data */
        else
            write_text(writer, name);
    }
    fputs(!writer->json ? "\n" : writer->rows_left ? "], \"data\": [\n[" : "], \"data\": []}\n", stream);
}

ohp_status ohp_writer_open(ohp_writer *writer, const char *path, size_t rows, size_t labels, size_t columns,
                           const char *const *names, ohp_error *error) {
    *writer = (ohp_writer){.columns = columns, .rows_left = rows, .json = ohp_has_extension(path, ".json")};
    if (!ohp_has_extension(path, ".npy")) writer->separator = ohp_has_extension(path, ".tsv") ? '\t' : ',';
    OHP_TRY(ohp_output_open(&writer->output, strcmp(path, OHP_JSON_OUTPUT) == 0 ? "-" : path, error));
    if (writer->separator)
        write_header(writer, labels + columns, names);
    else
        ohp_npy_print_header(writer->output.stream, rows, columns);
    return OHP_OK;
}

static const char *end_row(ohp_writer *writer) {
    return !writer->json ? "\n" : --writer->rows_left ? "],\n[" : "]]}\n";
}

static void write_rows(ohp_writer *writer, const double *values, size_t rows) {
    char buffer[1 << 14], *end = buffer;
    for (size_t i = 0, count = rows * writer->columns; i < count; i++) {
        end = writer->json && !isfinite(values[i]) ? stpcpy(end, "null") : ohp_decimal_write(end, values[i]);
        if ((i + 1) % writer->columns)
            *end++ = writer->separator;
        else
            end = stpcpy(end, end_row(writer));
        if (i + 1 < count && end + OHP_DECIMAL_SIZE + sizeof "]]}\n" < buffer + sizeof buffer) continue;
        fwrite(buffer, 1, (size_t)(end - buffer), writer->output.stream);
        end = buffer;
    }
}

ohp_status ohp_writer_append(ohp_writer *writer, const double *values, size_t rows, ohp_error *error) {
    if (writer->separator)
        write_rows(writer, values, rows);
    else
        fwrite(values, sizeof *values, rows * writer->columns, writer->output.stream);
    if (writer->lost) return ohp_out_of_memory(error);
    return ohp_output_check(&writer->output, error);
}

void ohp_writer_label(ohp_writer *writer, const char *text) {
    if (!writer->separator) return;
    write_text(writer, text);
    fputc(writer->separator, writer->output.stream);
}
