/* What the same task gives without the devices, so that nobody credits a chip with its delay line's work. */
#pragma once

#include "task/task.h"

/* Adds the scores of the linear, quadratic and frozen controls to each member that has succeeded. */
ohp_status ohp_add_controls(const ohp_trials *trials, ohp_error *error);
