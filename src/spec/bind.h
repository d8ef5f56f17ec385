/* Turns a tree of settings into config structs, by the parameter rows. */
#pragma once

#include "base/param.h"
#include "spec/node.h"

/* Shared by all the bindings of one study: it reads each file once, and notes which keys were used. */
typedef struct ohp_binder ohp_binder;

typedef struct {
    const void *config;
    const char *setting;   /* every value that differs from its default, one per line: a trial's identity */
    const char *structure; /* the same without the per-member keys */
    const char *defaults;  /* the other keys, with their default values */
    const ohp_kind *kind;
    const ohp_node *node;
    const char *path;
} ohp_binding;

/* Everything lives in the arena. NULL if it refuses. */
ohp_binder *ohp_binder_create(ohp_arena *arena, const char *encoding);
/* `node` is a mapping, or NULL for all defaults. `path` is its dotted path in messages, or "". */
ohp_status ohp_bind(ohp_binder *binder, const ohp_node *node, const char *path, const ohp_kind *kind,
                    ohp_binding *binding, ohp_error *error);
/* The binding's tree with every default written out, and without the keys that have no effect. Binding
 * it gives the same setting, whatever the defaults are by then. `binder` made the binding, whose nodes
 * the tree shares. */
ohp_status ohp_binding_resolve(ohp_arena *arena, const ohp_binder *binder, const ohp_binding *binding,
                               const ohp_node **tree, ohp_error *error);
/* Fails if a key was met, but used by none of the bindings so far. `base` is the spec as written. */
ohp_status ohp_binder_finish(const ohp_binder *binder, const ohp_node *base, ohp_error *error);
/* Fails unless the bindings so far used every key below `node`. */
ohp_status ohp_binder_require(const ohp_binder *binder, const ohp_node *node, const char *why,
                              ohp_error *error);
/* The table that the bindings so far have read for this scalar, or NULL. */
const struct ohp_table *ohp_binder_table(const ohp_binder *binder, const ohp_node *node);

/* Adds the file, line and key to a failure that blames a field of this binding. Returns its status. */
ohp_status ohp_binding_locate(const ohp_binding *binding, ohp_error *error);
