/* Reads a whole file, or with "-" standard input, into an arena that holds nothing else. A zero follows the
 * bytes. The caller puts the file's name in front of a failure. */
#pragma once

#include "base/arena.h"

ohp_status ohp_read_at_most(ohp_arena *arena, const char *path, size_t mebibytes, char **bytes, size_t *size,
                            ohp_error *error);
/* With the limit on tables, arrays and models. */
ohp_status ohp_read_bytes(ohp_arena *arena, const char *path, char **bytes, size_t *size, ohp_error *error);
