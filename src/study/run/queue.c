#include "study/run/queue.h"

#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

/* Entries with equal settings run once. The one with the most repeats sorts first, and is kept. */
static int by_structure_then_setting(const void *first, const void *second) {
    const ohp_entry *a = ((const ohp_job_item *)first)->entry, *b = ((const ohp_job_item *)second)->entry;
    int order = strcmp(a->binding.structure, b->binding.structure);
    if (!order) order = strcmp(a->binding.setting, b->binding.setting);
    if (!order) order = OHP_COMPARE(b->repeats, a->repeats);
    return order ? order : OHP_COMPARE(a, b);
}

static bool is_pending(const ohp_queue *queue, size_t position, size_t repeat) {
    const ohp_job_item *item = &queue->items[position];
    return repeat < item->entry->repeats && !queue->done[item->index * queue->repeats + repeat];
}

static void count_trials(ohp_queue *queue) {
    for (size_t repeat = 0; repeat < queue->repeats; repeat++) {
        for (size_t group = 0; group < queue->groups; group++) {
            size_t pending = 0, size = queue->starts[group + 1] - queue->starts[group];
            for (size_t i = 0; i < size; i++) pending += is_pending(queue, queue->starts[group] + i, repeat);
            queue->largest = ohp_max(queue->largest, size);
            queue->pending += pending;
            queue->batches += ohp_round_up(pending, queue->lanes) / queue->lanes;
        }
    }
}

ohp_status ohp_queue_fill(ohp_arena *arena, ohp_queue *queue, ohp_error *error) {
    ohp_job_item *items = queue->items = OHP_NEW(arena, ohp_job_item, queue->count);
    queue->starts = OHP_NEW(arena, size_t, queue->count + 1);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < queue->count; i++)
        items[i] = (ohp_job_item){.entry = &queue->entries[i], .index = i};
    qsort(items, queue->count, sizeof *items, by_structure_then_setting);
    size_t kept = 0;
    for (size_t i = 0; i < queue->count; i++) {
        const ohp_binding *last = kept ? &items[kept - 1].entry->binding : NULL,
                          *own = &items[i].entry->binding;
        if (!last || strcmp(last->structure, own->structure) != 0) queue->starts[queue->groups++] = kept;
        if (!last || strcmp(last->setting, own->setting) != 0) items[kept++] = items[i];
    }
    queue->starts[queue->groups] = kept;
    count_trials(queue);
    return OHP_OK;
}

bool ohp_queue_take(ohp_queue *queue, size_t workers, ohp_job *job) {
    size_t most = ohp_round_up(ohp_max(1, queue->pending / (2 * workers)), queue->lanes);
    job->count = 0;
    if (!queue->pending) return false;
    while (!job->count) {
        if (queue->next == queue->starts[queue->group + 1] && ++queue->group == queue->groups) {
            queue->repeat++;
            queue->group = queue->next = 0;
        }
        for (; queue->next < queue->starts[queue->group + 1] && job->count < most; queue->next++)
            if (is_pending(queue, queue->next, queue->repeat))
                job->items[job->count++] = queue->items[queue->next];
    }
    job->repeat = queue->repeat;
    job->group = queue->first_group + queue->group;
    job->structure_entry = queue->items[queue->starts[queue->group]].entry;
    queue->pending -= job->count;
    return true;
}
