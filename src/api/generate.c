/* A task's signals, or a source's, for the caller's own use. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/call.h"
#include "study/plan/study.h"
#include "task/source.h"
#include "task/task.h"

static ohp_status pose_source(ohp_arena *arena, const ohp_spec *spec, const char *encoding,
                              ohp_problem *problem, ohp_error *error) {
    ohp_binding binding;
    OHP_TRY(ohp_study_bind_reservoir(arena, spec, encoding, &binding, error));
    const ohp_study_config *c = binding.config;
    if (!c->source.kind) return ohp_fail(error, OHP_BAD_INPUT, "the spec has neither a task nor a source");
    problem->input_count = 1;
    return ohp_source_generate(arena, &c->source, &problem->inputs, &problem->test, error);
}

static ohp_status pose_task(ohp_arena *arena, const ohp_spec *spec, const char *encoding, size_t repeat,
                            ohp_problem *problem, ohp_error *error) {
    ohp_study study;
    OHP_TRY(ohp_study_plan(arena, spec, encoding, &study, error));
    const ohp_study_config *c = study.cells->config;
    if (ohp_task_pose(arena, &c->task, &c->reservoir, (ohp_seed){.seed = (uint64_t)c->seed, .repeat = repeat},
                      problem, error))
        return ohp_binding_locate(study.cells, error);
    if (problem->inputs) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "`%s` has no one series of inputs", c->task.kind->name);
}

static ohp_status copy_out(const ohp_problem *problem, ohp_generated *generated, ohp_error *error) {
    size_t rows = ohp_problem_rows(problem), inputs = problem->input_count,
           targets = problem->targets || problem->make_targets ? problem->target_count : 0;
    OHP_TRY(ohp_memory_check(sizeof(double) * (double)rows * (double)(inputs + targets), error));
    /* The spare value keeps a table with no columns from looking like a failure. */
    ohp_generated made = {.rows = rows,
                          .input_count = inputs,
                          .target_count = targets,
                          .inputs = calloc(rows * inputs + 1, sizeof(double)),
                          .targets = calloc(rows * targets + 1, sizeof(double))};
    if (!made.inputs || !made.targets) {
        free(made.inputs);
        free(made.targets);
        return ohp_out_of_memory(error);
    }
    if (problem->inputs) memcpy(made.inputs, problem->inputs, rows * inputs * sizeof(double));
    ohp_examples examples = ohp_problem_examples(problem);
    size_t unknown = ohp_min(rows, problem->history);
    if (targets)
        ohp_examples_fetch(&examples, unknown, rows - unknown, made.targets + unknown * targets, targets);
    for (size_t i = 0; i < unknown * targets; i++) made.targets[i] = NAN;
    *generated = made;
    return OHP_OK;
}

ohp_status ohp_generate(const ohp_spec *spec, size_t repeat, const ohp_options *options,
                        ohp_generated *generated, ohp_error *error) {
    OHP_PUBLIC_CALL;
    OHP_SCRATCH(arena);
    ohp_problem problem = {0};
    *generated = (ohp_generated){0};
    OHP_TRY(ohp_node_get(ohp_spec_tree(&arena, spec), "task")
                ? pose_task(&arena, spec, ohp_encoding(options), repeat, &problem, error)
                : pose_source(&arena, spec, ohp_encoding(options), &problem, error));
    return copy_out(&problem, generated, error);
}
