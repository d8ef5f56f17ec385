#include "train/readout.h"

static size_t squares(const void *config) {
    (void)config;
    return 3;
}

static ohp_status start(ohp_arena *arena, ohp_learner *learner, ohp_error *error) {
    learner->own = OHP_NEW(arena, double, learner->qr->features * learner->qr->stride);
    return ohp_arena_check(arena, error);
}

static void learn(ohp_learner *learner, double *block, size_t rows) {
    ohp_qr_absorb(learner->qr, learner->own, block, rows, 0);
}

static ohp_status finish(ohp_learner *learner, ohp_outcome *outcome, ohp_error *error) {
    (void)outcome;
    OHP_TRY(ohp_check_factor(learner->qr, learner->own, error));
    return ohp_solve_shortest(learner, learner->own, error);
}

const ohp_readout ohp_pinv = {
    .kind = {.name = "pinv",
             .help = "The pseudo-inverse. States in different units are brought to one size, and singular "
                     "values below max(rows, columns) x eps of the largest are then cut off."},
    .squares = squares,
    .start = start,
    .learn = learn,
    .finish = finish,
};
