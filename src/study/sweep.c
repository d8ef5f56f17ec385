#include "study/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/output.h"
#include "io/text.h"
#include "spec/bind.h"

enum { MOST_CELLS = 100000, MOST_KEYS = 32 };

#define refuse(node, format, ...)                                                                              \
    ohp_fail(error, OHP_BAD_INPUT, "%s: " format, (node)->origin->place, __VA_ARGS__)

/* ---- Ranges ---- */

typedef struct {
    double from, to, step;
    long count;
    int scale;
    bool round;
} range;

static ohp_status check_range(const void *config, ohp_error *error) {
    const range *r = config;
    if (isnan(r->step) == (r->count == OHP_UNSET))
        return ohp_blame(error, &r->step, "a range needs either a step or a count");
    if (r->scale && !(r->from > 0 && r->to > 0 && isnan(r->step)))
        return ohp_blame(error, &r->scale, "a logarithmic range needs a count, and ends above zero");
    if (fabs(r->to - r->from) > MOST_CELLS * r->step)
        return ohp_blame(error, &r->step, "this makes over %d values, the limit", MOST_CELLS);
    return OHP_OK;
}

static const ohp_param RANGE_PARAMS[] = {
    {OHP_KEY(range, from), OHP_REAL, NULL, "A range's first value.", .flags = OHP_REQUIRED},
    {OHP_KEY(range, to), OHP_REAL, NULL, "Its last value, which is included if a step lands on it.",
     .flags = OHP_REQUIRED},
    {OHP_KEY(range, step), OHP_REAL, NULL, "The distance between values.", 0, INFINITY, OHP_ABOVE_MIN},
    {OHP_KEY(range, count), OHP_INTEGER, NULL, "The number of values, in place of a step.", 2, MOST_CELLS},
    {OHP_KEY(range, scale), OHP_WORD, "linear", "Equal differences, or equal ratios.",
     .words = OHP_WORDS("linear", "log")},
    {OHP_KEY(range, round), OHP_FLAG, "false", "Rounds each value to a whole number."},
    {0},
};

const ohp_kind ohp_range_kind = {"range", NULL, RANGE_PARAMS, sizeof(range), check_range};

static double range_value(const range *r, size_t i) {
    double share = (double)i / (double)(r->count - 1);
    if (r->scale) return r->from * pow(r->to / r->from, share);
    double value =
        r->from + (isnan(r->step) ? (r->to - r->from) * share : copysign(r->step, r->to - r->from) * (double)i);
    return fabs(value) < 1e-13 * fabs(r->from) ? 0 : value;
}

/* Values are rounded to 13 digits, so that the third step of 0.1 is the 0.3 that a list would hold. */
static ohp_status expand_range(ohp_arena *arena, const char *key, const ohp_node *node, ohp_node *list,
                               ohp_error *error) {
    ohp_binder *binder = ohp_binder_create(arena, NULL);
    ohp_binding binding;
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_bind(binder, node, ohp_path_join(arena, "sweep", key), &ohp_range_kind, &binding, error));
    const range *r = binding.config;
    list->count = isnan(r->step) ? (size_t)r->count : (size_t)(fabs(r->to - r->from) / r->step + 1e-9) + 1;
    list->children = OHP_NEW(arena, const ohp_node *, list->count);
    ohp_node *values = OHP_NEW(arena, ohp_node, list->count);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < list->count; i++) {
        double value = r->round ? round(range_value(r, i)) : range_value(r, i);
        values[i] = (ohp_node){.text = ohp_format(arena, "%.*g", value == floor(value) ? 17 : 13, value),
                               .origin = node->origin};
        list->children[i] = &values[i];
    }
    return OHP_OK;
}

/* ---- Swept keys ---- */

typedef struct {
    const char *name;
    ohp_node values; /* a sequence */
    size_t axis;
} swept_key;

typedef struct {
    ohp_arena *arena;
    swept_key keys[MOST_KEYS];
    size_t count, axes;
} reader;

static bool is_range(const ohp_node *node) { return ohp_node_get(node, "from") || ohp_node_get(node, "to"); }

static ohp_status add_key(reader *r, const char *name, const ohp_node *node, size_t axis, ohp_error *error) {
    if (r->count == MOST_KEYS) return refuse(node, "a sweep has at most %d keys", MOST_KEYS);
    if (strlen(name) > 256) return refuse(node, "%s", "this key is too long");
    for (size_t k = 0; k < r->count; k++)
        if (strcmp(r->keys[k].name, name) == 0) return refuse(node, "%s is swept twice", name);
    swept_key *key = &r->keys[r->count++];
    *key = (swept_key){name, *node, axis};
    if (node->shape == OHP_MAPPING) OHP_TRY(expand_range(r->arena, name, node, &key->values, error));
    if (node->shape == OHP_SCALAR)
        key->values = (ohp_node){
            .count = 1, .children = ohp_copy(r->arena, &node, 1, sizeof node), .origin = node->origin};
    if (!key->values.count) return refuse(node, "%s has no values", name);
    if (r->count > 1 && key[-1].axis == axis && key[-1].values.count != key->values.count)
        return refuse(node, "%s has %zu values, but %s, which it moves with, has %zu", name, key->values.count,
                      key[-1].name, key[-1].values.count);
    r->axes = axis + 1;
    return ohp_arena_check(r->arena, error);
}

/* `axis` is the one that all keys below share, or SIZE_MAX to give each its own. */
static ohp_status find_keys(reader *r, const char *path, const ohp_node *node, size_t axis, ohp_error *error) {
    if (ohp_node_is_null(node)) return OHP_OK;
    if (*path && (node->shape != OHP_MAPPING || is_range(node)))
        return add_key(r, path, node, ohp_min(axis, r->axes), error);
    if (node->shape != OHP_MAPPING)
        return refuse(node, "%s", "this must be a block of dotted keys, each with a list or a range");
    for (size_t i = 0; i < node->count; i++) {
        const ohp_node *child = node->children[i];
        if (!*path && strncmp(child->key, "together", 8) == 0)
            OHP_TRY(find_keys(r, "", child, ohp_min(axis, r->axes), error));
        else
            OHP_TRY(find_keys(r, ohp_path_join(r->arena, path, child->key), child, axis, error));
    }
    return OHP_OK;
}

static ohp_status print_value(FILE *stream, const void *node, ohp_error *error) {
    return ohp_yaml_print(stream, node, true, error);
}

static ohp_status describe_key(ohp_arena *arena, const swept_key *key, ohp_factor *factor, ohp_error *error) {
    size_t levels = key->values.count;
    double *numbers = OHP_NEW(arena, double, levels);
    *factor = (ohp_factor){key->name, OHP_NEW(arena, const char *, levels), numbers};
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < levels; i++) {
        const ohp_node *value = key->values.children[i];
        char *printed = NULL;
        bool numeric = value->text && ohp_parse_number(value->text, &numbers[i]);
        if (!value->text) OHP_TRY(ohp_print_to_string(print_value, value, &printed, error));
        factor->texts[i] = ohp_format(arena, "%s",
                                      numeric   ? ohp_shortest(numbers[i]).text
                                      : printed ? printed
                                                : value->text);
        free(printed);
        if (!numeric) factor->numbers = NULL;
    }
    return OHP_OK;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Two levels that are alike would be counted as independent cells. */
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
            return refuse(where, "%s takes the value %s twice", axis->factors->name, labels[i]);
    return OHP_OK;
}

static ohp_status make_axis(ohp_arena *arena, const swept_key *keys, size_t count, ohp_sweep *sweep,
                            ohp_error *error) {
    size_t levels = keys->values.count;
    if ((sweep->layout.cells *= levels) > MOST_CELLS)
        return refuse(&keys->values, "this makes over %d cells, the limit", MOST_CELLS);
    ohp_axis *axis = &sweep->layout.axes[keys->axis];
    *axis = (ohp_axis){levels, count, OHP_NEW(arena, ohp_factor, count)};
    const ohp_node **overrides = sweep->overrides[keys->axis] = OHP_NEW(arena, const ohp_node *, levels);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t k = 0; k < count; k++) {
        OHP_TRY(describe_key(arena, &keys[k], &axis->factors[k], error));
        for (size_t i = 0; i < levels; i++)
            overrides[i] = ohp_node_overlay(arena, k ? overrides[i] : sweep->nothing,
                                            ohp_node_at_path(arena, keys[k].name, keys[k].values.children[i]));
    }
    return check_distinct(axis, &keys->values, error);
}

static ohp_status read_cases(ohp_arena *arena, const ohp_node *cases, ohp_sweep *sweep, ohp_error *error) {
    ohp_factor factor = {"case", OHP_NEW(arena, const char *, cases->count)};
    sweep->layout.axes[0] = (ohp_axis){cases->count, 1, ohp_copy(arena, &factor, 1, sizeof factor)};
    sweep->overrides[0] = OHP_NEW(arena, const ohp_node *, cases->count);
    OHP_TRY(ohp_arena_check(arena, error));
    if (cases->shape != OHP_MAPPING)
        return refuse(cases, "%s", "`cases` must be a block of names, each with its overrides");
    for (size_t i = 0; i < cases->count; i++) {
        const ohp_node *overrides = cases->children[i];
        if (overrides->shape != OHP_MAPPING && !ohp_node_is_null(overrides))
            return refuse(overrides, "the case '%s' must be a block of overrides", overrides->key);
        factor.texts[i] = overrides->key;
        sweep->overrides[0][i] = ohp_node_is_null(overrides) ? sweep->nothing : overrides;
    }
    sweep->layout.cells = cases->count;
    return OHP_OK;
}

ohp_status ohp_sweep_read(ohp_arena *arena, const ohp_node *tree, ohp_sweep *sweep, ohp_error *error) {
    const ohp_node *cases = ohp_node_get(tree, "cases");
    *sweep = (ohp_sweep){{0, 1, 1, OHP_NEW(arena, ohp_axis, MOST_KEYS + 1)},
                         OHP_NEW(arena, const ohp_node **, MOST_KEYS + 1),
                         cases && (cases->count || cases->text),
                         ohp_copy(arena, &(ohp_node){OHP_MAPPING, .origin = tree->origin}, 1, sizeof *tree)};
    OHP_TRY(ohp_arena_check(arena, error));
    if (sweep->has_cases) OHP_TRY(read_cases(arena, cases, sweep, error));
    reader r = {arena, .axes = sweep->has_cases};
    OHP_TRY(find_keys(&r, "", ohp_node_get(tree, "sweep"), SIZE_MAX, error));
    sweep->layout.axis_count = r.axes;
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
