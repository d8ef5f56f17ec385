/* Works out from the trials what the analysis asks for. */
#pragma once

#include "study/analysis/results.h"

/* Fills in each measure's values and estimates, then the findings and the featured cells. */
ohp_status ohp_results_analyse(ohp_results *results, ohp_error *error);
/* OHP_NO_CELL if there is none. A cell in which most trials gave no value wins only if all are like that. */
size_t ohp_best_cell(const ohp_results *results, const ohp_measure *measure);
