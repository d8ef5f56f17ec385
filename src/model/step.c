/* Takes a model through time. export_c.c prints the same arithmetic in the same order. */
#include <math.h>
#include <string.h>

#include "model/model.h"

static const double SLACK = 0.1; /* how far beyond its training range a forecast may go, as a share of that */

/* Before the first sample, the input is taken to have stood at that value. */
static void remember(ohp_model *m, const double *scaled, double *seen) {
    size_t inputs = m->signals.inputs;
    double *recent = m->memory->recent;
    size_t kept = m->memory->steps && m->seen ? m->seen - inputs : 0;
    memmove(recent + m->seen - kept, recent, kept * sizeof *recent);
    for (size_t i = 0; i < m->seen - kept; i += inputs) memcpy(recent + i, scaled, inputs * sizeof *recent);
    memcpy(seen, recent, m->seen * sizeof *seen);
}

/* A missing target leaves the last one standing. */
static void feed_back(ohp_model *m, const double *teacher, double *channels) {
    const ohp_feedback_config *c = &m->config->feedback;
    double *fed = m->memory->fed;
    for (size_t k = 0; k < m->signals.targets; k++) {
        double noise = teacher && c->noise > 0 ? c->noise * ohp_random_normal(&m->teacher_noise) : 0;
        channels[k] = c->scaling * (fed[k] + noise);
        if (teacher && !isnan(teacher[k])) fed[k] = teacher[k];
    }
}

static void pool(ohp_model *m, size_t steps, double *rows) {
    double *sums = m->memory->sums;
    for (size_t t = 0; t < steps; t++, rows += m->qr.stride) {
        double count = (double)(m->memory->steps - steps + t + 1);
        for (size_t i = 0; i < m->qr.features; i++) {
            sums[i] += rows[i];
            rows[i] = sums[i] / count;
        }
    }
}

ohp_status ohp_model_observe(ohp_model *m, const double *inputs, const double *teacher, size_t steps,
                             double *rows, ohp_error *error) {
    const ohp_signals *s = &m->signals;
    for (size_t t = 0; t < steps; t++, m->memory->steps++) {
        double *driven = m->driven + t * m->channels, *row = rows + t * m->qr.stride;
        for (size_t i = 0; i < s->inputs; i++)
            driven[i] = (inputs[t * s->inputs + i] - s->mean[i]) / s->deviation[i];
        if (ohp_model_feeds_back(m))
            feed_back(m, teacher ? teacher + t * s->targets : NULL, driven + s->inputs);
        row[0] = 1;
        remember(m, driven, row + 1);
    }
    ohp_stretch stretch = {
        steps, teacher ? OHP_TRAINING : OHP_TESTING, {m->driven}, {rows + 1 + m->seen}, m->qr.stride};
    if (m->batch) OHP_TRY(ohp_batch_advance(m->batch, &stretch, error));
    if (m->memory->sums) pool(m, steps, rows);
    m->watch.done = ohp_min(m->watch.done + steps, m->watch.total);
    return OHP_OK;
}

void ohp_model_emit(ohp_model *m, size_t steps, double *outputs) {
    const ohp_signals *s = &m->signals;
    size_t padded = ohp_padded_targets(&m->qr), first = m->memory->steps - steps;
    ohp_apply_weights(&m->qr, m->learner.weights, m->rows, m->qr.stride, steps, m->outputs);
    for (size_t t = 0; t < steps; t++) {
        for (size_t k = 0; k < s->targets; k++) {
            double value = fma(s->deviation[s->inputs + k], m->outputs[t * padded + k], s->mean[s->inputs + k]);
            if (outputs) outputs[t * s->targets + k] = value;
            if (m->horizon) m->memory->pending[(first + t) % m->horizon * s->targets + k] = value;
        }
    }
}

/* With no teacher, the output is what is fed back. */
static void answer(ohp_model *m, size_t steps, double *outputs) {
    ohp_model_emit(m, steps, outputs);
    if (ohp_model_feeds_back(m)) memcpy(m->memory->fed, m->outputs, m->signals.targets * sizeof *m->outputs);
}

ohp_status ohp_model_run(ohp_model *m, const double *inputs, size_t steps, double *outputs, ohp_error *error) {
    const ohp_signals *s = &m->signals;
    size_t most = ohp_model_feeds_back(m) ? 1 : OHP_BLOCK_ROWS;
    for (size_t first = 0; first < steps; first += most) {
        size_t count = ohp_min(most, steps - first);
        OHP_TRY(ohp_model_observe(m, inputs + first * s->inputs, NULL, count, m->rows, error));
        answer(m, count, outputs ? outputs + first * s->targets : NULL);
    }
    return OHP_OK;
}

static bool has_run_away(const ohp_signals *s, const double *first, const double *value) {
    for (size_t k = 0; k < s->targets; k++)
        if (!(fabs(value[k] - first[k]) <= OHP_RUNAWAY_RANGES * s->ranges[k])) return true;
    return false;
}

static bool has_strayed(const ohp_signals *s, const double *value) {
    for (size_t k = 0; k < s->targets; k++)
        if (fabs((value[k] - s->lows[k]) / s->ranges[k] - 0.5) > 0.5 + SLACK) return true;
    return false;
}

/* Once an output leaves the range of the training data, it and all later ones come from the steadier weights.
 */
static ohp_status step_free(ohp_model *m, const double *input, ohp_error *error) {
    OHP_TRY(ohp_model_run(m, input, 1, NULL, error));
    const double *output = m->memory->pending + (m->memory->steps - 1) % m->horizon * m->signals.targets;
    if (m->forecast_ridge == 0 || m->learner.weights == m->forecast_weights ||
        !has_strayed(&m->signals, output))
        return OHP_OK;
    m->learner.weights = m->forecast_weights;
    answer(m, 1, NULL);
    return OHP_OK;
}

/* The value for each step was predicted `horizon` steps before it, and is then that step's input. */
static ohp_status run_free(ohp_model *m, size_t steps, const double *future, double *input, double *values,
                           size_t *t, ohp_error *error) {
    const ohp_signals *s = &m->signals;
    size_t origin = m->memory->steps;
    for (*t = 0; *t < steps; ++*t) {
        double *value = values + *t * s->targets;
        if (m->horizon)
            memcpy(value, m->memory->pending + (origin + *t) % m->horizon * s->targets,
                   s->targets * sizeof *value);
        else
            OHP_TRY(ohp_model_run(m, future + *t * s->inputs, 1, value, error));
        if (has_run_away(s, values, value)) break;
        if (!m->horizon || *t + m->horizon >= steps) continue;
        if (future) memcpy(input, future + *t * s->inputs, s->inputs * sizeof *input);
        for (size_t k = 0; k < s->targets; k++) input[s->sources[k]] = value[k];
        OHP_TRY(step_free(m, input, error));
    }
    return OHP_OK;
}

ohp_status ohp_model_run_free(ohp_model *m, size_t steps, const double *future, double *values, size_t *reached,
                              ohp_error *error) {
    OHP_SCRATCH(scratch);
    const void *snapshot = ohp_arena_snapshot(&scratch, &m->state);
    double *input =
        OHP_NEW(&scratch, double, m->signals.inputs + 1); /* the last takes targets that are no input */
    OHP_TRY(ohp_arena_check(&scratch, error));
    double *weights = m->learner.weights;
    ohp_status status = run_free(m, steps, future, input, values, reached, error);
    m->learner.weights = weights;
    ohp_arena_restore(&m->state, snapshot);
    return status;
}
