#include "cluster.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mpi/module.h"

/* A process is in MPI as a whole, and must leave it on every way out. */
static struct {
    const mpi_module *module;
    ohp_cluster cluster;
    int threads;
    bool counted; /* among the ready or the unready */
} job;

typedef struct {
    long rank, size;
} launch;

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : -1;
}

/* Reads the variables of Open MPI, of MPICH and its derivatives, or of srun. A Slurm batch script has none of
 * these unless it calls srun. */
static launch find_launch(void) {
    static const char *const VARIABLES[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < sizeof VARIABLES / sizeof *VARIABLES && number_in("OHMPOND_MPI") != 0; i++)
        if (number_in(VARIABLES[i][1]) > 0)
            return (launch){.rank = number_in(VARIABLES[i][0]), .size = number_in(VARIABLES[i][1])};
    return (launch){.rank = 0, .size = 1};
}

/* The module lies beside the command in a build, and under lib once installed. It is loaded globally, since
 * MPI's plug-ins need its symbols. */
static const mpi_module *load_module(const char **cause) {
    static const char *const PLACES[] = {"", "../lib/ohmpond/"};
    char command[PATH_MAX], path[2 * PATH_MAX];
    *cause = "this build has no MPI; install it and run make again";
    if (!realpath("/proc/self/exe", command)) return NULL;
    strrchr(command, '/')[1] = '\0';
    for (size_t i = 0; i < sizeof PLACES / sizeof *PLACES; i++) {
        snprintf(path, sizeof path, "%s%s" MPI_MODULE_FILE, command, PLACES[i]);
        if (access(path, F_OK) != 0) continue;
        void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
        const mpi_module *module = library ? dlsym(library, MPI_MODULE_SYMBOL) : NULL;
        if (!module) *cause = dlerror();
        return module;
    }
    return NULL;
}

static _Noreturn void refuse(launch copies, const char *cause) {
    if (copies.rank > 0)
        sleep(1); /* the first to exit gets the others killed, and rank 0 has the message */
    else
        fprintf(stderr,
                "ohmpond: cannot run as %ld ranks: %s. If the copies are meant to run different studies, set "
                "OHMPOND_MPI=0\n",
                copies.size, cause);
    exit(2);
}

static void leave(void) {
    fflush(NULL);
    if (!job.counted) job.module->first_unready(&job.cluster, false);
    job.module->leave(&job.cluster);
}

static void discard_output(void) {
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0) return;
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

void cluster_join(void) {
    launch copies = find_launch();
    if (copies.size < 2) return;
    const char *cause = NULL;
    job.module = load_module(&cause);
    if (!job.module) refuse(copies, cause);
    job.threads = (int)ohp_cores();
    bool threaded = job.module->join(&job.cluster, &job.threads);
    atexit(leave);
    if (!threaded) refuse(copies, "this MPI does not support threads");
    if (job.cluster.size < 2)
        refuse(copies, "they cannot reach each other; use the launcher of the MPI that Ohmpond was built with");
    if (job.cluster.rank > 0) discard_output();
}

ohp_status cluster_run(const ohp_spec *spec, const char *folder, const ohp_options *options,
                       ohp_results **results, ohp_error *error) {
    if (!job.module) return ohp_run(spec, folder, options, results, error);
    int unready = job.module->first_unready(&job.cluster, true);
    job.counted = true;
    if (unready < job.cluster.size) {
        *error = (ohp_error){.status = OHP_BAD_INPUT};
        snprintf(error->message, sizeof error->message,
                 "rank %d cannot read the study; all ranks need the same files and arguments", unready);
        return error->status;
    }
    ohp_options shared = *options;
    shared.cluster = &job.cluster;
    if (!shared.threads) shared.threads = job.threads;
    if (job.cluster.rank == 0) return ohp_run(spec, folder, &shared, results, error);
    ohp_serve(spec, &shared);
    exit(0);
}
