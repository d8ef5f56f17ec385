/* Notices early that no trial will measure a metric, so that a misspelt name does not cost a whole study.
 * Entries that differ only in their numbers measure the same things, so one success speaks for all of them. */
#pragma once

#include "study/study.h"

typedef struct {
    const char *metric;       /* NULL once a trial has measured it */
    const ohp_binding *study; /* to blame */
    size_t *shapes;           /* per entry: a number that it shares with those like it */
    bool *spoken;             /* per shape */
    size_t silent;            /* shapes without a success yet */
} ohp_lookout;

/* Watches for analysis.metric, unless the store has it already or the entries are a search's. */
ohp_status ohp_lookout_post(ohp_arena *arena, ohp_store *store, const ohp_entry *entries, size_t count,
                            ohp_lookout *lookout, ohp_error *error);
ohp_status ohp_lookout_see(ohp_lookout *lookout, size_t index, const ohp_outcome *outcome, ohp_error *error);
