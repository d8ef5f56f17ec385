#pragma once

#include "reservoir/reservoir.h"

/* Prints a lone circuit, at rest, and its drive as a netlist for ngspice. It prints the sensed nodes' voltages
 * (or all nodes', if the sensor reads currents) at the end of each sample. No text of the user's appears in it.
 */
ohp_status ohp_print_spice(FILE *stream, const ohp_batch *batch, const double *inputs, size_t steps,
                           ohp_error *error);
