/* results.sqlite: the study and every finished trial. All other outputs are drawn from it. */
#pragma once

#include "base/metric.h"
#include "study/plan/grid.h"
#include "study/store/database.h"

typedef struct {
    const char *spec; /* YAML, with the overrides applied; `title` and `analysis` are read back from it */
    ohp_layout layout;
    /* Per cell, as in ohp_binding: all that decides its trials, but for the repeat. Cells may be equal. */
    const char **settings, **defaults;
} ohp_manifest;

typedef struct ohp_store ohp_store;

/* Makes and locks the folder, and records the study. A folder that is in use, is damaged, or holds another
 * study or version is left as it was, and the call fails with OHP_BAD_INPUT. With a NULL folder the store
 * is in memory. */
ohp_status ohp_store_open(const char *folder, const ohp_manifest *manifest, ohp_store **store,
                          ohp_error *error);
/* The same for the first of STEM-results, STEM-results-2 and so on that can take the study. */
ohp_status ohp_store_open_default(const char *stem, const ohp_manifest *manifest, ohp_store **store,
                                  ohp_error *error);
/* Says which settings the calls below index. At first they are the cells'. It refuses a setting that is stored
 * with other defaults. */
ohp_status ohp_store_select(ohp_store *store, const char *const *settings, const char *const *defaults,
                            size_t count, size_t repeats, ohp_error *error);
/* Sets done[index * repeats + repeat] for each trial that needs no run. */
ohp_status ohp_store_done(ohp_store *store, bool *done, ohp_error *error);
/* Records a trial for every cell with this setting. It is safe from a crash after the next commit. */
ohp_status ohp_store_add(ohp_store *store, size_t index, size_t repeat, const ohp_outcome *outcome,
                         ohp_error *error);
/* Makes the selected settings those of the cells, one each: a search has chosen them. */
ohp_status ohp_store_adopt(ohp_store *store, ohp_error *error);
ohp_status ohp_store_commit(ohp_store *store, ohp_error *error);
ohp_database *ohp_store_database(ohp_store *store);
void ohp_store_close(ohp_store *store);

/* ---- resume_check.c: whether new trials may join the stored ones. Each refusal names the difference ---- */

/* Refuses a store of another version, and a study that gives a stored cell another setting or has no setting in
 * common with the store. */
ohp_status ohp_check_resumable(ohp_database *database, const ohp_manifest *manifest, ohp_error *error);
/* `stored` is a row of the table `defaults`. */
ohp_status ohp_refuse_other_defaults(ohp_database *database, size_t stored, const char *wanted,
                                     ohp_error *error);

/* ---- output_files.c: the tables and figures that a report writes beside a store ---- */

/* The name of one that is in the folder, or NULL. */
const char *ohp_find_output(const char *folder);
/* Removes what a killed run left of them. */
void ohp_remove_partial_outputs(const char *folder);

/* ---- checksum.c ---- */

uint64_t ohp_outcome_checksum(const ohp_outcome *outcome);
/* Refuses a store in which a trial's results have changed since they were written. */
ohp_status ohp_check_checksums(ohp_database *database, ohp_error *error);
