/* Notices early that no trial will measure a metric, so that a misspelt name does not cost a whole
 * study. Entries that differ only in their numbers measure the same things, so one successful trial
 * tells for them all. */
#pragma once

#include "study/plan/study.h"

typedef struct {
    const char *metric;       /* NULL once a trial has measured it */
    const ohp_binding *study; /* to blame */
    size_t *shapes;           /* per entry: equal for entries whose settings differ only in numbers */
    bool *succeeded;          /* per shape */
    size_t untried;           /* shapes without a success yet */
} ohp_metric_check;

/* Starts to look for analysis.metric, unless the store has it already or the entries are a search's. */
ohp_status ohp_metric_check_start(ohp_arena *arena, ohp_store *store, const ohp_entry *entries, size_t count,
                                  ohp_metric_check *check, ohp_error *error);
ohp_status ohp_metric_check_add(ohp_metric_check *check, size_t index, const ohp_outcome *outcome,
                                ohp_error *error);
