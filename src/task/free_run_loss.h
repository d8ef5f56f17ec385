/* Judges a readout for free-running. Weights that predict one step best can still run away once their output is
 * fed back, so they are tried in closed loop, on stretches of the held-out training rows. */
#pragma once

#include "task/task.h"

enum { OHP_REHEARSALS = 3 };

typedef struct {
    const ohp_trials *trials;
    size_t member;
    const ohp_qr *qr;
    ohp_arena arena, twin_arena; /* free both */
    ohp_batch *twin;             /* made on first use */
    const void *snapshots[OHP_REHEARSALS];
    size_t starts[OHP_REHEARSALS], length;
    double *row, *predicted;
} ohp_rehearsal;

ohp_judge ohp_rehearse;
