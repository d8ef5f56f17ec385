#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/denormals.h"

enum { SPINS_BEFORE_YIELD = 2000, SPINS_BEFORE_SLEEP = 2500 };

/* Each thread waits on a cache line of its own. */
typedef struct {
    _Alignas(64) atomic_bool busy;
    atomic_bool asleep;
    ohp_pool_work *job; /* NULL: stop */
    void *context;
    size_t part, parts;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    pthread_t thread;
} pool_thread;

struct ohp_pool {
    size_t count;
    pid_t owner; /* a child of fork() has none of the threads */
    pool_thread threads[];
};

size_t ohp_thread_count(const ohp_options *options) {
    return options && options->threads > 0 ? (size_t)options->threads : ohp_cores();
}

/* These weak symbols are null unless the process has an OpenMP runtime. */
__attribute__((weak)) int omp_get_max_threads(void);
__attribute__((weak)) void omp_set_num_threads(int count);

int ohp_openmp_limit(int count) {
    if (!omp_get_max_threads) return count;
    int before = omp_get_max_threads();
    omp_set_num_threads(count);
    return before;
}

static void spin(size_t spins) {
    if (spins >= SPINS_BEFORE_YIELD) sched_yield();
}

static void await_job(pool_thread *t) {
    for (size_t spins = 0; spins < SPINS_BEFORE_SLEEP; spins++) {
        if (t->busy) return;
        spin(spins);
    }
    pthread_mutex_lock(&t->mutex);
    t->asleep = true;
    while (!t->busy) pthread_cond_wait(&t->wake, &t->mutex);
    t->asleep = false;
    pthread_mutex_unlock(&t->mutex);
}

static void *serve(void *argument) {
    pool_thread *t = argument;
    OHP_FLUSH_DENORMALS;
    ohp_openmp_limit(1);
    for (await_job(t); t->job; await_job(t)) {
        t->job(t->context, t->part, t->parts);
        t->busy = false;
    }
    return NULL;
}

static void assign(pool_thread *t, ohp_pool_work *job, void *context, size_t parts) {
    t->job = job;
    t->context = context;
    t->parts = parts;
    t->busy = true;
    if (!t->asleep) return;
    pthread_mutex_lock(&t->mutex);
    pthread_cond_signal(&t->wake);
    pthread_mutex_unlock(&t->mutex);
}

ohp_pool *ohp_pool_create(size_t threads) {
    ohp_pool *pool =
        threads > 1 ? aligned_alloc(_Alignof(pool_thread), sizeof *pool + threads * sizeof(pool_thread)) : NULL;
    if (!pool) return NULL;
    pool->owner = getpid();
    for (pool->count = 0; pool->count < threads - 1; pool->count++) {
        pool_thread *t = &pool->threads[pool->count];
        *t = (pool_thread){
            .part = pool->count + 1, .mutex = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
        if (pthread_create(&t->thread, NULL, serve, t)) break; /* fewer threads give the same results */
    }
    return pool;
}

size_t ohp_pool_threads(const ohp_pool *pool) { return pool ? pool->count + 1 : 1; }

void ohp_pool_run(ohp_pool *pool, size_t most_parts, ohp_pool_work *job, void *context) {
    size_t parts = most_parts > 1 ? ohp_min(most_parts, ohp_pool_threads(pool)) : 1;
    for (size_t i = 0; i + 1 < parts; i++) assign(&pool->threads[i], job, context, parts);
    job(context, 0, parts);
    for (size_t i = 0; i + 1 < parts; i++)
        for (size_t spins = 0; pool->threads[i].busy; spins++) spin(spins);
}

void ohp_pool_notice_fork(ohp_pool *pool) {
    if (pool && pool->owner != getpid()) pool->count = 0;
}

void ohp_pool_free(ohp_pool *pool) {
    ohp_pool_notice_fork(pool);
    for (size_t i = 0; pool && i < pool->count; i++) {
        assign(&pool->threads[i], NULL, NULL, 0);
        pthread_join(pool->threads[i].thread, NULL);
    }
    free(pool);
}
