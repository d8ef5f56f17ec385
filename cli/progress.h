/* The progress line on standard error, and Ctrl-C. */
#pragma once

#include "ohmpond.h"

typedef struct {
    bool quiet, terminal, drawn;
    double began, shown;
    size_t done_before; /* by an earlier run */
} progress;

/* Installs the signal handlers, and hooks the progress into the options. */
void progress_start(progress *p, bool quiet, ohp_options *options);
void progress_finish(progress *p);
