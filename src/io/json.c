#include "io/json.h"

#include <math.h>

void ohp_json_put_real(json_t *object, const char *name, double value) {
    if (isfinite(value)) json_object_set_new(object, name, json_real(value));
}

void ohp_json_put_count(json_t *object, const char *name, size_t value) {
    json_object_set_new(object, name, json_integer((json_int_t)value));
}

void ohp_json_put_text(json_t *object, const char *name, const char *text) {
    json_object_set_new(object, name, json_string(text));
}

ohp_status ohp_print_json(FILE *stream, const void *json, ohp_error *error) {
    ohp_json_begin();
    json_dumpf(json, stream, JSON_INDENT(1)); /* the stream's owner reports a failed write, with its cause */
    fputc('\n', stream);
    return ohp_json_end(error);
}
