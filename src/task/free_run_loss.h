/* Scores a readout for free-running. Weights that predict one step best can still run away once their output is
 * fed back, so they are tried in closed loop, on stretches of the held-out training rows. */
#pragma once

#include "task/task.h"
#include "train/trainer.h"

enum { OHP_FREE_RUNS = 3 };

typedef struct {
    const ohp_problem *problem;
    ohp_trainer_config member;    /* the one whose readout is scored */
    ohp_arena arena, state_arena; /* free both */
    ohp_trainer *copy;            /* of that member, made on first use, so that the member itself stays put */
    const void *snapshots[OHP_FREE_RUNS];
    size_t starts[OHP_FREE_RUNS], length;
} ohp_free_runs;

/* Its context is an ohp_free_runs. */
ohp_loss ohp_free_run_loss;
