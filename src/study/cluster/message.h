/* What ranks send each other. They run one program on like machines, so structs travel as they are, followed by
 * what they point to.
 *
 *     rank 0                      each thread of another rank
 *            <- READY             it is idle
 *     JOB    ->
 *            <- FINISHED ...      one per batch
 *            <- JOB_DONE          it is idle again
 *
 * A rank sends FAILURE if it cannot go on. In every case rank 0 ends with SHUTDOWN, and the rank's last word
 * is STOPPED. */
#pragma once

#include "study/run/worker.h"

typedef enum {
    OHP_READY,
    OHP_JOB,
    OHP_FINISHED,
    OHP_JOB_DONE,
    OHP_FAILURE,
    OHP_SHUTDOWN,
    OHP_STOPPED
} ohp_subject;

/* A rank's main thread listens on channel 0, and its worker thread t on channel 1 + t. */
typedef struct {
    int rank, channel;
} ohp_address;

typedef struct {
    ohp_subject subject;
    ohp_address sender;
    char *bytes, *next; /* what is left to read starts at `next` */
    size_t size;
} ohp_message;

/* A message that is its subject alone, sent from one of this rank's channels. */
void ohp_send_subject(const ohp_cluster *cluster, int channel, ohp_address to, ohp_subject subject);
void ohp_send_failure(const ohp_cluster *cluster, const ohp_error *failure);
ohp_status ohp_send_job(const ohp_cluster *cluster, ohp_address to, const ohp_study *study, const ohp_job *job,
                        ohp_error *error);
ohp_status ohp_send_finished(const ohp_cluster *cluster, ohp_batch_result *finished, ohp_error *error);

/* Returns false at once if none is waiting. The caller frees message->bytes. */
bool ohp_receive(const ohp_cluster *cluster, int channel, ohp_message *message);
/* Sleeps before the next poll for a message: longer, the longer ago the last one came. A blocking MPI call
 * would keep a core busy instead. */
void ohp_back_off(double since);

ohp_status ohp_read_failure(ohp_message *message, ohp_error *error);
/* Binds the job's entries in the arena. It fails if they are not those that rank 0 has. */
ohp_status ohp_read_job(ohp_arena *arena, ohp_message *message, const ohp_study *study, ohp_job *job,
                        ohp_error *error);
/* The outcomes stay in the message. */
ohp_batch_result *ohp_read_finished(ohp_message *message);
