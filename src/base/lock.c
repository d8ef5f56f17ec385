#include "base/lock.h"

#include <pthread.h>

static pthread_mutex_t locks[OHP_LOCKS] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                           PTHREAD_MUTEX_INITIALIZER};

void ohp_lock(ohp_lock_id lock) { pthread_mutex_lock(&locks[lock]); }
void ohp_unlock(ohp_lock_id lock) { pthread_mutex_unlock(&locks[lock]); }

/* A fork does not wait for ARPACK: its holder calls the progress callback, which may be waiting for the thread
 * that forks, and every search starts ARPACK's state afresh. */
static void before_fork(void) {
    ohp_lock(OHP_METIS_LOCK);
    ohp_lock(OHP_BLAS_LOCK);
}

static void after_fork(void) {
    ohp_unlock(OHP_BLAS_LOCK);
    ohp_unlock(OHP_METIS_LOCK);
}

static void in_child(void) {
    after_fork();
    pthread_mutex_init(&locks[OHP_ARPACK_LOCK], NULL);
}

__attribute__((constructor)) static void handle_forks(void) {
    pthread_atfork(before_fork, after_fork, in_child);
}
