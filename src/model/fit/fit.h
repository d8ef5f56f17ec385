/* From a spec and samples to a trained model: tuning, training, and the scores beside the baselines. */
#pragma once

#include "model/model.h"
#include "spec/spec.h"

enum { OHP_EXAMPLE_POINTS = 300 };

/* The first target on the last held-out rows, for a figure. */
typedef struct {
    size_t points;
    double predicted[OHP_EXAMPLE_POINTS], wanted[OHP_EXAMPLE_POINTS];
} ohp_example;

/* What the rows of the targets belong to. Pooling needs a row per sequence. */
typedef enum { OHP_AS_THE_SPEC_SAYS, OHP_BY_ROW, OHP_LABELLED } ohp_targeting;

/* `spec` and `example` may be NULL. *model is NULL after a failure. */
ohp_status ohp_fit(const ohp_spec *spec, const ohp_samples *samples, ohp_targeting targeting,
                   const ohp_options *options, ohp_model **model, ohp_example *example, ohp_error *error);
