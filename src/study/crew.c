#include "study/crew.h"

#include <time.h>

void ohp_crew_stop(ohp_crew *crew, const ohp_error *cause) {
    pthread_mutex_lock(&crew->mutex);
    if (!crew->cancelled) crew->failure = *cause;
    crew->cancelled = true;
    pthread_mutex_unlock(&crew->mutex);
}

static void *work(void *argument) {
    ohp_hand *hand = argument;
    ohp_crew *crew = hand->crew;
    ohp_error error;
    uselocale(crew->locale);
    hand->worker.site.pool = ohp_pool_create(crew->threads_each);
    while (!crew->cancelled && crew->take(hand))
        if (ohp_worker_run(&hand->worker, &hand->share, &error)) ohp_crew_stop(crew, &error);
    ohp_pool_free(hand->worker.site.pool);
    ohp_arena_free(&hand->worker.arena);
    ohp_arena_free(&hand->arena);
    pthread_mutex_lock(&crew->mutex);
    if (--crew->running == 0) pthread_cond_signal(&crew->all_stopped);
    pthread_mutex_unlock(&crew->mutex);
    return NULL;
}

ohp_status ohp_crew_start(ohp_arena *arena, ohp_crew *crew, size_t count, size_t threads_each, size_t tickets,
                          ohp_error *error) {
    crew->hands = OHP_NEW(arena, ohp_hand, count);
    ohp_ticket *room = OHP_NEW(arena, ohp_ticket, count * tickets);
    OHP_TRY(ohp_arena_check(arena, error));
    crew->threads_each = threads_each;
    crew->locale = uselocale((locale_t)0);
    pthread_mutex_lock(&crew->mutex);
    for (; crew->count < count; crew->running = ++crew->count) {
        ohp_hand *hand = &crew->hands[crew->count];
        *hand = (ohp_hand){crew,
                           crew->count,
                           {.tickets = room + crew->count * tickets},
                           {0},
                           {{.kernels = crew->kernels, .watch = &hand->watch}, crew->deliver, crew->context},
                           {&crew->cancelled}};
        if (pthread_create(&hand->thread, NULL, work, hand)) break;
    }
    pthread_mutex_unlock(&crew->mutex);
    return count && !crew->count ? ohp_fail(error, OHP_FAILED, "cannot start a thread") : OHP_OK;
}

bool ohp_crew_wait(ohp_crew *crew, double seconds) {
    double end = ohp_now() + seconds;
    struct timespec until = {(time_t)end, (long)(1e9 * (end - (double)(time_t)end))};
    pthread_mutex_lock(&crew->mutex);
    if (crew->running && seconds > 0)
        pthread_cond_clockwait(&crew->all_stopped, &crew->mutex, CLOCK_MONOTONIC, &until);
    bool running = crew->running > 0;
    pthread_mutex_unlock(&crew->mutex);
    return running;
}

ohp_status ohp_crew_finish(ohp_crew *crew, ohp_error *error) {
    for (size_t i = 0; i < crew->count; i++) pthread_join(crew->hands[i].thread, NULL);
    *error = crew->failure;
    return error->status;
}
