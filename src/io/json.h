/* When an allocation fails, jansson may drop a value or a letter and go on. The trace that malloc leaves in
 * errno is the only sign, so a short stretch of JSON work stands between these two calls. */
#pragma once

#include <errno.h>
#include <jansson.h>

#include "base/error.h"

static inline void ohp_json_begin(void) { errno = 0; }
static inline ohp_status ohp_json_end(ohp_error *error) {
    return errno == ENOMEM ? ohp_out_of_memory(error) : OHP_OK;
}

/* These set a field of an object. A real that is not finite is left out. */
void ohp_json_put_real(json_t *object, const char *name, double value);
void ohp_json_put_count(json_t *object, const char *name, size_t value);
void ohp_json_put_text(json_t *object, const char *name, const char *text);

/* An ohp_printer of a json_t. */
ohp_status ohp_print_json(FILE *stream, const void *json, ohp_error *error);
