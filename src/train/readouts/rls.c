/* Recursive least squares in its QR form: R = sqrt(forgetting) R before each row is folded in. The weights are
 * those of the textbook recursion from P = I / ridge, but rounding cannot make P indefinite. */
#include <math.h>

#include "train/readout.h"
#include "train/scales.h"

/* Forgetting wears the penalty away, and directions that no row excites then become singular. */
static const double NEARLY_SINGULAR = 1e-12;
static const double AUTOMATIC_RIDGE = 1e-6;

typedef struct {
    double forgetting, ridge;
} config;

typedef struct {
    double *factor;
    double *scales; /* per feature: what multiplies the ridge. With `auto`, its unit's mean square, or 0 until
                       it has one */
} state;

static size_t squares(const void *values) {
    (void)values;
    return 3;
}

static bool is_automatic(const ohp_learner *learner) { return isnan(((const config *)learner->config)->ridge); }

/* A feature that has been 0 in every row so far has only zeros in the factor, so its penalty can
 * still be added. */
static void add_missing_penalties(const ohp_learner *learner) {
    const ohp_qr *qr = learner->qr;
    const state *s = learner->own;
    double ridge = is_automatic(learner) ? AUTOMATIC_RIDGE : ((const config *)learner->config)->ridge;
    for (size_t i = 0; i < qr->features; i++) {
        double *pivot = s->factor + i * qr->stride + i;
        if (*pivot == 0)
            *pivot = sqrt(ohp_is_exempt(learner, i) ? learner->penalties[i - 1] : ridge * s->scales[i]);
    }
}

static ohp_status start(ohp_arena *arena, ohp_learner *learner, ohp_error *error) {
    const ohp_qr *qr = learner->qr;
    state s = {.factor = OHP_NEW(arena, double, qr->features * qr->stride),
               .scales = OHP_NEW(arena, double, qr->features)};
    learner->own = OHP_KEEP(arena, s);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < qr->features; i++) s.scales[i] = !is_automatic(learner);
    add_missing_penalties(learner);
    return OHP_OK;
}

OHP_VECTORISED static void fade(double *values, size_t count, double by) {
    for (size_t i = 0; by != 1 && i < count; i++) values[i] *= by;
}

static void learn(ohp_learner *learner, double *block, size_t rows) {
    const ohp_qr *qr = learner->qr;
    const state *s = learner->own;
    if (is_automatic(learner) && ohp_measure_new_units(qr, learner->starts_unit, block, rows, s->scales))
        add_missing_penalties(learner);
    double root = sqrt(((const config *)learner->config)->forgetting), weight = 1;
    for (size_t i = rows; i-- > 0;) {
        fade(block + i * qr->stride, qr->stride, weight);
        weight *= root;
    }
    for (size_t i = 0; weight != 1 && i < qr->features; i++)
        fade(s->factor + i * qr->stride + i, qr->stride - i, weight);
    ohp_qr_absorb(qr, s->factor, block, rows, 0);
}

static ohp_status finish(ohp_learner *learner, ohp_outcome *outcome, ohp_error *error) {
    (void)outcome;
    const ohp_qr *qr = learner->qr;
    const state *s = learner->own;
    const double *factor = s->factor;
    OHP_TRY(ohp_check_factor(qr, factor, error));
    for (size_t i = 1; i < qr->features; i++)
        if (pow(factor[i * qr->stride + i], 2) <= pow(NEARLY_SINGULAR * factor[0], 2) * s->scales[i])
            return ohp_solve_shortest(learner, factor, error);
    ohp_solve_exactly(qr, factor, learner->weights);
    return OHP_OK;
}

/* Row by row without the padding, which depends on the machine. */
static ohp_status archive(ohp_learner *learner, const ohp_archive *to, ohp_error *error) {
    const ohp_qr *qr = learner->qr;
    const state *s = learner->own;
    OHP_TRY(ohp_archive_values(to, "scales", s->scales, NULL, is_automatic(learner) ? qr->features : 0, error));
    return ohp_archive_matrix(to, "factor", s->factor, qr->features, qr->features + qr->targets, qr->stride,
                              error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, forgetting), .type = OHP_REAL, .fallback = "1",
     .help = "Each row counts this much less than the next, so about 1 / (1 - forgetting) rows are remembered.",
     .max = 1, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER},
    {OHP_KEY(config, ridge), .type = OHP_REAL, .fallback = "auto",
     .help = "The first penalty, on the constant too. It is forgotten like a row. Auto is 1e-6 times the mean "
             "square of the states in the first 128 rows, for each unit that they have.",
     .max = 1e100, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .words = OHP_WORDS("auto")},
    {0},
};

const ohp_readout ohp_rls = {
    .kind = {.name = "rls",
             .help = "Recursive least squares, which can go on learning and can forget.",
             .params = PARAMS,
             .size = sizeof(config)},
    .squares = squares,
    .start = start,
    .learn = learn,
    .finish = finish,
    .archive = archive,
};
