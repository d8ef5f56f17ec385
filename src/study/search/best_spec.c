#include "study/search/cell_search.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    ohp_arena *arena;
    ohp_binder *binder;
    const ohp_node *root;
    const char *setting;
} editor;

static ohp_node *deep_copy(ohp_arena *arena, const ohp_node *node) {
    const ohp_node **children = OHP_NEW(arena, const ohp_node *, node->count);
    for (size_t i = 0; children && i < node->count; i++) children[i] = deep_copy(arena, node->children[i]);
    ohp_node *copy = ohp_copy(arena, node, 1, sizeof *node);
    if (copy) copy->children = children;
    return copy;
}

/* Makes a path absolute. A text counts as a path if it names a file, and if the change leaves the trial's
 * setting as it was. */
static void anchor_path(const editor *e, ohp_node *leaf) {
    const char *text = leaf->text;
    char *full = *text == '/' ? NULL : realpath(ohp_format(e->arena, "%s%s", leaf->origin->folder, text), NULL);
    struct stat file;
    if (full && stat(full, &file) == 0 && S_ISREG(file.st_mode)) {
        ohp_binding binding;
        ohp_error ignored;
        leaf->text = ohp_format(e->arena, "%s", full);
        if (ohp_bind(e->binder, e->root, "", &ohp_study_kind, &binding, &ignored) ||
            strcmp(binding.setting, e->setting) != 0)
            leaf->text = text;
    }
    free(full);
}

static void anchor_paths(const editor *e, ohp_node *node) {
    if (node->text) anchor_path(e, node);
    for (size_t i = 0; i < node->count; i++) anchor_paths(e, (ohp_node *)node->children[i]);
}

/* Whether a trial used this key. An empty block stays, as it may be a part with all its defaults. */
static bool is_needed(const editor *e, const ohp_node *node) {
    ohp_error ignored;
    if (node->shape == OHP_MAPPING) return true;
    return !ohp_node_is_null(node) && ohp_binder_require(e->binder, node, "", &ignored) == OHP_OK;
}

static void prune(const editor *e, ohp_node *block) {
    size_t count = block->count;
    block->count = 0;
    for (size_t i = 0; i < count; i++) {
        ohp_node *child = (ohp_node *)block->children[i];
        if (child->shape == OHP_MAPPING) prune(e, child);
        if (is_needed(e, child)) block->children[block->count++] = child;
    }
}

/* The keys of `tree` that are listed. They are copies, so they may be edited. */
static ohp_node *pick(ohp_arena *arena, const ohp_node *tree, const char *const *paths) {
    const ohp_node *picked = &(ohp_node){.shape = OHP_MAPPING, .origin = tree->origin};
    for (; picked && *paths; paths++) {
        const ohp_node *value = ohp_node_find(tree, *paths);
        if (value) picked = ohp_node_with(arena, picked, *paths, value);
    }
    return picked ? deep_copy(arena, picked) : NULL;
}

static ohp_status stand_alone(editor e, const ohp_entry *entry, ohp_node **tree, ohp_error *error) {
    e.root = *tree = pick(e.arena, entry->binding.node, OHP_WORDS("seed", "reservoir", "task", "readout"));
    e.setting = entry->binding.setting;
    if (!e.root) return ohp_out_of_memory(error);
    ohp_binding binding;
    OHP_TRY(ohp_bind(e.binder, e.root, "", &ohp_study_kind, &binding, error));
    prune(&e, *tree);
    anchor_paths(&e, *tree);
    return OHP_OK;
}

ohp_status ohp_best_spec(ohp_arena *arena, const ohp_study *study, const ohp_entry *entries, size_t count,
                         const char **text, ohp_error *error) {
    const ohp_layout *layout = &study->manifest.layout;
    const ohp_node *whole = study->cells->node;
    editor e = {.arena = arena, .binder = ohp_binder_create(arena, study->encoding)};
    ohp_node cases = {.shape = OHP_MAPPING,
                      .count = count,
                      .children = OHP_NEW(arena, const ohp_node *, count),
                      .origin = whole->origin};
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < count; i++) {
        ohp_node *tree = NULL;
        OHP_TRY(stand_alone(e, &entries[i], &tree, error));
        tree->key = ohp_grid_label(arena, layout, OHP_ALL_AXES, entries[i].cell, false);
        cases.children[i] = tree;
    }
    /* The rest of the analysis names swept keys, which are gone. */
    const ohp_node *spec = pick(arena, whole,
                                OHP_WORDS("title", "repeats", "analysis.metric", "analysis.confidence",
                                          "analysis.cap", "analysis.failures"));
    spec = ohp_node_overlay(arena, spec,
                            layout->cells > 1 ? ohp_node_at_path(arena, "cases", &cases) : cases.children[0]);
    return ohp_yaml_text(arena, spec, false, text, error);
}
