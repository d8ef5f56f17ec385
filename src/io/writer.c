#include "io/writer.h"

#include <string.h>

#include "io/decimal.h"
#include "io/npy.h"
#include "io/text.h"

static void write_header(const ohp_writer *writer, size_t columns, const char *const *names) {
    FILE *stream = writer->output.stream;
    for (size_t column = 0; column < columns; column++) {
        double number = 0;
        if (!names)
            fprintf(stream, "x%zu", column + 1);
        else if (ohp_parse_number(names[column], &number))
            fprintf(stream, "\"%s\"", names[column]); /* or it would read back as data */
        else
            ohp_write_field(stream, names[column]);
        fputc(column + 1 < columns ? writer->separator : '\n', stream);
    }
}

ohp_status ohp_writer_open(ohp_writer *writer, const char *path, size_t rows, size_t columns,
                           const char *const *names, ohp_error *error) {
    return ohp_writer_open_labelled(writer, path, rows, 0, columns, names, error);
}

ohp_status ohp_writer_open_labelled(ohp_writer *writer, const char *path, size_t rows, size_t labels,
                                    size_t columns, const char *const *names, ohp_error *error) {
    *writer = (ohp_writer){.columns = columns};
    if (!ohp_has_extension(path, ".npy")) writer->separator = ohp_has_extension(path, ".tsv") ? '\t' : ',';
    OHP_TRY(ohp_output_open(&writer->output, path, error));
    if (writer->separator)
        write_header(writer, labels + columns, names);
    else
        ohp_npy_print_header(writer->output.stream, rows, columns);
    return OHP_OK;
}

static void write_rows(const ohp_writer *writer, const double *values, size_t rows) {
    char buffer[1 << 14], *end = buffer;
    for (size_t i = 0, count = rows * writer->columns; i < count; i++) {
        end = ohp_decimal_write(end, values[i]);
        *end++ = (i + 1) % writer->columns ? writer->separator : '\n';
        if (i + 1 < count && end + OHP_DECIMAL_SIZE < buffer + sizeof buffer) continue;
        fwrite(buffer, 1, (size_t)(end - buffer), writer->output.stream);
        end = buffer;
    }
}

ohp_status ohp_writer_append(ohp_writer *writer, const double *values, size_t rows, ohp_error *error) {
    if (writer->separator)
        write_rows(writer, values, rows);
    else
        fwrite(values, sizeof *values, rows * writer->columns, writer->output.stream);
    return ohp_output_check(&writer->output, error);
}

void ohp_writer_label(ohp_writer *writer, const char *text) {
    if (!writer->separator) return;
    ohp_write_field(writer->output.stream, text);
    fputc(writer->separator, writer->output.stream);
}
