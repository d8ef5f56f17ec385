/* A model that starts from rest knows nothing of the past, and under a small ridge its first outputs can be
 * wild. This measures how many rows it needs to forget that start. */
#pragma once

#include "model/fit/train.h"

/* The model has the weights that made the held-out predictions, and their margins. It is left where it stood.
 * If `strict`, an output counts as unsettled when it is wrong by more than its margin. Otherwise it must also
 * be far outside the training range, so that a textbook network keeps its textbook outputs. */
ohp_status ohp_measure_warm_up(ohp_model *model, const ohp_examples *examples, const ohp_held_out *held_out,
                               bool strict, size_t *rows, ohp_error *error);
