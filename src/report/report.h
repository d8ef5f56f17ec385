/* What each command reports: its folder of files, and its answer as text or JSON, which the caller frees. */
#pragma once

#include "model/model.h"
#include "recording/scorecard.h"
#include "reservoir/circuit/shortest_path.h"
#include "study/analysis/results.h"

/* Writes the tables, report.html and figures/ into the folder, and removes those of ours that are stale. */
ohp_status ohp_report_write(const ohp_results *results, const char *folder, ohp_error *error);
/* The main findings in a screenful of text, or all of them as JSON. */
ohp_status ohp_describe_study(const ohp_results *results, ohp_style style, char **text, ohp_error *error);

/* If there is a folder, it gets report.html, scores.json and figures/. */
ohp_status ohp_report_scorecard(const ohp_scorecard *card, const char *folder, ohp_style style, char **text,
                                ohp_error *error);

ohp_status ohp_describe_model(const ohp_model *model, ohp_style style, char **text, ohp_error *error);
/* A lone reservoir that has been driven for some steps. */
ohp_status ohp_describe_simulation(const ohp_batch *batch, ohp_style style, char **text, ohp_error *error);
/* A route through the circuit of a maze that was given as the text `layout`. */
ohp_status ohp_describe_maze(const ohp_batch *batch, const char *layout, const ohp_route *route,
                             ohp_style style, char **text, ohp_error *error);

/* Help on a block, a kind, a key or a metric, or on all of them if the topic is NULL. */
ohp_status ohp_describe_keys(const char *topic, ohp_style style, char **text, ohp_error *error);
