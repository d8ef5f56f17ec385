#pragma once

#include "spec/spec.h"

/* The life of a rank other than 0: runs the jobs that it is sent until it is told to stop. Its failures go to
 * rank 0. */
void ohp_mpi_worker_run(const ohp_spec *spec, const ohp_options *options);
