#include "study/plan/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "io/text.h"
#include "study/plan/study.h"

typedef struct {
    const char *name;
    ohp_node values; /* a sequence */
    size_t axis;
} swept_key;

typedef struct {
    ohp_arena *arena;
    swept_key keys[OHP_MOST_KEYS];
    size_t count, axes, cells;
} sweep_reader;

static ohp_status add_key(sweep_reader *r, const char *name, const ohp_node *node, size_t axis,
                          ohp_error *error) {
    if (r->count == OHP_MOST_KEYS) return ohp_refuse(node, "a sweep has at most %d keys", OHP_MOST_KEYS);
    if (strlen(name) > 256) return ohp_refuse(node, "%s", "this key is too long");
    for (size_t k = 0; k < r->count; k++)
        if (strcmp(r->keys[k].name, name) == 0) return ohp_refuse(node, "%s is swept twice", name);
    swept_key *key = &r->keys[r->count++];
    *key = (swept_key){.name = name, .axis = axis};
    OHP_TRY(ohp_values_list(r->arena, ohp_path_join(r->arena, "sweep", name), node, &key->values, error));
    OHP_TRY(ohp_check_shares(&ohp_study_kind, name, node, &key->values, error));
    if (r->count > 1 && key[-1].axis == axis && key[-1].values.count != key->values.count)
        return ohp_refuse(node, "%s has %zu values, but %s, which it moves with, has %zu", name,
                          key->values.count, key[-1].name, key[-1].values.count);
    if (axis == r->axes && (r->cells *= key->values.count) > OHP_MOST_CELLS)
        return ohp_refuse(node, "this makes over %d cells, the limit", OHP_MOST_CELLS);
    r->axes = axis + 1;
    return ohp_arena_check(r->arena, error);
}

/* `axis` is the one that all keys below share, or SIZE_MAX to give each its own. */
static ohp_status find_keys(sweep_reader *r, const char *path, const ohp_node *node, size_t axis,
                            ohp_error *error) {
    if (ohp_node_is_null(node)) return OHP_OK;
    if (*path && ohp_gives_values(node)) return add_key(r, path, node, ohp_min(axis, r->axes), error);
    if (node->shape != OHP_MAPPING)
        return ohp_refuse(node, "%s", "this must be a block of dotted keys, each with a list or a range");
    for (size_t i = 0; i < node->count; i++) {
        const ohp_node *child = node->children[i];
        if (!*path && strncmp(child->key, "together", 8) == 0)
            OHP_TRY(find_keys(r, "", child, ohp_min(axis, r->axes), error));
        else
            OHP_TRY(find_keys(r, ohp_path_join(r->arena, path, child->key), child, axis, error));
    }
    return OHP_OK;
}

static ohp_status describe_key(ohp_arena *arena, const swept_key *key, ohp_factor *factor, ohp_error *error) {
    size_t levels = key->values.count;
    double *numbers = OHP_NEW(arena, double, levels);
    *factor =
        (ohp_factor){.name = key->name, .texts = OHP_NEW(arena, const char *, levels), .numbers = numbers};
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < levels; i++) {
        const ohp_node *value = key->values.children[i];
        OHP_TRY(ohp_values_text(arena, value, &factor->texts[i], error));
        if (!value->text || !ohp_parse_number(value->text, &numbers[i])) factor->numbers = NULL;
    }
    return OHP_OK;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Refuses a value that is listed twice: the statistics would take equal cells for independent ones. */
static ohp_status check_distinct(const ohp_axis *axis, const ohp_node *where, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const char **labels = OHP_NEW(&scratch, const char *, axis->levels);
    for (size_t i = 0; labels && i < axis->levels; i++)
        for (size_t f = 0; f < axis->factor_count; f++)
            labels[i] =
                ohp_format(&scratch, "%s%s%s", f ? labels[i] : "", f ? ", " : "", axis->factors[f].texts[i]);
    OHP_TRY(ohp_arena_check(&scratch, error));
    qsort(labels, axis->levels, sizeof *labels, by_text);
    for (size_t i = 1; i < axis->levels; i++)
        if (strcmp(labels[i - 1], labels[i]) == 0)
            return ohp_refuse(where, "%s takes the value %s twice", axis->factors->name, labels[i]);
    return OHP_OK;
}

static ohp_status make_axis(ohp_arena *arena, const swept_key *keys, size_t count, ohp_sweep *sweep,
                            ohp_error *error) {
    size_t levels = keys->values.count;
    ohp_axis *axis = &sweep->layout.axes[keys->axis];
    *axis = (ohp_axis){.levels = levels, .factor_count = count, .factors = OHP_NEW(arena, ohp_factor, count)};
    const ohp_node **overrides = sweep->overrides[keys->axis] = OHP_NEW(arena, const ohp_node *, levels);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t k = 0; k < count; k++) {
        OHP_TRY(describe_key(arena, &keys[k], &axis->factors[k], error));
        for (size_t i = 0; i < levels; i++)
            overrides[i] = ohp_node_with(arena, k ? overrides[i] : sweep->nothing, keys[k].name,
                                         keys[k].values.children[i]);
    }
    return check_distinct(axis, &keys->values, error);
}

static ohp_status read_cases(ohp_arena *arena, const ohp_node *cases, ohp_sweep *sweep, ohp_error *error) {
    ohp_factor factor = {.name = "case", .texts = OHP_NEW(arena, const char *, cases->count)};
    sweep->layout.axes[0] =
        (ohp_axis){.levels = cases->count, .factor_count = 1, .factors = OHP_KEEP(arena, factor)};
    sweep->overrides[0] = OHP_NEW(arena, const ohp_node *, cases->count);
    OHP_TRY(ohp_arena_check(arena, error));
    if (cases->shape != OHP_MAPPING)
        return ohp_refuse(cases, "%s", "`cases` must be a block of names, each with its overrides");
    for (size_t i = 0; i < cases->count; i++) {
        const ohp_node *overrides = cases->children[i];
        if (overrides->shape != OHP_MAPPING && !ohp_node_is_null(overrides))
            return ohp_refuse(overrides, "the case '%s' must be a block of overrides", overrides->key);
        factor.texts[i] = overrides->key;
        sweep->overrides[0][i] = ohp_node_is_null(overrides) ? sweep->nothing : overrides;
    }
    sweep->layout.cells = cases->count;
    return OHP_OK;
}

ohp_status ohp_sweep_read(ohp_arena *arena, const ohp_node *tree, ohp_sweep *sweep, ohp_error *error) {
    const ohp_node *cases = ohp_node_get(tree, "cases");
    *sweep =
        (ohp_sweep){.layout = {.cells = 1, .repeats = 1, .axes = OHP_NEW(arena, ohp_axis, OHP_MOST_KEYS + 1)},
                    .overrides = OHP_NEW(arena, const ohp_node **, OHP_MOST_KEYS + 1),
                    .has_cases = cases && (cases->count || cases->text),
                    .nothing = OHP_KEEP(arena, (ohp_node){.shape = OHP_MAPPING, .origin = tree->origin})};
    OHP_TRY(ohp_arena_check(arena, error));
    if (cases && sweep->has_cases) OHP_TRY(read_cases(arena, cases, sweep, error));
    sweep_reader r = {.arena = arena, .axes = sweep->has_cases, .cells = sweep->layout.cells};
    OHP_TRY(find_keys(&r, "", ohp_node_get(tree, "sweep"), SIZE_MAX, error));
    sweep->layout.axis_count = r.axes;
    sweep->layout.cells = r.cells;
    for (size_t first = 0, end = 0; first < r.count; first = end) {
        while (end < r.count && r.keys[end].axis == r.keys[first].axis) end++;
        OHP_TRY(make_axis(arena, r.keys + first, end - first, sweep, error));
    }
    return ohp_arena_check(arena, error);
}

void ohp_sweep_layers(ohp_arena *arena, const ohp_sweep *sweep, size_t cell, const ohp_node **layers) {
    layers[0] = layers[1] = sweep->nothing;
    for (size_t axis = 0; axis < sweep->layout.axis_count; axis++) {
        const ohp_node **layer = &layers[axis >= sweep->has_cases];
        *layer = ohp_node_overlay(arena, *layer,
                                  sweep->overrides[axis][ohp_layout_level(&sweep->layout, cell, axis)]);
    }
}
