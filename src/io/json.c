#include "io/json.h"

ohp_status ohp_print_json(FILE *stream, const void *json, ohp_error *error) {
    ohp_json_begin();
    json_dumpf(json, stream, JSON_INDENT(1)); /* the stream's owner reports a failed write, with its cause */
    fputc('\n', stream);
    return ohp_json_end(error);
}
