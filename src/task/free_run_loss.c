#include "task/free_run_loss.h"

#include <math.h>

static const double LOST = 1e12;

/* Replays the training inputs, and keeps the state at the start of each stretch. */
static ohp_status prepare(ohp_free_runs *r, size_t held_out, ohp_error *error) {
    const ohp_problem *problem = r->problem;
    r->copy = OHP_NEW(&r->arena, ohp_trainer, 1);
    r->length = ohp_min(problem->keys.ahead ? (size_t)problem->keys.ahead : problem->test, (held_out + 1) / 2);
    OHP_TRY(ohp_arena_check(&r->arena, error));
    OHP_TRY(ohp_trainer_start(&r->arena, &r->state_arena, &r->member, r->copy, error));
    ohp_examples inputs_only = {
        .input_count = problem->input_count, .washout = SIZE_MAX, .inputs = problem->inputs};
    for (size_t i = 0; i < OHP_FREE_RUNS; i++) {
        r->starts[i] =
            problem->washout + problem->train - held_out + (held_out - r->length) * i / (OHP_FREE_RUNS - 1);
        OHP_TRY(ohp_trainer_learn(r->copy, &inputs_only, r->copy->state->steps, r->starts[i], NULL, error));
        r->snapshots[i] = ohp_arena_snapshot(&r->arena, &r->state_arena);
    }
    return ohp_arena_check(&r->arena, error);
}

static ohp_status run_free(const ohp_free_runs *r, size_t start, const double *weights, double *loss,
                           ohp_error *error) {
    const ohp_problem *problem = r->problem;
    ohp_trainer *copy = r->copy;
    size_t channels = problem->input_count;
    ohp_steps step = {.steps = 1, .phase = OHP_TRAINING, .inputs = problem->inputs + start * channels};
    for (size_t t = start; t < start + r->length && *loss < LOST; t++, step.inputs = copy->outputs) {
        OHP_TRY(ohp_trainer_observe(copy, &step, error));
        ohp_apply_weights(&copy->qr, weights, copy->rows[0], 1, copy->outputs);
        for (size_t k = 0; k < channels; k++) {
            double miss = copy->outputs[k] - problem->targets[t * channels + k];
            if (!isnan(problem->targets[t * channels + k])) *loss += miss * miss;
        }
    }
    return OHP_OK;
}

ohp_status ohp_free_run_loss(void *context, const double *weights, size_t held_out, double *loss,
                             ohp_error *error) {
    ohp_free_runs *r = context;
    if (!r->copy) OHP_TRY(prepare(r, held_out, error));
    *loss = 0;
    for (size_t i = 0; i < OHP_FREE_RUNS; i++) {
        ohp_arena_restore(&r->state_arena, r->snapshots[i]);
        OHP_TRY(run_free(r, r->starts[i], weights, loss, error));
    }
    *loss = fmin(*loss, LOST);
    return OHP_OK;
}
