#include "study/search/space.h"

#include <math.h>
#include <string.h>

#include "io/text.h"
#include "study/search/optimiser.h"
#include "task/task.h"

#define DEFAULT_VALIDATION "0.2"

static ohp_status check_budget(const void *config, ohp_error *error) {
    const ohp_search_config *c = config;
    if (c->budget >= c->repeats) return OHP_OK;
    return ohp_blame(error, &c->budget, "one candidate alone takes %ld trials", c->repeats);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(ohp_search_config, budget), .type = OHP_INTEGER, .fallback = "200",
     .help = "The trials to spend in each cell. Raising it continues the search.", .min = 1, .max = 1e6},
    {OHP_KEY(ohp_search_config, repeats), .type = OHP_INTEGER, .fallback = "1",
     .help = "Trials per candidate. Its score is their median, with failures as the worst.", .min = 1,
     .max = 1000},
    {OHP_KEY(ohp_search_config, metric), .type = OHP_TEXT,
     .help = "What to optimise. By default, analysis.metric or the task's first."},
    {OHP_KEY(ohp_search_config, population), .type = OHP_INTEGER, .fallback = "8",
     .help = "Candidates per generation. More keep more cores busy, but learn less from each trial.", .min = 4,
     .max = 4096},
    {OHP_KEY(ohp_search_config, seed), .type = OHP_INTEGER, .fallback = "0",
     .help = "Changes the optimiser's draws, but not the reservoirs or the signals.", .min = 0,
     .max = INFINITY},
    {.name = "reservoir",
     .type = OHP_TREE,
     .help = "Keys to search, each with a range or a list of choices.",
     .block = &ohp_interval_kind},
    {.name = "readout", .type = OHP_TREE, .help = "The same for the readout."},
    {.name = "task", .type = OHP_TREE, .help = "The same for the task, but not for its kind or its stretches."},
    {0},
};

const ohp_kind ohp_search_kind = {
    .name = "search", .params = PARAMS, .size = sizeof(ohp_search_config), .check = check_budget};

/* ---- Reading ---- */

/* Candidates that were scored on different samples could not be compared, and might read the test stretch. */
static bool moves_the_stretches(const char *key) {
    if (strncmp(key, "task.", 5) != 0) return strcmp(key, "task") == 0;
    return strcmp(key + 5, "kind") == 0 || ohp_param_find(ohp_tasks.common, key + 5);
}

static bool is_integer(const ohp_param *param) { return param->type == OHP_INTEGER; }

static double starting_share(const ohp_dimension *dimension, const ohp_node *given) {
    const char *text = given && given->text ? given->text : "";
    size_t levels = dimension->choices.count;
    for (size_t i = 0; i < levels; i++) {
        const char *choice = dimension->choices.children[i]->text;
        if (choice && strcmp(choice, text) == 0) return ohp_share_of_level(i, levels);
    }
    if (levels) return ohp_share_of_level(0, levels);
    double number = 0,
           share = ohp_parse_number(text, &number) ? ohp_range_share(&dimension->range, number) : NAN;
    return share >= 0 && share <= 1 ? share : 0.5;
}

ohp_status ohp_space_add(ohp_arena *arena, ohp_space *space, const char *key, const ohp_node *node,
                         ohp_error *error) {
    if (space->count == OHP_MOST_KEYS) return ohp_refuse(node, "a search has at most %d keys", OHP_MOST_KEYS);
    if (moves_the_stretches(key))
        return ohp_refuse(node, "%s cannot be searched, as all candidates must be scored on the same samples",
                          key);
    const char *path = ohp_path_join(arena, "search", key);
    ohp_dimension *dimension = &space->dimensions[space->count];
    *dimension = (ohp_dimension){.key = key, .node = node};
    OHP_TRY(node->shape == OHP_MAPPING
                ? ohp_range_read(arena, &ohp_interval_kind, path, node, &dimension->range, error)
                : ohp_values_list(arena, path, node, &dimension->choices, error));
    dimension->range.round |= ohp_has_param_at(space->kind, key, is_integer);
    OHP_TRY(ohp_check_shares(space->kind, key, node, node->shape == OHP_MAPPING ? node : &dimension->choices,
                             error));
    space->start[space->count++] = starting_share(dimension, ohp_node_find(space->tree, key));
    return OHP_OK;
}

static ohp_status find_keys(ohp_arena *arena, ohp_space *space, const char *path, const ohp_node *node,
                            ohp_error *error) {
    if (ohp_node_is_null(node)) return OHP_OK;
    if (ohp_gives_values(node)) return ohp_space_add(arena, space, path, node, error);
    for (size_t i = 0; i < node->count; i++)
        OHP_TRY(find_keys(arena, space, ohp_path_join(arena, path, node->children[i]->key), node->children[i],
                          error));
    return OHP_OK;
}

ohp_status ohp_space_start(ohp_arena *arena, const ohp_search_config *config, const ohp_node *tree,
                           ohp_binder *binder, const ohp_kind *kind, ohp_space *space, ohp_error *error) {
    *space = (ohp_space){.config = config,
                         .tree = tree,
                         .binder = binder,
                         .kind = kind,
                         .dimensions = OHP_NEW(arena, ohp_dimension, OHP_MOST_KEYS),
                         .start = OHP_NEW(arena, double, OHP_MOST_KEYS)};
    return ohp_arena_check(arena, error);
}

ohp_status ohp_space_read(ohp_arena *arena, ohp_binder *binder, const ohp_binding *cell,
                          const ohp_search_config *config, ohp_space *space, ohp_error *error) {
    const ohp_node *block = ohp_node_get(cell->node, "search");
    const ohp_node *tree = ohp_node_without(arena, cell->node, OHP_WORDS("search"));
    *space = (ohp_space){.config = config, .tree = tree, .binder = binder, .kind = cell->kind};
    if (ohp_node_is_null(block)) return OHP_OK;
    OHP_TRY(ohp_space_start(arena, config, tree, binder, cell->kind, space, error));
    const ohp_node *stretch = ohp_node_find(space->tree, "task.validation");
    double size = 0;
    if (stretch && stretch->text && ohp_parse_number(stretch->text, &size) && size == 0)
        return ohp_refuse(stretch, "%s",
                          "task.validation: with 0, the search would select on the test stretch");
    OHP_EACH_PARAM(param, &ohp_search_kind) {
        if (param->type == OHP_TREE)
            OHP_TRY(find_keys(arena, space, param->name, ohp_node_get(block, param->name), error));
    }
    return ohp_arena_check(arena, error);
}

ohp_status ohp_space_identity(ohp_arena *arena, const ohp_space *space, const char **text, ohp_error *error) {
    const ohp_search_config *c = space->config;
    *text = ohp_format(arena, "search.repeats: %ld\nsearch.population: %ld\nsearch.seed: %ld\n", c->repeats,
                       c->population, c->seed);
    if (c->metric) *text = ohp_format(arena, "%ssearch.metric: %s\n", *text, c->metric);
    for (const ohp_dimension *d = space->dimensions; d < space->dimensions + space->count; d++) {
        const char *values = NULL;
        OHP_TRY(ohp_values_text(arena, d->node, &values, error));
        *text = ohp_format(arena, "%ssearch.%s: %s\n", *text, d->key, values);
    }
    return ohp_arena_check(arena, error);
}

/* ---- Points ---- */

/* Six digits of the range are enough, and keep best.yaml readable. */
static const char *number_at(ohp_arena *arena, const ohp_range *range, double share) {
    double low = fmin(range->from, range->to), high = fmax(range->from, range->to);
    double value = ohp_range_at(range, share), shared_digits = log10(fmax(-low, high) / (high - low));
    if (range->round) return ohp_format(arena, "%.0f", ohp_clamp(round(value), ceil(low), floor(high)) + 0.0);
    (void)ohp_parse_number(ohp_format(arena, "%.*g", 6 + (int)ohp_clamp(shared_digits, 0, 11), value), &value);
    return ohp_format(arena, "%s", ohp_shortest(ohp_clamp(value, low, high)).text);
}

const ohp_node *ohp_dimension_value(ohp_arena *arena, const ohp_dimension *dimension, double share) {
    if (dimension->choices.count)
        return dimension->choices.children[ohp_level_at(share, dimension->choices.count)];
    ohp_node number = {.text = number_at(arena, &dimension->range, share), .origin = dimension->node->origin};
    return OHP_KEEP(arena, number);
}

const ohp_node *ohp_space_at(ohp_arena *arena, const ohp_space *space, const double *point) {
    const ohp_node *layer = OHP_KEEP(arena, (ohp_node){.shape = OHP_MAPPING, .origin = space->tree->origin});
    for (size_t d = 0; d < space->count; d++) {
        const ohp_dimension *dimension = &space->dimensions[d];
        layer = ohp_node_with(arena, layer, dimension->key, ohp_dimension_value(arena, dimension, point[d]));
    }
    return ohp_node_overlay(arena, space->tree, layer);
}

const ohp_node *ohp_space_tree(ohp_arena *arena, const ohp_space *space, const double *point, bool validating) {
    const ohp_node *given = ohp_node_find(space->tree, "task.validation");
    ohp_node stretch = {.text = validating ? DEFAULT_VALIDATION : NULL, .origin = space->tree->origin};
    const ohp_node *layer =
        ohp_node_at_path(arena, "task.validation", validating && !ohp_node_is_null(given) ? given : &stretch);
    /* A candidate's controls would double its cost, and decide nothing. */
    ohp_node off = {.text = "false", .origin = stretch.origin};
    if (validating) layer = ohp_node_with(arena, layer, "task.controls", &off);
    return ohp_node_overlay(arena, ohp_space_at(arena, space, point), layer);
}

ohp_status ohp_space_bind(ohp_arena *arena, const ohp_space *space, const double *point, bool validating,
                          ohp_binding *binding, ohp_error *error) {
    const ohp_node *tree = ohp_space_tree(arena, space, point, validating);
    OHP_TRY(ohp_arena_check(arena, error));
    return ohp_bind(space->binder, tree, "", space->kind, binding, error);
}

/* ---- Probing ---- */

/* Tries one value, first from the start and then among random others: rules between keys, such as r_min below
 * r_max, may forbid it in some company only. Fails as it did from the start if it is never valid. */
static ohp_status try_value(ohp_arena *arena, const ohp_space *space, size_t d, double share, bool *used,
                            ohp_error *error) {
    enum { MOST_TRIES = 64 };
    ohp_random random = ohp_random_stream((ohp_seed){0}, "probe");
    double point[OHP_MOST_KEYS];
    bool valid = false, has_choices = false;
    for (size_t tries = 0; tries < MOST_TRIES && !(valid && (*used || !has_choices)); tries++) {
        for (size_t k = 0; k < space->count; k++) {
            point[k] = k == d ? share : tries ? ohp_random_unit(&random) : space->start[k];
            has_choices |= space->dimensions[k].choices.count > 0;
        }
        ohp_binding binding;
        ohp_error later;
        if (ohp_space_bind(arena, space, point, true, &binding, tries ? &later : error)) continue;
        valid = true;
        const ohp_node *value = ohp_node_find(binding.node, space->dimensions[d].key);
        *used |= ohp_binder_require(space->binder, value, "", &later) == OHP_OK;
    }
    return valid ? OHP_OK : error->status;
}

static ohp_status probe_dimension(ohp_arena *arena, ohp_space *space, size_t d, bool *used, ohp_error *error) {
    size_t levels = space->dimensions[d].choices.count;
    for (size_t i = 0; i < (levels ? levels : 2); i++)
        OHP_TRY(try_value(arena, space, d, levels ? ohp_share_of_level(i, levels) : (double)i, used, error));
    return OHP_OK;
}

ohp_status ohp_space_probe(ohp_arena *arena, ohp_space *space, ohp_error *error) {
    bool used[OHP_MOST_KEYS] = {0};
    size_t kept = 0;
    for (size_t d = 0; d < space->count; d++) OHP_TRY(probe_dimension(arena, space, d, &used[d], error));
    for (size_t d = 0; d < space->count; d++) {
        if (!used[d]) continue;
        ohp_dimension dimension = space->dimensions[d];
        space->dimensions[d] = space->dimensions[kept];
        space->dimensions[kept] = dimension;
        space->start[kept++] = space->start[d];
    }
    space->idle = space->count - kept;
    space->count = kept;
    return OHP_OK;
}
