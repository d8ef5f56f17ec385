/* Finds the key that a blamed config field came from, by walking the rows, the config and the tree together. */
#include "spec/bind.h"

typedef struct {
    const ohp_node *node;
    const char *path, *place;
} position;

static bool locate_in(ohp_arena *scratch, const ohp_kind *kind, const char *config, position at,
                      ohp_error *error) {
    if (!config) return false;
    OHP_EACH_PARAM(param, kind) {
        const char *field = config + param->offset;
        const ohp_node *child = ohp_node_get(at.node, param->name);
        position key = {child, ohp_path_join(scratch, at.path, param->name),
                        child ? child->origin->place : at.place};
        if (param->type == OHP_BLOCK && locate_in(scratch, param->block, field, key, error)) return true;
        if (field == error->blame) {
            ohp_error_prefix(error, "%s: %s: ", key.place, key.path);
            return true;
        }
        if (param->type != OHP_KIND && param->type != OHP_VARIANT) continue;
        const ohp_choice *choice = (const ohp_choice *)field;
        position inner = param->type == OHP_KIND ? key : at;
        if (locate_in(scratch, choice->kind, choice->config, inner, error) ||
            locate_in(scratch, param->family->common, choice->common, inner, error))
            return true;
    }
    return false;
}

ohp_status ohp_binding_locate(const ohp_binding *binding, ohp_error *error) {
    OHP_SCRATCH(scratch);
    position root = {binding->node, binding->path, binding->node ? binding->node->origin->place : "the spec"};
    if (error->blame) locate_in(&scratch, binding->kind, binding->config, root, error);
    error->blame = NULL;
    return error->status;
}
