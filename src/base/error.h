/* Failures carry a status and a message up to the caller. */
#pragma once

#include "base/common.h"
#include "ohmpond.h"

#define OHP_TRY(call)                                                                                          \
    do {                                                                                                       \
        ohp_status try_status = (call);                                                                        \
        if (try_status != OHP_OK) return try_status;                                                           \
    } while (0)

void ohp_error_set(ohp_error *error, ohp_status status, const void *blame, const char *format, ...)
    OHP_PRINTF(4);

/* These describe a failure and give its status, for `return ohp_fail(...)`. */
#define ohp_fail(error, status, ...) (ohp_error_set(error, status, NULL, __VA_ARGS__), status)
/* Bad input, blamed on a field of a bound config. ohp_binding_locate adds the file, line and key. */
#define ohp_blame(error, field, ...) (ohp_error_set(error, OHP_BAD_INPUT, field, __VA_ARGS__), OHP_BAD_INPUT)
#define ohp_out_of_memory(error) ohp_fail(error, OHP_TOO_LARGE, "out of memory")

/* Blames a field for a failure that is already described, and gives its status. */
static inline ohp_status ohp_blame_on(const void *field, ohp_status status, ohp_error *error) {
    if (status != OHP_OK) error->blame = field;
    return status;
}

/* Puts context in front of a failure's message, and returns its status. */
ohp_status ohp_error_prefix(ohp_error *error, const char *format, ...) OHP_PRINTF(2);
