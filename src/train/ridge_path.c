#include "train/ridge_path.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "train/scales.h"

/* The ridges that are tried are powers of ten, down from the features' total variance: step i is 10^(top - i).
 * From NEAR_ROUNDING on, weights begin to fit the rounding of the states, which can win a little by luck. Only
 * a model's validation, which has several folds, goes far beyond. */
enum { NEAR_ROUNDING = 22, USUAL_STEPS = 28, STEPS = 36 };
/* How many steps past the best to look before giving up. */
enum { PATIENCE = 6, PATIENCE_NEAR_A_GUESS = 2 };
/* A smaller ridge must lower the error by this factor: near a tie, the larger is safer, above all in a model
 * that may be fed its own outputs. */
static const double CLEARLY = 0.998, CLEARLY_FOR_A_MODEL = 0.99, CLEARLY_NEAR_ROUNDING = 0.8,
                    CLEARLY_IN_A_NOISY_LOSS = 0.5;

double ohp_shift_ridge(double ridge, int decades) {
    char text[32];
    snprintf(text, sizeof text, "%.12g", ridge * pow(10, decades));
    return strtod(text, NULL);
}

static double *factor_of(const ohp_ridge_path *path, size_t part) {
    return path->factors + part * path->learner->qr->features * path->learner->qr->stride;
}

ohp_status ohp_ridge_path_start(ohp_arena *arena, bool standardise, ohp_ridge_path *path, ohp_error *error) {
    const ohp_qr *qr = path->learner->qr;
    double *scales = OHP_NEW(arena, double, qr->features);
    path->scales = scales;
    path->factor = OHP_NEW(arena, double, qr->features * qr->stride);
    path->block = OHP_NEW(arena, double, OHP_BLOCK_ROWS * qr->stride);
    path->penalties = OHP_NEW(arena, double, qr->features);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < qr->features; i++) scales[i] = 1;
    if (standardise) ohp_unit_variances(qr, path->learner->starts_unit, path->factors, path->folds + 1, scales);
    return OHP_OK;
}

ohp_status ohp_ridge_path_penalise(const ohp_ridge_path *path, double ridge, double further, ohp_error *error) {
    const ohp_learner *learner = path->learner;
    const ohp_qr *qr = learner->qr;
    path->penalties[0] = 0;
    for (size_t i = 1; i < qr->features; i++) {
        double own = isnan(ridge)                ? 0
                     : ohp_is_exempt(learner, i) ? learner->penalties[i - 1]
                                                 : ridge * path->scales[i];
        path->penalties[i] = own + further * path->scales[i];
    }
    memcpy(path->factor, path->factors, qr->features * qr->stride * sizeof *path->factor);
    return ohp_qr_penalise(qr, path->factor, path->penalties, path->block, learner->progress, error);
}

typedef struct {
    const ohp_ridge_path *path;
    double top;     /* the ridge of step 0 */
    size_t choices; /* one for each target, or one for all */
    bool tried[STEPS];
    double by_fold[STEPS][OHP_MOST_FOLDS]; /* summed over the targets */
    double *errors;                        /* per step and choice, summed over the folds */
    double *weights, *fitted;              /* scratch */
} ridge_search;

static double ridge_at(const ridge_search *s, size_t step) { return ohp_shift_ridge(s->top, -(int)step); }

/* The squared error on a fold with the factor [R | Z] is |R w - Z|^2, plus its residual. */
static void add_fold_errors(ridge_search *s, size_t step, size_t fold) {
    const ohp_qr *qr = s->path->learner->qr;
    const double *held = factor_of(s->path, fold + 1);
    size_t padded = ohp_padded_targets(qr);
    ohp_apply_weights(qr, s->weights, held, qr->features, s->fitted);
    for (size_t k = 0; k < qr->targets; k++) {
        double squares = s->path->residuals[fold * qr->targets + k];
        for (size_t i = 0; i < qr->features; i++)
            squares += pow(s->fitted[i * padded + k] - held[i * qr->stride + qr->features + k], 2);
        s->errors[step * s->choices + k % s->choices] += isnan(squares) ? INFINITY : squares;
        s->by_fold[step][fold] += isnan(squares) ? INFINITY : squares;
    }
}

static ohp_status try_step(ridge_search *s, size_t step, ohp_error *error) {
    if (step >= (s->path->learner->validation ? STEPS : USUAL_STEPS) || s->tried[step]) return OHP_OK;
    const ohp_ridge_path *path = s->path;
    const ohp_learner *learner = path->learner;
    s->tried[step] = true;
    OHP_TRY(ohp_ridge_path_penalise(path, ridge_at(s, step), 0, error));
    for (size_t fold = 0; fold < path->folds; fold++) {
        if (fold)
            OHP_TRY(ohp_qr_merge(learner->qr, path->factor, factor_of(path, fold), path->block,
                                 learner->progress, error));
        ohp_solve_exactly(learner->qr, path->factor, s->weights);
        if (!learner->loss) add_fold_errors(s, step, fold);
    }
    if (!learner->loss) return OHP_OK;
    return learner->loss(learner->loss_context, s->weights, path->held_out, s->errors + step, error);
}

static size_t best_step(const ridge_search *s, size_t choice) {
    const ohp_learner *learner = s->path->learner;
    double clearly = learner->loss         ? CLEARLY_IN_A_NOISY_LOSS
                     : learner->validation ? CLEARLY_FOR_A_MODEL
                                           : CLEARLY,
           least = INFINITY;
    size_t best = STEPS;
    for (size_t step = 0; step < STEPS; step++) {
        double error = s->errors[step * s->choices + choice];
        double needed = fmin(clearly, step < NEAR_ROUNDING ? 1 : CLEARLY_NEAR_ROUNDING);
        if (s->tried[step] && (best == STEPS || error < needed * least)) best = step, least = error;
    }
    return best;
}

static size_t deepest_best_step(const ridge_search *s) {
    size_t deepest = 0;
    for (size_t k = 0; k < s->choices; k++) deepest = ohp_max(deepest, best_step(s, k));
    return deepest;
}

/* Every second step, down from `start` and then up, until none has gained for a while. Then the steps beside
 * the best. */
static ohp_status try_steps(ridge_search *s, size_t start, size_t patience, ohp_error *error) {
    OHP_TRY(try_step(s, start, error));
    for (size_t step = start + 2; step < STEPS && step <= deepest_best_step(s) + patience; step += 2)
        OHP_TRY(try_step(s, step, error));
    for (size_t step = start; step >= 2 && step - 2 + patience >= best_step(s, 0); step -= 2)
        OHP_TRY(try_step(s, step - 2, error));
    const ohp_validation *v = s->path->learner->validation;
    for (size_t k = 0; k < s->choices && !(v && v->is_rough); k++) {
        size_t centre = best_step(s, k);
        if (centre % 2 != start % 2) continue;
        if (centre) OHP_TRY(try_step(s, centre - 1, error));
        OHP_TRY(try_step(s, centre + 1, error));
    }
    return OHP_OK;
}

/* The first power of ten above the summed squares of the penalised features, about their means. */
static double largest_ridge(const ohp_ridge_path *path) {
    const ohp_learner *learner = path->learner;
    const ohp_qr *qr = learner->qr;
    double total = 0, *variances = path->penalties;
    ohp_unit_variances(qr, learner->starts_unit, path->factors, path->folds + 1, variances);
    for (size_t i = 1 + learner->exempt; i < qr->features; i++) total += variances[i] / path->scales[i];
    return pow(10, ceil(log10(fmax(total * (double)learner->rows, 1e-270))));
}

static ohp_status start_search(ohp_arena *arena, const ohp_ridge_path *path, ridge_search *s,
                               ohp_error *error) {
    const ohp_learner *learner = path->learner;
    size_t size = learner->qr->features * ohp_padded_targets(learner->qr);
    size_t choices = learner->loss || learner->validation ? 1 : learner->qr->targets;
    *s = (ridge_search){.path = path,
                        .top = largest_ridge(path),
                        .choices = choices,
                        .errors = OHP_NEW(arena, double, STEPS *choices),
                        .weights = OHP_NEW(arena, double, size),
                        .fitted = OHP_NEW(arena, double, size)};
    return ohp_arena_check(arena, error);
}

ohp_status ohp_ridge_path_choose(const ohp_ridge_path *path, double *chosen, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_learner *learner = path->learner;
    const ohp_qr *qr = learner->qr;
    ridge_search s;
    size_t padded = ohp_padded_targets(qr), *best = OHP_NEW(&scratch, size_t, qr->targets);
    OHP_TRY(start_search(&scratch, path, &s, error));
    OHP_TRY(
        try_steps(&s, 0, learner->loss ? STEPS : PATIENCE, error)); /* free runs can be equally lost for long */
    for (size_t k = 0; k < qr->targets; k++) best[k] = best_step(&s, k % s.choices);
    for (size_t fold = 1; fold <= path->folds; fold++)
        OHP_TRY(ohp_qr_merge(qr, path->factors, factor_of(path, fold), path->block, learner->progress, error));
    for (size_t step = 0; step < STEPS; step++) {
        for (size_t k = 0, solved = 0; k < qr->targets; k++) {
            if (best[k] != step) continue;
            if (!solved++) {
                OHP_TRY(ohp_ridge_path_penalise(path, ridge_at(&s, step), 0, error));
                ohp_solve_exactly(qr, path->factor, s.weights);
            }
            for (size_t i = 0; i < qr->features; i++)
                learner->weights[i * padded + k] = s.weights[i * padded + k];
        }
    }
    *chosen = ridge_at(&s, best[0]);
    return OHP_OK;
}

ohp_status ohp_ridge_path_validate(const ohp_ridge_path *path, double ridge, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_validation *v = path->learner->validation;
    ridge_search s;
    OHP_TRY(start_search(&scratch, path, &s, error));
    if (!isnan(ridge)) {
        s.top = ridge;
        OHP_TRY(try_step(&s, 0, error));
    } else if (v->ridge > 0) {
        OHP_TRY(try_steps(&s, (size_t)ohp_clamp(round(log10(s.top / v->ridge)), 0, STEPS - 1),
                          PATIENCE_NEAR_A_GUESS, error));
    } else {
        OHP_TRY(try_steps(&s, 0, PATIENCE, error));
    }
    size_t best = best_step(&s, 0);
    v->ridge = ridge_at(&s, best);
    for (size_t fold = 0; fold < path->folds; fold++) v->losses[fold] = s.by_fold[best][fold];
    return OHP_OK;
}
