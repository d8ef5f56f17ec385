/* One key's value, from a node into its config field. */
#pragma once

#include "base/param.h"
#include "spec/node.h"

/* Each file is read once. */
typedef struct {
    ohp_arena *arena;
    const char *encoding;
    struct ohp_cached_file *tables;
} ohp_file_cache;

/* What has been read for this scalar, or NULL. */
const struct ohp_table *ohp_file_cache_find(const ohp_file_cache *files, const ohp_node *node);
extern const ohp_origin ohp_default_origin;
/* The row's default as a node, or NULL if it has none. */
ohp_status ohp_value_default(ohp_arena *arena, const ohp_param *param, const ohp_node **node, ohp_error *error);
/* `node` may be NULL or null, for the default. A message gives the cause, but not the place. */
ohp_status ohp_value_read(ohp_file_cache *files, const ohp_param *param, const ohp_node *node, void *field,
                          ohp_error *error);
/* One spelling per value, so that 0.10 and 1e-1 are the same setting. A file stands for its contents. */
void ohp_value_print(FILE *stream, const ohp_param *param, const void *field);
/* Sets *same if the field holds the row's default. */
ohp_status ohp_value_is_default(const ohp_param *param, const void *field, bool *same, ohp_error *error);
