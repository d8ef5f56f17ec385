/* Training data, ready to stream through any model of its signals. */
#pragma once

#include "model/model.h"

typedef struct {
    const ohp_signals *signals;
    size_t rows, washout;
    const double *inputs;
    double *wanted; /* per row: the scaled outputs that should follow it, or NaN */
    size_t *ages;   /* per row: how many rows of its sequence come before it */
} ohp_course;

/* Checks the samples, and finds their scaling. The washout is left at zero. */
ohp_status ohp_course_plan(ohp_arena *arena, const ohp_model_config *config, const ohp_samples *samples,
                           ohp_course *course, ohp_error *error);
/* The first row with a value that is not finite, or `rows`. */
size_t ohp_first_bad_row(const double *values, size_t rows, size_t columns);
/* The same for states, which never come back from an overflow, so that the last row tells. */
size_t ohp_first_bad_state(const double *states, size_t rows, size_t columns);
/* Fails unless every one of some rows of inputs is finite. */
ohp_status ohp_check_inputs(const double *inputs, size_t rows, size_t columns, ohp_error *error);
/* Fails if a sequence is empty. */
ohp_status ohp_count_rows(const size_t *lengths, size_t sequences, size_t *rows, ohp_error *error);
/* Infinities become NaN. */
void ohp_scale_targets(const ohp_signals *signals, const double *targets, size_t rows, double *scaled);

/* An example is a row past the washout whose targets are all known. */
bool ohp_course_is_example(const ohp_course *course, size_t row);
size_t ohp_course_examples(const ohp_course *course);
/* The first row that has this many examples before it. */
size_t ohp_course_after(const ohp_course *course, size_t examples);
/* The first row of the next sequence, or `end` if that is sooner. */
size_t ohp_course_break(const ohp_course *course, size_t row, size_t end);
/* The rows from `first` on, as a course of their own. */
ohp_course ohp_course_from(const ohp_course *course, size_t first);

/* Drives a model from *row towards `end`, resetting it for each sequence, until model->rows holds a block of
 * examples with their targets. */
ohp_status ohp_course_read(const ohp_course *course, ohp_model *model, size_t *row, size_t end,
                           size_t *examples, ohp_error *error);
/* Moves an observed row of model->rows to a place at or before its own, and adds its targets. */
void ohp_place_example(ohp_model *model, size_t from, size_t to, const double *targets);
