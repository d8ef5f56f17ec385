#include "study/run/threads.h"

#include <time.h>

void ohp_threads_stop(ohp_threads *threads, const ohp_error *cause) {
    pthread_mutex_lock(&threads->mutex);
    if (!threads->cancelled) threads->failure = *cause;
    threads->cancelled = true;
    pthread_mutex_unlock(&threads->mutex);
}

static void *work(void *argument) {
    ohp_thread *thread = argument;
    ohp_threads *threads = thread->threads;
    ohp_error error;
    uselocale(threads->locale);
    ohp_openmp_limit(1);
    thread->worker.setup.pool = ohp_pool_create(threads->pool_size);
    while (!threads->cancelled && threads->take(thread))
        if (ohp_worker_run(&thread->worker, &thread->job, &error)) ohp_threads_stop(threads, &error);
    ohp_pool_free(thread->worker.setup.pool);
    ohp_arena_free(&thread->worker.arena);
    ohp_arena_free(&thread->arena);
    pthread_mutex_lock(&threads->mutex);
    if (--threads->running == 0) pthread_cond_signal(&threads->all_stopped);
    pthread_mutex_unlock(&threads->mutex);
    return NULL;
}

ohp_status ohp_threads_start(ohp_arena *arena, ohp_threads *threads, size_t count, size_t pool_size,
                             size_t items, ohp_error *error) {
    threads->each = OHP_NEW(arena, ohp_thread, count);
    ohp_job_item *room = OHP_NEW(arena, ohp_job_item, count * items);
    OHP_TRY(ohp_arena_check(arena, error));
    threads->pool_size = pool_size;
    threads->locale = uselocale((locale_t)0);
    pthread_mutex_lock(&threads->mutex);
    for (; threads->count < count; threads->running = ++threads->count) {
        ohp_thread *thread = &threads->each[threads->count];
        *thread = (ohp_thread){.threads = threads,
                               .number = threads->count,
                               .job = {.items = room + threads->count * items},
                               .worker = {.setup = {.kernels = threads->kernels, .progress = &thread->progress},
                                          .deliver = threads->deliver,
                                          .context = threads->context},
                               .progress = {.cancelled = &threads->cancelled}};
        if (pthread_create(&thread->id, NULL, work, thread)) break;
    }
    pthread_mutex_unlock(&threads->mutex);
    return count && !threads->count ? ohp_fail(error, OHP_FAILED, "cannot start a thread") : OHP_OK;
}

bool ohp_threads_wait(ohp_threads *threads, double seconds) {
    double end = ohp_now() + seconds;
    struct timespec until = {.tv_sec = (time_t)end, .tv_nsec = (long)(1e9 * (end - (double)(time_t)end))};
    pthread_mutex_lock(&threads->mutex);
    if (threads->running && seconds > 0)
        pthread_cond_clockwait(&threads->all_stopped, &threads->mutex, CLOCK_MONOTONIC, &until);
    bool running = threads->running > 0;
    pthread_mutex_unlock(&threads->mutex);
    return running;
}

ohp_status ohp_threads_finish(ohp_threads *threads, ohp_error *error) {
    for (size_t i = 0; i < threads->count; i++) pthread_join(threads->each[i].id, NULL);
    *error = threads->failure;
    return error->status;
}
