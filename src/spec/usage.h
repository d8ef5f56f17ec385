/* Which keys a study's trials have used. A key that only some cells use is fine; one that none uses
 * is a mistake. */
#pragma once

#include "spec/node.h"

typedef struct {
    ohp_arena *arena;
    const ohp_node **used; /* a hash set of leaves */
    size_t count, capacity;
    struct ohp_unused_key *idle;
} ohp_usage;

void ohp_usage_mark(ohp_usage *usage, const ohp_node *node);
/* Notes a key that this cell has no use for. `why` is kept. */
void ohp_usage_skip(ohp_usage *usage, const ohp_node *node, const char *path, const char *why);
/* The same for a key that data replaces. It may stand in the spec's base, as what holds without that data. */
void ohp_usage_replace(ohp_usage *usage, const ohp_node *node, const char *path, const char *why);
/* Fails unless every key below `node`, which is at `path`, was used. */
ohp_status ohp_usage_require(const ohp_usage *usage, const ohp_node *node, const char *path, const char *why,
                             ohp_error *error);
/* Fails unless every skipped key was used by another cell. */
ohp_status ohp_usage_finish(const ohp_usage *usage, const ohp_node *base, ohp_error *error);
