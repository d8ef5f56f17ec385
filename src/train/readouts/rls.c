/* Recursive least squares in its QR form: R = sqrt(forgetting) R before each row is folded in. The weights are
 * those of the textbook recursion from P = I / ridge, but rounding cannot make P indefinite. */
#include <math.h>

#include "train/readout.h"

/* Forgetting wears the penalty away, and directions that no row excites then become singular. */
static const double NEARLY_SINGULAR = 1e-12;

typedef struct {
    double forgetting, ridge;
} config;

static size_t squares(const void *values) {
    (void)values;
    return 3;
}

static ohp_status start(ohp_arena *arena, ohp_learner *learner, ohp_error *error) {
    const ohp_qr *qr = learner->qr;
    double *factor = learner->own = OHP_NEW(arena, double, qr->features * qr->stride);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < qr->features; i++)
        factor[i * qr->stride + i] = sqrt(ohp_penalty(learner, i, ((const config *)learner->config)->ridge));
    return OHP_OK;
}

OHP_VECTORISED static void fade(double *values, size_t count, double by) {
    for (size_t i = 0; by != 1 && i < count; i++) values[i] *= by;
}

static void learn(ohp_learner *learner, double *block, size_t rows) {
    const ohp_qr *qr = learner->qr;
    double root = sqrt(((const config *)learner->config)->forgetting), weight = 1;
    for (size_t i = rows; i-- > 0;) {
        fade(block + i * qr->stride, qr->stride, weight);
        weight *= root;
    }
    for (size_t i = 0; weight != 1 && i < qr->features; i++)
        fade((double *)learner->own + i * qr->stride + i, qr->stride - i, weight);
    ohp_qr_absorb(qr, learner->own, block, rows, 0);
}

static ohp_status finish(ohp_learner *learner, ohp_outcome *outcome, ohp_error *error) {
    (void)outcome;
    const ohp_qr *qr = learner->qr;
    const double *factor = learner->own;
    OHP_TRY(ohp_check_factor(qr, factor, error));
    for (size_t i = 1; i < qr->features; i++)
        if (fabs(factor[i * qr->stride + i]) <= NEARLY_SINGULAR * fabs(factor[0]))
            return ohp_solve_shortest(learner, factor, error);
    ohp_solve_exactly(qr, factor, learner->weights);
    return OHP_OK;
}

/* Row by row without the padding, which depends on the machine. */
static ohp_status archive(ohp_learner *learner, const ohp_archive *to, ohp_error *error) {
    const ohp_qr *qr = learner->qr;
    return ohp_archive_matrix(to, "factor", learner->own, qr->features, qr->features + qr->targets, qr->stride,
                              error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, forgetting), OHP_REAL, "1",
     "Each row counts this much less than the next, so about 1 / (1 - forgetting) rows are remembered.", 0, 1,
     OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(config, ridge), OHP_REAL, "1e-6",
     "The first penalty, on the constant too. It is forgotten like a row.", 0, 1e100,
     OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {0},
};

const ohp_readout ohp_rls = {
    {"rls", "Recursive least squares, which can go on learning and can forget.", PARAMS, sizeof(config)},
    squares,
    start,
    learn,
    finish,
    archive};
