/* When an allocation fails, jansson may drop a value or a letter and go on. The trace that malloc leaves in
 * errno is the only sign, so a short stretch of JSON work stands between these two calls. */
#pragma once

#include <errno.h>
#include <jansson.h>

#include "base/error.h"

static inline void ohp_json_begin(void) { errno = 0; }
static inline ohp_status ohp_json_end(ohp_error *error) {
    return errno == ENOMEM ? ohp_fail(error, OHP_TOO_LARGE, "out of memory") : OHP_OK;
}

/* An ohp_printer of a json_t. */
ohp_status ohp_print_json(FILE *stream, const void *json, ohp_error *error);
