/* export/c_source.c prints the same arithmetic in the same order. */
#include "model/step.h"

#include <math.h>
#include <string.h>

#include "model/fit/training_data.h"
#include "model/series_scale.h"
#include "model/settings.h"

void ohp_model_begin(ohp_model *m, size_t steps, const ohp_options *options) {
    m->progress = (ohp_job_progress){.options = options, .total = steps};
    ohp_pool_notice_fork(m->pool);
}

void ohp_model_emit(ohp_model *m, size_t place, size_t steps, double *outputs) {
    const ohp_signals *s = &m->signals;
    ohp_trainer *t = &m->trainer;
    size_t first = ohp_model_steps(m) - steps;
    ohp_apply_weights(&t->qr, m->learner->weights, t->rows[0] + place * t->qr.stride, steps, t->outputs);
    for (size_t i = 0; i < steps; i++) {
        for (size_t k = 0; k < s->targets; k++) {
            double value =
                fma(s->deviation[s->inputs + k], t->outputs[i * t->padded + k], s->mean[s->inputs + k]);
            if (outputs) outputs[i * s->targets + k] = value;
            if (m->horizon) m->pending[(first + i) % m->horizon * s->targets + k] = value;
        }
    }
}

/* With feedback, each step needs the output of the one before. */
static size_t steps_at_once(const ohp_model *m) {
    return ohp_trainer_feeds_back(&m->trainer) ? 1 : OHP_BLOCK_ROWS;
}

ohp_status ohp_model_run(ohp_model *m, const double *inputs, size_t steps, double *outputs, ohp_error *error) {
    const ohp_signals *s = &m->signals;
    for (size_t first = 0, count = 0; first < steps; first += count) {
        count = ohp_min(steps_at_once(m), steps - first);
        ohp_steps block = {.steps = count, .phase = OHP_TESTING, .inputs = inputs + first * s->inputs};
        OHP_TRY(ohp_trainer_observe(&m->trainer, &block, error));
        ohp_model_emit(m, 0, count, outputs ? outputs + first * s->targets : NULL);
        ohp_trainer_feed_outputs(&m->trainer, 0);
        ohp_progress_add(&m->progress, count);
    }
    return OHP_OK;
}

/* Keeps the scales of the present series, which are part of the state that is rewound. */
void ohp_model_reset(ohp_model *m) {
    size_t bytes = (m->signals.inputs + m->signals.targets) * sizeof *m->series_scales;
    if (m->series_scales) memcpy(m->scratch, m->series_scales, bytes);
    ohp_trainer_reset(&m->trainer);
    if (m->series_scales) memcpy(m->series_scales, m->scratch, bytes);
}

void ohp_model_start_series(ohp_model *m, const double *inputs, size_t rows) {
    ohp_model_reset(m);
    if (m->series_scales && rows)
        ohp_measure_series(&m->signals, (size_t)m->config->scale_series, inputs, rows, m->series_scales);
}

static ohp_status check_reached(size_t first, size_t row, size_t rows, ohp_error *error) {
    return row == rows ? OHP_OK : ohp_fail(error, OHP_FAILED, "the model diverged at row %zu", first + row + 1);
}

static ohp_status copy_states(const ohp_model *m, size_t first, size_t count, double *states,
                              ohp_error *error) {
    const ohp_trainer *t = &m->trainer;
    size_t features = m->structure.features;
    for (size_t i = 0; i < count; i++)
        memcpy(states + i * features, t->rows[0] + i * t->qr.stride + 1 + t->seen, features * sizeof *states);
    return check_reached(first, ohp_first_bad_state(states, count, features), count, error);
}

static ohp_status advance(ohp_model *m, const double *inputs, size_t steps, double *outputs, double *states,
                          ohp_error *error) {
    const ohp_signals *s = &m->signals;
    for (size_t first = 0, count = 0; first < steps; first += count) {
        count = ohp_min(steps_at_once(m), steps - first);
        const double *block = inputs + first * s->inputs;
        double *own = outputs ? outputs + first * s->targets : NULL;
        if (m->series_scales) block = ohp_to_model_units(m->series_scales, s->inputs, block, count, m->scratch);
        OHP_TRY(ohp_model_run(m, block, count, own, error));
        if (own && m->series_scales) ohp_to_series_units(m->series_scales + s->inputs, s->targets, own, count);
        if (own) OHP_TRY(check_reached(first, ohp_first_bad_row(own, count, s->targets), count, error));
        if (states) OHP_TRY(copy_states(m, first, count, states + first * m->structure.features, error));
    }
    return OHP_OK;
}

ohp_status ohp_model_advance(ohp_model *m, const double *inputs, size_t steps, double *outputs, double *states,
                             ohp_error *error) {
    OHP_TRY(ohp_check_inputs(inputs, steps, m->signals.inputs, error));
    m->trainer.shows_states = states != NULL;
    ohp_status status = advance(m, inputs, steps, outputs, states, error);
    m->trainer.shows_states = false;
    return status;
}

/* Further outside the training range than that range is wide. */
static bool is_wild(const ohp_model *m, const double *output) {
    const ohp_signals *s = &m->signals;
    for (size_t k = 0; k < s->targets; k++) {
        ohp_series_scale own =
            m->series_scales ? m->series_scales[s->inputs + k] : (ohp_series_scale){.size = 1};
        if (fabs(((output[k] - own.level) / own.size - s->lows[k]) / s->ranges[k] - 0.5) > 1.5) return true;
    }
    return false;
}

void ohp_blank_warm_up(const ohp_model *m, size_t rows, double *outputs) {
    size_t targets = m->signals.targets, blank = ohp_min(rows, m->warm_up);
    bool is_known = ohp_setting(m->tree, "warm_up"); /* given, or measured in fitting */
    for (size_t row = blank; !is_known && row < rows && (long)row < m->config->washout; row++)
        if (is_wild(m, outputs + row * targets)) blank = row + 1;
    for (size_t i = 0; i < blank * targets; i++) outputs[i] = NAN;
}

ohp_status ohp_model_score_sequences(ohp_model *m, const double *inputs, const size_t *lengths,
                                     size_t sequences, double *scores, ohp_error *error) {
    const ohp_signals *s = &m->signals;
    OHP_TRY(ohp_count_rows(lengths, sequences, &m->progress.total, error));
    OHP_TRY(ohp_check_inputs(inputs, m->progress.total, s->inputs, error));
    for (size_t q = 0; q < sequences; inputs += lengths[q++] * s->inputs) {
        ohp_model_start_series(m, inputs, lengths[q]);
        OHP_TRY(advance(m, inputs, lengths[q] - 1, NULL, NULL, error));
        OHP_TRY(advance(m, inputs + (lengths[q] - 1) * s->inputs, 1, scores + q * s->targets, NULL, error));
    }
    return OHP_OK;
}

/* ---- Online learning ---- */

/* Whether a target equals its own input in every row, and moves too often for that to be chance. */
static bool copies_input(const ohp_signals *s, size_t k, const double *inputs, const double *targets,
                         size_t steps) {
    enum { TELLING_CHANGES = 8 };
    size_t changes = 0;
    for (size_t t = 0, i = k; t < steps; t++, i += s->targets) {
        if (targets[i] != inputs[t * s->inputs + s->sources[k]]) return false;
        changes += t && targets[i] != targets[i - s->targets];
    }
    return changes >= TELLING_CHANGES;
}

/* A fit shifts the targets by the horizon, so it is an easy mistake to expect that here too. */
static ohp_status check_shifted(const ohp_signals *s, const double *inputs, const double *targets, size_t steps,
                                ohp_error *error) {
    for (size_t k = 0; k < s->targets; k++)
        if (s->sources[k] < s->inputs && copies_input(s, k, inputs, targets, steps))
            return ohp_fail(
                error, OHP_BAD_INPUT,
                "target %zu equals its input, which the model would learn to copy; partial_fit takes "
                "targets that are already shifted by the horizon, such as x[:-1] and x[1:]",
                k + 1);
    return OHP_OK;
}

static ohp_status emit_while_learning(void *model, size_t first, size_t count, size_t place, ohp_error *error) {
    (void)first, (void)error;
    ohp_model *m = model;
    ohp_model_emit(m, place, count, NULL);
    ohp_progress_add(&m->progress, count);
    return OHP_OK;
}

ohp_status ohp_model_update(ohp_model *m, const double *inputs, const double *targets, size_t steps,
                            ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_signals *s = &m->signals;
    if (!m->trainer.readout->archive)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "only an online readout can go on learning; fit with readout.kind=rls, which "
                        "is ridge regression unless it is told to forget");
    OHP_TRY(ohp_check_inputs(inputs, steps, s->inputs, error));
    OHP_TRY(check_shifted(s, inputs, targets, steps, error));
    double *wanted = OHP_NEW(&scratch, double, ohp_min(steps, OHP_BLOCK_ROWS) * s->targets);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t first = 0; first < steps; first += OHP_BLOCK_ROWS) {
        size_t washout = m->config->washout > 0 ? (size_t)m->config->washout : 0;
        ohp_examples block = {.rows = ohp_min(OHP_BLOCK_ROWS, steps - first),
                              .input_count = s->inputs,
                              .target_count = s->targets,
                              .washout = washout - ohp_min(washout, ohp_model_steps(m)),
                              .inputs = inputs + first * s->inputs,
                              .targets = targets + first * s->targets,
                              .target_stride = (ptrdiff_t)s->targets};
        if (m->series_scales) {
            block.inputs =
                ohp_to_model_units(m->series_scales, s->inputs, block.inputs, block.rows, m->scratch);
            block.targets =
                ohp_to_model_units(m->series_scales + s->inputs, s->targets, block.targets, block.rows, wanted);
        }
        ohp_scale_targets(s, block.targets, block.rows, wanted);
        block.targets = wanted;
        OHP_TRY(ohp_trainer_learn(&m->trainer, &block, 0, block.rows,
                                  &(ohp_row_listener){.see = emit_while_learning, .context = m}, error));
        /* Only the outputs that a forecast starts from are kept, so earlier blocks need no fresh weights. */
        if (first + block.rows + OHP_BLOCK_ROWS + m->horizon > steps)
            OHP_TRY(m->trainer.readout->finish(m->learner, NULL, error));
    }
    return OHP_OK;
}
