#include "base/metric.h"

#include <string.h>

static const char *replace_star(ohp_arena *arena, const char *pattern, const char *text) {
    const char *star = strchr(pattern, '*');
    return ohp_format(arena, "%.*s%s%s", (int)(star - pattern), pattern, text, star + 1);
}

ohp_metric ohp_metric_for(ohp_arena *arena, ohp_metric family, const char *which) {
    family.name = replace_star(arena, family.name, which);
    family.label = replace_star(arena, family.label, which);
    return family;
}

ohp_metric ohp_control_of(ohp_arena *arena, ohp_metric control, ohp_metric metric, bool headline) {
    metric.rival = headline ? NULL : metric.name;
    metric.name = headline ? control.name : ohp_format(arena, "%s_%s", control.name, metric.name);
    metric.label = replace_star(arena, control.label, metric.label);
    metric.control = control.control;
    return metric;
}

void ohp_outcome_score(ohp_outcome *outcome, ohp_metric metric, double value) {
    ohp_score **end = &outcome->scores;
    while (*end) end = &(*end)->next;
    *end = OHP_KEEP(outcome->arena, (ohp_score){.metric = metric, .value = value});
}

void ohp_outcome_curve(ohp_outcome *outcome, ohp_curve curve) {
    ohp_curve **end = &outcome->curves;
    while (*end) end = &(*end)->next;
    curve.values =
        ohp_copy(outcome->arena, curve.values, curve.points * ohp_curve_series(&curve), sizeof(double));
    curve.next = NULL;
    *end = OHP_KEEP(outcome->arena, curve);
}
