/* A study's results, for people and for other programs. */
#pragma once

#include <stdio.h>

#include "study/analysis/results.h"

/* Writes the tables, report.html and figures/ into the folder, and removes those of ours that are stale. */
ohp_status ohp_report_write(const ohp_results *results, const char *folder, ohp_error *error);
/* The main findings in a screenful of text, or all of them as JSON. */
ohp_status ohp_summary_print(FILE *stream, const ohp_results *results, ohp_style style, ohp_error *error);
