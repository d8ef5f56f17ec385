/* NumPy's .npz format: a zip archive of .npy files, here arrays of doubles and strings of bytes. */
#pragma once

#include <stdio.h>

#include "base/archive.h"

typedef struct ohp_note {
    const char *name, *text;
    struct ohp_note *next;
} ohp_note;

typedef struct {
    ohp_array *arrays;
    ohp_note *notes;
} ohp_npz;

/* The same contents always give the same bytes. */
ohp_status ohp_npz_print(FILE *stream, const ohp_npz *npz, ohp_error *error);
/* Checks every member's checksum, and refuses an archive that would unpack to far more than its own size. The
 * caller puts a name in front of a failure. */
ohp_status ohp_npz_parse(ohp_arena *arena, const void *bytes, size_t size, ohp_npz *npz, ohp_error *error);
/* NULL if it is absent. */
const char *ohp_npz_note(const ohp_npz *npz, const char *name);
