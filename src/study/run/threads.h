/* Threads that each take jobs and run them, until there are none left or one of them fails. */
#pragma once

#include <locale.h>
#include <pthread.h>

#include "study/run/worker.h"

typedef struct ohp_threads ohp_threads;

typedef struct {
    ohp_threads *threads;
    size_t number;
    ohp_job job;
    ohp_arena arena; /* for `take` to keep the job in */
    ohp_worker worker;
    ohp_job_progress progress;
    pthread_t id;
} ohp_thread;

struct ohp_threads {
    /* Both are called from any of the threads. `take` fills thread->job, or returns false to
     * end that thread. */
    bool (*take)(ohp_thread *thread);
    void (*deliver)(void *context, ohp_batch_result *finished);
    void *context;
    const ohp_kernels *kernels;
    ohp_thread *each;
    size_t count, pool_size;
    locale_t locale; /* the starter's, so that numbers in messages keep their points */
    atomic_bool cancelled;
    pthread_mutex_t mutex; /* guards all below, and whatever `take` and `deliver` share */
    pthread_cond_t all_stopped;
    size_t running;
    ohp_error failure; /* the first that stopped the threads */
};

#define OHP_THREADS(take_, deliver_, context_)                                                                 \
    {                                                                                                          \
        .take = (take_), .deliver = (deliver_), .context = (context_), .mutex = PTHREAD_MUTEX_INITIALIZER,     \
        .all_stopped = PTHREAD_COND_INITIALIZER                                                                \
    }

/* Needs `kernels`. Each of `count` threads has room for `items`, and `pool_size` threads for its
 * reservoir. On success, the threads must be finished. */
ohp_status ohp_threads_start(ohp_arena *arena, ohp_threads *threads, size_t count, size_t pool_size,
                             size_t items, ohp_error *error);
/* Returns whether any thread still runs after at most this long. */
bool ohp_threads_wait(ohp_threads *threads, double seconds);
void ohp_threads_stop(ohp_threads *threads, const ohp_error *cause);
/* Joins the threads, and gives what stopped them. */
ohp_status ohp_threads_finish(ohp_threads *threads, ohp_error *error);
