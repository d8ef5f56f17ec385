#include "task/free_run_loss.h"

#include <math.h>
#include <string.h>

static const double LOST = 1e12;

/* Replays the training inputs, and keeps the twin's state at the start of each stretch. */
static ohp_status prepare(ohp_rehearsal *r, size_t held_out, ohp_error *error) {
    const ohp_problem *problem = r->trials->problem;
    r->twin = OHP_NEW(&r->twin_arena, ohp_batch, 1);
    r->row = OHP_NEW(&r->arena, double, r->qr->features);
    r->predicted = OHP_NEW(&r->arena, double, ohp_padded_targets(r->qr));
    r->length = ohp_min(problem->keys.ahead ? (size_t)problem->keys.ahead : problem->test, (held_out + 1) / 2);
    OHP_TRY(ohp_arena_check(&r->twin_arena, error));
    OHP_TRY(ohp_batch_start(&r->twin_arena, r->trials->structure, &r->trials->reservoirs[r->member], 1, r->twin,
                            error));
    for (size_t i = 0; i < OHP_REHEARSALS; i++) {
        size_t done = r->twin->step;
        r->starts[i] =
            problem->washout + problem->train - held_out + (held_out - r->length) * i / (OHP_REHEARSALS - 1);
        OHP_TRY(ohp_batch_advance(
            r->twin,
            &(ohp_stretch){r->starts[i] - done, OHP_TRAINING, {problem->inputs + done * problem->input_count}},
            error));
        r->snapshots[i] = ohp_arena_snapshot(&r->arena, &r->twin_arena);
    }
    return ohp_arena_check(&r->arena, error);
}

static ohp_status run_free(const ohp_rehearsal *r, size_t start, const double *weights, double *loss,
                           ohp_error *error) {
    const ohp_problem *problem = r->trials->problem;
    size_t channels = problem->input_count, features = r->qr->features;
    size_t seen_inputs = features - 1 - r->trials->structure->features;
    r->row[0] = 1;
    memcpy(r->predicted, problem->inputs + start * channels, channels * sizeof *r->predicted);
    for (size_t t = start; t < start + r->length && *loss < LOST; t++) {
        memcpy(r->row + 1, r->predicted, seen_inputs * sizeof *r->row);
        OHP_TRY(ohp_batch_advance(
            r->twin, &(ohp_stretch){1, OHP_TRAINING, {r->predicted}, {r->row + 1 + seen_inputs}}, error));
        ohp_apply_weights(r->qr, weights, r->row, 0, 1, r->predicted);
        for (size_t k = 0; k < channels; k++)
            *loss += pow(r->predicted[k] - problem->targets[t * channels + k], 2);
    }
    return OHP_OK;
}

ohp_status ohp_rehearse(void *context, const double *weights, size_t held_out, double *loss, ohp_error *error) {
    ohp_rehearsal *r = context;
    if (!r->twin) OHP_TRY(prepare(r, held_out, error));
    *loss = 0;
    for (size_t i = 0; i < OHP_REHEARSALS; i++) {
        ohp_arena_restore(&r->twin_arena, r->snapshots[i]);
        OHP_TRY(run_free(r, r->starts[i], weights, loss, error));
    }
    *loss = fmin(*loss, LOST);
    return OHP_OK;
}
