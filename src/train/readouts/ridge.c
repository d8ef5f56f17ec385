/* Ridge regression: least squares with the further rows sqrt(ridge) I, which leave out the constant. */
#include <float.h>
#include <math.h>

#include "numeric/gram.h"
#include "train/readout.h"

/* `auto` tries powers of ten, down from the states' total variance, on the last fifth of the training rows. */
enum { HELD_OUT_SHARE = 5, RUNGS = 27, PATIENCE = 6 };
/* A smaller penalty must be better by this factor: near a tie, the larger is safer. A judge's loss is noisier.
 */
static const double CLEARLY = 0.99, CLEARLY_WHEN_JUDGED = 0.5;
/* The normal equations take half the work of QR, but rounding moves their solution by about eps x trace /
 * ridge. A large readout uses them for as long as that stays below the bound. */
enum { GRAM_FROM = 256 };
static const double GRAM_ERROR = 1e-5;

typedef struct {
    double ridge;
} config;

typedef struct {
    double *fit, *held; /* factors of the earlier and the held-out rows; the second only for `auto` */
    ohp_gram *gram;     /* while it holds the rows, `fit` is only scratch */
    double trace;
} factors;

extern const ohp_readout ohp_ridge;

static double ridge_of(const void *values) { return ((const config *)values)->ridge; }
static size_t squares(const void *values) { return isnan(ridge_of(values)) ? 3 : 2; }

bool ohp_readout_is_automatic(const ohp_choice *readout) {
    return readout->kind == &ohp_ridge.kind && isnan(ridge_of(readout->config));
}

const double *ohp_ridge_factor(const ohp_learner *learner) { return ((const factors *)learner->own)->fit; }

static ohp_status start(ohp_arena *arena, ohp_learner *learner, ohp_error *error) {
    const ohp_qr *qr = learner->qr;
    size_t size = qr->features * qr->stride;
    double ridge = ridge_of(learner->config);
    factors f = {OHP_NEW(arena, double, size), isnan(ridge) ? OHP_NEW(arena, double, size) : NULL};
    if (ridge > 0 && qr->features >= GRAM_FROM && !learner->exempt) f.gram = ohp_gram_start(arena, qr);
    learner->own = ohp_copy(arena, &f, 1, sizeof f);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 1; !f.held && i < qr->features; i++)
        f.fit[i * qr->stride + i] = sqrt(ohp_penalty(learner, i, ridge));
    return OHP_OK;
}

/* Returns false, and leaves the earlier rows as a factor, once these rows would make the normal equations
 * unsafe. */
static bool learn_quickly(const ohp_learner *learner, factors *f, const double *block, size_t rows) {
    bool begun = f->trace > 0;
    f->trace += ohp_gram_trace(learner->qr, block, rows);
    if (DBL_EPSILON * f->trace <= GRAM_ERROR * ridge_of(learner->config)) {
        ohp_gram_add(f->gram, block, rows);
        return true;
    }
    if (begun) ohp_gram_factor(f->gram, ridge_of(learner->config), f->fit);
    f->gram = NULL;
    return false;
}

static size_t held_out(const ohp_learner *learner) { return ohp_max(1, learner->rows / HELD_OUT_SHARE); }

static void learn(ohp_learner *learner, double *block, size_t rows) {
    factors *f = learner->own;
    if (f->gram && learn_quickly(learner, f, block, rows)) return;
    size_t split = f->held ? learner->rows - held_out(learner) : SIZE_MAX;
    size_t early = learner->seen < split ? ohp_min(rows, split - learner->seen) : 0;
    if (early) ohp_qr_absorb(learner->qr, f->fit, block, early, 0);
    if (early < rows) ohp_qr_absorb(learner->qr, f->held, block + early * learner->qr->stride, rows - early, 0);
}

typedef struct {
    const ohp_learner *learner;
    const factors *factors;
    ohp_ladder ladder;
    double *weights, *fitted; /* scratch */
    double top;               /* the exponent of rung 0 */
    double *errors;           /* per rung and target; NaN until tried */
    size_t *best;             /* each target's rung */
} search;

static double ridge_at(const search *s, size_t rung) { return pow(10, s->top - (double)rung); }

static ohp_status solve_at(const search *s, size_t rung, ohp_error *error) {
    return ohp_ladder_solve(&s->ladder, s->factors->fit, ridge_at(s, rung), s->weights, error);
}

/* The held-out error is |R w - Z|^2 on that factor, plus a part that no weights can change. */
static void find_held_out_errors(const search *s, double *errors) {
    const ohp_qr *qr = s->learner->qr;
    size_t padded = ohp_padded_targets(qr);
    const double *held = s->factors->held;
    ohp_apply_weights(qr, s->weights, held, qr->stride, qr->features, s->fitted);
    for (size_t k = 0; k < qr->targets; k++) {
        errors[k] = 0;
        for (size_t i = 0; i < qr->features; i++)
            errors[k] += pow(s->fitted[i * padded + k] - held[i * qr->stride + qr->features + k], 2);
    }
}

static ohp_status try_rung(const search *s, size_t rung, ohp_error *error) {
    const ohp_learner *learner = s->learner;
    size_t targets = learner->qr->targets;
    double *errors = s->errors + rung * targets, clearly = learner->judge ? CLEARLY_WHEN_JUDGED : CLEARLY;
    if (!isnan(errors[0])) return OHP_OK;
    OHP_TRY(solve_at(s, rung, error));
    if (learner->judge)
        OHP_TRY(learner->judge(learner->judging, s->weights, held_out(learner), errors, error));
    else
        find_held_out_errors(s, errors);
    for (size_t k = 0; k < targets; k++) {
        if (learner->judge) errors[k] = errors[0];
        if (errors[k] < (rung > s->best[k] ? clearly : 1) * s->errors[s->best[k] * targets + k])
            s->best[k] = rung;
    }
    return OHP_OK;
}

/* Every second rung until no target has gained for a while, and then the rungs beside the best. */
static ohp_status choose_rungs(const search *s, ohp_error *error) {
    size_t targets = s->learner->qr->targets;
    for (size_t i = 0; i < RUNGS * targets; i++) s->errors[i] = NAN;
    size_t patience = s->learner->judge ? RUNGS : PATIENCE; /* free runs can be equally lost over many rungs */
    for (size_t rung = 0, deepest = 0; rung < RUNGS && rung <= deepest + patience; rung += 2) {
        OHP_TRY(try_rung(s, rung, error));
        for (size_t k = 0; k < targets; k++) deepest = ohp_max(deepest, s->best[k]);
    }
    for (size_t k = 0; k < targets; k++) {
        size_t centre = s->best[k];
        if (centre % 2) continue;
        if (centre > 0) OHP_TRY(try_rung(s, centre - 1, error));
        if (centre + 1 < RUNGS) OHP_TRY(try_rung(s, centre + 1, error));
    }
    return OHP_OK;
}

static const ohp_metric RIDGE = {.name = "ridge",
                                 .label = "Chosen ridge",
                                 .max = INFINITY,
                                 .help = "The penalty that `auto` chose, if there is one target."};

static ohp_status finish_auto(ohp_learner *learner, ohp_outcome *outcome, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_qr *qr = learner->qr;
    const factors *f = learner->own;
    size_t padded = ohp_padded_targets(qr);
    double variance = fmax(ohp_qr_variance(qr, f->fit, 1), 1e-270);
    search s = {learner,
                f,
                ohp_ladder_start(&scratch, learner),
                OHP_NEW(&scratch, double, qr->features *padded),
                OHP_NEW(&scratch, double, qr->features *padded),
                floor(log10(variance)),
                OHP_NEW(&scratch, double, RUNGS * qr->targets),
                OHP_NEW(&scratch, size_t, qr->targets)};
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(ohp_check_factor(qr, f->held, error));
    OHP_TRY(choose_rungs(&s, error));
    OHP_TRY(ohp_qr_merge(qr, f->fit, f->held, s.ladder.block, learner->watch, error));
    for (size_t rung = 0; rung < RUNGS; rung++) {
        for (size_t k = 0, solved = 0; k < qr->targets; k++) {
            if (s.best[k] != rung) continue;
            if (!solved++) OHP_TRY(solve_at(&s, rung, error));
            for (size_t i = 0; i < qr->features; i++)
                learner->weights[i * padded + k] = s.weights[i * padded + k];
        }
    }
    if (qr->targets == 1) ohp_outcome_score(outcome, RIDGE, ridge_at(&s, s.best[0]));
    return OHP_OK;
}

static ohp_status finish(ohp_learner *learner, ohp_outcome *outcome, ohp_error *error) {
    const factors *f = learner->own;
    if (f->gram) ohp_gram_factor(f->gram, ridge_of(learner->config), f->fit);
    OHP_TRY(ohp_check_factor(learner->qr, f->fit, error));
    if (f->held) return finish_auto(learner, outcome, error);
    if (ridge_of(learner->config) == 0) return ohp_solve_shortest(learner, f->fit, error);
    ohp_solve_exactly(learner->qr, f->fit, learner->weights);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, ridge), OHP_REAL, "auto",
     "The penalty on the squared weights, against the summed squared error. Auto picks a power of ten for each "
     "target on the last fifth of the training rows, then fits on all of them. For a free run it judges by "
     "free runs there.",
     0, 1e100, OHP_PER_MEMBER, .words = OHP_WORDS("auto")},
    {0},
};

const ohp_readout ohp_ridge = {{"ridge", "Ridge regression. The constant is not penalised.", PARAMS,
                                sizeof(config), .metrics = OHP_METRICS(&RIDGE)},
                               squares,
                               start,
                               learn,
                               finish};
