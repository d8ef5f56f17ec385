/* Writes an array a block of rows at a time. The extension picks the format: .npy, .json, or text with a header
 * row (tabs for .tsv, otherwise commas). Each round-trips every double. */
#pragma once

#include "io/output.h"

typedef struct {
    ohp_output output;
    size_t columns, rows_left;
    char separator; /* 0 for .npy */
    bool json;
    bool lost; /* some text, for want of memory */
} ohp_writer;

/* The first `labels` columns hold text, which .npy leaves out, and `columns` numbers follow. */
ohp_status ohp_writer_open(ohp_writer *writer, const char *path, size_t rows, size_t labels, size_t columns,
                           const char *const *names, ohp_error *error);
/* Fails as soon as the disk is full. Finish with ohp_output_commit, or ohp_output_discard. */
ohp_status ohp_writer_append(ohp_writer *writer, const double *values, size_t rows, ohp_error *error);

/* Give a row's labels, and then append it. */
void ohp_writer_label(ohp_writer *writer, const char *text);
