#include "study/coordinator.h"

#include <stdlib.h>
#include <string.h>

static ohp_status note_idle(ohp_coordinator *c, ohp_address hand, ohp_error *error) {
    if (c->waiting == c->room) {
        ohp_address *larger = reallocarray(c->idle, 2 * c->room + 1, sizeof *larger);
        if (!larger) return ohp_fail(error, OHP_TOO_LARGE, "out of memory");
        c->idle = larger;
        c->room = 2 * c->room + 1;
    }
    c->idle[c->waiting++] = hand;
    return OHP_OK;
}

ohp_status ohp_coordinator_listen(ohp_coordinator *c, void (*record)(void *, ohp_finished *), void *context,
                                  bool *heard, ohp_error *error) {
    ohp_message message;
    ohp_status status = OHP_OK;
    *heard = ohp_receive(c->cluster, 0, &message);
    if (!*heard) return OHP_OK;
    c->busy -= message.subject == OHP_RETURNING;
    if (message.subject == OHP_FINISHED)
        record(context, ohp_read_finished(&message));
    else if (message.subject == OHP_FAILURE)
        status = ohp_read_failure(&message, error);
    else
        status = note_idle(c, message.sender, error);
    free(message.bytes);
    return status;
}

ohp_status ohp_coordinator_deal(ohp_coordinator *c, const ohp_study *study, const ohp_share *share,
                                ohp_error *error) {
    OHP_TRY(ohp_send_share(c->cluster, c->idle[0], study, share, error));
    memmove(c->idle, c->idle + 1, --c->waiting * sizeof *c->idle);
    c->busy++;
    return OHP_OK;
}

void ohp_coordinator_dismiss(ohp_coordinator *c) {
    int others = c->cluster ? c->cluster->size - 1 : 0;
    for (int rank = 1; rank <= others; rank++) ohp_send_word(c->cluster, 0, (ohp_address){rank}, OHP_DISMISSAL);
    for (double since = ohp_now(); others;) {
        ohp_message message;
        while (!ohp_receive(c->cluster, 0, &message)) ohp_doze(since);
        others -= message.subject == OHP_FAREWELL;
        free(message.bytes);
    }
    free(c->idle);
    *c = (ohp_coordinator){0};
}
