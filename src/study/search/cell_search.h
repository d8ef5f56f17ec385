#pragma once

#include "study/run/runner.h"

/* Runs each cell's search, if it has one, and then the trials of every cell. A search is a function of its
 * stored trials, so resuming it replays it. The caller commits the store. */
ohp_status ohp_search_and_run(ohp_runner *runner, ohp_error *error);
