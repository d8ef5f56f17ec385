#include "task/capacity.h"

#include "task/metrics.h"

/* Longer delays need a longer washout, which on a recording leaves fewer rows to train and test on. */
static bool keeps_enough_rows(const ohp_problem *longer, const ohp_problem *first) {
    return 3 * (longer->train + longer->test) >= 2 * (first->train + first->test);
}

static ohp_status look_further(ohp_trials member, ohp_lengthener *lengthen, ohp_error *error) {
    OHP_SCRATCH(arena);
    const ohp_problem *first = member.problem;
    ohp_choice task = *member.task;
    ohp_problem problem;
    void *config = ohp_copy(&arena, task.config, 1, task.kind->size);
    OHP_TRY(ohp_arena_check(&arena, error));
    task.config = config;
    member.task = &task;
    while (member.outcomes->status == OHP_OK && lengthen(&arena, &member, config)) {
        ohp_status posed =
            ohp_task_pose(&arena, &task, member.reservoirs, member.structure->setup.seed, &problem, error);
        if (posed == OHP_BAD_INPUT) break; /* too few rows, or too many terms: the last outcome stands */
        OHP_TRY(posed);
        if (!keeps_enough_rows(&problem, first)) break;
        member.problem = &problem;
        *member.outcomes = (ohp_outcome){.arena = member.outcomes->arena};
        OHP_TRY(ohp_note_failure(ohp_train_and_test(&member, error), member.outcomes, error));
    }
    return ohp_arena_check(&arena, error);
}

ohp_status ohp_measure_capacity(const ohp_trials *trials, ohp_lengthener *lengthen, ohp_error *error) {
    OHP_TRY(ohp_train_and_test(trials, error));
    for (size_t m = 0; m < trials->count; m++)
        OHP_TRY(look_further(ohp_lone_member(trials, m), lengthen, error));
    return OHP_OK;
}
