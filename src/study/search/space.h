/* A cell's `search` block: the keys that it may set, and the spec at each point of the unit cube. */
#pragma once

#include "spec/bind.h"
#include "study/plan/range.h"

typedef struct {
    long budget, repeats, population, seed;
    const char *metric;
    bool is_local; /* as the optimiser takes it. No study is */
} ohp_search_config;

extern const ohp_kind ohp_search_kind;

typedef struct {
    const char *key;
    const ohp_node *node; /* as written */
    ohp_node choices;     /* none for a range */
    ohp_range range;
} ohp_dimension;

typedef struct {
    const ohp_search_config *config;
    const ohp_node *tree; /* the cell without its search */
    ohp_binder *binder;
    const ohp_kind *kind; /* that binds the tree */
    size_t count;         /* 0 if the cell has no search */
    size_t idle;          /* further dimensions that the cell has no use for */
    ohp_dimension *dimensions;
    double *start; /* the tree's own values where the search covers them, and otherwise the middle */
} ohp_space;

/* A space around a tree, with no dimensions yet. */
ohp_status ohp_space_start(ohp_arena *arena, const ohp_search_config *config, const ohp_node *tree,
                           ohp_binder *binder, const ohp_kind *kind, ohp_space *space, ohp_error *error);
/* Adds the dimension of a dotted key. `node` is a range or a list. */
ohp_status ohp_space_add(ohp_arena *arena, ohp_space *space, const char *key, const ohp_node *node,
                         ohp_error *error);
/* `cell` is bound from a tree that may have a `search`, and `config` from that block. */
ohp_status ohp_space_read(ohp_arena *arena, ohp_binder *binder, const ohp_binding *cell,
                          const ohp_search_config *config, ohp_space *space, ohp_error *error);
/* Refuses an end or a choice that no candidate could take. Leaves out the keys that this cell has
 * no use for. */
ohp_status ohp_space_probe(ohp_arena *arena, ohp_space *space, ohp_error *error);
/* Lines that tell this search from any other, but for its budget. */
ohp_status ohp_space_identity(ohp_arena *arena, const ohp_space *space, const char **text, ohp_error *error);

/* These three return NULL if the arena refuses. */
const ohp_node *ohp_dimension_value(ohp_arena *arena, const ohp_dimension *dimension, double share);
const ohp_node *ohp_space_at(ohp_arena *arena, const ohp_space *space, const double *point);
/* The same for a study. With `validating`, the spec is scored on validation data; without, on test data. */
const ohp_node *ohp_space_tree(ohp_arena *arena, const ohp_space *space, const double *point, bool validating);
/* The binding refers to nodes in the arena. */
ohp_status ohp_space_bind(ohp_arena *arena, const ohp_space *space, const double *point, bool validating,
                          ohp_binding *binding, ohp_error *error);
