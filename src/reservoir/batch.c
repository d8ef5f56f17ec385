/* The stages around every reservoir's own step: input noise and delays before it; leak, noise, rounding and
 * dead sensors after it. */
#include <math.h>
#include <string.h>

#include "base/denormals.h"
#include "reservoir/reservoir.h"

static size_t padded_features(const ohp_batch *batch) {
    return ohp_round_up(batch->structure->features * batch->width, OHP_STRIP);
}

static ohp_status check_range(const ohp_structure *structure, const ohp_sensing_config *c, ohp_error *error) {
    if (c->bits == OHP_UNSET || c->range.count || structure->is_bounded) return OHP_OK;
    return ohp_blame(error, &c->bits,
                     "these states have no fixed limits, so give the instrument's sensing.range in amperes or "
                     "volts, such as [-1e-6, 1e-6] or [-5, 5]");
}

ohp_status ohp_batch_start(ohp_arena *arena, const ohp_structure *structure, const ohp_choice *members,
                           size_t count, ohp_batch *batch, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    const ohp_setup *setup = &structure->setup;
    const ohp_reservoir_config *shared = members->common;
    const ohp_batch_kernels *kernels = count > 1 ? setup->kernels->lanes : setup->kernels->lone;
    size_t width = kernels->width;
    *batch = (ohp_batch){
        .structure = structure,
        .kernels = kernels,
        .count = count,
        .width = width,
        .input = OHP_NEW(arena, double, structure->inputs *width),
        .input_noise = {.random = ohp_random_stream(setup->seed, "input noise")},
        .sensor_noise = {.random = ohp_random_stream(setup->seed, "sensor noise")},
        .tuner = ohp_thread_tuner_start(ohp_min(structure->most_parts, ohp_pool_threads(setup->pool)))};
    bool filters = false, rounds = false;
    for (size_t m = 0; m < width; m++) {
        batch->members[m] = members[ohp_min(m, count - 1)];
        const ohp_reservoir_config *c = batch->members[m].common;
        ohp_noise_join(&batch->input_noise, width, m, &c->input_noise);
        ohp_noise_join(&batch->sensor_noise, width, m, &c->sensing.noise);
        ohp_lanes_set(&batch->leak, width, m, c->leak_rate);
        filters |= c->leak_rate < 1 && structure->kind->is_filtered;
        rounds |= c->sensing.bits != OHP_UNSET;
        OHP_TRY(check_range(structure, &c->sensing, error));
    }
    if (shared->input_delay.taps > 1)
        batch->delayed = ohp_delay_line_start(arena, setup->inputs * width, (size_t)shared->input_delay.taps,
                                              (size_t)shared->input_delay.stride);
    if (filters) batch->filtered = OHP_NEW(arena, double, padded_features(batch));
    if (batch->sensor_noise.config || rounds || structure->dead_sensors.count)
        batch->observed = OHP_NEW(arena, double, padded_features(batch));
    OHP_TRY(ohp_arena_check(arena, error));
    return structure->kind->start(arena, batch, error);
}

void ohp_batch_branch_noise(ohp_batch *batch, uint64_t sequence) {
    ohp_random_branch(&batch->input_noise.random, sequence);
    ohp_random_branch(&batch->sensor_noise.random, sequence);
    if (batch->structure->kind->branch_noise) batch->structure->kind->branch_noise(batch, sequence);
}

OHP_VECTORISED void ohp_leak(const ohp_lanes *leak, const double *values, size_t count,
                             double *restrict leaked) {
    for (size_t i = 0; i < count; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++)
            leaked[i + j] = (1 - leak->lane[j]) * leaked[i + j] + leak->lane[j] * values[i + j];
}

/* To the nearest of 2^bits even levels. */
OHP_VECTORISED static void quantise(const ohp_sensing_config *c, double *values, size_t count, size_t width) {
    double low = c->range.count ? c->range.numbers[0] : -1, high = c->range.count ? c->range.numbers[1] : 1,
           step = (high - low) / (exp2((double)c->bits) - 1);
    for (size_t i = 0; i < count * width; i += width)
        values[i] = low + step * rint((ohp_clamp(values[i], low, high) - low) / step);
}

static void observe(ohp_batch *batch, ohp_phase phase, ohp_reading reading) {
    const ohp_structure *structure = batch->structure;
    size_t width = batch->width;
    batch->kernels->pick(reading.values, reading.sensed, structure->features, batch->observed);
    if (ohp_noise_acts(&batch->sensor_noise, phase))
        ohp_noise_add(&batch->sensor_noise, batch->observed, NULL, structure->features, width);
    for (size_t m = 0; m < width; m++) {
        const ohp_reservoir_config *c = batch->members[m].common;
        if (c->sensing.bits != OHP_UNSET)
            quantise(&c->sensing, batch->observed + m, structure->features, width);
        for (size_t i = 0; batch->step >= (size_t)c->faults.at && i < structure->dead_sensors.count; i++)
            batch->observed[structure->dead_sensors.items[i] * width + m] = 0;
    }
}

ohp_status ohp_batch_step(ohp_batch *batch, ohp_phase phase, ohp_reading *reading, ohp_error *error) {
    const ohp_structure *structure = batch->structure;
    if (ohp_noise_acts(&batch->input_noise, phase))
        ohp_noise_add(&batch->input_noise, batch->input, NULL, structure->setup.inputs, batch->width);
    if (batch->delayed.taps) ohp_delay_line_step(&batch->delayed, batch->input, batch->input);
    reading->sensed = structure->sensed;
    OHP_TRY(structure->kind->step(batch, phase, &reading->values, error));
    if (batch->filtered) {
        ohp_leak(&batch->leak, reading->values, padded_features(batch), batch->filtered);
        reading->values = batch->filtered;
    }
    if (batch->observed) {
        observe(batch, phase, *reading);
        *reading = (ohp_reading){.values = batch->observed};
    }
    batch->step++;
    return OHP_OK;
}

typedef struct {
    const ohp_batch *batch;
    ohp_reading reading;
    double *rows[OHP_MOST_LANES];
} storing;

static void store_part(void *context, size_t part, size_t parts) {
    const storing *s = context;
    size_t features = s->batch->structure->features;
    s->batch->kernels->pick_rows(s->reading.values, s->reading.sensed, features * part / parts,
                                 features * (part + 1) / parts, s->batch->count, s->rows);
}

static void store_states(const ohp_batch *batch, ohp_reading reading, const ohp_stretch *stretch, size_t step) {
    enum { FEATURES_PER_PART = 1000 };
    storing s = {.batch = batch, .reading = reading};
    for (size_t m = 0; m < batch->count; m++) s.rows[m] = stretch->states[m] + step * stretch->state_stride;
    ohp_pool_run(batch->structure->setup.pool,
                 ohp_min(batch->parts, batch->structure->features / FEATURES_PER_PART), store_part, &s);
}

ohp_status ohp_batch_advance(ohp_batch *batch, const ohp_stretch *stretch, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    size_t inputs = batch->structure->setup.inputs, width = batch->width;
    for (size_t step = 0; step < stretch->steps; step++) {
        ohp_reading reading;
        if (batch->step % 16 == 0) OHP_TRY(ohp_check_progress(batch->structure->setup.progress, error));
        for (size_t m = 0; m < width; m++)
            for (size_t i = 0; i < inputs; i++)
                batch->input[i * width + m] = stretch->inputs[ohp_min(m, batch->count - 1)][step * inputs + i];
        batch->parts = ohp_thread_tuner_begin(&batch->tuner, ohp_now);
        OHP_TRY(ohp_batch_step(batch, stretch->phase, &reading, error));
        if (stretch->states[0]) store_states(batch, reading, stretch, step);
        ohp_thread_tuner_end(&batch->tuner, ohp_now);
    }
    return OHP_OK;
}

void ohp_batch_report(const ohp_batch *batch, size_t member, ohp_outcome *outcome) {
    if (batch->structure->kind->report) batch->structure->kind->report(batch, member, outcome);
}

/* The file has the sample of step t in place t % length, and the delay line has the newest first. */
static ohp_status archive_delayed(ohp_batch *batch, const ohp_archive *archive, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_delay_line *line = &batch->delayed;
    size_t length = line->count / line->size, newest = (batch->step + length - 1) % length;
    uint32_t *index = OHP_NEW(&scratch, uint32_t, line->count);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = 0; i < line->count; i++)
        index[i] = (uint32_t)((newest + length - i / line->size) % length * line->size + i % line->size);
    return ohp_archive_values(archive, "input_history", line->kept, index, line->count, error);
}

ohp_status ohp_batch_archive(ohp_batch *batch, const ohp_archive *archive, ohp_error *error) {
    const ohp_structure *structure = batch->structure;
    OHP_TRY(ohp_archive_count(archive, "step", &batch->step, error));
    if (batch->input_noise.config)
        OHP_TRY(ohp_archive_random(archive, "input_noise", &batch->input_noise.random, error));
    if (batch->sensor_noise.config)
        OHP_TRY(ohp_archive_random(archive, "sensor_noise", &batch->sensor_noise.random, error));
    if (batch->delayed.taps) OHP_TRY(archive_delayed(batch, archive, error));
    OHP_TRY(ohp_archive_values(archive, "filtered", batch->filtered, NULL,
                               batch->filtered ? structure->features : 0, error));
    return structure->kind->archive ? structure->kind->archive(batch, archive, error) : OHP_OK;
}
