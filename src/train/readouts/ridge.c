/* Ridge regression: least squares with the further rows sqrt(ridge) I, which leave out the constant. */
#include <float.h>
#include <math.h>

#include "numeric/gram.h"
#include "train/ridge_path.h"

enum { HELD_OUT_SHARE = 5 }; /* `auto` chooses on the last fifth of the rows */
/* The normal equations take half the work of QR, but rounding moves their solution by about eps x trace /
 * ridge. A large readout uses them for as long as that stays below the bound. */
enum { GRAM_FROM = 256 };
static const double GRAM_ERROR = 1e-5;
static const double ROUNDING = 1e-26; /* a mean squared error below this says nothing more */

typedef ohp_ridge_config config;

typedef struct {
    ohp_ridge_path path;
    bool is_penalised; /* from the start, as a ridge that waits on no row can be */
    ohp_gram *gram;    /* while it holds the rows, the factor is only scratch */
    double trace;
} state;

extern const ohp_readout ohp_ridge;

const ohp_ridge_config *ohp_ridge_keys(const ohp_choice *readout) {
    return readout->kind == &ohp_ridge.kind ? readout->config : NULL;
}

static size_t squares(const void *values) { return isnan(((const config *)values)->ridge) ? 3 : 2; }

static bool standardises(const config *c) {
    return c->standardise == OHP_UNSET ? isnan(c->ridge) : c->standardise;
}

static ohp_status start(ohp_arena *arena, ohp_learner *learner, ohp_error *error) {
    const ohp_qr *qr = learner->qr;
    const config *c = learner->config;
    state s = {.path = {.learner = learner}};
    if (learner->validation) {
        s.path.held_out = learner->rows / 2;
        s.path.folds = ohp_min(learner->validation->folds, s.path.held_out);
        *learner->validation = (ohp_validation){.folds = s.path.folds,
                                                .is_rough = learner->validation->is_rough,
                                                .ridge = learner->validation->ridge,
                                                .rows = s.path.held_out};
    } else if (isnan(c->ridge)) {
        s.path.held_out = ohp_max(1, learner->rows / HELD_OUT_SHARE);
        s.path.folds = 1;
    }
    s.is_penalised = !s.path.folds && !standardises(c);
    s.path.factors = OHP_NEW(arena, double, (s.path.folds + 1) * qr->features * qr->stride);
    s.path.residuals = OHP_NEW(arena, double, s.path.folds * qr->targets);
    if (s.is_penalised && c->ridge > 0 && qr->features >= GRAM_FROM && !learner->exempt)
        s.gram = ohp_gram_start(arena, qr);
    learner->own = OHP_KEEP(arena, s);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 1; s.is_penalised && i < qr->features; i++)
        s.path.factors[i * qr->stride + i] =
            sqrt(ohp_is_exempt(learner, i) ? learner->penalties[i - 1] : c->ridge);
    return OHP_OK;
}

/* Returns false, and leaves the earlier rows as a factor, once these rows would make the
 * normal equations unsafe. */
static bool add_to_normal_equations(const ohp_learner *learner, state *s, const double *block, size_t rows) {
    double ridge = ((const config *)learner->config)->ridge;
    bool begun = s->trace > 0;
    s->trace += ohp_gram_trace(learner->qr, block, rows);
    if (DBL_EPSILON * s->trace <= GRAM_ERROR * ridge) {
        ohp_gram_add(s->gram, block, rows);
        return true;
    }
    if (begun) ohp_gram_factor(s->gram, ridge, s->path.factors);
    s->gram = NULL;
    return false;
}

/* The first row after part i, where part 0 is never held out and the others are the folds. */
static size_t end_of_part(const ohp_ridge_path *path, size_t i) {
    return path->folds ? path->learner->rows - path->held_out + path->held_out * i / path->folds : SIZE_MAX;
}

static void learn(ohp_learner *learner, double *block, size_t rows) {
    const ohp_qr *qr = learner->qr;
    state *s = learner->own;
    if (s->gram && add_to_normal_equations(learner, s, block, rows)) return;
    for (size_t part = 0, row = learner->seen, end = row + rows; row < end; part++) {
        size_t count = ohp_min(end, ohp_max(row, end_of_part(&s->path, part))) - row;
        double *factor = s->path.factors + part * qr->features * qr->stride;
        if (count && part)
            ohp_qr_absorb_with_residual(qr, factor, block, count, s->path.residuals + (part - 1) * qr->targets);
        else if (count)
            ohp_qr_absorb(qr, factor, block, count, 0);
        row += count;
        block += count * qr->stride;
    }
}

static ohp_status validate(const ohp_ridge_path *path, double ridge, ohp_error *error) {
    ohp_validation *v = path->learner->validation;
    double targets = (double)path->learner->qr->targets, total = 0;
    OHP_TRY(ohp_ridge_path_validate(path, ridge, error));
    for (size_t fold = 0; fold < v->folds; fold++) {
        double rows = (double)(end_of_part(path, fold + 1) - end_of_part(path, fold));
        total += v->losses[fold];
        v->losses[fold] = log(v->losses[fold] / (targets * rows) + ROUNDING);
    }
    v->loss = log(total / (targets * (double)v->rows) + ROUNDING);
    return OHP_OK;
}

static ohp_status solve(const ohp_ridge_path *path, double ridge, double further, double *weights,
                        ohp_error *error) {
    OHP_TRY(ohp_ridge_path_penalise(path, ridge, further, error));
    ohp_solve_exactly(path->learner->qr, path->factor, weights);
    return OHP_OK;
}

ohp_status ohp_solve_with_further_ridge(const ohp_learner *learner, double further, double *weights,
                                        ohp_error *error) {
    OHP_SCRATCH(scratch);
    const config *c = learner->config;
    const state *s = learner->own;
    ohp_ridge_path path = s->path;
    OHP_TRY(ohp_ridge_path_start(&scratch, standardises(c), &path, error));
    return solve(&path, s->is_penalised ? NAN : c->ridge, further, weights, error);
}

static const ohp_metric RIDGE = {.name = "ridge",
                                 .label = "Chosen ridge",
                                 .max = INFINITY,
                                 .help =
                                     "The penalty that `auto` put on the last state, if there is one target."};

static ohp_status finish(ohp_learner *learner, ohp_outcome *outcome, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_qr *qr = learner->qr;
    const config *c = learner->config;
    const state *s = learner->own;
    ohp_ridge_path path = s->path;
    if (s->gram) ohp_gram_factor(s->gram, c->ridge, path.factors);
    for (size_t part = 0; part <= path.folds; part++)
        OHP_TRY(ohp_check_factor(qr, path.factors + part * qr->features * qr->stride, error));
    if (c->ridge == 0 && !path.folds) return ohp_solve_shortest(learner, path.factors, error);
    if (s->is_penalised) {
        ohp_solve_exactly(qr, path.factors, learner->weights);
        return OHP_OK;
    }
    OHP_TRY(ohp_ridge_path_start(&scratch, standardises(c), &path, error));
    if (learner->validation) return validate(&path, c->ridge, error);
    if (!path.folds) return solve(&path, c->ridge, 0, learner->weights, error);
    double chosen = 0;
    OHP_TRY(ohp_ridge_path_choose(&path, &chosen, error));
    if (outcome && qr->targets == 1) ohp_outcome_score(outcome, RIDGE, chosen * path.scales[qr->features - 1]);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, ridge), .type = OHP_REAL, .fallback = "auto",
     .help = "The penalty on the squared weights, against the summed squared error. Auto picks a power of ten "
             "for each target on the last fifth of the training rows, then fits on all of them. For a free run "
             "it picks by free runs there.",
     .max = 1e100, .flags = OHP_PER_MEMBER, .words = OHP_WORDS("auto")},
    {OHP_KEY(config, standardise), .type = OHP_WORD,
     .help = "Multiplies the ridge by the variance of the states, for each unit that they have, so that no "
             "unit matters. By default true if the ridge is auto, and false if it is a number.",
     .flags = OHP_PER_MEMBER, .words = OHP_WORDS("false", "true")},
    {0},
};

const ohp_readout ohp_ridge = {
    .kind = {.name = "ridge",
             .help = "Ridge regression. The constant is not penalised.",
             .params = PARAMS,
             .size = sizeof(config),
             .metrics = OHP_METRICS(&RIDGE)},
    .squares = squares,
    .start = start,
    .learn = learn,
    .finish = finish,
};
