/* The values of a swept or searched key: a range or a list. */
#pragma once

#include "base/param.h"
#include "spec/node.h"

enum { OHP_MOST_CELLS = 100000, OHP_MOST_KEYS = 32 };

typedef struct {
    double from, to, step;
    long count;
    int scale; /* 1 for logarithmic */
    bool round;
} ohp_range;

/* A sweep's range has a step or a count, and a search's interval has neither. Both fill an ohp_range. */
extern const ohp_kind ohp_range_kind, ohp_interval_kind;

/* Refuses what a node holds, at its place. `error` is in scope. */
#define ohp_refuse(node, format, ...)                                                                          \
    ohp_fail(error, OHP_BAD_INPUT, "%s: " format, (node)->origin->place, __VA_ARGS__)

/* Whether a node gives a key's values, and not a block of further keys. */
static inline bool ohp_gives_values(const ohp_node *node) {
    return node->shape != OHP_MAPPING || ohp_node_get(node, "from") || ohp_node_get(node, "to");
}

/* `path` is the node's, for messages. */
ohp_status ohp_range_read(ohp_arena *arena, const ohp_kind *kind, const char *path, const ohp_node *node,
                          ohp_range *range, ohp_error *error);
/* The value that lies this share of the way along, unrounded, and the inverse. */
double ohp_range_at(const ohp_range *range, double share);
double ohp_range_share(const ohp_range *range, double value);

/* The values of a range, a list or a scalar, as a sequence that is not empty. */
ohp_status ohp_values_list(ohp_arena *arena, const char *path, const ohp_node *node, ohp_node *list,
                           ohp_error *error);
/* Refuses `node` if its key takes shares or counts, and the children of `values` hold both a share and 1. That
 * 1 would mean one item, where all were probably meant. */
ohp_status ohp_check_shares(const ohp_kind *kind, const char *key, const ohp_node *node, const ohp_node *values,
                            ohp_error *error);
/* One spelling of a value for tables, on one line. */
ohp_status ohp_values_text(ohp_arena *arena, const ohp_node *value, const char **text, ohp_error *error);
