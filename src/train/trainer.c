/* model/export/c_source.c prints the same arithmetic in the same order. */
#include "train/trainer.h"

#include <math.h>
#include <string.h>

#include "train/scales.h"

/* ---- Setting up ---- */

static ohp_status start_state(ohp_trainer *t, ohp_error *error) {
    const ohp_trainer_config *c = &t->config;
    ohp_arena *arena = t->state_arena;
    t->state = OHP_NEW(arena, ohp_trainer_state, 1);
    for (size_t m = 0; t->state && m < c->count; m++) {
        ohp_member_state *own = &t->state->members[m];
        if (t->seen) own->lags = ohp_delay_line_start(arena, c->inputs, t->seen / c->inputs, 1);
        own->fed = OHP_NEW(arena, double, c->targets);
        own->sums = c->averages ? OHP_NEW(arena, double, t->qr.features) : NULL;
    }
    OHP_TRY(ohp_arena_check(arena, error));
    if (!c->structure->kind) return OHP_OK;
    return ohp_batch_start(arena, c->structure, c->reservoirs, c->count, &t->state->batch, error);
}

ohp_status ohp_trainer_start(ohp_arena *arena, ohp_arena *state_arena, const ohp_trainer_config *c,
                             ohp_trainer *t, ohp_error *error) {
    const ohp_setup *setup = &c->structure->setup;
    *t = (ohp_trainer){
        .config = *c,
        .readout = (const ohp_readout *)c->readouts->kind,
        .seen = c->inputs * ohp_max(c->lags, ((const ohp_readout_config *)c->readouts->common)->include_input),
        .channels = ohp_trainer_channels(c->inputs, c->targets, &c->feedback),
        .teacher_noise = ohp_random_stream(setup->seed, "teacher noise"),
        .state_arena = state_arena};
    OHP_TRY(ohp_qr_start(arena, setup->kernels->dense, setup->pool, 1 + t->seen + c->structure->features,
                         c->targets, &t->qr, error));
    t->padded = ohp_padded_targets(&t->qr);
    t->wanted = OHP_NEW(arena, double, OHP_BLOCK_ROWS * t->padded);
    t->outputs = OHP_NEW(arena, double, OHP_BLOCK_ROWS * t->padded);
    const bool *units = ohp_list_units(arena, t->seen, c->structure->starts_unit, c->structure->features);
    for (size_t m = 0; m < c->count; m++) {
        t->learners[m] = (ohp_learner){.qr = &t->qr,
                                       .starts_unit = units,
                                       .config = c->readouts[m].config,
                                       .weights = OHP_NEW(arena, double, t->qr.features * t->padded),
                                       .progress = setup->progress};
        t->rows[m] = OHP_NEW(arena, double, OHP_BLOCK_ROWS * t->qr.stride);
        if (c->mean || ohp_trainer_feeds_back(t))
            t->driven[m] = OHP_NEW(arena, double, OHP_BLOCK_ROWS * t->channels);
    }
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(start_state(t, error));
    if (c->resets) t->rest = ohp_arena_snapshot(arena, state_arena);
    return ohp_arena_check(arena, error);
}

static void branch_noise(ohp_trainer *t, size_t sequence) {
    if (t->config.structure->kind) ohp_batch_branch_noise(&t->state->batch, sequence);
}

void ohp_trainer_reset(ohp_trainer *t) {
    size_t sequence = t->state->sequences;
    ohp_arena_restore(t->state_arena, t->rest);
    branch_noise(t, sequence);
    t->state->sequences = sequence + 1;
}

/* ---- From inputs to rows ---- */

/* A missing target leaves the last one standing. */
static void feed_back(ohp_trainer *t, size_t m, const ohp_steps *steps, ohp_random *noise) {
    const ohp_trainer_config *c = &t->config;
    double *fed = t->state->members[m].fed;
    for (size_t step = 0; step < steps->steps; step++) {
        const double *teacher = steps->teacher ? steps->teacher + step * t->padded : NULL;
        for (size_t k = 0; k < c->targets; k++) {
            double draw = teacher && c->feedback.noise > 0 ? c->feedback.noise * ohp_random_normal(noise) : 0;
            t->driven[m][step * t->channels + c->inputs + k] = c->feedback.scaling * (fed[k] + draw);
            if (teacher && !isnan(teacher[k])) fed[k] = teacher[k];
        }
    }
}

/* What drives a member's reservoir in these steps. */
static const double *drive(ohp_trainer *t, size_t m, const ohp_steps *steps) {
    const ohp_trainer_config *c = &t->config;
    const double *inputs = steps->own_inputs ? steps->own_inputs[m] : steps->inputs;
    if (!t->driven[m]) return inputs;
    for (size_t step = 0; step < steps->steps; step++, inputs += c->inputs)
        for (size_t i = 0; i < c->inputs; i++)
            t->driven[m][step * t->channels + i] =
                c->mean ? (inputs[i] - c->mean[i]) / c->deviation[i] : inputs[i];
    if (ohp_trainer_feeds_back(t)) feed_back(t, m, steps, &t->teacher_noise);
    return t->driven[m];
}

/* Before a sequence's first sample, the input is taken to have stood at that value. */
static void begin_rows(ohp_trainer *t, size_t m, const double *driven, size_t steps, double *rows) {
    ohp_delay_line *lags = &t->state->members[m].lags;
    if (t->seen && steps && !t->state->steps) ohp_delay_line_fill(lags, driven);
    for (size_t step = 0; step < steps; step++, rows += t->qr.stride) {
        rows[0] = 1;
        if (t->seen) ohp_delay_line_step(lags, driven + step * t->channels, rows + 1);
    }
}

static void average_rows(ohp_trainer *t, size_t m, size_t steps, double *rows) {
    double *sums = t->state->members[m].sums;
    for (size_t step = 0; step < steps; step++, rows += t->qr.stride) {
        double count = (double)(t->state->steps + step + 1);
        for (size_t i = 0; i < t->qr.features; i++) {
            sums[i] += rows[i];
            if (!t->shows_states) rows[i] = sums[i] / count;
        }
    }
}

ohp_status ohp_trainer_observe(ohp_trainer *t, const ohp_steps *steps, ohp_error *error) {
    const ohp_trainer_config *c = &t->config;
    size_t offset = steps->place * t->qr.stride;
    ohp_stretch stretch = {.steps = steps->steps, .phase = steps->phase, .state_stride = t->qr.stride};
    for (size_t m = 0; m < c->count; m++) {
        stretch.inputs[m] = drive(t, m, steps);
        stretch.states[m] = steps->drops_states ? NULL : t->rows[m] + offset + 1 + t->seen;
        begin_rows(t, m, stretch.inputs[m], steps->steps, t->rows[m] + offset);
    }
    if (c->structure->kind) OHP_TRY(ohp_batch_advance(&t->state->batch, &stretch, error));
    for (size_t m = 0; c->averages && m < c->count; m++) average_rows(t, m, steps->steps, t->rows[m] + offset);
    t->state->steps += steps->steps;
    return OHP_OK;
}

void ohp_trainer_predict(ohp_trainer *t, size_t member, size_t count) {
    ohp_apply_weights(&t->qr, t->learners[member].weights, t->rows[member], count, t->outputs);
}

void ohp_trainer_feed_outputs(ohp_trainer *t, size_t member) {
    if (ohp_trainer_feeds_back(t))
        memcpy(t->state->members[member].fed, t->outputs, t->config.targets * sizeof *t->outputs);
}

/* ---- From rows to readouts ---- */

/* Moves an observed row up to its place among the block's examples, and adds its targets. */
static void keep_example(ohp_trainer *t, size_t from, size_t to, const double *targets) {
    for (size_t m = 0; m < t->config.count; m++)
        ohp_lay_example(&t->qr, t->rows[m] + from * t->qr.stride, targets, t->rows[m] + to * t->qr.stride);
}

ohp_status ohp_trainer_fill_block(ohp_trainer *t, const ohp_examples *e, size_t *row, size_t end,
                                  const ohp_row_listener *listener, size_t *count, ohp_error *error) {
    for (*count = 0; *row < end && *count < OHP_BLOCK_ROWS;) {
        size_t first = *row, place = *count, age = ohp_examples_age(e, first);
        bool settling = age < e->washout;
        size_t most = ohp_min(OHP_BLOCK_ROWS - place, settling ? e->washout - age : SIZE_MAX);
        *row = ohp_examples_sequence_end(e, first, ohp_min(end, first + most));
        if (e->ages && !age) ohp_trainer_reset(t);
        if (!settling || ohp_trainer_feeds_back(t))
            ohp_examples_fetch(e, first, *row - first, t->wanted, t->padded);
        ohp_steps steps = {.steps = *row - first,
                           .phase = OHP_TRAINING,
                           .inputs = e->inputs + first * e->input_count,
                           .teacher = t->wanted,
                           .place = place,
                           .drops_states = settling && !listener && !t->config.averages};
        OHP_TRY(ohp_trainer_observe(t, &steps, error));
        if (listener) OHP_TRY(listener->see(listener->context, first, steps.steps, place, error));
        for (size_t i = 0; i < steps.steps; i++)
            if (ohp_is_example(e, first + i)) keep_example(t, place + i, (*count)++, t->wanted + i * t->padded);
    }
    return OHP_OK;
}

ohp_status ohp_trainer_learn(ohp_trainer *t, const ohp_examples *examples, size_t first, size_t end,
                             const ohp_row_listener *listener, ohp_error *error) {
    for (size_t row = first, count = 0; row < end;) {
        OHP_TRY(ohp_trainer_fill_block(t, examples, &row, end, listener, &count, error));
        for (size_t m = 0; count && m < t->config.count; m++) {
            ohp_learner *learner = &t->learners[m];
            t->readout->learn(learner, t->rows[m], count);
            learner->seen += count;
            learner->rows = ohp_max(learner->rows, learner->seen);
        }
    }
    return OHP_OK;
}

/* ---- Model files ---- */

ohp_status ohp_trainer_archive(ohp_trainer *t, const ohp_archive *archive, ohp_error *error) {
    ohp_trainer_state *state = t->state;
    ohp_member_state *own = state->members;
    ohp_archive reservoir = ohp_archive_within(archive, "reservoir");
    OHP_TRY(ohp_archive_count(archive, "steps", &state->steps, error));
    OHP_TRY(ohp_archive_count(archive, "sequences", &state->sequences, error));
    if (archive->loading && state->sequences) branch_noise(t, state->sequences - 1);
    OHP_TRY(ohp_archive_values(archive, "lags", own->lags.kept, NULL, t->seen, error));
    OHP_TRY(ohp_archive_values(archive, "feedback", own->fed, NULL, t->config.targets, error));
    OHP_TRY(ohp_archive_values(archive, "sums", own->sums, NULL, own->sums ? t->qr.features : 0, error));
    if (t->config.feedback.noise > 0)
        OHP_TRY(ohp_archive_random(archive, "teacher_noise", &t->teacher_noise, error));
    return ohp_batch_archive(&state->batch, &reservoir, error);
}
