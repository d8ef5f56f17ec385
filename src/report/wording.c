#include "report/wording.h"

#include <ctype.h>

const char *ohp_mid_sentence(ohp_arena *arena, const char *label) {
    bool word = isupper((unsigned char)label[0]) && islower((unsigned char)label[1]);
    return word ? ohp_format(arena, "%c%s", tolower(label[0]), label + 1) : label;
}

const char *ohp_measure_label(ohp_arena *arena, const ohp_measure *measure) {
    if (isnan(measure->cap)) return measure->metric.label;
    return ohp_format(arena, "%s (capped at %g)", measure->metric.label, measure->cap);
}

const char *ohp_ratio_meaning(ohp_arena *arena, const ohp_results *results) {
    const ohp_contrast *ratio = &results->analysis.ratio;
    const ohp_metric *metric = &results->findings.measure->metric;
    const char *reference =
        ohp_format(arena, "mean at %s = %s", ohp_grid_short_name(&results->layout, ratio->factor->name),
                   ratio->factor->texts[ratio->reference]);
    if (metric->better == OHP_LOWER)
        return ohp_format(arena, "Ratio = (%s) / mean; below 1 is worse.", reference);
    return ohp_format(arena, "Ratio = mean / (%s)%s.", reference,
                      metric->better == OHP_HIGHER ? "; below 1 is worse" : "");
}
