#include "task/task.h"

#include <math.h>

extern const ohp_task ohp_series_task, ohp_mackey_glass, ohp_memory_capacity, ohp_narma, ohp_stability;

enum { DEFAULT_WASHOUT = 100, FEWEST_ROWS = 3 };
static const double DEFAULT_TRAIN_SHARE = 0.8;

static const ohp_param COMMON_PARAMS[] = {
    {OHP_KEY(ohp_task_config, washout), OHP_REAL, NULL,
     "Samples that only settle the reservoir; below 1, a fraction of all. By default 100, or a tenth of a "
     "short file.",
     0, 1e12},
    {OHP_KEY(ohp_task_config, train), OHP_REAL, NULL,
     "Samples to train on; below 1, a fraction of what follows the washout. By default 2000, or 0.8 of a file.",
     0, 1e12, OHP_ABOVE_MIN},
    {OHP_KEY(ohp_task_config, test), OHP_REAL, NULL,
     "Samples to score on, or a fraction. By default 2000 (200 when free-running), or the rest of a file.", 0,
     1e12, OHP_ABOVE_MIN},
    {OHP_KEY(ohp_task_config, validation), OHP_REAL, "0",
     "Scores on this many of the last training samples, or this fraction of them, and trains on the others. "
     "The test "
     "stretch is then never read.",
     0, 1e12},
    {0},
};

static ohp_status check_stretches(const void *config, ohp_error *error) {
    const ohp_task_config *c = config;
    const double *stretches[] = {&c->washout, &c->train, &c->test, &c->validation};
    for (size_t i = 0; i < OHP_COUNT(stretches); i++)
        if (*stretches[i] > 1 && *stretches[i] != floor(*stretches[i]))
            return ohp_blame(error, stretches[i],
                             "%g is neither a whole number of samples nor a fraction below 1", *stretches[i]);
    return OHP_OK;
}

const ohp_family ohp_tasks = {
    "task",
    "What drives the reservoir in a trial, and what is measured.",
    (const ohp_kind *const[]){&ohp_series_task.kind, &ohp_mackey_glass.kind, &ohp_memory_capacity.kind,
                              &ohp_narma.kind, &ohp_stability.kind, NULL},
    &(const ohp_kind){"task", NULL, COMMON_PARAMS, sizeof(ohp_task_config), check_stretches},
};

/* The factor undoes rounding, by which 0.29 of 100 would be 28. */
static size_t samples(double given, size_t whole) {
    return (size_t)(given < 1 ? given * (double)whole * (1 + 1e-15) : given);
}

static ohp_status check_enough(const ohp_task_config *c, const ohp_problem *problem, ohp_error *error) {
    if (problem->train >= FEWEST_ROWS && problem->test >= FEWEST_ROWS) return OHP_OK;
    return ohp_blame(error, problem->train < FEWEST_ROWS ? &c->train : &c->test,
                     "this leaves %zu samples to train on and %zu to test on, and each needs %d",
                     problem->train, problem->test, FEWEST_ROWS);
}

static ohp_status finish_split(const ohp_task_config *c, ohp_problem *problem, ohp_error *error) {
    OHP_TRY(check_enough(c, problem, error));
    if (!(c->validation > 0)) return OHP_OK;
    problem->test = samples(c->validation, problem->train);
    if (problem->test < FEWEST_ROWS || problem->test + FEWEST_ROWS > problem->train)
        return ohp_blame(error, &c->validation,
                         "this takes %zu of the %zu training samples, and each part needs %d", problem->test,
                         problem->train, FEWEST_ROWS);
    problem->train -= problem->test;
    return OHP_OK;
}

ohp_status ohp_split_rows(const ohp_task_config *c, size_t rows, ohp_problem *problem, ohp_error *error) {
    problem->washout = isnan(c->washout) ? ohp_min(DEFAULT_WASHOUT, rows / 10) : samples(c->washout, rows);
    size_t rest = rows - ohp_min(rows, problem->washout);
    problem->test = isnan(c->test) ? 0 : samples(c->test, rest);
    problem->train = !isnan(c->train) ? samples(c->train, rest)
                     : isnan(c->test) ? samples(DEFAULT_TRAIN_SHARE, rest)
                                      : rest - ohp_min(rest, problem->test);
    if (ohp_problem_rows(problem) > rows)
        return ohp_blame(error,
                         problem->washout > rows ? &c->washout
                         : isnan(c->test)        ? &c->train
                                                 : &c->test,
                         "a washout of %zu, %zu to train on and %zu to test on need %zu samples with a target, "
                         "but there are %zu",
                         problem->washout, problem->train, problem->test, ohp_problem_rows(problem), rows);
    if (isnan(c->test)) problem->test = rest - problem->train;
    return finish_split(c, problem, error);
}

ohp_status ohp_split_generated(const ohp_task_config *c, size_t train, size_t test, ohp_problem *problem,
                               ohp_error *error) {
    size_t usual = train + test;
    problem->washout = isnan(c->washout) ? DEFAULT_WASHOUT : samples(c->washout, usual);
    problem->train = isnan(c->train) ? train : samples(c->train, usual);
    problem->test = !isnan(c->test) ? samples(c->test, usual) : c->train < 1 ? usual - problem->train : test;
    const double *longest = problem->test > problem->train ? &c->test : &c->train;
    OHP_TRY(ohp_blame_on(longest, ohp_memory_check(16 * (double)ohp_problem_rows(problem), error), error));
    return finish_split(c, problem, error);
}

ohp_status ohp_check_range(const ohp_list *range, ohp_error *error) {
    if (range->count == 2 && range->numbers[0] <= range->numbers[1]) return OHP_OK;
    return ohp_blame(error, range, "this must be [low, high]");
}

void ohp_draw_uniform(ohp_random *random, const ohp_list *range, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = ohp_random_between(random, range->numbers[0], range->numbers[1]);
}
