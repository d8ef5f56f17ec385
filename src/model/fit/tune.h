/* Chooses the settings that the user left open. Its budget is counted in trials and never in seconds, so the
 * same data always give the same model. */
#pragma once

#include "model/fit/validate.h"

typedef struct {
    ohp_arena *arena;
    ohp_blueprint blueprint; /* its tree grows as settings are chosen */
    const ohp_model_config *given;
    ohp_course *course;
    ohp_verdict verdict; /* if the ridge was chosen */
    bool is_linear;      /* the reservoir did not clearly beat the lags alone, so the ridge silences it */
} ohp_tuning;

/* Settles the washout, the lags, the reservoir's keys and the ridge. */
ohp_status ohp_tune(ohp_tuning *tuning, ohp_error *error);
