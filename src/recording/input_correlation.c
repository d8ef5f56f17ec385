#include "recording/input_correlation.h"

#include "task/input.h"

static const double COPY = 0.9; /* a channel that correlates this well with one sample is a copy of it */

ohp_lags ohp_find_lags(ohp_arena *arena, const ohp_readings *r) {
    ohp_lags lags = {.correlations = ohp_alloc(arena, r->channels, sizeof *lags.correlations),
                     .strongest = OHP_NEW(arena, long, r->channels)};
    for (size_t k = 0; arena->refused == 0 && k < r->channels; k++) {
        double *correlations = lags.correlations[k];
        for (long i = 0; i < OHP_LAGS; i++)
            correlations[i] =
                ohp_lagged_correlation(r->states + k, r->channels, r->input, r->rows, OHP_FIRST_LAG + i);
        double present = ohp_lag_correlation(&lags, k, 0), best = present;
        for (long i = 0; i < OHP_LAGS; i++)
            if (fabs(correlations[i]) > fabs(best))
                best = correlations[i], lags.strongest[k] = OHP_FIRST_LAG + i;
        if (!lags.warning && fabs(best) > COPY && fabs(present) < COPY / 2)
            lags.warning = ohp_format(arena,
                                      "%s correlates %.2f with the input at lag %ld, but %.2f at lag 0. That "
                                      "may be the instrument's skew, and not the device's memory.",
                                      r->names[k], best, lags.strongest[k], present);
    }
    return lags;
}
