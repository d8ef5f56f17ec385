#include "base/metric.h"

void ohp_outcome_score(ohp_outcome *outcome, ohp_metric metric, double value) {
    ohp_score **end = &outcome->scores;
    while (*end) end = &(*end)->next;
    *end = ohp_copy(outcome->arena, &(ohp_score){metric, value}, 1, sizeof(ohp_score));
}

void ohp_outcome_curve(ohp_outcome *outcome, ohp_curve curve) {
    ohp_curve **end = &outcome->curves;
    while (*end) end = &(*end)->next;
    curve.values =
        ohp_copy(outcome->arena, curve.values, curve.points * ohp_curve_series(&curve), sizeof(double));
    curve.next = NULL;
    *end = ohp_copy(outcome->arena, &curve, 1, sizeof curve);
}
