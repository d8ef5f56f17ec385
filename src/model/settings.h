/* Reads and changes a model's tree of settings by dotted paths. Each function accepts a NULL tree, which an
 * earlier call returns when memory runs out. */
#pragma once

#include "spec/bind.h"

/* NULL if the key is not given. */
const ohp_node *ohp_setting(const ohp_node *tree, const char *path);
const ohp_node *ohp_with_text(ohp_arena *arena, const ohp_node *tree, const char *path, const char *text);
const ohp_node *ohp_with_number(ohp_arena *arena, const ohp_node *tree, const char *path, double value);

/* The table that a scalar stands for, or NULL. */
typedef const struct ohp_table *ohp_table_finder(void *context, const ohp_node *scalar, const char *path);
/* A copy that needs neither the original nor any file: its scalars carry their tables. `find` may be NULL if
 * they already do. */
const ohp_node *ohp_settings_copy(ohp_arena *arena, const ohp_node *tree, ohp_table_finder *find,
                                  void *context);
