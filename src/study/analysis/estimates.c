#include "study/analysis/analyse.h"

#include <math.h>

#include "base/sort.h"

/* What a finished trial without a value stands for in a median, or NaN to leave it out. A cell whose task has
 * no such metric is not failing at it, and a failed trial says nothing against its controls. */
static double missing_value(const ohp_results *results, const ohp_measure *measure, size_t cell) {
    bool measured = measure->estimates[cell].n || !results->cells[cell].succeeded;
    return results->config->failures && measured && !ohp_is_control(&measure->metric) ? ohp_worst(measure)
                                                                                      : NAN;
}

static double capped(double value, double cap) { return value > cap ? cap : value; }

void ohp_cell_sample(const ohp_results *results, const ohp_measure *measure, size_t cell, double *sample) {
    size_t repeats = results->layout.repeats;
    const double *values = measure->values + cell * repeats;
    double missing = capped(missing_value(results, measure, cell), measure->cap);
    for (size_t r = 0; r < repeats; r++)
        sample[r] = isnan(values[r]) && results->statuses[cell * repeats + r] ? missing : values[r];
}

/* Intervals are cut off at the metric's range and at the cap. The true mean cannot lie beyond either, so an
 * interval covers it just as often. */
static void estimate(ohp_results *results, ohp_measure *measure, double *room) {
    ohp_metric *metric = &measure->metric;
    double cap = measure->cap;
    size_t cells = results->layout.cells, repeats = results->layout.repeats;
    ohp_confidence confidence = {.level = results->config->confidence};
    measure->values = isnan(cap) ? measure->raw : OHP_NEW(&results->arena, double, cells *repeats);
    measure->estimates = OHP_NEW(&results->arena, ohp_estimate, cells);
    measure->medians = OHP_NEW(&results->arena, double, cells);
    if (!measure->medians) return;
    for (size_t i = 0; i < cells * repeats; i++) {
        measure->values[i] = capped(measure->raw[i], cap);
        /* A cap, or rounding, can put a value outside the declared range. */
        if (measure->values[i] < metric->min) metric->min = -INFINITY;
        if (measure->values[i] > metric->max) metric->max = measure->values[i];
    }
    for (size_t cell = 0; cell < cells; cell++) {
        ohp_estimate *e = &measure->estimates[cell];
        *e = ohp_estimate_mean(measure->values + cell * repeats, repeats, &confidence);
        e->low = ohp_clamp(e->low, metric->min, INFINITY);
        e->high = capped(e->high, fmin(cap, metric->max));
        ohp_cell_sample(results, measure, cell, room);
        measure->medians[cell] = ohp_median(room, repeats);
    }
}

/* Whether `control` is compared with `measure`. If so it needs the same cap, or the cap would
 * flatter the circuit. */
static bool is_control_of(const ohp_measure *control, const ohp_measure *measure) {
    const char *rival = control->metric.rival;
    return ohp_is_control(&control->metric) &&
           (rival ? strcmp(rival, measure->metric.name) == 0 : measure->leads);
}

ohp_status ohp_estimate_cells(ohp_results *results, const ohp_measure *analysed, ohp_error *error) {
    OHP_SCRATCH(scratch);
    double *room = OHP_NEW(&scratch, double, results->layout.repeats);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (ohp_measure *m = results->measures; m < results->measures + results->measure_count; m++) {
        bool has_cap = analysed && (m == analysed || is_control_of(m, analysed));
        m->cap = has_cap ? results->config->cap : NAN;
        estimate(results, m, room);
    }
    return ohp_arena_check(&results->arena, error);
}
