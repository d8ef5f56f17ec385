/* Format 1 stored only the keys that were given, so each default that has changed since must be written back
 * in. Later formats store every key. */
#include "model/migrate.h"

#include <strings.h>

#include "model/settings.h"

static const ohp_node *with_default(ohp_arena *arena, const ohp_node *tree, const char *path,
                                    const char *yaml) {
    const ohp_node *value = NULL;
    ohp_error refusal; /* which the arena records too */
    if (ohp_setting(tree, path)) return tree;
    if (ohp_yaml_parse(arena, yaml, "format 1", NULL, false, &value, &refusal)) return NULL;
    return ohp_node_with(arena, tree, path, value);
}

static bool has_kind(const ohp_node *tree, const char *path, const char *kind) {
    const ohp_node *block = ohp_setting(tree, path),
                   *name = block && !block->text ? ohp_setting(block, "kind") : block;
    return name && name->text && strcasecmp(name->text, kind) == 0;
}

static const ohp_node *with_reservoir_defaults(ohp_arena *arena, const ohp_node *tree, const char *path) {
    const ohp_node *parts = ohp_setting(tree, ohp_path_join(arena, path, "parts"));
    if (ohp_setting(tree, ohp_path_join(arena, path, "sensing.bits")))
        tree = with_default(arena, tree, ohp_path_join(arena, path, "sensing.range"), "[-1, 1]");
    for (size_t i = 0; parts && parts->shape == OHP_MAPPING && i < parts->count; i++)
        tree = with_reservoir_defaults(arena, tree,
                                       ohp_format(arena, "%s.parts.%s", path, parts->children[i]->key));
    return tree;
}

ohp_status ohp_migrate_model(size_t version, size_t targets, const ohp_archive *archive, const ohp_node **tree,
                             ohp_error *error) {
    ohp_arena *arena = archive->arena;
    if (version == OHP_MODEL_FORMAT) return OHP_OK;
    if (has_kind(*tree, "readout", "rls")) *tree = with_default(arena, *tree, "readout.ridge", "1e-6");
    if (has_kind(*tree, "readout", "lms")) *tree = with_default(arena, *tree, "readout.rate", "0.5");
    *tree = with_reservoir_defaults(arena, *tree, "reservoir");
    *tree = with_default(arena, *tree, "warm_up", "0");
    /* Arrays of zeros: its next sequence gets the noise that all its sequences got, and no target is known to
     * return to a mean. */
    ohp_archive added = {.arena = arena, .arrays = archive->arrays};
    ohp_archive_add(&added, "state.sequences", 1, 1);
    ohp_archive_add(&added, "long_run", targets, 2);
    return ohp_arena_check(arena, error);
}
