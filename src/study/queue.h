/* Deals out pending trials, in shares that have one structure. Not thread-safe. */
#pragma once

#include "study/study.h"

typedef struct {
    const ohp_entry *entry;
    size_t index; /* among the queue's entries */
} ohp_ticket;

typedef struct {
    size_t repeat, group; /* together they name the structure */
    /* The entry to build it from. It is the same in every share, as a failure names that entry's line. */
    const ohp_entry *founder;
    size_t count;
    ohp_ticket *tickets; /* room for the queue's `largest` */
} ohp_share;

typedef struct {
    const ohp_entry *entries;
    size_t count, repeats;
    const bool *done;   /* as ohp_store_done fills it */
    size_t lanes;       /* a batch holds up to this many trials */
    size_t first_group; /* the number of its first group, so that those of successive queues differ */
    /* ohp_queue_fill sets the rest. */
    ohp_ticket *tickets; /* one for each distinct setting, by structure */
    size_t *starts;      /* of each group of them, and one more */
    size_t groups, largest;
    size_t pending, batches;
    size_t repeat, group, next;
} ohp_queue;

ohp_status ohp_queue_fill(ohp_arena *arena, ohp_queue *queue, ohp_error *error);
/* Shares are whole structures while there is plenty left, so that each is built once, and shrink towards the
 * end, so that the workers finish together. Returns false when none is left. */
bool ohp_queue_take(ohp_queue *queue, size_t workers, ohp_share *share);
