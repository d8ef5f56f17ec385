#include "progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, GRACE_MICROSECONDS = 800000 };
/* A log file gets a line now and then; a terminal gets one line that is redrawn. */
static const double TERMINAL_SECONDS = 0.15, LOG_SECONDS = 10;

static atomic_bool interrupted;

/* Ends the process if it has not stopped soon after Ctrl-C, as a call into LAPACK cannot be cancelled. Finished
 * trials are stored by then, and outputs are atomic. */
static void give_up(int number) {
    (void)number;
    static const char MESSAGE[] = "\nohmpond: interrupted\n";
    (void)!write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    _exit(1);
}

static void interrupt(int number) {
    (void)number;
    if (!atomic_exchange(&interrupted, true))
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = GRACE_MICROSECONDS}, NULL);
}

static void draw(const progress *p, size_t done, size_t total) {
    int filled = (int)(BAR_WIDTH * done / total);
    fprintf(stderr, "%s[%.*s%*s] %zu of %zu", p->terminal ? "\r\033[K" : "", filled,
            "##############################", BAR_WIDTH - filled, "", done, total);
    if (done > p->done_before) {
        long left =
            (long)((p->shown - p->began) * (double)(total - done) / (double)(done - p->done_before) + 0.5);
        fprintf(stderr, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    }
    if (!p->terminal) fputc('\n', stderr);
}

static bool report(void *context, size_t done, size_t total) {
    progress *p = context;
    if (p->began == 0) {
        p->began = p->shown = ohp_now();
        p->done_before = done;
    }
    if (!p->quiet && total && ohp_now() - p->shown >= (p->terminal ? TERMINAL_SECONDS : LOG_SECONDS)) {
        p->shown = ohp_now();
        p->drawn = true;
        draw(p, done, total);
    }
    return !interrupted;
}

void progress_start(progress *p, bool quiet, ohp_options *options) {
    *p = (progress){.quiet = quiet, .terminal = isatty(STDERR_FILENO)};
    options->progress = report;
    options->context = p;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    struct sigaction stop = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like any full disk */
}

void progress_finish(progress *p) {
    if (p->drawn && p->terminal) fputs("\r\033[K", stderr);
}
