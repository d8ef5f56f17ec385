/* Threads that share one fine-grained job, such as a step of a large reservoir. They spin briefly between jobs,
 * since waking a thread takes longer than a step, and then sleep. */
#pragma once

#include "base/error.h"

typedef struct ohp_pool ohp_pool;
typedef void ohp_pool_work(void *context, size_t part, size_t parts);

/* The threads that the options ask for: by default, the cores this process may use. */
size_t ohp_thread_count(const ohp_options *options);
/* Sets how many OpenMP threads the calling thread may start, and returns the old number. An OpenMP build of
 * OpenBLAS follows this and not its own setting, so each thread that computes must set it to 1. */
int ohp_openmp_limit(int count);

/* The caller counts as one thread. NULL, a valid pool that runs jobs on the caller, if there are no others. */
ohp_pool *ohp_pool_create(size_t threads);
size_t ohp_pool_threads(const ohp_pool *pool);
/* Runs job(context, part, parts) for each part and waits. There are at most `most_parts`, and at least one.
 * A result must not depend on their number. The pool's threads flush denormals, as the caller must too. */
void ohp_pool_run(ohp_pool *pool, size_t most_parts, ohp_pool_work *job, void *context);
/* Call before using a pool that may have been made before a fork(): the child then works alone. */
void ohp_pool_notice_fork(ohp_pool *pool);
void ohp_pool_free(ohp_pool *pool);
