/* Settings as a tree that remembers where each key was written. A tree never changes once built, so the trees
 * of a study's cells share their nodes. */
#pragma once

#include <stdio.h>

#include "base/arena.h"

typedef enum { OHP_SCALAR, OHP_SEQUENCE, OHP_MAPPING } ohp_node_shape;

typedef struct {
    const char *place;  /* "study.yaml:12", or "argument KEY=VALUE" */
    const char *folder; /* what its paths are relative to: "" or ends with a slash; NULL forbids files */
} ohp_origin;

typedef struct ohp_node {
    ohp_node_shape shape;
    const char *key;  /* within a mapping */
    const char *text; /* of a scalar; NULL for YAML's null, which restores a default */
    size_t count;
    const struct ohp_node **children;
    const ohp_origin *origin;
    const struct ohp_table *table;    /* of a scalar that carries its file's contents with it */
    const struct ohp_kind *kind;      /* of a scalar that names a user's own kind, */
    const void *family;               /* and the ohp_family that it joins */
    const struct ohp_node *shorthand; /* of a `kind` that was written in place of its block */
    const struct ohp_node *owner;     /* for the parser: the one mapping that holds it, if it is not shared */
    const struct ohp_node *written;   /* for the parser: a mapping's entries before dotted keys were nested */
} ohp_node;

/* NULL if `mapping` is NULL, is no mapping, or lacks the key. */
const ohp_node *ohp_node_get(const ohp_node *mapping, const char *key);
/* The same by a dotted path. */
const ohp_node *ohp_node_find(const ohp_node *tree, const char *path);
/* A scalar as the path of a file, from the working directory. */
const char *ohp_node_file_path(ohp_arena *arena, const ohp_node *node);
/* The key's index among the children, or their count. */
size_t ohp_node_position(const ohp_node *mapping, const char *key);
static inline const ohp_node *ohp_node_as_written(const ohp_node *node) {
    return node->shorthand ? node->shorthand : node;
}

static inline bool ohp_node_is_null(const ohp_node *node) {
    return !node || (node->shape == OHP_SCALAR && !node->text);
}
/* "a" and "b" give "a.b"; "" and "b" give "b". */
const char *ohp_path_join(ohp_arena *arena, const char *path, const char *key);

/* These return NULL if the arena refuses, and accept that NULL. */

/* A copy that shares the children, with room for more. `node` must not be NULL. */
ohp_node *ohp_node_copy(ohp_arena *arena, const ohp_node *node, size_t room);
/* `value` under a dotted path: "a.b" gives {a: {b: value}}. What follows "sweep." stays one key. */
const ohp_node *ohp_node_at_path(ohp_arena *arena, const char *path, const ohp_node *value);
/* `over` laid on `base`. A mapping that changes `kind` replaces the one below; others merge key by key. */
const ohp_node *ohp_node_overlay(ohp_arena *arena, const ohp_node *base, const ohp_node *over);
/* `tree` with `value` laid on it at a dotted path. */
const ohp_node *ohp_node_with(ohp_arena *arena, const ohp_node *tree, const char *path, const ohp_node *value);
/* `mapping` without some keys, whose list ends with NULL. */
const ohp_node *ohp_node_without(ohp_arena *arena, const ohp_node *mapping, const char *const *keys);

/* ---- YAML ---- */

enum { OHP_SPEC_MEBIBYTES = 16, OHP_MOST_DEPTH = 32 };

/* Parses one document, whose places are "NAME:LINE", or just NAME if `numbered` is false. Dotted keys become
 * nested mappings, except directly under `sweep` and `cases`. `<<` merges other mappings in. Empty text gives a
 * null scalar. */
ohp_status ohp_yaml_parse(ohp_arena *arena, const char *text, const char *name, const char *folder,
                          bool numbered, const ohp_node **root, ohp_error *error);
/* Whether this text, without quotes, stands for null. */
bool ohp_yaml_is_null(const char *text);
/* YAML that ohp_yaml_parse reads back: in blocks, or on one line. `node` may be the NULL of a refusal. */
ohp_status ohp_yaml_text(ohp_arena *arena, const ohp_node *node, bool one_line, const char **text,
                         ohp_error *error);
