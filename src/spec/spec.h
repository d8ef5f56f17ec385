/* A spec is a YAML file and the overrides given beside it. */
#pragma once

#include "spec/node.h"

struct ohp_spec {
    ohp_arena arena;
    const char *stem; /* the file's name without its folder or extension */
    const ohp_node *file;
    const ohp_node *overrides; /* kept apart, so that their order does not matter when one changes a kind */
    size_t override_count;
};

/* The file with the overrides laid on it. NULL if the arena refuses. */
const ohp_node *ohp_spec_tree(ohp_arena *arena, const ohp_spec *spec);
ohp_status ohp_spec_override(ohp_spec *spec, const char *path, const ohp_node *value, ohp_error *error);
