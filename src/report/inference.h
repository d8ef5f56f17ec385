#pragma once

#include "report/scribe.h"

/* A section for each of the sums, t-tests and ANOVAs that the study asked for. */
void ohp_tabulate_analysis(ohp_scribe *w);
