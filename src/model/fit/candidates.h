/* Scores settings of a model by time-ordered validation: one at a time, or a whole search of them. */
#pragma once

#include "model/model.h"

typedef struct {
    ohp_arena *arena;
    ohp_model_plan *plan;
    ohp_examples examples;
    size_t most_features; /* a candidate with more gets an infinite loss */
} ohp_validator;

/* Creates a model with these settings, and scores it. `score` comes with its folds, and may have a ridge to
 * start from. The caller frees *model even after a failure. */
ohp_status ohp_validate(const ohp_validator *validator, const ohp_node *tree, ohp_model **model,
                        ohp_validation *score, ohp_error *error);
/* Searches the keys that the reservoir's kind offers, but for those in `given`. `start` has the plan's
 * settings. *best is NULL if no key is open. On entry *ridge is a ridge that suits `start`, and on return it is
 * the best candidate's. */
ohp_status ohp_search_reservoir(const ohp_validator *validator, const ohp_model *start, const ohp_node *given,
                                const ohp_node **best, double *ridge, ohp_error *error);
