#include "study/run/worker.h"

enum {
    /* A batch costs about as much as this many lone members, however many lanes are used. */
    FEWEST_TO_BATCH = 3,
    /* A large readout costs far more than its reservoir, so a batch of them would take memory and
     * save no time. */
    BATCH_BYTES = 256 << 20
};

static const ohp_study_config *config_of(const ohp_entry *entry) { return entry->binding.config; }

static double bytes_per_pair(const ohp_study_config *c) {
    if (!((const ohp_task *)c->task.kind)->score) return 0;
    return (double)(sizeof(double) * ((const ohp_readout *)c->readout.kind)->squares(c->readout.config));
}

static ohp_status build(ohp_worker *worker, const ohp_entry *entry, ohp_error *error) {
    const ohp_study_config *c = config_of(entry);
    ohp_setup setup = worker->setup;
    setup.seed = (ohp_seed){.seed = (uint64_t)c->seed, .repeat = worker->repeat};
    if (entry->problem)
        worker->problem = *entry->problem;
    else
        OHP_TRY(ohp_task_pose(&worker->arena, &c->task, &c->reservoir, setup.seed, &worker->problem, error));
    setup.inputs = worker->problem.input_count;
    setup.bytes_per_pair = bytes_per_pair(c);
    OHP_TRY(ohp_structure_build(&worker->arena, &c->reservoir, &setup, &worker->structure, error));
    size_t fault = worker->structure.fault_step, rows = ohp_problem_rows(&worker->problem);
    if (fault == SIZE_MAX || fault < rows || ((const ohp_task_config *)c->task.common)->validation > 0)
        return OHP_OK;
    return ohp_blame(error, &c->reservoir, "its faults begin at step %zu, but the task ends after %zu", fault,
                     rows);
}

static void prepare(ohp_worker *worker, const ohp_job *job) {
    if (worker->built && worker->repeat == job->repeat && worker->group == job->group) return;
    ohp_arena_free(&worker->arena);
    worker->built = true;
    worker->repeat = job->repeat;
    worker->group = job->group;
    worker->failure.status = build(worker, job->structure_entry, &worker->failure);
    if (worker->failure.status != OHP_OK) ohp_binding_locate(&job->structure_entry->binding, &worker->failure);
}

static ohp_status attempt(const ohp_worker *worker, const ohp_job_item *items, ohp_batch_result *finished,
                          ohp_error *error) {
    if (worker->failure.status != OHP_OK) {
        *error = worker->failure;
        return error->status;
    }
    const ohp_choice *task = &config_of(items->entry)->task;
    ohp_trials trials = {.structure = &worker->structure,
                         .problem = &worker->problem,
                         .task = task,
                         .count = finished->count,
                         .outcomes = finished->outcomes,
                         .keep_examples = finished->repeat == 0 && !items->entry->validating};
    for (size_t m = 0; m < finished->count; m++) {
        trials.reservoirs[m] = config_of(items[m].entry)->reservoir;
        trials.readouts[m] = config_of(items[m].entry)->readout;
        finished->outcomes[m].arena = &finished->arena;
    }
    if (((const ohp_task *)task->kind)->run(&trials, error))
        return ohp_binding_locate(&items->entry->binding, error);
    return OHP_OK;
}

static ohp_status run_batch(ohp_worker *worker, const ohp_job_item *items, size_t count, ohp_error *error) {
    ohp_arena arena = {0};
    ohp_batch_result *finished = OHP_NEW(&arena, ohp_batch_result, 1);
    OHP_TRY(ohp_arena_check(&arena, error));
    *finished = (ohp_batch_result){.arena = arena, .repeat = worker->repeat, .count = count};
    for (size_t m = 0; m < count; m++) finished->indices[m] = items[m].index;
    ohp_status status = attempt(worker, items, finished, error);
    if (status != OHP_OK)
        finished->outcomes[0] =
            (ohp_outcome){.status = status, .cause = ohp_format(&finished->arena, "%s", error->message)};
    if ((status == OHP_OK || (count == 1 && status != OHP_CANCELLED)) && finished->arena.refused == 0) {
        worker->deliver(worker->context, finished);
        return OHP_OK;
    }
    if (status != OHP_CANCELLED) status = ohp_arena_check(&finished->arena, error);
    ohp_arena_free(&finished->arena);
    OHP_TRY(status);
    /* One bad trial fails its whole batch, so each is run again alone. */
    for (size_t m = 0; m < count; m++) OHP_TRY(run_batch(worker, items + m, 1, error));
    return OHP_OK;
}

ohp_status ohp_worker_run(ohp_worker *worker, const ohp_job *job, ohp_error *error) {
    prepare(worker, job);
    double features = (double)worker->structure.features,
           bytes = worker->structure.setup.bytes_per_pair * features * features;
    size_t most = (size_t)ohp_clamp(BATCH_BYTES / (bytes + 1), 1, (double)worker->setup.kernels->lanes->width);
    for (size_t first = 0, count = 0; first < job->count; first += count) {
        count = ohp_min(most, job->count - first);
        if (count < ohp_min(FEWEST_TO_BATCH, worker->setup.kernels->lanes->width)) count = 1;
        OHP_TRY(run_batch(worker, job->items + first, count, error));
    }
    return OHP_OK;
}
