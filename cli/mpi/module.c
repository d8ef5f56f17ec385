/* Threads take turns in MPI, and none waits in it: a blocked sender would keep the others from receiving. An
 * error in MPI ends the job. */
#include "module.h"

#include <limits.h>
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

static void *allocate(size_t size) {
    void *memory = malloc(size);
    if (memory) return memory;
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

static bool is_complete(pthread_mutex_t *turn, MPI_Request *request) {
    int complete = 0;
    pthread_mutex_lock(turn);
    MPI_Test(request, &complete, MPI_STATUS_IGNORE);
    pthread_mutex_unlock(turn);
    return complete;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test
static void finish(pthread_mutex_t *turn, MPI_Request *request) {
    enum { EAGER_TRIES = 8 };
    for (size_t tries = 0; !is_complete(turn, request); tries++)
        if (tries >= EAGER_TRIES) nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

static void send_bytes(void *turn, int rank, int channel, const void *bytes, size_t size) {
    MPI_Request request;
    pthread_mutex_lock(turn);
    if (size > INT_MAX) MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Isend(bytes, (int)size, MPI_BYTE, rank, channel, MPI_COMM_WORLD, &request);
    pthread_mutex_unlock(turn);
    finish(turn, &request);
}

static void *receive_bytes(void *turn, int channel, size_t *size) {
    int found = 0, count = 0;
    void *bytes = NULL;
    MPI_Message message;
    MPI_Status status;
    MPI_Request request;
    pthread_mutex_lock(turn);
    /* A probe that finds nothing may be the call that brings a message in. */
    for (int tries = 0; tries < 2 && !found; tries++)
        MPI_Improbe(MPI_ANY_SOURCE, channel, MPI_COMM_WORLD, &found, &message, &status);
    if (found) {
        MPI_Get_count(&status, MPI_BYTE, &count);
        bytes = allocate((size_t)count);
        MPI_Imrecv(bytes, count, MPI_BYTE, &message, &request);
    }
    pthread_mutex_unlock(turn);
    if (found) finish(turn, &request);
    *size = (size_t)count;
    return bytes;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

/* The cores that this rank may use, divided among the ranks of its machine that may use any of them. */
static int share_of_cores(int cores) {
    MPI_Comm machine;
    int count = 0, sharers = 0;
    cpu_set_t own, common;
    if (sched_getaffinity(0, sizeof own, &own) != 0) CPU_ZERO(&own);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &count);
    cpu_set_t *all = allocate((size_t)count * sizeof *all);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, machine);
    MPI_Comm_free(&machine);
    for (int i = 0; i < count; i++) {
        CPU_AND(&common, &own, &all[i]);
        sharers += CPU_COUNT(&common) > 0;
    }
    free(all);
    return sharers && cores > sharers ? cores / sharers : 1;
}

static bool join(ohp_cluster *cluster, int *threads) {
    int level = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    *cluster = (ohp_cluster){
        .context = allocate(sizeof(pthread_mutex_t)), .send = send_bytes, .receive = receive_bytes};
    pthread_mutex_init(cluster->context, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &cluster->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &cluster->size);
    *threads = share_of_cores(*threads);
    return level >= MPI_THREAD_SERIALIZED;
}

static int first_unready(const ohp_cluster *cluster, bool ready) {
    int own = ready ? cluster->size : cluster->rank, first = 0;
    MPI_Allreduce(&own, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return first;
}

/* A launcher kills the other ranks when one fails, so none exits before rank 0 has printed its message. They
 * sleep while they wait, as rank 0 may still be drawing the report. */
static void leave(ohp_cluster *cluster) {
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    while (!is_complete(cluster->context, &request)) nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    MPI_Finalize();
    free(cluster->context);
}

__attribute__((visibility("default")))
const mpi_module ohp_mpi_module = {.join = join, .first_unready = first_unready, .leave = leave};
