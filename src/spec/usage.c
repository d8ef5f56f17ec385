#include "spec/usage.h"

struct ohp_unused_key {
    const ohp_node *node;
    const char *path, *why;
    struct ohp_unused_key *next;
    bool replaced;
};

static const ohp_node **slot_of(const ohp_usage *usage, const ohp_node *node) {
    size_t i = (size_t)(((uintptr_t)node * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
    while (usage->used[i % usage->capacity] && usage->used[i % usage->capacity] != node) i++;
    return &usage->used[i % usage->capacity];
}

static bool grow(ohp_usage *usage) {
    ohp_usage larger = *usage;
    larger.capacity = ohp_max(64, 4 * usage->capacity);
    larger.used = OHP_NEW(usage->arena, const ohp_node *, larger.capacity);
    if (!larger.used) return false;
    for (size_t i = 0; i < usage->capacity; i++)
        if (usage->used[i]) *slot_of(&larger, usage->used[i]) = usage->used[i];
    *usage = larger;
    return true;
}

void ohp_usage_mark(ohp_usage *usage, const ohp_node *node) {
    if (!node || (2 * usage->count >= usage->capacity && !grow(usage))) return;
    node = ohp_node_as_written(node);
    const ohp_node **slot = slot_of(usage, node);
    usage->count += !*slot;
    *slot = node;
}

void ohp_usage_skip(ohp_usage *usage, const ohp_node *node, const char *path, const char *why) {
    struct ohp_unused_key key = {
        .node = node, .path = ohp_format(usage->arena, "%s", path), .why = why, .next = usage->idle};
    usage->idle = OHP_KEEP(usage->arena, key);
}

void ohp_usage_replace(ohp_usage *usage, const ohp_node *node, const char *path, const char *why) {
    ohp_usage_skip(usage, node, path, why);
    if (usage->idle) usage->idle->replaced = true;
}

ohp_status ohp_usage_require(const ohp_usage *usage, const ohp_node *node, const char *path, const char *why,
                             ohp_error *error) {
    if (ohp_node_is_null(node)) return OHP_OK;
    if (node->shape != OHP_MAPPING) {
        if (usage->capacity && *slot_of(usage, ohp_node_as_written(node))) return OHP_OK;
        return ohp_fail(error, OHP_BAD_INPUT, "%s: no trial uses %s: %s", node->origin->place, path, why);
    }
    OHP_SCRATCH(scratch);
    for (size_t i = 0; i < node->count; i++) {
        const ohp_node *child = node->children[i];
        OHP_TRY(ohp_usage_require(usage, child, ohp_path_join(&scratch, path, child->key), why, error));
    }
    return OHP_OK;
}

ohp_status ohp_usage_finish(const ohp_usage *usage, const ohp_node *base, ohp_error *error) {
    OHP_TRY(ohp_arena_check(usage->arena, error));
    for (const struct ohp_unused_key *key = usage->idle; key; key = key->next)
        if (!key->replaced || ohp_node_find(base, key->path) != key->node)
            OHP_TRY(ohp_usage_require(usage, key->node, key->path, key->why, error));
    return OHP_OK;
}
