#include "study/cluster/coordinator.h"

#include <stdlib.h>

#include "study/cluster/message.h"
#include "study/run/threads.h"

static const ohp_address COORDINATOR = {.rank = 0, .channel = 0};

typedef struct {
    const ohp_cluster *cluster;
    ohp_study study;
    ohp_threads threads; /* its mutex also guards the study's binder */
    atomic_bool shut_down;
} worker_rank;

static void deliver(void *context, ohp_batch_result *finished) {
    worker_rank *w = context;
    ohp_error error;
    if (ohp_send_finished(w->cluster, finished, &error)) ohp_threads_stop(&w->threads, &error);
    ohp_arena_free(&finished->arena);
}

static ohp_status accept_job(worker_rank *w, ohp_thread *thread, ohp_message *message, ohp_error *error) {
    ohp_arena arena = {0};
    pthread_mutex_lock(&w->threads.mutex);
    ohp_status status = ohp_read_job(&arena, message, &w->study, &thread->job, error);
    pthread_mutex_unlock(&w->threads.mutex);
    ohp_arena_free(&thread->arena);
    thread->arena = arena;
    return status;
}

/* Once a thread has asked for a job it must keep receiving, even after a failure: rank 0 may be blocked in
 * sending to it. */
static bool take(ohp_thread *thread) {
    worker_rank *w = thread->threads->context;
    int channel = 1 + (int)thread->number;
    ohp_send_subject(w->cluster, channel, COORDINATOR, thread->job.count ? OHP_JOB_DONE : OHP_READY);
    ohp_message message;
    for (double since = ohp_now(); !ohp_receive(w->cluster, channel, &message); ohp_back_off(since))
        if (w->shut_down) return false;
    ohp_error error;
    ohp_status status = accept_job(w, thread, &message, &error);
    free(message.bytes);
    if (status != OHP_OK) ohp_threads_stop(&w->threads, &error);
    return status == OHP_OK;
}

static ohp_status start(ohp_arena *arena, worker_rank *w, const ohp_spec *spec, const ohp_options *options,
                        ohp_error *error) {
    OHP_TRY(ohp_kernels_choose(&w->threads.kernels, error));
    OHP_TRY(ohp_study_plan(arena, spec, options->encoding, &w->study, error));
    return ohp_threads_start(arena, &w->threads, ohp_thread_count(options), 1, 0, error);
}

static void await_shutdown(worker_rank *w, const ohp_options *options) {
    ohp_job_progress progress = {.options = options};
    ohp_message message;
    ohp_error error;
    for (bool told = false; !ohp_receive(w->cluster, 0, &message); ohp_back_off(0)) {
        if (ohp_check_progress(&progress, &error)) ohp_threads_stop(&w->threads, &error);
        if (told || !w->threads.cancelled) continue;
        ohp_send_failure(w->cluster, &w->threads.failure);
        told = true;
    }
    free(message.bytes);
    w->shut_down = true;
}

void ohp_mpi_worker_run(const ohp_spec *spec, const ohp_options *options) {
    OHP_SCRATCH(arena);
    ohp_error error;
    worker_rank w = {.cluster = options->cluster, .threads = OHP_THREADS(take, deliver, &w)};
    if (start(&arena, &w, spec, options, &error)) ohp_threads_stop(&w.threads, &error);
    await_shutdown(&w, options);
    ohp_threads_stop(&w.threads, &(ohp_error){.status = OHP_CANCELLED});
    (void)ohp_threads_finish(&w.threads, &error);
    ohp_send_subject(w.cluster, 0, COORDINATOR, OHP_STOPPED);
}
