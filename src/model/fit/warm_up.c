#include "model/fit/warm_up.h"

#include <math.h>

#include "model/step.h"

enum { RESTARTS = 4, SETTLED_ROWS = 10 };
static const double NEGLIGIBLE = 1e-3; /* of a target's range */

/* Whether an output is far both from the truth and from that of the model which was not restarted. `running` is
 * the latter, and `wanted` the former, both scaled. */
static bool is_unsettled(const ohp_model *m, const double *output, const double *running,
                         const double *wanted) {
    const ohp_signals *s = &m->signals;
    for (size_t k = 0; k < s->targets; k++) {
        double deviation = s->deviation[s->inputs + k],
               scaled = (output[k] - s->mean[s->inputs + k]) / deviation;
        double tolerance = fmax(m->margins[k], NEGLIGIBLE * s->ranges[k]) / deviation;
        if (!(fabs(scaled - running[k]) <= tolerance) && !(fabs(scaled - wanted[k]) <= tolerance)) return true;
    }
    return false;
}

/* Raises *rows past the last unsettled output after a restart at `origin`. */
static ohp_status restart(ohp_model *m, const ohp_examples *e, const ohp_held_out *held_out, size_t origin,
                          double *output, size_t *rows, ohp_error *error) {
    size_t length = ohp_examples_sequence_end(e, origin, ohp_min(e->rows, origin + OHP_RECENT_ROWS)) - origin,
           age = 0, needed = 0;
    ohp_model_reset(m);
    for (size_t row = origin; age < length && age < needed + SETTLED_ROWS; age++, row++) {
        OHP_TRY(ohp_model_run(m, e->inputs + row * e->input_count, 1, output, error));
        if (is_unsettled(m, output, held_out->predicted + (row - held_out->first) * e->target_count,
                         e->targets + row * e->target_count))
            needed = age + 1;
    }
    /* If the rows ran out first, the model is known to be sound only from where it began to learn. */
    *rows = ohp_max(*rows, needed == length ? ohp_max(needed, e->washout) : needed);
    return OHP_OK;
}

ohp_status ohp_measure_warm_up(ohp_model *m, const ohp_examples *e, const ohp_held_out *held_out, size_t *rows,
                               ohp_error *error) {
    OHP_SCRATCH(scratch);
    OHP_REWIND(&scratch, &m->state);
    double *output = OHP_NEW(&scratch, double, e->target_count);
    OHP_TRY(ohp_arena_check(&scratch, error));
    *rows = 0;
    for (size_t i = 0, held = e->rows - held_out->first; i < RESTARTS; i++)
        OHP_TRY(restart(m, e, held_out, held_out->first + held * i / RESTARTS / 2, output, rows, error));
    return OHP_OK;
}
