#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void ohp_error_set(ohp_error *error, ohp_status status, const void *blame, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    error->blame = blame;
}

ohp_status ohp_error_prefix(ohp_error *error, const char *format, ...) {
    ohp_error cause = *error;
    char context[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    ohp_error_set(error, cause.status, cause.blame, "%s%s", context, cause.message);
    return cause.status;
}
