/* Threads that each take shares and run them, until there are none left or one of them fails. */
#pragma once

#include <locale.h>
#include <pthread.h>

#include "study/worker.h"

typedef struct ohp_crew ohp_crew;

typedef struct {
    ohp_crew *crew;
    size_t number;
    ohp_share share;
    ohp_arena arena; /* for `take` to keep the share in */
    ohp_worker worker;
    ohp_watch watch;
    pthread_t thread;
} ohp_hand;

struct ohp_crew {
    /* Both are called from any of the threads. `take` fills hand->share, or returns false to end that thread.
     */
    bool (*take)(ohp_hand *hand);
    void (*deliver)(void *context, ohp_finished *finished);
    void *context;
    const ohp_kernels *kernels;
    ohp_hand *hands;
    size_t count, threads_each;
    locale_t locale; /* the starter's, so that numbers in messages keep their points */
    atomic_bool cancelled;
    pthread_mutex_t mutex; /* guards all below, and whatever `take` and `deliver` share */
    pthread_cond_t all_stopped;
    size_t running;
    ohp_error failure; /* the first that stopped the crew */
};

#define OHP_CREW(take, deliver, context)                                                                       \
    { take, deliver, context, .mutex = PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER }

/* Needs the crew's kernels. Each of `count` hands has room for `tickets`, and `threads_each` threads for its
 * reservoir. On success, the crew must be finished. */
ohp_status ohp_crew_start(ohp_arena *arena, ohp_crew *crew, size_t count, size_t threads_each, size_t tickets,
                          ohp_error *error);
/* Returns whether any hand still runs after at most this long. */
bool ohp_crew_wait(ohp_crew *crew, double seconds);
void ohp_crew_stop(ohp_crew *crew, const ohp_error *cause);
/* Joins the threads, and gives what stopped them. */
ohp_status ohp_crew_finish(ohp_crew *crew, ohp_error *error);
