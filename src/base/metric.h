/* What a trial measures. Reservoirs, readouts and tasks each declare their own metrics and add to one outcome.
 */
#pragma once

#include "base/arena.h"

typedef enum { OHP_NEITHER, OHP_LOWER, OHP_HIGHER } ohp_better;

typedef struct {
    const char *name;  /* in tables and JSON: "nmse" */
    const char *label; /* for people: "NMSE" */
    ohp_better better;
} ohp_metric;

typedef struct ohp_score {
    ohp_metric metric;
    double value;
    struct ohp_score *next;
} ohp_score;

typedef enum {
    OHP_PROFILE,    /* one series that is averaged over repeats, such as memory by delay */
    OHP_PREDICTION, /* two series, predicted then true, kept for one repeat as an example */
} ohp_curve_type;

typedef struct ohp_curve {
    ohp_curve_type type;
    const char *name, *x_label, *y_label;
    double first_x; /* x rises by 1 from here */
    size_t points;
    const double *values; /* one series after the other */
    struct ohp_curve *next;
} ohp_curve;

static inline size_t ohp_curve_series(const ohp_curve *curve) { return curve->type == OHP_PREDICTION ? 2 : 1; }

typedef struct {
    ohp_status status;
    const char *cause; /* if it failed */
    ohp_score *scores; /* in the order added; the first that has a better direction is the headline */
    ohp_curve *curves;
    ohp_arena *arena; /* owns the lists, and records a refusal */
} ohp_outcome;

/* Both copy numbers, but not strings. */
void ohp_outcome_score(ohp_outcome *outcome, ohp_metric metric, double value);
void ohp_outcome_curve(ohp_outcome *outcome, ohp_curve curve);
