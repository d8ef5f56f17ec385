/* A device is a conductance that depends on one state variable. A law works on a span of devices at a time, in
 * plain loops over arrays, so that it vectorises and need not know about members or edges. */
#pragma once

#include "base/arena.h"
#include "base/param.h"
#include "base/random.h"
#include "numeric/kernels.h"

enum { OHP_SPAN = 256, OHP_MOST_DEVICE_KEYS = 16 };

typedef struct {
    size_t count;                               /* padded, and at most OHP_SPAN */
    const double *values[OHP_MOST_DEVICE_KEYS]; /* each key's value for each device */
    void (*exp)(double *values, size_t count);
    const struct ohp_law *law;
    bool adaptive; /* the error sets the steps, so a flow should stay accurate however long its step */
    /* During a tick: */
    double clock;
    const ohp_random *random;
    size_t tick, first, width;
} ohp_span;

/* A law's config is a struct of doubles. This is the array that holds one of its fields for the span. */
#define OHP_VALUES(span, config, field) ((span)->values[offsetof(config, field) / sizeof(double)])

/* Where a law's key stands in `values`. */
static inline size_t ohp_key_index(const ohp_param *param) { return param->offset / sizeof(double); }

/* In [0, 1): the same for a given device, tick and `which`, whatever else has been drawn. */
static inline double ohp_span_draw(const ohp_span *span, size_t i, uint32_t which) {
    return ohp_random_at(span->random, (uint64_t)which << 32 | (span->first + i) / span->width, span->tick);
}

typedef struct ohp_law {
    ohp_kind kind;
    void (*conductance)(const ohp_span *span, const double *x, double *g);
    /* The first state and its limits. NULL if it has no state. */
    void (*states)(const ohp_span *span, double *initial, double *low, double *high);
    /* A law has at most one of these two. `flow` moves x for h seconds at a fixed voltage,
     * within its limits. */
    void (*flow)(const ohp_span *span, const double *v, const double *h, double *x);
    /* One tick of a random device's clock. Returns whether any state changed. */
    bool (*tick)(const ohp_span *span, const double *v, const double *g, double *x);
    /* G and dx/dt for ngspice, in terms of its keys, $x and $v. NULL if it cannot be exported, or has no rate.
     * $y is the state as it is kept, in log odds or not, and the rate is dy/dt. */
    const char *spice_conductance, *spice_rate;
    /* A sample's default length: one in which its default constants let it move a little. 0 means 0.1 s. */
    double usual_dt;
    bool jumps;         /* its conductance is not continuous in its state */
    bool abrupt;        /* it jumps, or changes by decades over a small part of its range */
    bool opens_at_zero; /* its conductance dips as its state passes 0, so no step may leap over that */
    /* Its state is ln(x / (1 - x)), which keeps its distance from both 0 and 1. Users see x. */
    bool in_log_odds;
    const char *longest_tick; /* the key that the clock may not exceed, or NULL */
} ohp_law;

extern const ohp_family ohp_devices;

typedef struct {
    ohp_list keys, spread;
} ohp_variation_config;

/* The keys of every device. */
typedef struct {
    int polarity;
    double clock;
    ohp_variation_config variation;
} ohp_device_config;

enum { OHP_SIGNED, OHP_UNSIGNED };

/* ---- Pieces that laws share ---- */

/* g = exp(-decay gap). It stays above 1e-278, so that no path is lost to underflow. */
void ohp_tunnel(const ohp_span *span, const double *decay, const double *gap, double *g);
/* out = a (1 - x) + b x */
void ohp_interpolate(const ohp_span *span, const double *a, const double *b, const double *x,
                     double *restrict out);
/* The `states` of a law whose state runs from 0 to 1. With NULL it starts at 0. */
void ohp_unit_states(const ohp_span *span, const double *first, double *restrict initial, double *restrict low,
                     double *restrict high);
/* The state as users see it. */
double ohp_shown_state(const ohp_law *law, double state);

/* ---- custom.c: a law from the functions that a caller gives ---- */

/* A law made from a user's two functions. It points into `device`. */
ohp_status ohp_custom_law(ohp_arena *arena, const ohp_device *device, const ohp_law **law, ohp_error *error);
