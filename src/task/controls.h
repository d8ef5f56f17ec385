/* What the same task gives without the devices, so that nobody credits a chip with work that a delay line or
 * plain resistors could do. */
#pragma once

#include "task/task.h"

extern const ohp_metric ohp_linear_control, ohp_quadratic_control, ohp_frozen_control, ohp_quadratic_skipped,
    ohp_linear_taps, ohp_quadratic_taps;

/* Adds the scores of the linear, quadratic and frozen controls to each member that has succeeded. `live` is the
 * batch that ran these trials, with `averages_devices` set. */
ohp_status ohp_add_controls(const ohp_trials *trials, const ohp_batch *live, ohp_error *error);
