/* Each metric's mean, interval and median in each cell. */
#pragma once

#include "study/analysis/results.h"

/* The cap applies to `analysed`, which may be NULL, and to its controls. */
ohp_status ohp_estimate_cells(ohp_results *results, const ohp_measure *analysed, ohp_error *error);
/* A value per repeat, as medians and quartiles rank them. */
void ohp_cell_sample(const ohp_results *results, const ohp_measure *measure, size_t cell, double *sample);
