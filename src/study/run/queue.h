/* Gives out pending trials, in jobs that have one structure. Not thread-safe. */
#pragma once

#include "study/plan/study.h"

typedef struct {
    const ohp_entry *entry;
    size_t index; /* among the queue's entries */
} ohp_job_item;

typedef struct {
    size_t repeat, group; /* together they name the structure */
    /* The entry to build it from. It is the same in every job, as a failure names that entry's line. */
    const ohp_entry *structure_entry;
    size_t count;
    ohp_job_item *items; /* room for the queue's `largest` */
} ohp_job;

typedef struct {
    const ohp_entry *entries;
    size_t count, repeats;
    const bool *done;   /* as ohp_store_done fills it */
    size_t lanes;       /* a batch holds up to this many trials */
    size_t first_group; /* the number of its first group, so that those of successive queues differ */
    /* A group is the entries that have one structure. ohp_queue_fill sets the fields below. */
    ohp_job_item *items;    /* one for each distinct setting, by structure */
    size_t *starts;         /* of each group of them, and one more */
    size_t groups, largest; /* their number, and the most items in one */
    size_t pending, batches;
    size_t repeat, group, next; /* where the next job starts */
} ohp_queue;

ohp_status ohp_queue_fill(ohp_arena *arena, ohp_queue *queue, ohp_error *error);
/* While many trials are left, a job has all those of one structure, so that it is built once. Later jobs are
 * smaller, so that the workers finish together. Returns false when no trial is left. */
bool ohp_queue_take(ohp_queue *queue, size_t workers, ohp_job *job);
