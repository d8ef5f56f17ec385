#include "study/analysis/estimates.h"

#include <math.h>

#include "base/param.h"
#include "base/sort.h"

/* Most metrics are errors, counts or shares. These few can be negative even where no trial was. */
static bool is_signed(const ohp_measure *measure, size_t trials) {
    for (const char *const *name =
             OHP_WORDS("memory_capacity_net", "lyapunov_exponent", "rank_difference", "separation");
         *name; name++)
        if (strcmp(measure->metric.name, *name) == 0) return true;
    for (size_t i = 0; i < trials; i++)
        if (measure->values[i] < 0) return true;
    return false;
}

/* What a finished trial without a value stands for in a median, or NaN to leave it out. A cell whose task has
 * no such metric is not failing at it, and a failed trial says nothing against its controls. */
static double missing_value(const ohp_results *results, const ohp_measure *measure, size_t cell) {
    bool measured = measure->estimates[cell].n || !results->cells[cell].succeeded;
    return results->config->failures && measured && !ohp_is_control(measure) ? ohp_worst(measure) : NAN;
}

static double capped(double value, double cap) { return value > cap ? cap : value; }

void ohp_cell_sample(const ohp_results *results, const ohp_measure *measure, size_t cell, double *sample) {
    size_t repeats = results->layout.repeats;
    const double *values = measure->values + cell * repeats;
    double missing = capped(missing_value(results, measure, cell), measure->cap);
    for (size_t r = 0; r < repeats; r++)
        sample[r] = isnan(values[r]) && results->statuses[cell * repeats + r] ? missing : values[r];
}

/* An interval loses the part in which the true mean cannot lie, so it covers that mean just as often. */
static void estimate(ohp_results *results, ohp_measure *measure, double *room) {
    double cap = measure->cap;
    size_t cells = results->layout.cells, repeats = results->layout.repeats;
    ohp_confidence confidence = {results->config->confidence};
    measure->values = isnan(cap) ? measure->raw : OHP_NEW(&results->arena, double, cells *repeats);
    measure->estimates = OHP_NEW(&results->arena, ohp_estimate, cells);
    measure->medians = OHP_NEW(&results->arena, double, cells);
    if (!measure->medians) return;
    for (size_t i = 0; i < cells * repeats; i++) measure->values[i] = capped(measure->raw[i], cap);
    measure->least = is_signed(measure, cells * repeats) ? -INFINITY : 0;
    for (size_t cell = 0; cell < cells; cell++) {
        ohp_estimate *e = &measure->estimates[cell];
        *e = ohp_estimate_mean(measure->values + cell * repeats, repeats, &confidence);
        e->low = ohp_clamp(e->low, measure->least, INFINITY);
        e->high = capped(e->high, cap);
        ohp_cell_sample(results, measure, cell, room);
        measure->medians[cell] = ohp_median(room, repeats);
    }
}

/* A cap on a circuit's score alone would flatter it. */
static bool is_control_of(const ohp_measure *control, const ohp_measure *measure) {
    if (!ohp_is_control(control)) return false;
    const char *metric = strchr(control->metric.name + strlen(OHP_CONTROL), '_');
    return metric ? strcmp(metric + 1, measure->metric.name) == 0 : measure->leads;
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
