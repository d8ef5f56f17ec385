#include "study/outpost.h"

#include <stdlib.h>

#include "study/crew.h"
#include "study/message.h"

static const ohp_address COORDINATOR = {0, 0};

typedef struct {
    const ohp_cluster *cluster;
    ohp_study study;
    ohp_crew crew; /* its mutex also guards the study's binder */
    atomic_bool dismissed;
} outpost;

static void deliver(void *context, ohp_finished *finished) {
    outpost *o = context;
    ohp_error error;
    if (ohp_send_finished(o->cluster, finished, &error)) ohp_crew_stop(&o->crew, &error);
    ohp_arena_free(&finished->arena);
}

static ohp_status accept_share(outpost *o, ohp_hand *hand, ohp_message *message, ohp_error *error) {
    ohp_arena arena = {0};
    pthread_mutex_lock(&o->crew.mutex);
    ohp_status status = ohp_read_share(&arena, message, &o->study, &hand->share, error);
    pthread_mutex_unlock(&o->crew.mutex);
    ohp_arena_free(&hand->arena);
    hand->arena = arena;
    return status;
}

/* A hand that has asked listens until the dismissal, whatever else happens, or rank 0 could wait on it. */
static bool take(ohp_hand *hand) {
    outpost *o = hand->crew->context;
    int channel = 1 + (int)hand->number;
    ohp_send_word(o->cluster, channel, COORDINATOR, hand->share.count ? OHP_RETURNING : OHP_ASKING);
    ohp_message message;
    for (double since = ohp_now(); !ohp_receive(o->cluster, channel, &message); ohp_doze(since))
        if (o->dismissed) return false;
    ohp_error error;
    ohp_status status = accept_share(o, hand, &message, &error);
    free(message.bytes);
    if (status != OHP_OK) ohp_crew_stop(&o->crew, &error);
    return status == OHP_OK;
}

static ohp_status start(ohp_arena *arena, outpost *o, const ohp_spec *spec, const ohp_options *options,
                        ohp_error *error) {
    OHP_TRY(ohp_kernels_choose(&o->crew.kernels, error));
    OHP_TRY(ohp_study_plan(arena, spec, options->encoding, &o->study, error));
    return ohp_crew_start(arena, &o->crew, ohp_thread_count(options), 1, 0, error);
}

static void await_dismissal(outpost *o, const ohp_options *options) {
    ohp_watch watch = {.options = options};
    ohp_message message;
    ohp_error error;
    for (bool told = false; !ohp_receive(o->cluster, 0, &message); ohp_doze(0)) {
        if (ohp_watch_check(&watch, &error)) ohp_crew_stop(&o->crew, &error);
        if (told || !o->crew.cancelled) continue;
        ohp_send_failure(o->cluster, &o->crew.failure);
        told = true;
    }
    free(message.bytes);
    o->dismissed = true;
}

void ohp_outpost_serve(const ohp_spec *spec, const ohp_options *options) {
    OHP_SCRATCH(arena);
    ohp_error error;
    outpost o = {options->cluster, .crew = OHP_CREW(take, deliver, &o)};
    if (start(&arena, &o, spec, options, &error)) ohp_crew_stop(&o.crew, &error);
    await_dismissal(&o, options);
    ohp_crew_stop(&o.crew, &(ohp_error){OHP_CANCELLED});
    (void)ohp_crew_finish(&o.crew, &error);
    ohp_send_word(o.cluster, 0, COORDINATOR, OHP_FAREWELL);
}
