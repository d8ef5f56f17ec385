#include "task/input.h"

#include <math.h>

enum { FEWEST_LAGS = 30 };
/* The memory capacity that a recorded input may have by itself, and the standard deviations of chance allowed
 * on top. */
static const double OWN_MEMORY = 0.05, DEVIATIONS = 6;

ohp_status ohp_input_draw(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, const ohp_list *range,
                          size_t train, size_t test, ohp_problem *problem, ohp_error *error) {
    OHP_TRY(ohp_split_generated(task->common, train, test, problem, error));
    double *inputs = OHP_NEW(arena, double, ohp_problem_rows(problem));
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_random random = ohp_random_stream(seed, "signal");
    ohp_draw_uniform(&random, range, inputs, ohp_problem_rows(problem));
    problem->input_count = 1;
    problem->inputs = inputs;
    return OHP_OK;
}

ohp_status ohp_input_follow(const ohp_choice *task, const ohp_readings *readings, ohp_problem *problem,
                            ohp_error *error) {
    problem->input_count = 1;
    problem->inputs = readings->input;
    if (ohp_split_rows(task->common, readings->rows, problem, error))
        return ohp_error_prefix(error, "%s: ", readings->path);
    ohp_bounds input = ohp_bounds_of(readings->input, ohp_problem_rows(problem), 1);
    return input.low < input.high ? OHP_OK : ohp_blame(error, readings->blame, "the input never changes");
}

ohp_status ohp_input_follow_random(const ohp_choice *task, const ohp_readings *readings, ohp_problem *problem,
                                   ohp_error *error) {
    OHP_TRY(ohp_input_follow(task, readings, problem, error));
    size_t rows = ohp_problem_rows(problem), lags = ohp_min(ohp_max(problem->history, FEWEST_LAGS), rows / 2);
    double own = 0, strongest = 0;
    size_t at = 1;
    for (size_t lag = 1; lag <= lags; lag++) {
        double r = ohp_lagged_correlation(readings->input, 1, readings->input, rows, (long)lag);
        own += r * r - 1 / (double)(rows - lag - 1);
        if (fabs(r) > fabs(strongest) + OWN_MEMORY) strongest = r, at = lag; /* the first of near equals */
    }
    if (own <= OWN_MEMORY + DEVIATIONS * sqrt(2 * (double)lags) / (double)rows) return OHP_OK;
    return ohp_blame(
        error, readings->blame,
        "the input is smooth or repeats, so it predicts its own past (autocorrelation %.3f at lag %zu) and "
        "a plain wire would seem to have memory; drive the device with independent random samples",
        strongest, at);
}

double ohp_lagged_correlation(const double *x, size_t stride, const double *u, size_t rows, long lag) {
    size_t skipped = (size_t)(lag < 0 ? -lag : lag), n = rows - ohp_min(rows, skipped);
    if (n < 2) return 0;
    x += lag > 0 ? skipped * stride : 0;
    u += lag < 0 ? skipped : 0;
    double sx = 0, su = 0, xx = 0, uu = 0, xu = 0;
    for (size_t t = 0; t < n; t++) {
        double a = x[t * stride] - x[0],
               b = u[t] - u[0]; /* about the first value, so that no offset swamps them */
        sx += a, su += b, xx += a * a, uu += b * b, xu += a * b;
    }
    xx -= sx * sx / (double)n;
    uu -= su * su / (double)n;
    return xx > 0 && uu > 0 ? ohp_clamp((xu - sx * su / (double)n) / (sqrt(xx) * sqrt(uu)), -1, 1) : 0;
}

void ohp_standardise(double *values, size_t rows, size_t columns, ohp_problem *problem) {
    size_t first = problem->washout, end = first + problem->train;
    for (size_t k = columns; k-- > 0;) {
        double *column = values + k, shift = 0, variance = 0, origin = column[first * columns];
        for (size_t t = first; t < end; t++) shift += column[t * columns] - origin;
        problem->mean = origin + shift / (double)problem->train;
        for (size_t t = first; t < end; t++) variance += pow(column[t * columns] - problem->mean, 2);
        problem->deviation = variance > 0 ? sqrt(variance / (double)problem->train) : 1;
        for (size_t t = 0; t < rows; t++)
            column[t * columns] = (column[t * columns] - problem->mean) / problem->deviation;
    }
}
