/* Rank 0's side of a cluster: which threads of the other ranks are idle, and how many are busy. */
#pragma once

#include "study/cluster/message.h"

typedef struct {
    const ohp_cluster *cluster; /* NULL if this process works alone */
    ohp_address *idle;          /* a queue, so that all take turns */
    size_t waiting, room, busy;
} ohp_coordinator;

/* Takes one message, and sets *received if there was one. A batch in it goes to `record`. */
ohp_status ohp_coordinator_receive(ohp_coordinator *coordinator, void (*record)(void *, ohp_batch_result *),
                                   void *context, bool *received, ohp_error *error);
/* Sends a job to the thread that has waited longest. There must be one. */
ohp_status ohp_coordinator_assign(ohp_coordinator *coordinator, const ohp_study *study, const ohp_job *job,
                                  ohp_error *error);
/* Tells the other ranks to stop, and waits until they have. Every run must end with this, even a failed one. */
void ohp_coordinator_shut_down(ohp_coordinator *coordinator);

/* ---- mpi_worker.c: the other side ---- */

/* Runs the jobs that rank 0 sends, until it says to stop. Failures are sent to rank 0. */
void ohp_mpi_worker_run(const ohp_spec *spec, const ohp_options *options);
