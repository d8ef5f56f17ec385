/* What a trial measures. Reservoirs, readouts and tasks each declare their metrics and add to one outcome. */
#pragma once

#include <math.h>

#include "base/arena.h"

typedef enum { OHP_NEITHER, OHP_LOWER, OHP_HIGHER } ohp_better;

/* A metric is declared once, beside the code that measures it, and listed in that kind's `metrics`. Help, the
 * store and the analysis all read this declaration. */
typedef struct ohp_metric {
    const char *name;  /* in tables and JSON: "nmse" */
    const char *label; /* for people: "NMSE" */
    ohp_better better;
    double min, max; /* the values that it can take; both zero: any */
    const char *unit, *help;
    bool additive;  /* a composite has the sum over its parts, not their mean */
    bool secondary; /* it restates another metric, so a short table may omit it */
    /* Set for the score of a control: something simpler than the reservoir, on the same trial. */
    const char *control; /* which one: "linear fit". With OHP_NEITHER, the score says that it was skipped. */
    const char *rival;   /* the name of the metric that it is compared with, or NULL for the trial's headline */
} ohp_metric;

#define OHP_METRICS(...) ((const ohp_metric *const[]){__VA_ARGS__, NULL})

/* The range, with infinities where it is open. */
static inline double ohp_metric_min(const ohp_metric *m) { return m->min == m->max ? -INFINITY : m->min; }
static inline double ohp_metric_max(const ohp_metric *m) { return m->min == m->max ? INFINITY : m->max; }
/* A value of the metric, signed so that lower is better. */
static inline double ohp_as_loss(const ohp_metric *m, double value) {
    return m->better == OHP_LOWER ? value : -value;
}
static inline bool ohp_is_control(const ohp_metric *m) { return m->control && m->better != OHP_NEITHER; }

/* One of a family of metrics: `which` takes the place of the * in the name and the label, as in "nmse_*". */
ohp_metric ohp_metric_for(ohp_arena *arena, ohp_metric family, const char *which);
/* `metric` as scored by a control. The name is the control's, followed by the metric's unless that
 * is the headline. */
ohp_metric ohp_control_of(ohp_arena *arena, ohp_metric control, ohp_metric metric, bool headline);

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

/* These add to an outcome. They copy numbers, but strings must outlive it. */
void ohp_outcome_score(ohp_outcome *outcome, ohp_metric metric, double value);
void ohp_outcome_curve(ohp_outcome *outcome, ohp_curve curve);
