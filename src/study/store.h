/* results.sqlite: the study and every finished trial. All other outputs are drawn from it. */
#pragma once

#include "base/metric.h"
#include "study/layout.h"

typedef struct {
    const char *spec; /* YAML, with the overrides applied; `title` and `analysis` are read back from it */
    ohp_layout layout;
    const char **settings; /* per cell: all that decides its trials, but for the repeat. Cells may share one. */
} ohp_manifest;

typedef struct ohp_store ohp_store;

/* Makes and locks the folder, and records the study. If the folder is locked or holds another study, it is left
 * as it was, `*taken` is set and the call fails. */
ohp_status ohp_store_open(const char *folder, const ohp_manifest *manifest, ohp_store **store, bool *taken,
                          ohp_error *error);
/* Sets done[cell * repeats + repeat] for each trial that needs no run. */
ohp_status ohp_store_done(ohp_store *store, bool *done, ohp_error *error);
/* Records a trial for every cell with this cell's setting. It is safe from a crash after the next commit. */
ohp_status ohp_store_add(ohp_store *store, size_t cell, size_t repeat, const ohp_outcome *outcome,
                         ohp_error *error);
ohp_status ohp_store_commit(ohp_store *store, ohp_error *error);
void ohp_store_close(ohp_store *store);
