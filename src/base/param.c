#include "base/param.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

const ohp_param *ohp_param_find(const ohp_kind *kind, const char *name) {
    OHP_EACH_PARAM(param, kind) {
        if (strcasecmp(param->name, name) == 0) return param;
    }
    return NULL;
}

static bool bounded(const ohp_param *param) { return param->min != 0 || param->max != 0; }

void ohp_param_range(const ohp_param *param, char *text, size_t size) {
    bool above = param->flags & OHP_ABOVE_MIN;
    if (!bounded(param))
        snprintf(text, size, "%s", "");
    else if (isinf(param->max))
        snprintf(text, size, above ? "above %.12g" : "%.12g or more", param->min);
    else if (isinf(param->min))
        snprintf(text, size, "%.12g or less", param->max);
    else
        snprintf(text, size, above ? "above %.12g, up to %.12g" : "%.12g to %.12g", param->min, param->max);
}

ohp_status ohp_param_check(const ohp_param *param, double value, ohp_error *error) {
    if (param->type == OHP_INTEGER && (value != floor(value) || fabs(value) > 0x1p53))
        return ohp_fail(error, OHP_BAD_INPUT, "%.12g is not a whole number below 2^53", value);
    bool low = param->flags & OHP_ABOVE_MIN ? value <= param->min : value < param->min;
    if (!bounded(param) || (!low && value <= param->max)) return OHP_OK;
    char range[96];
    ohp_param_range(param, range, sizeof range);
    return ohp_fail(error, OHP_BAD_INPUT, "%.12g is out of range (%s)", value, range);
}
