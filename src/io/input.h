/* From a path to files, from a file to bytes, and from bytes to text. */
#pragma once

#include "base/arena.h"

/* Lines of a text file, from 1. Zero leaves that end open. */
typedef struct {
    size_t first, last;
} ohp_lines;

/* What the path of a table stands for: a file, the files in a folder, or those that match a pattern. */
typedef struct {
    const char *name; /* the path without any :FIRST-LAST */
    ohp_lines lines;
    bool is_set; /* it is a folder or a pattern */
    size_t count;
    const char **files; /* in natural order: 2.csv before 10.csv */
} ohp_inputs;

/* A file that exists under the whole path always wins. One that does not exist is reported when it is read. */
ohp_status ohp_find_inputs(ohp_arena *arena, const char *path, ohp_inputs *inputs, ohp_error *error);
/* Whether the path stands for anything that exists. */
bool ohp_input_exists(const char *path);

/* Reads a whole file, or with "-" standard input, into an arena that holds nothing else. A zero follows the
 * bytes. The caller puts the file's name in front of a failure. */
ohp_status ohp_read_at_most(ohp_arena *arena, const char *path, size_t mebibytes, char **bytes, size_t *size,
                            ohp_error *error);
/* The same, with the size limit that holds for tables, arrays and models. */
ohp_status ohp_read_bytes(ohp_arena *arena, const char *path, char **bytes, size_t *size, ohp_error *error);

static inline const char *ohp_encoding(const ohp_options *options) {
    return options ? options->encoding : NULL;
}
/* `text` is terminated UTF-8 with no byte-order mark. `encoding` is an iconv name, or NULL for UTF-8. */
ohp_status ohp_decode(ohp_arena *arena, const char *path, const char *bytes, size_t size, const char *encoding,
                      char **text, ohp_error *error);
/* Fails if the bytes are in a well-known binary format, and says how to convert it. */
ohp_status ohp_refuse_known_format(const char *path, const char *bytes, size_t size, ohp_error *error);
