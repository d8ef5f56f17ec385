/* Runs trials on worker threads and on other ranks. The caller's thread stores them and reports progress. */
#pragma once

#include "study/cluster/coordinator.h"

typedef struct {
    const ohp_study *study;
    ohp_store *store;
    ohp_job_progress progress; /* counts trials, and has the options */
    ohp_coordinator *coordinator;
    double committed; /* the time of the last commit */
    size_t groups;    /* structures numbered so far, so that a worker never mistakes a new one for its last */
} ohp_runner;

/* Runs the entries' trials that the store lacks. The caller commits the last of them. */
ohp_status ohp_runner_run(ohp_runner *runner, const ohp_entry *entries, size_t count, ohp_error *error);
/* Selects the entries' settings in the store. */
ohp_status ohp_runner_select(ohp_runner *runner, const ohp_entry *entries, size_t count, ohp_error *error);

/* ---- run_study.c: from a spec to its stored trials ---- */

/* Runs the trials that the folder lacks; a NULL folder is named after the spec. Those that finish are kept even
 * if the run stops. The caller closes *store, which keeps the folder locked, whatever the status. */
ohp_status ohp_study_run(const ohp_spec *spec, const char *folder, const ohp_options *options,
                         ohp_store **store, ohp_error *error);
