/* Least mean squares: w += rate (y - x w) x' for each row, over |x|^2 if normalised. */
#include <math.h>

#include "readout/readout.h"

typedef struct {
    double rate;
    bool normalise;
} config;

static size_t squares(const void *values) {
    (void)values;
    return 0;
}

static ohp_status start(ohp_arena *arena, ohp_learner *learner, ohp_error *error) {
    (void)learner;
    return ohp_arena_check(arena, error);
}

static void learn(ohp_learner *learner, double *block, size_t rows) {
    const config *c = learner->config;
    const ohp_qr *qr = learner->qr;
    size_t features = qr->features, padded = ohp_padded_targets(qr);
    for (const double *x = block; x < block + rows * qr->stride; x += qr->stride) {
        double power = 0;
        for (size_t i = 0; i < features; i++) power += x[i] * x[i];
        for (size_t k = 0; k < qr->targets; k++) {
            double *w = learner->weights + k, miss = x[features + k];
            for (size_t i = 0; i < features; i++) miss -= x[i] * w[i * padded];
            double gain = c->rate * miss / (c->normalise ? power : 1);
            for (size_t i = 0; i < features; i++) w[i * padded] += gain * x[i];
        }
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
