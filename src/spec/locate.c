/* Finds the key that a blamed config field came from, by walking the rows, the config and the tree together. */
#include "spec/bind.h"

typedef struct {
    const ohp_node *node;
    const char *path, *place;
} position;

static position descend(ohp_arena *scratch, position at, const char *key) {
    const ohp_node *child = ohp_node_get(at.node, key);
    return (position){.node = child,
                      .path = ohp_path_join(scratch, at.path, key),
                      .place = child ? child->origin->place : at.place};
}

static bool is_blamed(const void *field, position at, ohp_error *error) {
    if (field == error->blame) ohp_error_prefix(error, "%s: %s: ", at.place, at.path);
    return field == error->blame;
}

static bool locate_in(ohp_arena *scratch, const ohp_kind *kind, const char *config, position at,
                      ohp_error *error);

static bool locate_choice(ohp_arena *scratch, const ohp_param *param, const ohp_choice *choice, position at,
                          ohp_error *error) {
    return is_blamed(choice, at, error) || locate_in(scratch, choice->kind, choice->config, at, error) ||
           locate_in(scratch, param->family->common, choice->common, at, error);
}

static bool locate_in(ohp_arena *scratch, const ohp_kind *kind, const char *config, position at,
                      ohp_error *error) {
    if (!config) return false;
    OHP_EACH_PARAM(param, kind) {
        const char *field = config + param->offset;
        position key = descend(scratch, at, param->name);
        if (param->type == OHP_BLOCK && locate_in(scratch, param->block, field, key, error)) return true;
        if (is_blamed(field, key, error)) return true;
        if (param->family && param->flags & OHP_LIST) {
            const ohp_parts *parts = (const ohp_parts *)field;
            for (size_t i = 0; i < parts->count; i++)
                if (locate_choice(scratch, param, &parts->choices[i], descend(scratch, key, parts->names[i]),
                                  error))
                    return true;
        } else if (param->family && locate_choice(scratch, param, (const ohp_choice *)field,
                                                  param->type == OHP_KIND ? key : at, error)) {
            return true;
        }
    }
    return false;
}

ohp_status ohp_binding_locate(const ohp_binding *binding, ohp_error *error) {
    OHP_SCRATCH(scratch);
    position root = {.node = binding->node,
                     .path = binding->path,
                     .place = binding->node ? binding->node->origin->place : "the spec"};
    if (error->blame) locate_in(&scratch, binding->kind, binding->config, root, error);
    error->blame = NULL;
    return error->status;
}
