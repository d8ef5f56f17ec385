/* A recording's scorecard, for people and for other programs. */
#pragma once

#include "io/output.h"
#include "study/scorecard.h"

/* The subject is a scorecard. */
ohp_printer ohp_scorecard_text, ohp_scorecard_json;
/* Writes report.html, scores.json and figures/ into its folder. */
ohp_status ohp_scorecard_report(const ohp_scorecard *card, ohp_error *error);
