/* Where a problem's input comes from: a random draw, a recording, or a series that is standardised. */
#pragma once

#include "base/bounds.h"
#include "task/task.h"

// clang-format off
#define OHP_RANGE_KEY(config, default_, help_) \
    {OHP_KEY(config, input_range), .type = OHP_REAL, .fallback = (default_), .help = (help_), \
     .flags = OHP_LIST | OHP_LOW_HIGH}
// clang-format on
#define OHP_UNIFORM_INPUT_KEY(config) OHP_RANGE_KEY(config, "[-1, 1]", "The input is uniform in this range.")

/* Splits as ohp_split_generated does, and draws one uniform input for every row. */
ohp_status ohp_input_draw(ohp_arena *arena, const ohp_choice *task, ohp_seed seed, const ohp_list *range,
                          size_t train, size_t test, ohp_problem *problem, ohp_error *error);
/* Splits a recording's rows, and takes its input. */
ohp_status ohp_input_follow(const ohp_choice *task, const ohp_readings *readings, ohp_problem *problem,
                            ohp_error *error);
/* The same, but fails, with the readings' blame, unless each sample is unrelated to those before it. */
ohp_status ohp_input_follow_random(const ohp_choice *task, const ohp_readings *readings, ohp_problem *problem,
                                   ohp_error *error);

/* Pearson's correlation of x(t) with u(t - lag), or 0 if either is constant. The values of x
 * are `stride` apart. */
double ohp_lagged_correlation(const double *x, size_t stride, const double *u, size_t rows, long lag);

/* Gives rows x `columns` values zero mean and unit variance over the problem's training stretch. A constant
 * column is only centred. Leaves the first column's mean and deviation in the problem. */
void ohp_standardise(double *values, size_t rows, size_t columns, ohp_problem *problem);
