/* Least mean squares: w += rate (y - x w) x' for each row, over |x|^2 if normalised. */
#include <math.h>

#include "numeric/lapack.h"
#include "train/readout.h"
#include "train/scales.h"

static const double AUTOMATIC_RATE = 0.5;

typedef struct {
    double rate;
    bool normalise;
} config;

typedef struct {
    double *column;              /* scratch for a number per feature */
    double *scales, *directions; /* with `auto`: each feature's mean square, and a block's rows over those */
} state;

static size_t squares(const void *values) {
    (void)values;
    return 0;
}

static bool is_automatic(const ohp_learner *learner) { return isnan(((const config *)learner->config)->rate); }

static ohp_status start(ohp_arena *arena, ohp_learner *learner, ohp_error *error) {
    const ohp_qr *qr = learner->qr;
    state s = {.column = OHP_NEW(arena, double, qr->features),
               .scales = OHP_NEW(arena, double, qr->features),
               .directions =
                   is_automatic(learner) ? OHP_NEW(arena, double, OHP_BLOCK_ROWS * qr->stride) : NULL};
    learner->own = OHP_KEEP(arena, s);
    return ohp_arena_check(arena, error);
}

/* Learning on x / sqrt(scale) is the same as stepping along x / scale. */
OHP_VECTORISED static void find_directions(const ohp_learner *learner, const double *block, size_t rows) {
    const ohp_qr *qr = learner->qr;
    const state *s = learner->own;
    double *inverse = s->column;
    ohp_measure_new_units(qr, learner->starts_unit, block, rows, s->scales);
    for (size_t i = 0; i < qr->features; i++) inverse[i] = s->scales[i] > 0 ? 1 / s->scales[i] : 0;
    for (size_t at = 0; at < rows * qr->stride; at += qr->stride)
        for (size_t i = 0; i < qr->features; i++) s->directions[at + i] = block[at + i] * inverse[i];
}

static void learn(ohp_learner *learner, double *block, size_t rows) {
    const config *c = learner->config;
    const ohp_qr *qr = learner->qr;
    const state *s = learner->own;
    size_t features = qr->features, padded = ohp_padded_targets(qr);
    if (s->directions) find_directions(learner, block, rows);
    const double *directions = s->directions ? s->directions : block;
    double *w = s->column, rate = s->directions ? AUTOMATIC_RATE : c->rate, rates[OHP_BLOCK_ROWS];
    for (size_t t = 0; t < rows; t++)
        rates[t] =
            rate / (c->normalise ? ohp_dot(block + t * qr->stride, directions + t * qr->stride, features) : 1);
    for (size_t k = 0; k < qr->targets; k++) {
        for (size_t i = 0; i < features; i++) w[i] = learner->weights[i * padded + k];
        for (size_t t = 0; t < rows; t++) {
            const double *x = block + t * qr->stride;
            ohp_add_multiple(rates[t] * (x[features + k] - ohp_dot(x, w, features)),
                             directions + t * qr->stride, features, w);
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

static ohp_status archive(ohp_learner *learner, const ohp_archive *to, ohp_error *error) {
    const state *s = learner->own;
    return ohp_archive_values(to, "scales", s->scales, NULL, s->directions ? learner->qr->features : 0, error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, rate), .type = OHP_REAL, .fallback = "auto",
     .help = "The size of each step. If normalised, any rate below 2 is stable. Auto is 0.5, on states that "
             "are scaled to a mean square of 1 in the first 128 rows, for each unit that they have.",
     .max = 2, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .words = OHP_WORDS("auto")},
    {OHP_KEY(config, normalise), .type = OHP_FLAG, .fallback = "true",
     .help = "Divides each step by the squared length of its row."},
    {0},
};

const ohp_readout ohp_lms = {
    .kind = {.name = "lms",
             .help = "Least mean squares: one cheap gradient step per row. It can go on learning.",
             .params = PARAMS,
             .size = sizeof(config)},
    .squares = squares,
    .start = start,
    .learn = learn,
    .finish = finish,
    .archive = archive,
};
