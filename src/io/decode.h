/* Turns a file's bytes into text. */
#pragma once

#include "base/arena.h"

/* `text` is terminated UTF-8 with no byte-order mark. `encoding` is an iconv name, or NULL for UTF-8. */
ohp_status ohp_decode(ohp_arena *arena, const char *path, const char *bytes, size_t size, const char *encoding,
                      const char **text, ohp_error *error);
