/* A model that starts from rest knows nothing of the past, and under a small ridge its first outputs can be
 * wild. This measures how many rows it needs to forget that start. */
#pragma once

#include "model/fit/train.h"

/* The model has the weights that made the held-out predictions, and their margins. It is left where it stood.
 * */
ohp_status ohp_measure_warm_up(ohp_model *model, const ohp_examples *examples, const ohp_held_out *held_out,
                               size_t *rows, ohp_error *error);
