/* Least mean squares: w += rate (y - x w) x' for each row, over |x|^2 if normalised. */
#include <math.h>

#include "numeric/lapack.h"
#include "train/readout.h"

typedef struct {
    double rate;
    bool normalise;
} config;

static size_t squares(const void *values) {
    (void)values;
    return 0;
}

static ohp_status start(ohp_arena *arena, ohp_learner *learner, ohp_error *error) {
    learner->own = OHP_NEW(arena, double, learner->qr->features); /* one target's weights, side by side */
    return ohp_arena_check(arena, error);
}

static void learn(ohp_learner *learner, double *block, size_t rows) {
    const config *c = learner->config;
    const ohp_qr *qr = learner->qr;
    size_t features = qr->features, padded = ohp_padded_targets(qr);
    double *w = learner->own, rates[OHP_BLOCK_ROWS];
    for (size_t t = 0; t < rows; t++)
        rates[t] =
            c->rate / (c->normalise ? ohp_dot(block + t * qr->stride, block + t * qr->stride, features) : 1);
    for (size_t k = 0; k < qr->targets; k++) {
        for (size_t i = 0; i < features; i++) w[i] = learner->weights[i * padded + k];
        for (size_t t = 0; t < rows; t++) {
            const double *x = block + t * qr->stride;
            ohp_add_multiple(rates[t] * (x[features + k] - ohp_dot(x, w, features)), x, features, w);
        }
        for (size_t i = 0; i < features; i++) learner->weights[i * padded + k] = w[i];
    }
}

static ohp_status finish(ohp_learner *learner, ohp_outcome *outcome, ohp_error *error) {
    (void)outcome;
    for (size_t k = 0; k < learner->qr->targets; k++)
        if (!(fabs(learner->weights[k]) < 1e100))
            return ohp_fail(error, OHP_FAILED, "the weights diverged in training; lower readout.rate");
    return OHP_OK;
}

/* The weights are all that it has. */
static ohp_status archive(ohp_learner *learner, const ohp_archive *to, ohp_error *error) {
    (void)learner, (void)to, (void)error;
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, rate), OHP_REAL, "0.5",
     "The size of each step. If normalised, any rate below 2 is stable.", 0, 2, OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(config, normalise), OHP_FLAG, "true", "Divides each step by the squared length of its row."},
    {0},
};

const ohp_readout ohp_lms = {{"lms",
                              "Least mean squares: one cheap gradient step per row. It can go on learning.",
                              PARAMS, sizeof(config)},
                             squares,
                             start,
                             learn,
                             finish,
                             archive};
