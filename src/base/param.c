#include "base/param.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const ohp_param *ohp_param_find(const ohp_kind *kind, const char *name) {
    OHP_EACH_PARAM(param, kind) {
        if (strcasecmp(param->name, name) == 0) return param;
    }
    return NULL;
}

static bool family_has_param_at(const ohp_family *family, const char *path, bool (*test)(const ohp_param *)) {
    for (const ohp_kind *const *kind = family->kinds; *kind; kind++)
        if (ohp_has_param_at(*kind, path, test)) return true;
    return ohp_has_param_at(family->common, path, test);
}

bool ohp_has_param_at(const ohp_kind *kind, const char *path, bool (*test)(const ohp_param *param)) {
    size_t length = strcspn(path, ".");
    OHP_EACH_PARAM(param, kind) {
        if (param->type == OHP_VARIANT && family_has_param_at(param->family, path, test)) return true;
        if (strncmp(param->name, path, length) != 0 || param->name[length]) continue;
        if (!path[length]) return test(param);
        const char *rest = path + length + 1;
        if (param->family && param->flags & OHP_LIST && strchr(rest, '.'))
            rest = strchr(rest, '.') + 1; /* a part's name */
        return param->family ? family_has_param_at(param->family, rest, test)
                             : ohp_has_param_at(param->block, rest, test);
    }
    return false;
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
