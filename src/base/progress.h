/* Lets long work be cancelled. On the caller's thread it also reports progress. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"

typedef struct {
    atomic_bool *cancelled;     /* set by another thread; may be NULL */
    const ohp_options *options; /* whose callback to call; may be NULL */
    size_t done, total;
    size_t checks,
        most_checks; /* past the second, unless it is 0, the work fails. Unlike a time limit, this repeats */
    double reported; /* when it was last called */
} ohp_job_progress;

/* Cheap enough to call every few microseconds. `progress` may be NULL. */
ohp_status ohp_check_progress(ohp_job_progress *progress, ohp_error *error);

static inline void ohp_progress_add(ohp_job_progress *progress, size_t done) {
    progress->done = ohp_min(progress->done + done, progress->total);
}
