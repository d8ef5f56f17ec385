/* Runs trials on worker threads and on other ranks. The caller's thread stores them and reports progress. */
#pragma once

#include "study/cluster/coordinator.h"

typedef struct {
    const ohp_study *study;
    ohp_store *store;
    ohp_watch watch; /* counts trials, and has the options */
    ohp_coordinator *coordinator;
    double committed; /* when the store last was */
    size_t groups;    /* of all its queues so far */
} ohp_runner;

/* Runs those of the entries' trials that the store lacks. The last of them may await a commit. */
ohp_status ohp_runner_run(ohp_runner *runner, const ohp_entry *entries, size_t count, ohp_error *error);
/* Selects the entries' settings in the store. */
ohp_status ohp_runner_select(ohp_runner *runner, const ohp_entry *entries, size_t count, ohp_error *error);
