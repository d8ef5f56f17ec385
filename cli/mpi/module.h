/* ohmpond-mpi.so, the only code that links MPI. The command loads it only when it runs as several ranks. */
#pragma once

#include "ohmpond.h"

#define MPI_MODULE_FILE "ohmpond-mpi.so"
#define MPI_MODULE_SYMBOL "ohp_mpi_module"

typedef struct {
    /* Starts MPI, and reduces *threads from the cores that this rank may use to its part of them. False if MPI
     * cannot serve threads. */
    bool (*join)(ohp_cluster *cluster, int *threads);
    /* Waits for every rank, and gives the lowest that is not ready, or the number of ranks. */
    int (*first_unready)(const ohp_cluster *cluster, bool ready);
    void (*leave)(ohp_cluster *cluster);
} mpi_module;
