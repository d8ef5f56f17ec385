#include "base/progress.h"

#include <time.h>

static const double REPORT_SECONDS = 0.05;

double ohp_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool callback_cancels(ohp_job_progress *progress) {
    if (!progress->options || !progress->options->progress) return false;
    double now = ohp_now();
    if (now - progress->reported < REPORT_SECONDS) return false;
    progress->reported = now;
    return !progress->options->progress(progress->options->context, progress->done, progress->total);
}

ohp_status ohp_check_progress(ohp_job_progress *progress, ohp_error *error) {
    if (progress && progress->most_checks && ++progress->checks > progress->most_checks)
        return ohp_fail(error, OHP_FAILED, "this takes too many steps");
    bool stop = progress && ((progress->cancelled && *progress->cancelled) || callback_cancels(progress));
    return stop ? ohp_fail(error, OHP_CANCELLED, "interrupted") : OHP_OK;
}
