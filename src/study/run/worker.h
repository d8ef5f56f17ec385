/* Turns a job of trials into outcomes. */
#pragma once

#include "study/run/queue.h"
#include "task/task.h"

/* The outcomes of one batch. It lives in its own arena. */
typedef struct ohp_batch_result {
    ohp_arena arena;
    size_t repeat, count;
    size_t indices[OHP_MOST_LANES]; /* of the items */
    ohp_outcome outcomes[OHP_MOST_LANES];
    struct ohp_batch_result *next;
} ohp_batch_result;

typedef struct {
    ohp_setup setup;
    /* Takes over a batch's outcomes. */
    void (*deliver)(void *context, ohp_batch_result *finished);
    void *context;
    /* The last structure and problem, which the next job may have too. */
    ohp_arena arena;
    bool built;
    size_t repeat, group;
    ohp_structure structure;
    ohp_problem problem;
    ohp_error failure; /* of building them */
} ohp_worker;

/* A trial's failure is an outcome. This fails only if it is cancelled, or has no memory to say so. */
ohp_status ohp_worker_run(ohp_worker *worker, const ohp_job *job, ohp_error *error);
