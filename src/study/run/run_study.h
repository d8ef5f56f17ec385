/* A study from its spec to its stored trials. */
#pragma once

#include "spec/spec.h"
#include "study/store/store.h"

/* Runs the trials that the folder lacks; a NULL folder is named after the spec. Those that finish are kept even
 * if the run stops. The caller closes *store, which keeps the folder locked, whatever the status. */
ohp_status ohp_study_run(const ohp_spec *spec, const char *folder, const ohp_options *options,
                         ohp_store **store, ohp_error *error);
