/* Notices that a reservoir has changed, from its inputs and states alone. It learns to predict each state from
 * the two samples before and the present input, and then gathers evidence that it is surprised too often. */
#pragma once

#include "numeric/qr.h"
#include "reservoir/reservoir.h"

typedef struct {
    ohp_qr qr;
    size_t inputs, states;
    size_t rows, seen; /* of learning: in all, and so far */
    double *window;    /* [1, u(t - 2), x(t - 2), u(t - 1), x(t - 1), u(t), x(t)] */
    size_t filled;     /* samples that have entered it */
    double *block, *factor;
    double *whitener, *whitened; /* from a window to the prediction's errors, decorrelated and of equal size */
    double *surprises;           /* on the rows that were held out */
    double usual, evidence;
} ohp_monitor;

size_t ohp_monitor_fewest_rows(size_t inputs, size_t states);
/* It will never be asked to learn from more than `most_rows`. */
ohp_status ohp_monitor_start(ohp_arena *arena, const ohp_setup *setup, size_t inputs, size_t states,
                             size_t most_rows, ohp_monitor *monitor, ohp_error *error);
/* Forgets what was usual, and takes the next `rows` samples as healthy. */
void ohp_monitor_relearn(ohp_monitor *monitor, size_t rows);
static inline bool ohp_monitor_is_armed(const ohp_monitor *monitor) { return monitor->seen == monitor->rows; }
/* Returns the evidence of a change so far, as a log likelihood ratio; 0 while it learns. */
double ohp_monitor_see(ohp_monitor *monitor, const double *input, const double *state);
