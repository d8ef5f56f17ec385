/* Time-ordered validation. The later half of the examples is cut into folds, and each is predicted by a ridge
 * fit to all the examples before it, for a ladder of penalties at once. */
#pragma once

#include "model/fit/training_data.h"

enum { OHP_FOLDS = 5, OHP_MOST_RUNGS = 22 };

typedef struct {
    double ridge;
    double loss; /* the logarithm of the mean squared error */
    size_t folds, examples;
    double losses[OHP_FOLDS]; /* the same for each fold */
} ohp_verdict;

/* Tries top, top / 10 and so on, and gives the best. If `top` is NaN, the ladder starts above the variance of
 * the states. */
ohp_status ohp_validate(ohp_model *model, const ohp_course *course, double top, size_t rungs, ohp_verdict *best,
                        ohp_error *error);
/* Whether the gain is too steady from fold to fold to be luck, even for the best of many tries. */
bool ohp_clearly_beats(const ohp_verdict *challenger, const ohp_verdict *holder);
/* ridge x 10^decades, with the digits that a person would write. */
double ohp_shift_ridge(double ridge, int decades);
