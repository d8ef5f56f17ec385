/* Files appear whole or not at all: they are written under a temporary name and renamed when complete. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *stream; /* write freely: errors are checked once, by ohp_output_commit */
    char *path, *temporary;
} ohp_output;

/* "-" is standard output. A pipe or a device is written in place, and a symbolic link keeps its target. */
ohp_status ohp_output_open(ohp_output *output, const char *path, ohp_error *error);
/* Fails if a write already has, so that a long job can stop early. */
ohp_status ohp_output_check(const ohp_output *output, ohp_error *error);
ohp_status ohp_output_commit(ohp_output *output, ohp_error *error);
/* Drops an unfinished file. Does nothing to one that is zeroed or committed. */
void ohp_output_discard(ohp_output *output);
/* Declares an output that is discarded when its scope ends, unless it was committed. */
#define OHP_OUTPUT(name) __attribute__((cleanup(ohp_output_discard))) ohp_output name = {0}

/* Makes a folder and its parents. */
ohp_status ohp_make_folder(const char *path, ohp_error *error);

/* Collects what `print` prints into a string that the caller frees with free(). */
typedef ohp_status ohp_printer(FILE *stream, const void *subject, ohp_error *error);
ohp_status ohp_print_to_string(ohp_printer *print, const void *subject, char **text, ohp_error *error);
ohp_status ohp_print_to_bytes(ohp_printer *print, const void *subject, char **text, size_t *size,
                              ohp_error *error);
ohp_status ohp_print_to_file(ohp_printer *print, const void *subject, const char *path, ohp_error *error);
