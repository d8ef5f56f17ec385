/* A model's summary: its names, its settings, and its held-out scores beside those of the baselines. */
#pragma once

#include "model/fit/train.h"

/* Fills in model->about. */
ohp_status ohp_summarise(ohp_model *model, const ohp_samples *samples, const ohp_examples *examples,
                         const ohp_held_out *held_out, bool is_linear, ohp_error *error);
/* The name of an input or, counting on, of a target. */
const char *ohp_model_name(const ohp_model *model, size_t signal);

static inline size_t ohp_largest(const double *values, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++) best = values[i] > values[best] ? i : best;
    return best;
}
