#include "study/queue.h"

#include <stdlib.h>
#include <string.h>

static int by_structure_then_setting(const void *first, const void *second) {
    const ohp_binding *a = *(const ohp_binding *const *)first, *b = *(const ohp_binding *const *)second;
    int order = strcmp(a->structure, b->structure);
    if (!order) order = strcmp(a->setting, b->setting);
    return order ? order : (a > b) - (a < b);
}

static bool is_pending(const ohp_queue *queue, size_t position, size_t repeat) {
    return !queue->done[queue->cells[position] * queue->study->manifest.layout.repeats + repeat];
}

static void count_trials(ohp_queue *queue, size_t lanes) {
    for (size_t repeat = 0; repeat < queue->study->manifest.layout.repeats; repeat++) {
        for (size_t group = 0; group < queue->groups; group++) {
            size_t pending = 0, size = queue->starts[group + 1] - queue->starts[group];
            for (size_t i = 0; i < size; i++) pending += is_pending(queue, queue->starts[group] + i, repeat);
            queue->largest = ohp_max(queue->largest, size);
            queue->total += size;
            queue->pending += pending;
            queue->batches += ohp_round_up(pending, lanes) / lanes;
        }
    }
}

ohp_status ohp_queue_fill(ohp_arena *arena, const ohp_study *study, const bool *done, size_t lanes,
                          ohp_queue *queue, ohp_error *error) {
    size_t cells = study->manifest.layout.cells, kept = 0;
    const ohp_binding **sorted = OHP_NEW(arena, const ohp_binding *, cells);
    *queue = (ohp_queue){study, done, OHP_NEW(arena, size_t, cells), OHP_NEW(arena, size_t, cells + 1)};
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t cell = 0; cell < cells; cell++) sorted[cell] = &study->cells[cell];
    qsort(sorted, cells, sizeof *sorted, by_structure_then_setting);
    for (size_t i = 0; i < cells; i++) {
        if (i == 0 || strcmp(sorted[i - 1]->structure, sorted[i]->structure) != 0)
            queue->starts[queue->groups++] = kept;
        if (i == 0 || strcmp(sorted[i - 1]->setting, sorted[i]->setting) != 0)
            queue->cells[kept++] = (size_t)(sorted[i] - study->cells);
    }
    queue->starts[queue->groups] = kept;
    count_trials(queue, lanes);
    return OHP_OK;
}

bool ohp_queue_take(ohp_queue *queue, size_t workers, size_t lanes, ohp_share *share) {
    size_t most = ohp_round_up(queue->pending / (2 * workers) + 1, lanes);
    share->count = 0;
    while (queue->pending && !share->count) {
        if (queue->next == queue->starts[queue->group + 1] && ++queue->group == queue->groups) {
            queue->repeat++;
            queue->group = queue->next = 0;
        }
        for (; queue->next < queue->starts[queue->group + 1] && share->count < most; queue->next++)
            if (is_pending(queue, queue->next, queue->repeat))
                share->cells[share->count++] = queue->cells[queue->next];
    }
    share->repeat = queue->repeat;
    share->group = queue->group;
    queue->pending -= share->count;
    return share->count > 0;
}
