/* NumPy's .npy format, versions 1 to 3, for real arrays of up to two dimensions. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct {
    size_t dimensions;
    size_t rows, columns; /* a dimension that is absent counts 1 */
    char type;            /* 'f', 'i', 'u' or 'b' */
    size_t item_size;
    bool big_endian, fortran_order;
    const unsigned char *data; /* within the bytes that were parsed */
} ohp_npy;

bool ohp_is_npy(const void *bytes, size_t size);
/* Checks the header, and that the data fill the rest exactly. The caller puts a name in front of a failure. */
ohp_status ohp_npy_parse(const void *bytes, size_t size, ohp_npy *array, ohp_error *error);
/* The same for a member of an archive, which may also be a string of bytes, of type 'S'. */
ohp_status ohp_npy_parse_member(const void *bytes, size_t size, ohp_npy *array, ohp_error *error);
/* Fills rows x columns values, row by row. */
void ohp_npy_values(const ohp_npy *array, double *values);

/* Starts a file of rows x columns doubles, which follow row by row in this machine's byte order. */
void ohp_npy_print_header(FILE *stream, size_t rows, size_t columns);
/* A whole file that holds one string of bytes. */
void ohp_npy_print_text(FILE *stream, const char *text);
