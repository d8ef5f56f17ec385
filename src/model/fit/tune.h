/* Chooses the settings that the user left open. The reservoir's keys go through the search that studies use,
 * with the error in time-ordered validation as its objective. The budget is counted in trials and never in
 * seconds, so the same data always give the same model. */
#pragma once

#include "model/fit/training_data.h"

typedef struct {
    ohp_arena *arena;
    ohp_model_plan plan; /* its tree grows as settings are chosen */
    const ohp_model_config *given;
    ohp_training_data *data;
    size_t scaling_rows; /* `scale_series`, as given or as it is being tried */
    ohp_validation best; /* if the ridge was chosen */
    bool is_linear;      /* the reservoir did not clearly beat the lags alone, so its weights are held at 0 */
} ohp_tuning;

static inline bool ohp_has_automatic_ridge(const ohp_model_config *config) {
    const ohp_ridge_config *keys = ohp_ridge_keys(&config->readout);
    return keys && isnan(keys->ridge);
}

/* Settles the washout, the lags, the reservoir's keys and the ridge. */
ohp_status ohp_tune(ohp_tuning *tuning, ohp_error *error);
