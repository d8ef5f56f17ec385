/* The sizes of features, by which training and ranks are made independent of physical units. Features that
 * share a unit share a scale. Were each scaled alone, a tunnel gap that carried next to nothing in training
 * would get a huge weight, and ruin every prediction once it closed. */
#pragma once

#include "numeric/qr.h"

/* In all of these, feature 0 is the constant, and `starts_unit` says of each feature whether its unit may
 * differ from that of the one before. */

/* Makes `starts_unit` for rows of [1, inputs, states]. `of_states` is the same list for the states alone, or
 * NULL if they all share a unit. */
const bool *ohp_list_units(ohp_arena *arena, size_t inputs, const bool *of_states, size_t states);
/* The variance in each feature's unit, over the rows of `count` factors that lie one after the other. A unit
 * that is constant gets its mean square instead, and one that is all zeros gets 1. */
void ohp_unit_variances(const ohp_qr *qr, const bool *starts_unit, const double *factors, size_t count,
                        double *variances);
/* The root mean square in each feature's unit, over the rows of a factor; 1 for a unit that is all zeros. */
void ohp_unit_sizes(const ohp_qr *qr, const bool *starts_unit, const double *factor, double *sizes);
/* For online learning, which cannot wait for all the rows. Each unit whose mean square is still 0 gets the one
 * that it has in this block of rows. Returns whether there was such a unit. */
bool ohp_measure_new_units(const ohp_qr *qr, const bool *starts_unit, const double *block, size_t rows,
                           double *mean_squares);
