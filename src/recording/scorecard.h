/* What a recorded device can compute: each measure that its drive supports, beside its baselines. */
#pragma once

#include "reservoir/recorded.h"
#include "spec/spec.h"

enum { OHP_MOST_GRADES = 5, OHP_FIRST_LAG = -3, OHP_LAGS = 14 };

/* One measure. The three outcomes list the same scores and curves. */
typedef struct {
    const char *label;
    const char *headline; /* the name of its main score, if it is withheld */
    const char *withheld; /* the reason, or NULL */
    ohp_outcome measured;
    ohp_outcome chance; /* the mean over shuffles of each channel */
    ohp_outcome wire;   /* with the input in place of the readings */
} ohp_grade;

/* How one channel follows the input. */
typedef struct {
    double correlations[OHP_LAGS]; /* with the input this many rows earlier, from OHP_FIRST_LAG on */
    long lag;                      /* of the strongest */
} ohp_lag;

static inline double ohp_lag_correlation(const ohp_lag *channel, long lag) {
    return channel->correlations[lag - OHP_FIRST_LAG];
}

typedef struct {
    const char *title;
    ohp_tape tape;
    size_t count;
    ohp_grade grades[OHP_MOST_GRADES];
    ohp_lag *lags;       /* per channel */
    const char *warning; /* that a lag may be the instrument's, or NULL */
} ohp_scorecard;

/* Takes every measure, or only the spec's task if that names a kind. Everything lives in the arena. */
ohp_status ohp_scorecard_fill(ohp_arena *arena, const ohp_spec *spec, const ohp_recording *recording,
                              const ohp_options *options, ohp_scorecard *card, ohp_error *error);
