/* The units that a table gives for its columns, in their names or in a row of their own. */
#pragma once

#include "base/common.h"

/* Whether the text is a common unit, such as "mV", "Volt" or "A/cm^2", or anything in brackets. */
bool ohp_is_unit(const char *text, size_t length);
/* The length of "Time" in "Time (s)", "Time[s]" or "Time / s". */
size_t ohp_length_without_unit(const char *name);
/* The seconds in the unit of time that ends `text`, as in "ms", "Time (ms)" or "time_ms". NaN for any other. */
double ohp_seconds_in(const char *text);
