#include "report/control_comparison.h"

#include "report/wording.h"

static ohp_competitor compare(const ohp_results *results, size_t cell, const ohp_measure *circuit,
                              const ohp_measure *control) {
    ohp_competitor c = {.name = control->metric.control, .measure = control};
    for (size_t t = cell * results->layout.repeats; t < (cell + 1) * results->layout.repeats; t++) {
        double ours = circuit->raw[t], theirs = control->raw[t];
        c.trials += results->statuses[t] != NULL;
        c.failed += isinf(theirs) != 0;
        /* Giving no value is the worst that either can do. */
        c.beaten +=
            !isnan(ours) && !(ohp_as_loss(&circuit->metric, theirs) <= ohp_as_loss(&circuit->metric, ours));
    }
    return c;
}

/* `rival` is "" for the controls of the headline. */
static size_t list_controls(const ohp_results *results, size_t cell, const ohp_measure *circuit,
                            const char *rival, ohp_competitor *list) {
    size_t count = 1;
    list[0] = (ohp_competitor){.name = "circuit", .measure = circuit, .failed = results->cells[cell].failed};
    OHP_EACH_MEASURE(m, results) {
        bool matches = ohp_is_control(&m->metric) && strcmp(m->metric.rival ? m->metric.rival : "", rival) == 0;
        if (matches && m->estimates[cell].n && count < OHP_MOST_COMPETITORS)
            list[count++] = compare(results, cell, circuit, m);
    }
    return count > 1 ? count : 0;
}

size_t ohp_compare_controls(const ohp_results *results, size_t cell,
                            ohp_competitor list[OHP_MOST_COMPETITORS]) {
    const ohp_measure *analysed = results->findings.measure, *headline = results->cells[cell].headline;
    if (!analysed || !headline) return 0;
    size_t count = list_controls(results, cell, analysed, analysed->metric.name, list);
    return count ? count : list_controls(results, cell, headline, "", list);
}
