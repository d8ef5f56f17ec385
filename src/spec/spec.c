#include "spec/spec.h"

#include <stdlib.h>
#include <string.h>

#include "io/table.h"

enum { MOST_OVERRIDES = 2000, MOST_PATH_LENGTH = 256 };

static ohp_status fill(ohp_spec *spec, const char *yaml, const char *path, ohp_error *error) {
    ohp_arena *arena = &spec->arena;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    spec->stem =
        ohp_format(arena, "%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
    const char *folder = ohp_format(arena, "%.*s", (int)(name - path), path);
    OHP_TRY(ohp_yaml_parse(arena, yaml, path, folder, true, &spec->file, error));
    spec->overrides = OHP_KEEP(arena, (ohp_node){.shape = OHP_MAPPING, .origin = spec->file->origin});
    if (ohp_node_is_null(spec->file)) spec->file = spec->overrides;
    OHP_TRY(ohp_arena_check(arena, error));
    if (spec->file->shape == OHP_MAPPING) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "%s: a spec is a block of keys, such as `reservoir: {kind: esn}`",
                    spec->file->origin->place);
}

static ohp_status create(const char *yaml, const char *path, ohp_spec **spec, ohp_error *error) {
    *spec = calloc(1, sizeof **spec);
    ohp_status status = *spec ? fill(*spec, yaml, path, error) : ohp_out_of_memory(error);
    if (status == OHP_OK) return OHP_OK;
    ohp_spec_free(*spec);
    *spec = NULL;
    return status;
}

ohp_status ohp_spec_parse(const char *yaml, ohp_spec **spec, ohp_error *error) {
    return create(yaml, "spec", spec, error);
}

ohp_status ohp_spec_read(const char *path, ohp_spec **spec, ohp_error *error) {
    OHP_SCRATCH(scratch);
    *spec = NULL;
    char *yaml = NULL;
    size_t size = 0;
    if (ohp_read_at_most(&scratch, path, OHP_SPEC_MEBIBYTES, &yaml, &size, error))
        return ohp_error_prefix(error, "%s: ", path);
    if (strlen(yaml) < size)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: this is not UTF-8 text; save it as that", path);
    return create(yaml, path, spec, error);
}

static size_t height(const ohp_node *node) {
    size_t most = 0;
    for (size_t i = 0; i < node->count; i++) most = ohp_max(most, 1 + height(node->children[i]));
    return most;
}

ohp_status ohp_spec_override(ohp_spec *spec, const char *path, const ohp_node *value, ohp_error *error) {
    if (++spec->override_count > MOST_OVERRIDES)
        return ohp_fail(error, OHP_BAD_INPUT, "a spec takes at most %d overrides", MOST_OVERRIDES);
    ohp_arena *arena = &spec->arena;
    const ohp_node *layer = ohp_node_at_path(arena, path, value),
                   *overrides = ohp_node_overlay(arena, spec->overrides, layer);
    OHP_TRY(ohp_arena_check(arena, error));
    if (height(layer) > OHP_MOST_DEPTH) /* it could be stored, but never read again */
        return ohp_fail(error, OHP_BAD_INPUT, "%s: this is nested more than %d deep", value->origin->place,
                        OHP_MOST_DEPTH);
    spec->overrides = overrides;
    return OHP_OK;
}

ohp_status ohp_spec_set(ohp_spec *spec, const char *assignment, ohp_error *error) {
    ohp_arena *arena = &spec->arena;
    size_t length = strcspn(assignment, "=");
    if (!length || length > MOST_PATH_LENGTH || !assignment[length])
        return ohp_fail(error, OHP_BAD_INPUT, "'%.300s' is not KEY=VALUE, such as reservoir.units=500",
                        assignment);
    const ohp_node *value = NULL;
    const char *name = ohp_format(arena, "argument %.200s", assignment);
    OHP_TRY(ohp_yaml_parse(arena, assignment + length + 1, name, "", false, &value, error));
    return ohp_spec_override(spec, ohp_format(arena, "%.*s", (int)length, assignment), value, error);
}

ohp_status ohp_spec_set_array(ohp_spec *spec, const char *key, const double *values, size_t rows,
                              size_t columns, const char *const *names, ohp_error *error) {
    static const ohp_origin in_memory = {.place = "the spec", .folder = ""};
    if (!*key || strlen(key) > MOST_PATH_LENGTH)
        return ohp_fail(error, OHP_BAD_INPUT, "'%.300s' is not a key", key);
    if (!rows || !columns) return ohp_fail(error, OHP_BAD_INPUT, "%s: the array is empty", key);
    ohp_arena *arena = &spec->arena;
    ohp_table given = {.path = ohp_format(arena, "the array for %s", key),
                       .rows = rows,
                       .columns = columns,
                       .names = (const char **)names,
                       .values = values};
    ohp_node value = {.text = given.path, .origin = &in_memory, .table = ohp_table_copy(arena, &given)};
    return ohp_spec_override(spec, key, &value, error);
}

const ohp_node *ohp_spec_tree(ohp_arena *arena, const ohp_spec *spec) {
    return ohp_node_overlay(arena, spec->file, spec->overrides);
}

static bool names_file(const ohp_node *node, const char *path) {
    OHP_SCRATCH(scratch);
    for (size_t i = 0; i < node->count; i++)
        if (names_file(node->children[i], path)) return true;
    if (!node->text) return false;
    const char *input = ohp_node_file_path(&scratch, node);
    ohp_inputs found;
    /* Under another key, a word that happens to name a folder or to match files is no path. */
    bool is_path = (node->key && strcmp(node->key, "file") == 0) ||
                   (ohp_find_inputs(&scratch, input, &found, &(ohp_error){0}) == OHP_OK && !found.is_set);
    return is_path && ohp_input_includes(input, path);
}

bool ohp_spec_names_file(const ohp_spec *spec, const char *path) {
    return names_file(spec->file, path) || names_file(spec->overrides, path);
}

void ohp_spec_free(ohp_spec *spec) {
    if (spec) ohp_arena_free(&spec->arena);
    free(spec);
}
