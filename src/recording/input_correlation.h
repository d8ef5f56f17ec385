/* How each channel of a recording follows its input. */
#pragma once

#include "reservoir/recorded.h"

enum { OHP_FIRST_LAG = -3, OHP_LAGS = 14 };

typedef struct {
    /* Per channel: its correlation with the input this many rows earlier, from OHP_FIRST_LAG on. */
    double (*correlations)[OHP_LAGS];
    long *strongest;     /* per channel: the lag of the largest magnitude */
    const char *warning; /* that a lag may be the instrument's, or NULL */
} ohp_lags;

static inline double ohp_lag_correlation(const ohp_lags *lags, size_t channel, long lag) {
    return lags->correlations[channel][lag - OHP_FIRST_LAG];
}

ohp_lags ohp_find_lags(ohp_arena *arena, const ohp_readings *recording);
