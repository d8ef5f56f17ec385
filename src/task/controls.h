/* What the same task gives without the devices, so that nobody credits a chip with its delay line's work. */
#pragma once

#include "task/task.h"

extern const ohp_metric ohp_linear_control, ohp_quadratic_control, ohp_frozen_control, ohp_quadratic_skipped;

/* Adds the scores of the linear, quadratic and frozen controls to each member that has succeeded. */
ohp_status ohp_add_controls(const ohp_trials *trials, ohp_error *error);
