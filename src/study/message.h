/* What ranks send each other. They run one program on like machines, so structs travel as they are, followed by
 * what they point to.
 *
 *     rank 0                      each hand of another rank
 *            <- ASKING            it is idle
 *     SHARE  ->
 *            <- FINISHED ...      one per batch
 *            <- RETURNING         it is idle again
 *
 * A rank sends FAILURE if it cannot go on. In every case rank 0 ends with DISMISSAL, and the rank's last word
 * is FAREWELL. */
#pragma once

#include "study/worker.h"

typedef enum {
    OHP_ASKING,
    OHP_SHARE,
    OHP_FINISHED,
    OHP_RETURNING,
    OHP_FAILURE,
    OHP_DISMISSAL,
    OHP_FAREWELL
} ohp_subject;

/* A rank's own thread listens on channel 0, and its hand h on channel 1 + h. */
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
void ohp_send_word(const ohp_cluster *cluster, int channel, ohp_address to, ohp_subject subject);
void ohp_send_failure(const ohp_cluster *cluster, const ohp_error *failure);
ohp_status ohp_send_share(const ohp_cluster *cluster, ohp_address to, const ohp_study *study,
                          const ohp_share *share, ohp_error *error);
ohp_status ohp_send_finished(const ohp_cluster *cluster, const ohp_finished *finished, ohp_error *error);

/* Returns false at once if none is waiting. The caller frees message->bytes. */
bool ohp_receive(const ohp_cluster *cluster, int channel, ohp_message *message);
/* Sleeps between looks for a message, for a small part of the time since the last one. Blocking in MPI would
 * spin. */
void ohp_doze(double since);

ohp_status ohp_read_failure(ohp_message *message, ohp_error *error);
/* Binds the share's entries in the arena. It fails if they are not those that rank 0 has. */
ohp_status ohp_read_share(ohp_arena *arena, ohp_message *message, const ohp_study *study, ohp_share *share,
                          ohp_error *error);
/* The outcomes stay in the message. */
ohp_finished *ohp_read_finished(ohp_message *message);
