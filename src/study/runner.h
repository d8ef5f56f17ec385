#pragma once

#include "study/study.h"

/* Runs the trials that the store lacks, on worker threads. The caller's thread stores them and reports
 * progress. */
ohp_status ohp_run_trials(const ohp_study *study, ohp_store *store, const ohp_options *options,
                          ohp_error *error);
