/* Running as the ranks of an MPI job. */
#pragma once

#include "ohmpond.h"

/* If a launcher has started several copies, joins them until the process exits and
 * silences all but rank 0. Exits if it cannot. */
void cluster_join(void);
/* ohp_run, on the cluster if there is one. Only rank 0 returns. */
ohp_status cluster_run(const ohp_spec *spec, const char *folder, const ohp_options *options,
                       ohp_results **results, ohp_error *error);
