#include "study/cluster/coordinator.h"

#include <stdlib.h>
#include <string.h>

static ohp_status note_idle(ohp_coordinator *c, ohp_address thread, ohp_error *error) {
    if (c->waiting == c->room) {
        ohp_address *larger = reallocarray(c->idle, 2 * c->room + 1, sizeof *larger);
        if (!larger) return ohp_out_of_memory(error);
        c->idle = larger;
        c->room = 2 * c->room + 1;
    }
    c->idle[c->waiting++] = thread;
    return OHP_OK;
}

ohp_status ohp_coordinator_receive(ohp_coordinator *c, void (*record)(void *, ohp_batch_result *),
                                   void *context, bool *received, ohp_error *error) {
    ohp_message message;
    ohp_status status = OHP_OK;
    *received = ohp_receive(c->cluster, 0, &message);
    if (!*received) return OHP_OK;
    c->busy -= message.subject == OHP_JOB_DONE;
    if (message.subject == OHP_FINISHED)
        record(context, ohp_read_finished(&message));
    else if (message.subject == OHP_FAILURE)
        status = ohp_read_failure(&message, error);
    else
        status = note_idle(c, message.sender, error);
    free(message.bytes);
    return status;
}

ohp_status ohp_coordinator_assign(ohp_coordinator *c, const ohp_study *study, const ohp_job *job,
                                  ohp_error *error) {
    OHP_TRY(ohp_send_job(c->cluster, c->idle[0], study, job, error));
    memmove(c->idle, c->idle + 1, --c->waiting * sizeof *c->idle);
    c->busy++;
    return OHP_OK;
}

void ohp_coordinator_shut_down(ohp_coordinator *c) {
    int others = c->cluster ? c->cluster->size - 1 : 0;
    for (int rank = 1; rank <= others; rank++)
        ohp_send_subject(c->cluster, 0, (ohp_address){.rank = rank}, OHP_SHUTDOWN);
    for (double since = ohp_now(); others;) {
        ohp_message message;
        while (!ohp_receive(c->cluster, 0, &message)) ohp_back_off(since);
        others -= message.subject == OHP_STOPPED;
        free(message.bytes);
    }
    free(c->idle);
    *c = (ohp_coordinator){0};
}
