#include "study/runner.h"

#include <pthread.h>
#include <time.h>

#include "study/worker.h"

static const long COMMIT_NANOSECONDS = 200000000;

typedef struct {
    ohp_queue queue;
    size_t workers, lanes;
    atomic_bool cancelled;
    pthread_mutex_t mutex; /* guards the queue and all below */
    pthread_cond_t all_stopped;
    size_t running;
    ohp_finished *finished;
    ohp_error failure; /* the first that stopped a worker */
} crew;

typedef struct {
    crew *crew;
    ohp_worker worker;
    ohp_share share;
    ohp_watch watch;
    size_t threads; /* for one reservoir, when there are more cores than batches */
    pthread_t thread;
} hand;

static void deliver(void *context, ohp_finished *finished) {
    crew *c = context;
    pthread_mutex_lock(&c->mutex);
    finished->next = c->finished;
    c->finished = finished;
    pthread_mutex_unlock(&c->mutex);
}

static bool take_share(crew *c, ohp_share *share) {
    pthread_mutex_lock(&c->mutex);
    bool taken = !c->cancelled && ohp_queue_take(&c->queue, c->workers, c->lanes, share);
    pthread_mutex_unlock(&c->mutex);
    return taken;
}

static void stop_all(crew *c, const ohp_error *error) {
    pthread_mutex_lock(&c->mutex);
    if (!c->cancelled) c->failure = *error;
    c->cancelled = true;
    pthread_mutex_unlock(&c->mutex);
}

static void *work(void *argument) {
    hand *h = argument;
    crew *c = h->crew;
    ohp_error error;
    h->worker.site.pool = ohp_pool_create(h->threads);
    while (take_share(c, &h->share))
        if (ohp_worker_run(&h->worker, &h->share, &error)) stop_all(c, &error);
    ohp_pool_free(h->worker.site.pool);
    ohp_arena_free(&h->worker.arena);
    pthread_mutex_lock(&c->mutex);
    if (--c->running == 0) pthread_cond_signal(&c->all_stopped);
    pthread_mutex_unlock(&c->mutex);
    return NULL;
}

/* Waits for the next commit or for the end, and takes what has finished. Returns whether any worker still runs.
 */
static bool collect(crew *c, ohp_finished **finished) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += COMMIT_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&c->mutex);
    if (c->running) pthread_cond_clockwait(&c->all_stopped, &c->mutex, CLOCK_MONOTONIC, &until);
    bool running = c->running > 0;
    *finished = c->finished;
    c->finished = NULL;
    pthread_mutex_unlock(&c->mutex);
    return running;
}

/* Frees the list whatever happens. With a NULL store it only does that. */
static ohp_status record(ohp_store *store, ohp_finished *finished, size_t *done, ohp_error *error) {
    ohp_status status = OHP_OK;
    bool any = store && finished;
    while (finished) {
        ohp_finished *next = finished->next;
        for (size_t m = 0; store && m < finished->count && status == OHP_OK; m++, ++*done)
            status = ohp_store_add(store, finished->cells[m], finished->repeat, &finished->outcomes[m], error);
        ohp_arena_free(&finished->arena);
        finished = next;
    }
    return status == OHP_OK && any ? ohp_store_commit(store, error) : status;
}

static void supervise(crew *c, ohp_store *store, ohp_watch *watch) {
    ohp_error error;
    for (bool running = true; running;) {
        ohp_finished *finished = NULL;
        if (ohp_watch_check(watch, &error)) stop_all(c, &error);
        running = collect(c, &finished);
        if (record(store, finished, &watch->done, &error) == OHP_OK) continue;
        stop_all(c, &error);
        store = NULL;
    }
}

ohp_status ohp_run_trials(const ohp_study *study, ohp_store *store, const ohp_options *options,
                          ohp_error *error) {
    OHP_SCRATCH(arena);
    const ohp_kernels *kernels = NULL;
    bool *done = OHP_NEW(&arena, bool, study->manifest.layout.cells * study->manifest.layout.repeats);
    OHP_TRY(ohp_arena_check(&arena, error));
    OHP_TRY(ohp_kernels_choose(&kernels, error));
    OHP_TRY(ohp_store_done(store, done, error));
    crew c = {.lanes = kernels->lanes->width, .mutex = PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    OHP_TRY(ohp_queue_fill(&arena, study, done, c.lanes, &c.queue, error));
    size_t threads = ohp_thread_count(options), started = 0;
    c.workers = ohp_min(threads, c.queue.batches);
    hand *hands = OHP_NEW(&arena, hand, c.workers);
    size_t *room = OHP_NEW(&arena, size_t, c.workers * c.queue.largest);
    OHP_TRY(ohp_arena_check(&arena, error));
    ohp_watch watch = {NULL, options, c.queue.total - c.queue.pending, c.queue.total};

    pthread_mutex_lock(&c.mutex);
    for (; started < c.workers; c.running = ++started) {
        hand *h = &hands[started];
        *h = (hand){&c,
                    {study, {.kernels = kernels, .watch = &h->watch}, deliver, &c},
                    {.cells = room + started * c.queue.largest},
                    {&c.cancelled},
                    threads / c.workers};
        if (pthread_create(&h->thread, NULL, work, h)) break;
    }
    pthread_mutex_unlock(&c.mutex);
    if (c.workers && !started) return ohp_fail(error, OHP_FAILED, "cannot start a thread");
    supervise(&c, store, &watch);
    for (size_t i = 0; i < started; i++) pthread_join(hands[i].thread, NULL);
    *error = c.failure;
    return error->status;
}
