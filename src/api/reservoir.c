#include "api/reservoir.h"

#include <stdlib.h>

#include "api/call.h"
#include "model/fit/training_data.h"

ohp_status ohp_reservoir_bind(const ohp_spec *spec, const ohp_options *options, ohp_reservoir **reservoir,
                              ohp_error *error) {
    ohp_reservoir *r = *reservoir = calloc(1, sizeof *r);
    if (!r) return ohp_out_of_memory(error);
    if (options) r->options = *options;
    r->progress.options = &r->options;
    OHP_TRY(ohp_study_bind_reservoir(&r->arena, spec, r->options.encoding, &r->binding, error));
    r->choice = ((const ohp_study_config *)r->binding.config)->reservoir;
    return OHP_OK;
}

ohp_status ohp_reservoir_build(ohp_reservoir *r, size_t inputs, ohp_error *error) {
    const ohp_study_config *config = r->binding.config;
    if (!inputs) return ohp_fail(error, OHP_BAD_INPUT, "a reservoir needs at least one input");
    r->pool = ohp_pool_create(ohp_thread_count(&r->options));
    ohp_setup setup = {
        .seed = {.seed = (uint64_t)config->seed}, .inputs = inputs, .pool = r->pool, .progress = &r->progress};
    OHP_TRY(ohp_kernels_choose(&setup.kernels, error));
    if (ohp_structure_build(&r->arena, &config->reservoir, &setup, &r->structure, error) ||
        ohp_batch_start(&r->arena, &r->structure, &r->choice, 1, &r->batch, error))
        return ohp_binding_locate(&r->binding, error);
    return OHP_OK;
}

ohp_status ohp_reservoir_create(const ohp_spec *spec, size_t inputs, const ohp_options *options,
                                ohp_reservoir **reservoir, ohp_error *error) {
    OHP_PUBLIC_CALL;
    if (!ohp_reservoir_bind(spec, options, reservoir, error) && !ohp_reservoir_build(*reservoir, inputs, error))
        return OHP_OK;
    ohp_reservoir_free(*reservoir);
    *reservoir = NULL;
    return error->status;
}

size_t ohp_reservoir_features(const ohp_reservoir *reservoir) { return reservoir->structure.features; }

/* A long call shows its progress, unless it is part of a simulation that shows its own. */
static ohp_status advance_in_blocks(ohp_reservoir *r, const double *inputs, size_t steps, double *states,
                                    ohp_error *error) {
    enum { BLOCK = 256 };
    size_t features = r->structure.features, channels = r->structure.setup.inputs;
    bool counted = steps > BLOCK && !r->progress.total;
    ohp_status status = OHP_OK;
    for (size_t t = 0; t < steps && status == OHP_OK; t += BLOCK) {
        if (counted) r->progress.done = t, r->progress.total = steps;
        ohp_stretch block = {.steps = ohp_min(BLOCK, steps - t),
                             .phase = OHP_ALWAYS,
                             .inputs = {inputs + t * channels},
                             .states = {states ? states + t * features : NULL},
                             .state_stride = features};
        status = ohp_batch_advance(&r->batch, &block, error);
    }
    if (counted) r->progress.done = r->progress.total = 0;
    return status;
}

ohp_status ohp_reservoir_advance(ohp_reservoir *r, const double *inputs, size_t steps, double *states,
                                 ohp_error *error) {
    OHP_TRY(ohp_check_inputs(inputs, steps, r->structure.setup.inputs, error));
    ohp_pool_notice_fork(r->pool);
    OHP_TRY(advance_in_blocks(r, inputs, steps, states, error));
    size_t row = states ? ohp_first_bad_state(states, steps, r->structure.features) : steps;
    if (row == steps) return OHP_OK;
    return ohp_fail(error, OHP_FAILED, "the states diverged at row %zu", r->batch.step - steps + row + 1);
}

void ohp_reservoir_free(ohp_reservoir *reservoir) {
    if (!reservoir) return;
    ohp_pool_free(reservoir->pool);
    ohp_arena_free(&reservoir->arena);
    free(reservoir);
}
