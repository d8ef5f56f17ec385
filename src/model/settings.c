#include "model/settings.h"

#include "io/table.h"
#include "io/text.h"

const ohp_node *ohp_setting(const ohp_node *tree, const char *path) {
    const ohp_node *node = ohp_node_find(tree, path);
    return ohp_node_is_null(node) ? NULL : node;
}

const ohp_node *ohp_with_text(ohp_arena *arena, const ohp_node *tree, const char *path, const char *text) {
    static const ohp_origin chosen = {.place = "chosen by fit"};
    ohp_node value = {.text = ohp_format(arena, "%s", text), .origin = &chosen};
    return ohp_node_with(arena, tree, path, &value);
}

const ohp_node *ohp_with_number(ohp_arena *arena, const ohp_node *tree, const char *path, double value) {
    return ohp_with_text(arena, tree, path, ohp_shortest(value).text);
}

static const ohp_node *copy(ohp_arena *arena, const ohp_node *node, const char *path, ohp_table_finder *find,
                            void *context) {
    OHP_SCRATCH(scratch);
    const ohp_table *table = find && node->text ? find(context, node, path) : node->table;
    ohp_origin origin = {.place = ohp_format(arena, "%s", node->origin->place)};
    ohp_node own = {.shape = node->shape,
                    .key = node->key ? ohp_format(arena, "%s", node->key) : NULL,
                    .text = node->text ? ohp_format(arena, "%s", node->text) : NULL,
                    .count = node->count,
                    .children = OHP_NEW(arena, const ohp_node *, node->count),
                    .origin = OHP_KEEP(arena, origin),
                    .table = table ? ohp_table_copy(arena, table) : NULL};
    for (size_t i = 0; own.children && i < node->count; i++) {
        const char *key = node->shape == OHP_MAPPING ? node->children[i]->key : ohp_format(&scratch, "%zu", i);
        own.children[i] = copy(arena, node->children[i], ohp_path_join(&scratch, path, key), find, context);
    }
    return OHP_KEEP(arena, own);
}

const ohp_node *ohp_settings_copy(ohp_arena *arena, const ohp_node *tree, ohp_table_finder *find,
                                  void *context) {
    return tree ? copy(arena, tree, "", find, context) : NULL;
}
