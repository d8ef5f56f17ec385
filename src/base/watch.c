#include "base/watch.h"

#include <time.h>

static const double REPORT_SECONDS = 0.05;

double ohp_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool callback_cancels(ohp_watch *watch) {
    if (!watch->options || !watch->options->progress) return false;
    double now = ohp_now();
    if (now - watch->reported < REPORT_SECONDS) return false;
    watch->reported = now;
    return !watch->options->progress(watch->options->context, watch->done, watch->total);
}

ohp_status ohp_watch_check(ohp_watch *watch, ohp_error *error) {
    bool stop = watch && ((watch->cancelled && *watch->cancelled) || callback_cancels(watch));
    return stop ? ohp_fail(error, OHP_CANCELLED, "interrupted") : OHP_OK;
}
