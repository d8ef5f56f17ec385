#include "api/call.h"
#include "report/report.h"

ohp_status ohp_help(const char *topic, ohp_style style, char **text, ohp_error *error) {
    OHP_PUBLIC_CALL;
    *text = NULL;
    return ohp_describe_keys(topic, style, text, error);
}
