#include "study/run/runner.h"

#include "study/run/metric_check.h"
#include "study/run/threads.h"

static const double COMMIT_SECONDS = 0.2, POLL_SECONDS = 0.05;

typedef struct {
    ohp_runner *runner;
    ohp_metric_check metric_check;
    ohp_threads threads;
    size_t workers;   /* on all ranks */
    ohp_job assigned; /* a buffer for the jobs of other ranks */
    double received;  /* when another rank last sent a message */
    ohp_queue queue;  /* this and the next are guarded by threads.mutex */
    ohp_batch_result *finished;
} run_state;

static void deliver(void *context, ohp_batch_result *finished) {
    run_state *r = context;
    pthread_mutex_lock(&r->threads.mutex);
    finished->next = r->finished;
    r->finished = finished;
    pthread_mutex_unlock(&r->threads.mutex);
}

static bool take_job(run_state *r, ohp_job *job) {
    pthread_mutex_lock(&r->threads.mutex);
    bool taken = !r->threads.cancelled && ohp_queue_take(&r->queue, r->workers, job);
    pthread_mutex_unlock(&r->threads.mutex);
    return taken;
}

static bool take(ohp_thread *thread) { return take_job(thread->threads->context, &thread->job); }

/* Stores a batch and frees it. After a failed write, the store ignores later ones. */
static void record(void *context, ohp_batch_result *finished) {
    run_state *r = context;
    ohp_error error;
    for (size_t m = 0; m < finished->count; m++, r->runner->progress.done++) {
        const ohp_outcome *outcome = &finished->outcomes[m];
        if (ohp_store_add(r->runner->store, finished->indices[m], finished->repeat, outcome, &error) ||
            ohp_metric_check_add(&r->metric_check, finished->indices[m], outcome, &error))
            ohp_threads_stop(&r->threads, &error);
    }
    ohp_arena_free(&finished->arena);
}

static void record_delivered(run_state *r) {
    pthread_mutex_lock(&r->threads.mutex);
    ohp_batch_result *finished = r->finished;
    r->finished = NULL;
    pthread_mutex_unlock(&r->threads.mutex);
    for (ohp_batch_result *next = NULL; finished; finished = next) {
        next = finished->next;
        record(r, finished);
    }
}

static ohp_status commit_if_due(ohp_runner *runner, ohp_error *error) {
    if (ohp_now() - runner->committed < COMMIT_SECONDS) return OHP_OK;
    runner->committed = ohp_now();
    return ohp_store_commit(runner->store, error);
}

/* Receives one message from the other ranks, and gives work to their idle threads. */
static ohp_status coordinate(run_state *r, ohp_error *error) {
    ohp_coordinator *coordinator = r->runner->coordinator;
    bool received = false;
    OHP_TRY(ohp_coordinator_receive(coordinator, record, r, &received, error));
    while (coordinator->waiting && take_job(r, &r->assigned))
        OHP_TRY(ohp_coordinator_assign(coordinator, r->runner->study, &r->assigned, error));
    if (received)
        r->received = ohp_now();
    else
        ohp_back_off(r->received);
    return OHP_OK;
}

static void supervise(run_state *r) {
    const ohp_coordinator *coordinator = r->runner->coordinator;
    ohp_error error;
    for (bool running = true; running;) {
        if (ohp_check_progress(&r->runner->progress, &error)) ohp_threads_stop(&r->threads, &error);
        if (coordinator->cluster && coordinate(r, &error)) ohp_threads_stop(&r->threads, &error);
        running = ohp_threads_wait(&r->threads, coordinator->cluster ? 0 : POLL_SECONDS) ||
                  (coordinator->busy && !r->threads.cancelled);
        record_delivered(r);
        if (commit_if_due(r->runner, &error)) ohp_threads_stop(&r->threads, &error);
    }
}

static size_t most_repeats(const ohp_entry *entries, size_t count) {
    size_t most = 0;
    for (size_t i = 0; i < count; i++) most = ohp_max(most, entries[i].repeats);
    return most;
}

ohp_status ohp_runner_select(ohp_runner *runner, const ohp_entry *entries, size_t count, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const char **settings = OHP_NEW(&scratch, const char *, count),
               **defaults = OHP_NEW(&scratch, const char *, count);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = 0; i < count; i++) {
        settings[i] = entries[i].binding.setting;
        defaults[i] = entries[i].binding.defaults;
    }
    return ohp_store_select(runner->store, settings, defaults, count, most_repeats(entries, count), error);
}

static ohp_status fill_queue(ohp_arena *arena, run_state *r, const ohp_entry *entries, size_t count,
                             ohp_error *error) {
    ohp_runner *runner = r->runner;
    size_t repeats = most_repeats(entries, count);
    bool *done = OHP_NEW(arena, bool, count *repeats);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_runner_select(runner, entries, count, error));
    OHP_TRY(ohp_store_done(runner->store, done, error));
    r->queue = (ohp_queue){.entries = entries,
                           .count = count,
                           .repeats = repeats,
                           .done = done,
                           .lanes = r->threads.kernels->lanes->width,
                           .first_group = runner->groups};
    OHP_TRY(ohp_queue_fill(arena, &r->queue, error));
    runner->groups += r->queue.groups;
    for (size_t i = 0; i < count; i++) runner->progress.done += entries[i].repeats;
    runner->progress.done -= r->queue.pending;
    return OHP_OK;
}

ohp_status ohp_runner_run(ohp_runner *runner, const ohp_entry *entries, size_t count, ohp_error *error) {
    OHP_SCRATCH(arena);
    run_state r = {.runner = runner, .threads = OHP_THREADS(take, deliver, &r)};
    OHP_TRY(ohp_kernels_choose(&r.threads.kernels, error));
    OHP_TRY(fill_queue(&arena, &r, entries, count, error));
    OHP_TRY(ohp_metric_check_start(&arena, runner->store, entries, count, &r.metric_check, error));
    const ohp_cluster *cluster = runner->coordinator->cluster;
    size_t cores = ohp_thread_count(runner->progress.options), ranks = cluster ? (size_t)cluster->size : 1;
    size_t started = ohp_min(cores, ohp_round_up(r.queue.batches, ranks) / ranks);
    r.workers = ohp_max(1, started * ranks);
    r.assigned.items = OHP_NEW(&arena, ohp_job_item, r.queue.largest);
    r.received = ohp_now();
    /* If there are fewer batches than cores, the spare cores share the steps of each reservoir. */
    OHP_TRY(
        ohp_threads_start(&arena, &r.threads, started, cores / ohp_max(1, started), r.queue.largest, error));
    supervise(&r);
    return ohp_threads_finish(&r.threads, error);
}
