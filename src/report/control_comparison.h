/* A circuit beside its controls, trial by trial. */
#pragma once

#include "study/analysis/results.h"

typedef struct {
    const char *name;
    const ohp_measure *measure;
    size_t failed;
    size_t trials, beaten; /* of a control: all that finished, and those in which the circuit did better */
} ohp_competitor;

enum { OHP_MOST_COMPETITORS = 4 };

/* Lists the circuit and then its controls, and returns their number, or 0 if the cell has no controls. They are
 * compared in the analysed metric if the controls have it, and otherwise in the cell's headline. */
size_t ohp_compare_controls(const ohp_results *results, size_t cell, ohp_competitor list[OHP_MOST_COMPETITORS]);
