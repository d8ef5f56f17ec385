#include "spec/node.h"

#include <ctype.h>
#include <string.h>

size_t ohp_node_position(const ohp_node *mapping, const char *key) {
    size_t i = 0;
    while (i < mapping->count && strcmp(mapping->children[i]->key, key) != 0) i++;
    return i;
}

const ohp_node *ohp_node_get(const ohp_node *mapping, const char *key) {
    if (!mapping || mapping->shape != OHP_MAPPING) return NULL;
    size_t i = ohp_node_position(mapping, key);
    return i < mapping->count ? mapping->children[i] : NULL;
}

const ohp_node *ohp_node_find(const ohp_node *tree, const char *path) {
    size_t length = strcspn(path, ".");
    for (size_t i = 0; tree && tree->shape == OHP_MAPPING && i < tree->count; i++) {
        const ohp_node *child = tree->children[i];
        if (strncmp(child->key, path, length) != 0 || child->key[length]) continue;
        return path[length] ? ohp_node_find(child, path + length + 1) : child;
    }
    return NULL;
}

const char *ohp_node_file_path(ohp_arena *arena, const ohp_node *node) {
    bool whole = *node->text == '/' || strcmp(node->text, "-") == 0 || !node->origin->folder;
    return ohp_format(arena, "%s%s", whole ? "" : node->origin->folder, node->text);
}

const char *ohp_path_join(ohp_arena *arena, const char *path, const char *key) {
    char *joined = OHP_NEW(arena, char, strlen(path) + strlen(key) + 2);
    if (joined) stpcpy(stpcpy(stpcpy(joined, path), *path ? "." : ""), key);
    return joined ? joined : "";
}

ohp_node *ohp_node_copy(ohp_arena *arena, const ohp_node *node, size_t room) {
    const ohp_node **children = OHP_NEW(arena, const ohp_node *, node->count + room);
    ohp_node *copy = ohp_copy(arena, node, 1, sizeof *node);
    if (!copy) return NULL;
    for (size_t i = 0; i < node->count; i++) children[i] = node->children[i];
    copy->children = children;
    return copy;
}

const ohp_node *ohp_node_at_path(ohp_arena *arena, const char *path, const ohp_node *value) {
    const char *unsplit = strncmp(path, "sweep.", 6) == 0 ? path + 6 : NULL;
    for (const char *end = path + strlen(path); value;) {
        const char *dot = unsplit ? unsplit - 1 : memrchr(path, '.', (size_t)(end - path));
        const char *start = dot ? dot + 1 : path;
        ohp_node child = *value;
        child.key = ohp_format(arena, "%.*s", (int)(end - start), start);
        const ohp_node *kept = OHP_KEEP(arena, child);
        value = ohp_node_copy(
            arena, &(ohp_node){.shape = OHP_MAPPING, .count = 1, .children = &kept, .origin = child.origin}, 0);
        if (!dot) break;
        end = dot;
        unsplit = NULL;
    }
    return value;
}

static bool changes_kind(const ohp_node *base, const ohp_node *over) {
    const ohp_node *before = ohp_node_get(base, "kind"), *after = ohp_node_get(over, "kind");
    return before && after && before->text && after->text && strcasecmp(before->text, after->text) != 0;
}

const ohp_node *ohp_node_overlay(ohp_arena *arena, const ohp_node *base, const ohp_node *over) {
    if (!base || !over) return NULL;
    if (base->text && isalpha((unsigned char)*base->text) && over->shape == OHP_MAPPING) {
        /* `readout: pinv` is short for {kind: pinv}, and must outlast a change to another of its keys. */
        ohp_node kind = *base;
        kind.shorthand = ohp_node_as_written(base);
        const ohp_node *block = ohp_node_at_path(arena, "kind", &kind);
        ohp_node *named = block ? ohp_node_copy(arena, block, 0) : NULL;
        if (named) named->key = base->key;
        return ohp_node_overlay(arena, named, over);
    }
    if (base->shape != OHP_MAPPING || over->shape != OHP_MAPPING || changes_kind(base, over)) return over;
    ohp_node *merged = ohp_node_copy(arena, base, over->count);
    for (size_t k = 0; merged && k < over->count; k++) {
        const ohp_node *child = over->children[k];
        size_t i = ohp_node_position(base, child->key);
        if (i < base->count)
            merged->children[i] = ohp_node_overlay(arena, base->children[i], child);
        else
            merged->children[merged->count++] = child;
    }
    return arena->refused > 0 ? NULL : merged;
}

const ohp_node *ohp_node_with(ohp_arena *arena, const ohp_node *tree, const char *path, const ohp_node *value) {
    return ohp_node_overlay(arena, tree, ohp_node_at_path(arena, path, value));
}

const ohp_node *ohp_node_without(ohp_arena *arena, const ohp_node *mapping, const char *const *keys) {
    for (; *keys; keys++) {
        if (!ohp_node_get(mapping, *keys)) continue;
        ohp_node *rest = ohp_node_copy(arena, mapping, 0);
        if (!rest) return NULL;
        rest->count--;
        for (size_t i = ohp_node_position(mapping, *keys); i < rest->count; i++)
            rest->children[i] = mapping->children[i + 1];
        mapping = rest;
    }
    return mapping;
}
