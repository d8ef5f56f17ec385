/* All the devices of a batch: their values, states and conductances, as padded arrays over (device, member). */
#pragma once

#include "base/archive.h"
#include "base/metric.h"
#include "reservoir/device/law.h"
#include "reservoir/faults.h"

/* A key's value for each device, which takes the place of the spec's. */
typedef struct {
    const char *name;
    const double *values;
} ohp_device_column;

typedef struct {
    size_t devices, width;
    const ohp_choice *members; /* one per lane */
    const ohp_device_column *columns;
    size_t column_count;
    ohp_seed seed;
    const ohp_dense_kernels *kernels;
    double dt;
    ohp_picked stuck; /* the devices that ohp_bank_stick will hold */
    bool adaptive;    /* as in a span */
} ohp_bank_plan;

typedef struct {
    const ohp_law *law;
    const ohp_device_config *config;
    size_t devices, width, size;
    size_t keys;
    double *values[OHP_MOST_DEVICE_KEYS]; /* where all devices agree, one span long */
    bool varies[OHP_MOST_DEVICE_KEYS];
    double *x, *g;
    double *lowest, *highest; /* that each state has been */
    ohp_random random;
    size_t ticks;
    void (*exp)(double *values, size_t count);
    double dt, clock;
    ohp_picked stuck;
    double *held; /* the state of each stuck device, and NaN for the rest; NULL if none will stick */
    bool adaptive;
    bool frozen; /* `g` was given, and does not follow `x` */
} ohp_bank;

ohp_status ohp_bank_start(ohp_arena *arena, const ohp_bank_plan *plan, ohp_bank *bank, ohp_error *error);

/* The span that starts at item `first`, a multiple of OHP_STRIP. */
static inline void ohp_bank_span(const ohp_bank *bank, size_t first, ohp_span *span) {
    span->count = ohp_min(OHP_SPAN, bank->size - first);
    span->exp = bank->exp;
    span->law = bank->law;
    span->adaptive = bank->adaptive;
    for (size_t k = 0; k < bank->keys; k++) span->values[k] = bank->values[k] + (bank->varies[k] ? first : 0);
}

/* The voltage on each device is its drop times its member's level. */
typedef struct {
    const double *drops;
    ohp_lanes level;
} ohp_bias;

/* A part of a step: it lasts its share of the step, under its own bias. */
typedef struct {
    const ohp_bias *bias;
    double share;
} ohp_substep;
enum { OHP_MOST_SUBSTEPS = 3 };

/* Moves the states x of the span that starts at `first`, for h seconds at the drops v, which
 * it may overwrite. */
void ohp_bank_flow_span(const ohp_bank *bank, const ohp_span *span, size_t first, double *v, const double *h,
                        double *x);
/* `from` may be `to`. Updates bank->g to match `to`, and returns whether that changed it. */
bool ohp_bank_flow(ohp_bank *bank, const double *from, const ohp_bias *bias, const ohp_lanes *h, double *to);
/* How far the substeps, taken from `from`, end from `other`, whose conductances are in bank->g. Per
 * member, it is the worst change of a state against its range, or of a conductance against itself.
 * `ignored` may be NULL. */
ohp_lanes ohp_bank_disagreement(const ohp_bank *bank, const double *from, const ohp_substep *substeps,
                                size_t count, const ohp_lanes *h, const double *other, const bool *ignored);
/* Raises each member's `largest` to the size of any of its values, in a padded array. Only the first `width`
 * lanes are meaningful afterwards. */
void ohp_note_largest(const double *values, size_t count, size_t width, ohp_lanes *largest);
/* How many ticks of the clock are due once `samples` samples have passed. */
size_t ohp_bank_ticks_due(const ohp_bank *bank, size_t samples);
/* Returns whether a conductance changed. */
bool ohp_bank_tick(ohp_bank *bank, const ohp_bias *bias);
void ohp_bank_stick(ohp_bank *bank);
/* A lone member's states, as users see them. */
void ohp_bank_show(const ohp_bank *bank, double *states);
/* A lone member's states. `stuck` says whether ohp_bank_stick has been called by then. */
ohp_status ohp_bank_archive(ohp_bank *bank, const ohp_archive *archive, bool stuck, ohp_error *error);
/* Brings states within their limits. */
void ohp_bank_limit(const ohp_bank *bank, double *x);
/* Does that to the bank's own, and brings the conductances up to date. */
void ohp_bank_settle(ohp_bank *bank);

/* Notes how far the states have been. */
void ohp_bank_track(ohp_bank *bank);
extern const ohp_metric ohp_devices_moved, ohp_devices_saturated;
/* Scores both. */
void ohp_bank_report(const ohp_bank *bank, size_t member, ohp_outcome *outcome);
typedef struct {
    double least, greatest; /* conductance above zero that any device can have */
    double range;           /* the widest range of a state */
} ohp_extent;
ohp_extent ohp_bank_extent(const ohp_bank *bank, size_t member);
