/* Deals out a study's pending trials, in shares that have one structure. Not thread-safe. */
#pragma once

#include "study/study.h"

typedef struct {
    size_t repeat, group; /* together they name the structure */
    size_t count;
    size_t *cells; /* room for the queue's `largest` */
} ohp_share;

typedef struct {
    const ohp_study *study;
    const bool *done;
    size_t *cells;  /* one for each distinct setting, by structure */
    size_t *starts; /* of each group of them, and one more */
    size_t groups, largest;
    size_t total, pending, batches;
    size_t repeat, group, next;
} ohp_queue;

/* `done` is as ohp_store_done fills it. A batch holds up to `lanes` trials. */
ohp_status ohp_queue_fill(ohp_arena *arena, const ohp_study *study, const bool *done, size_t lanes,
                          ohp_queue *queue, ohp_error *error);
/* Shares are whole structures while there is plenty left, so that each is built once, and shrink towards the
 * end, so that the workers finish together. Returns false when none is left. */
bool ohp_queue_take(ohp_queue *queue, size_t workers, size_t lanes, ohp_share *share);
