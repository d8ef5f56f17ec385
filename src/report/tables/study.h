/* Results as tables for people: rounded, explained and of bounded size. The terminal and the page show the same
 * digest, with different room. */
#pragma once

#include <stdio.h>

#include "report/tables/table.h"
#include "study/analysis/results.h"

typedef struct {
    const char *extent;      /* "48 cells x 10 repeats: 477 trials succeeded, 3 failed" */
    const char *warnings[3]; /* NULL where there is none */
    ohp_section *sections;
} ohp_digest;

/* A `brief` digest fits a terminal. */
ohp_status ohp_digest_build(ohp_arena *arena, const ohp_results *results, bool brief, ohp_digest *digest,
                            ohp_error *error);
/* As aligned text. The title may be NULL. */
void ohp_digest_write(FILE *stream, const char *title, const ohp_digest *digest);
