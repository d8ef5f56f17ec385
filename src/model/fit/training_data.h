/* Checks a user's samples, and turns them into examples that any model of their signals can learn from. */
#pragma once

#include "model/model.h"

typedef struct {
    ohp_signals signals;
    ohp_examples examples; /* with raw inputs, and scaled targets that are shifted by the horizon */
    size_t sequences;
} ohp_training_data;

/* The washout is left at zero. */
ohp_status ohp_training_data_make(ohp_arena *arena, const ohp_model_config *config, const ohp_samples *samples,
                                  ohp_training_data *data, ohp_error *error);

typedef struct {
    double mean, deviation, range, low;
} ohp_column_spread;

/* Measures the finite values in a column. A constant column gets its magnitude (or 1, if it is zero) as its
 * deviation and range, so that both can be divided by. */
ohp_column_spread ohp_measure_column(const double *values, size_t rows, size_t columns);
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
