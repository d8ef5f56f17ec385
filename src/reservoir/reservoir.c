#include "reservoir/reservoir.h"

#include <math.h>
#include <string.h>

#include "base/denormals.h"

extern const ohp_reservoir_kind ohp_esn, ohp_circuit_kind, ohp_recorded;

static const ohp_param NOISE_PARAMS[] = {
    {OHP_KEY(ohp_noise_config, fraction), OHP_REAL, "1",
     "The share that is perturbed, chosen afresh at each step.", 0, 1},
    {OHP_KEY(ohp_noise_config, sigma), OHP_REAL, "0",
     "The standard deviation of the normal noise that is added.", 0, INFINITY, OHP_PER_MEMBER},
    {OHP_KEY(ohp_noise_config, during), OHP_WORD, "both", "When it acts. The washout counts as training.",
     .words = OHP_WORDS("train", "test", "both")},
    {0},
};
const ohp_kind ohp_sparse_noise_kind = {"noise", NULL, NOISE_PARAMS, sizeof(ohp_noise_config)};
const ohp_kind ohp_noise_kind = {"noise", NULL, NOISE_PARAMS + 1, sizeof(ohp_noise_config)};

static const ohp_param COMMON_PARAMS[] = {
    {OHP_KEY(ohp_reservoir_config, leak_rate), OHP_REAL, "1",
     "a in x = (1 - a) x + a new. On a circuit it filters the sensed state.", 0, 1,
     OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(ohp_reservoir_config, input_noise), OHP_BLOCK, NULL, "Noise on each input.",
     .block = &ohp_noise_kind},
    {0},
};

const ohp_family ohp_reservoirs = {
    "reservoir",
    "The system that is driven, and whose states the readout sees.",
    (const ohp_kind *const[]){&ohp_esn.kind, &ohp_circuit_kind.kind, &ohp_recorded.kind, NULL},
    &(const ohp_kind){"reservoir", NULL, COMMON_PARAMS, sizeof(ohp_reservoir_config)},
};

ohp_status ohp_structure_build(ohp_arena *arena, const ohp_choice *reservoir, const ohp_site *site,
                               ohp_structure *structure, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    *structure = (ohp_structure){(const ohp_reservoir_kind *)reservoir->kind, *site, .taps = 1, 1,
                                 .fault_step = SIZE_MAX};
    ohp_status status = structure->kind->build(arena, reservoir->config, structure, error);
    return status == OHP_TOO_LARGE && !error->blame ? ohp_blame_on(reservoir, status, error) : status;
}

ohp_status ohp_structure_admit(const ohp_structure *structure, size_t features, ohp_error *error) {
    if (ohp_memory_check(structure->site.bytes_per_pair * (double)features * (double)features, error) == OHP_OK)
        return OHP_OK;
    return ohp_error_prefix(error, "a readout on %zu states: ", features);
}

ohp_status ohp_batch_start(ohp_arena *arena, const ohp_structure *structure, const ohp_choice *members,
                           size_t count, ohp_batch *batch, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    const ohp_site *site = &structure->site;
    const ohp_batch_kernels *kernels = count > 1 ? site->kernels->lanes : site->kernels->lone;
    *batch = (ohp_batch){structure,
                         kernels,
                         count,
                         kernels->width,
                         .input = OHP_NEW(arena, double, site->inputs * kernels->width),
                         .input_noise = ohp_random_stream(site->seed, "input noise")};
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t m = 0; m < batch->width; m++) batch->members[m] = members[ohp_min(m, count - 1)];
    return structure->kind->start(arena, batch, error);
}

static const ohp_noise_config *input_noise_of(const ohp_batch *batch, size_t member) {
    return &((const ohp_reservoir_config *)batch->members[member].common)->input_noise;
}

static void load_input(ohp_batch *batch, const ohp_stretch *stretch, size_t step, bool noisy) {
    size_t inputs = batch->structure->site.inputs;
    for (size_t i = 0; i < inputs; i++) {
        double *lanes = batch->input + i * batch->width,
               draw = noisy ? ohp_random_normal(&batch->input_noise) : 0;
        for (size_t m = 0; m < batch->width; m++)
            lanes[m] = stretch->inputs[ohp_min(m, batch->count - 1)][step * inputs + i];
        for (size_t m = 0; noisy && m < batch->width; m++) lanes[m] += input_noise_of(batch, m)->sigma * draw;
    }
}

static void store_states(const ohp_batch *batch, const double *values, const ohp_stretch *stretch,
                         size_t step) {
    const uint32_t *sensed = batch->structure->sensed;
    size_t features = batch->structure->features, width = batch->width;
    for (size_t m = 0; m < batch->count && stretch->states[m]; m++) {
        double *row = stretch->states[m] + step * stretch->state_stride;
        if (width == 1 && !sensed)
            memcpy(row, values, features * sizeof *row);
        else if (width == 1)
            batch->structure->site.kernels->dense->gather(values, sensed, features, row);
        else
            for (size_t f = 0; f < features; f++) row[f] = values[(sensed ? sensed[f] : f) * width + m];
    }
}

ohp_status ohp_batch_advance(ohp_batch *batch, const ohp_stretch *stretch, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    const ohp_structure *structure = batch->structure;
    bool noisy = false;
    for (size_t m = 0; m < batch->count; m++)
        noisy |=
            input_noise_of(batch, m)->sigma > 0 && ohp_noise_acts(input_noise_of(batch, m), stretch->phase);
    for (size_t step = 0; step < stretch->steps; step++, batch->step++) {
        const double *values = NULL;
        if (batch->step % 16 == 0) OHP_TRY(ohp_watch_check(structure->site.watch, error));
        load_input(batch, stretch, step, noisy);
        OHP_TRY(structure->kind->step(batch, stretch->phase, &values, error));
        store_states(batch, values, stretch, step);
    }
    return OHP_OK;
}

void ohp_batch_report(const ohp_batch *batch, size_t member, ohp_outcome *outcome) {
    if (batch->structure->kind->report) batch->structure->kind->report(batch, member, outcome);
}

ohp_status ohp_batch_archive(ohp_batch *batch, const ohp_archive *archive, ohp_error *error) {
    OHP_TRY(ohp_archive_count(archive, "step", &batch->step, error));
    OHP_TRY(ohp_archive_random(archive, "input_noise", &batch->input_noise, error));
    return batch->structure->kind->archive ? batch->structure->kind->archive(batch, archive, error) : OHP_OK;
}
