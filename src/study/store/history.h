/* The candidates that a study's searches have tried, in the store. */
#pragma once

#include "base/metric.h"
#include "study/store/database.h"

typedef struct ohp_choice_made {
    const char *key, *text;
    struct ohp_choice_made *next;
} ohp_choice_made;

typedef struct {
    size_t cell, number, generation;
    size_t trials;      /* spent in its cell so far */
    const char *status; /* "ok", or the cause of its first failure */
    const char *metric; /* "" if none of its trials gave a score */
    double score;       /* on validation data; NaN if it counts as worst */
    size_t leader;      /* the number of its cell's best candidate so far */
    ohp_choice_made *choices;
} ohp_candidate;

typedef struct {
    size_t count;
    ohp_candidate *candidates; /* by cell, then by number */
    const char *best;          /* the winners as a spec, or NULL until the searches end */
} ohp_history;

void ohp_history_add(ohp_database *database, const ohp_candidate *candidate);
void ohp_history_close(ohp_database *database, const char *best);
ohp_status ohp_history_read(ohp_arena *arena, ohp_database *database, size_t cells, ohp_history *history,
                            ohp_error *error);

static inline const ohp_candidate *ohp_candidate_leader(const ohp_candidate *candidate) {
    return candidate - (candidate->number - candidate->leader);
}
/* The end of the run of candidates that share this one's cell. */
const ohp_candidate *ohp_history_cell_end(const ohp_history *history, const ohp_candidate *candidate);
/* NULL if the candidate does not set this key. */
const char *ohp_candidate_choice(const ohp_candidate *candidate, const char *key);
