#include "study/plan/study.h"

#include <math.h>
#include <string.h>

#include "study/plan/sweep.h"
#include "task/source.h"
#include "task/task.h"

enum { MOST_TRIALS = 10000000 };
typedef ohp_study_config config;

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, title), .type = OHP_TEXT, .help = "The report's heading.", .flags = OHP_INCIDENTAL},
    {OHP_KEY(config, seed), .type = OHP_INTEGER, .fallback = "1",
     .help = "With the repeat's number, it decides every random draw.", .min = 0, .max = INFINITY},
    {OHP_KEY(config, repeats), .type = OHP_INTEGER, .fallback = "1",
     .help = "Trials per cell, each with a fresh reservoir and signal.", .min = 1, .max = MOST_TRIALS,
     .flags = OHP_INCIDENTAL},
    {OHP_KEY(config, reservoir), .type = OHP_KIND, .fallback = "esn", .help = "What is driven.",
     .family = &ohp_reservoirs},
    {OHP_KEY(config, task), .type = OHP_KIND, .help = "What `run` measures.", .family = &ohp_tasks},
    {OHP_KEY(config, readout), .type = OHP_KIND, .fallback = "ridge", .help = "How it is trained.",
     .family = &ohp_readouts},
    {OHP_KEY(config, source), .type = OHP_KIND, .help = "A waveform for `simulate`.", .family = &ohp_sources},
    {.name = "cases",
     .type = OHP_TREE,
     .help = "Names, each with a block of overrides, such as {ring: {reservoir.topology: cycle}}.",
     .flags = OHP_INCIDENTAL},
    {.name = "sweep",
     .type = OHP_TREE,
     .help = "Dotted keys, each with a list or a range. Every combination is run. Keys in a block whose name "
             "starts with `together` move in step.",
     .flags = OHP_INCIDENTAL,
     .block = &ohp_range_kind},
    {OHP_KEY(config, search), .type = OHP_BLOCK,
     .help = "Chooses some keys in each cell, on the end of the training stretch (task.validation; by default "
             "a fifth of it). The cell's trials then test the winner, and best.yaml holds it.",
     .flags = OHP_INCIDENTAL, .block = &ohp_search_kind},
    {OHP_KEY(config, analysis), .type = OHP_BLOCK, .help = "Ratios, sums and tests to draw from the trials.",
     .flags = OHP_INCIDENTAL, .block = &ohp_analysis_kind},
    {0},
};

const ohp_kind ohp_study_kind = {
    .name = "spec", .help = "The top-level keys of a YAML file.", .params = PARAMS, .size = sizeof(config)};

/* A case or a sweep cannot change a key that belongs to the whole study. */
static ohp_status check_layer(const ohp_node *layer, ohp_error *error) {
    OHP_EACH_PARAM(param, &ohp_study_kind) {
        const ohp_node *node = ohp_node_get(layer, param->name);
        if (param->block == &ohp_search_kind) continue;
        if (node && (param->flags & OHP_INCIDENTAL || param->family == &ohp_sources))
            return ohp_fail(error, OHP_BAD_INPUT, "%s: `%s` cannot differ from cell to cell",
                            node->origin->place, param->name);
    }
    return OHP_OK;
}

static ohp_status bind_cell(ohp_arena *arena, ohp_binder *binder, const ohp_node *base, const ohp_sweep *sweep,
                            size_t cell, ohp_binding *binding, ohp_error *error) {
    const ohp_node *layers[OHP_SWEEP_LAYERS], *tree = base;
    ohp_sweep_layers(arena, sweep, cell, layers);
    for (size_t i = 0; i < OHP_SWEEP_LAYERS; i++) {
        OHP_TRY(check_layer(layers[i], error));
        tree = ohp_node_overlay(arena, tree, layers[i]);
    }
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_bind(binder, tree, "", &ohp_study_kind, binding, error));
    const config *c = binding->config;
    if (c->task.kind) return OHP_OK;
    (void)ohp_blame(error, &c->task,
                    "a study needs one, such as {kind: mackey_glass}; see `ohmpond help task`");
    return ohp_binding_locate(binding, error);
}

/* ---- Searches ---- */

/* Refuses a key that is searched and also given by the sweep or the command line, whose value
 * would be ignored. */
static ohp_status check_not_hidden(const ohp_space *space, const ohp_layout *layout, const ohp_node *overrides,
                                   ohp_error *error) {
    for (const ohp_dimension *d = space->dimensions; d < space->dimensions + space->count; d++) {
        const ohp_node *given = ohp_node_find(overrides, d->key);
        if (ohp_grid_find(layout, d->key, &(size_t){0}))
            return ohp_refuse(d->node, "%s is both swept and searched", d->key);
        if (given && given->shape != OHP_MAPPING)
            return ohp_refuse(given, "the search hides %s; to fix its value, write search.%s=[VALUE]", d->key,
                              d->key);
    }
    return OHP_OK;
}

static ohp_status check_used(const ohp_study *study, const ohp_dimension *idle, ohp_error *error) {
    for (size_t cell = 0; cell < study->manifest.layout.cells; cell++)
        for (size_t d = 0; d < study->spaces[cell].count; d++)
            if (strcmp(study->spaces[cell].dimensions[d].key, idle->key) == 0) return OHP_OK;
    return ohp_refuse(idle->node, "no trial uses search.%s: it is a key of another kind", idle->key);
}

static ohp_status plan_search(ohp_arena *arena, ohp_study *study, size_t cell, ohp_error *error) {
    ohp_space *space = &study->spaces[cell];
    const config *c = study->cells[cell].config;
    OHP_TRY(ohp_space_probe(arena, space, error));
    if (!space->count) return OHP_OK;
    ohp_search_config settings = c->search;
    if (!settings.metric) settings.metric = c->analysis.metric;
    space->config = OHP_KEEP(arena, settings);
    OHP_TRY(ohp_arena_check(arena, error));
    const char *identity = NULL;
    OHP_TRY(ohp_space_identity(arena, space, &identity, error));
    study->manifest.settings[cell] = ohp_format(arena, "%s%s", study->cells[cell].setting, identity);
    return OHP_OK;
}

/* A search's ranges are checked by binding their ends, which marks keys as used. So this must follow the checks
 * for unused keys. */
static ohp_status plan_searches(ohp_arena *arena, ohp_binder *binder, const ohp_spec *spec, ohp_study *study,
                                ohp_error *error) {
    const ohp_layout *layout = &study->manifest.layout;
    const ohp_node *block = NULL;
    bool any = false;
    for (size_t cell = 0; cell < layout->cells; cell++) {
        ohp_space *space = &study->spaces[cell];
        const ohp_binding *binding = &study->cells[cell];
        if (!block || !block->count) block = ohp_node_get(binding->node, "search");
        OHP_TRY(
            ohp_space_read(arena, binder, binding, &((const config *)binding->config)->search, space, error));
        OHP_TRY(check_not_hidden(space, layout, spec->overrides, error));
        any |= space->count > 0;
        OHP_TRY(plan_search(arena, study, cell, error));
    }
    if (block && block->count && !any)
        return ohp_refuse(block, "%s", "a search needs keys, such as reservoir.leak_rate: {from: 0.1, to: 1}");
    for (const ohp_space *space = study->spaces; space < study->spaces + layout->cells; space++)
        for (size_t d = 0; d < space->idle; d++)
            OHP_TRY(check_used(study, &space->dimensions[space->count + d], error));
    return OHP_OK;
}

/* ---- The whole ---- */

/* Checks `repeats` and `analysis`, which are the same in every cell. */
static ohp_status check_size(const config *c, ohp_layout *layout, ohp_error *error) {
    layout->repeats = (size_t)c->repeats;
    if (layout->cells * layout->repeats > MOST_TRIALS)
        return ohp_blame(error, &c->repeats, "with %zu cells this makes over %d trials, the limit",
                         layout->cells, MOST_TRIALS);
    return ohp_analysis_resolve(&c->analysis, layout, &(ohp_analysis){0}, error);
}

static ohp_status bind_cells(ohp_arena *arena, ohp_binder *binder, const ohp_node *base, const ohp_sweep *sweep,
                             ohp_study *study, ohp_error *error) {
    for (size_t cell = 0; cell < sweep->layout.cells; cell++) {
        OHP_TRY(bind_cell(arena, binder, base, sweep, cell, &study->cells[cell], error));
        study->manifest.settings[cell] = study->cells[cell].setting;
        study->manifest.defaults[cell] = study->cells[cell].defaults;
        if (cell == 0 && check_size(study->cells->config, &study->manifest.layout, error))
            return ohp_binding_locate(study->cells, error);
    }
    return OHP_OK;
}

ohp_status ohp_study_plan(ohp_arena *arena, const ohp_spec *spec, const char *encoding, ohp_study *study,
                          ohp_error *error) {
    return ohp_study_plan_with(arena, ohp_binder_create(arena, encoding), spec, encoding, study, error);
}

ohp_status ohp_study_plan_with(ohp_arena *arena, ohp_binder *binder, const ohp_spec *spec, const char *encoding,
                               ohp_study *study, ohp_error *error) {
    const char *const *not_in_a_trial = OHP_WORDS("cases", "sweep", "source");
    const ohp_node *tree = ohp_spec_tree(arena, spec), *base = ohp_node_without(arena, tree, not_in_a_trial);
    const ohp_node *overrides = ohp_node_without(arena, spec->overrides, OHP_WORDS("cases", "sweep", "search"));
    ohp_sweep sweep;
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_sweep_read(arena, tree, &sweep, error));
    size_t cells = sweep.layout.cells;
    *study = (ohp_study){.manifest = {.layout = sweep.layout,
                                      .settings = OHP_NEW(arena, const char *, cells),
                                      .defaults = OHP_NEW(arena, const char *, cells)},
                         .cells = OHP_NEW(arena, ohp_binding, cells),
                         .spaces = OHP_NEW(arena, ohp_space, cells),
                         .encoding = encoding};
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(bind_cells(arena, binder, base, &sweep, study, error));
    OHP_TRY(ohp_binder_finish(binder, spec->file, error));
    OHP_TRY(ohp_binder_require(
        binder, overrides,
        "the sweep or the cases hide it, or `run` has no use for it; to change a sweep, write sweep.KEY=[...]",
        error));
    OHP_TRY(plan_searches(arena, binder, spec, study, error));
    return ohp_yaml_text(arena, tree, false, &study->manifest.spec, error);
}

ohp_status ohp_entry_bind(ohp_arena *arena, const ohp_study *study, ohp_entry *entry, ohp_error *error) {
    entry->binding = study->cells[entry->cell];
    if (!entry->point) return OHP_OK;
    return ohp_space_bind(arena, &study->spaces[entry->cell], entry->point, entry->validating, &entry->binding,
                          error);
}

ohp_status ohp_study_bind_reservoir(ohp_arena *arena, const ohp_spec *spec, const char *encoding,
                                    ohp_binding *binding, ohp_error *error) {
    const ohp_node *tree =
        ohp_node_without(arena, ohp_spec_tree(arena, spec),
                         OHP_WORDS("task", "readout", "cases", "sweep", "search", "analysis", "repeats"));
    ohp_binder *binder = ohp_binder_create(arena, encoding);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_bind(binder, tree, "", &ohp_study_kind, binding, error));
    OHP_TRY(ohp_binder_finish(binder, spec->file, error));
    return ohp_binder_require(binder, spec->overrides,
                              "a simulation reads only the seed, the reservoir and the source", error);
}
