#include "study/search/cell_search.h"

#include <math.h>

#include "study/search/search.h"
#include "study/store/history.h"

typedef struct {
    ohp_search search; /* with no candidates allowed if the cell has none */
    bool measured;     /* some candidate has given the metric */
    ohp_error failure; /* the first candidate's that failed */
} cell_search;

/* The candidates of all the searches that are still going. */
typedef struct {
    ohp_arena *arena;
    ohp_runner *runner;
    size_t number, count;
    ohp_entry *entries; /* an invalid candidate has no repeats, and its cause for a setting */
} generation;

/* ---- A generation ---- */

static ohp_status propose(generation *g, cell_search *s, size_t cell, ohp_error *error) {
    const double *points = ohp_search_propose(&s->search);
    const ohp_space *space = s->search.space;
    for (size_t i = 0; i < ohp_search_pending(&s->search); i++) {
        ohp_entry *entry = &g->entries[g->count++];
        *entry = (ohp_entry){.cell = cell,
                             .repeats = (size_t)space->config->repeats,
                             .point = points + i * space->count,
                             .validating = true};
        ohp_status status = ohp_entry_bind(g->arena, g->runner->study, entry, error);
        if (status != OHP_BAD_INPUT) OHP_TRY(status);
        if (status == OHP_OK) continue;
        g->runner->progress.done += entry->repeats;
        entry->repeats = 0;
        entry->binding.setting = ohp_format(g->arena, "%s", error->message);
    }
    return OHP_OK;
}

static ohp_status run_valid(const generation *g, ohp_error *error) {
    ohp_entry *valid = OHP_NEW(g->arena, ohp_entry, g->count);
    size_t count = 0;
    OHP_TRY(ohp_arena_check(g->arena, error));
    for (size_t i = 0; i < g->count; i++)
        if (g->entries[i].repeats) valid[count++] = g->entries[i];
    return ohp_runner_run(g->runner, valid, count, error);
}

static ohp_status add_to_history(const generation *g, const ohp_search *s, const ohp_entry *entry,
                                 const ohp_objective *objective, ohp_error *error) {
    const ohp_space *space = s->space;
    ohp_choice_made choices[OHP_MOST_KEYS];
    for (size_t d = 0; d < space->count; d++) {
        const ohp_node *value = ohp_dimension_value(g->arena, &space->dimensions[d], entry->point[d]);
        choices[d] = (ohp_choice_made){.key = space->dimensions[d].key,
                                       .next = d + 1 < space->count ? &choices[d + 1] : NULL};
        OHP_TRY(ohp_arena_check(g->arena, error));
        OHP_TRY(ohp_values_text(g->arena, value, &choices[d].text, error));
    }
    ohp_history_add(ohp_store_database(g->runner->store),
                    &(ohp_candidate){.cell = entry->cell,
                                     .number = s->tried - 1,
                                     .generation = g->number,
                                     .trials = s->tried * (size_t)space->config->repeats,
                                     .status = objective->failure.status ? objective->failure.message : "ok",
                                     .metric = objective->metric,
                                     .score = objective->score,
                                     .leader = s->leader,
                                     .choices = choices});
    return OHP_OK;
}

static ohp_status refuse_metric(const ohp_binding *cell, const char *metric, const char *nearest,
                                ohp_error *error) {
    const ohp_study_config *c = cell->config;
    (void)ohp_blame(error, c->search.metric ? &c->search.metric : &c->analysis.metric,
                    "no candidate has a `%s` that can be better or worse; did you mean `%s`?", metric, nearest);
    return ohp_binding_locate(cell, error);
}

static ohp_status read_costs(const generation *g, cell_search *s, const ohp_entry *entries, ohp_error *error) {
    const char *metric = s->search.space->config->metric, *nearest = NULL;
    for (size_t i = 0, count = ohp_search_pending(&s->search); i < count; i++) {
        ohp_objective objective = {.cost = INFINITY, .score = NAN, .metric = ""};
        if (entries[i].repeats)
            OHP_TRY(ohp_objective_read(g->arena, ohp_store_database(g->runner->store), &entries[i], metric,
                                       &objective, error));
        else
            ohp_error_set(&objective.failure, OHP_BAD_INPUT, NULL, "%s", entries[i].binding.setting);
        if (objective.nearest) nearest = objective.nearest;
        s->measured |= *objective.metric != '\0';
        if (!s->failure.status) s->failure = objective.failure;
        ohp_search_record(&s->search, objective.cost);
        OHP_TRY(add_to_history(g, &s->search, &entries[i], &objective, error));
    }
    if (nearest && !s->measured)
        return refuse_metric(&g->runner->study->cells[entries->cell], metric, nearest, error);
    return OHP_OK;
}

/* All the cells advance together, so that their candidates share the workers. */
static ohp_status run_generations(ohp_runner *runner, cell_search *searches, ohp_error *error) {
    size_t cells = runner->study->manifest.layout.cells;
    for (size_t number = 0;; number++) {
        OHP_SCRATCH(scratch);
        size_t count = 0;
        for (size_t cell = 0; cell < cells; cell++) count += ohp_search_pending(&searches[cell].search);
        if (!count) return OHP_OK;
        generation g = {.arena = &scratch,
                        .runner = runner,
                        .number = number,
                        .entries = OHP_NEW(&scratch, ohp_entry, count)};
        OHP_TRY(ohp_arena_check(&scratch, error));
        for (size_t cell = 0; cell < cells; cell++)
            if (ohp_search_pending(&searches[cell].search)) OHP_TRY(propose(&g, &searches[cell], cell, error));
        OHP_TRY(run_valid(&g, error));
        for (size_t first = 0; first < count;) {
            const ohp_entry *entries = &g.entries[first];
            first += ohp_search_pending(&searches[entries->cell].search);
            OHP_TRY(read_costs(&g, &searches[entries->cell], entries, error));
        }
    }
}

/* ---- The winners ---- */

static bool found_nothing(const cell_search *s) { return s->search.best_cost == INFINITY; }

/* Stores failures for a cell whose search found nothing, under the setting that names the search. */
static ohp_status record_failure(ohp_runner *runner, const cell_search *s, size_t cell, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_outcome outcome = {.status = s->failure.status ? s->failure.status : OHP_FAILED,
                           .cause = ohp_format(&scratch, "the search found no candidate that works: %s",
                                               s->failure.status ? s->failure.message : "none gave a score")};
    for (size_t repeat = 0; repeat < runner->study->manifest.layout.repeats; repeat++)
        OHP_TRY(ohp_store_add(runner->store, cell, repeat, &outcome, error));
    return OHP_OK;
}

static ohp_status adopt_winners(ohp_arena *arena, ohp_runner *runner, cell_search *searches,
                                const ohp_entry *entries, ohp_error *error) {
    size_t cells = runner->study->manifest.layout.cells, count = 0;
    ohp_entry *standing = OHP_NEW(arena, ohp_entry, cells);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_runner_select(runner, entries, cells, error));
    OHP_TRY(ohp_store_adopt(runner->store, error));
    for (size_t cell = 0; cell < cells; cell++) {
        if (found_nothing(&searches[cell]))
            OHP_TRY(record_failure(runner, &searches[cell], cell, error));
        else
            standing[count++] = entries[cell];
    }
    const char *best = NULL;
    if (count) OHP_TRY(ohp_best_spec(arena, runner->study, standing, count, &best, error));
    if (best) ohp_history_close(ohp_store_database(runner->store), best);
    return OHP_OK;
}

ohp_status ohp_search_and_run(ohp_runner *runner, ohp_error *error) {
    OHP_SCRATCH(arena);
    const ohp_study *study = runner->study;
    size_t cells = study->manifest.layout.cells, repeats = study->manifest.layout.repeats, budget = 0;
    cell_search *searches = OHP_NEW(&arena, cell_search, cells);
    ohp_entry *entries = OHP_NEW(&arena, ohp_entry, cells);
    for (size_t cell = 0; entries && cell < cells; cell++) {
        const ohp_study_config *c = study->cells[cell].config;
        searches[cell].search = ohp_search_start(&arena, &study->spaces[cell], (uint64_t)c->seed);
        budget += searches[cell].search.allowed * (size_t)c->search.repeats;
    }
    OHP_TRY(ohp_arena_check(&arena, error));
    runner->progress.total = budget + cells * repeats;
    OHP_TRY(run_generations(runner, searches, error));
    for (size_t cell = 0; cell < cells; cell++) {
        const cell_search *s = &searches[cell];
        entries[cell] =
            (ohp_entry){.cell = cell, .repeats = repeats, .point = found_nothing(s) ? NULL : s->search.best};
        OHP_TRY(ohp_entry_bind(&arena, study, &entries[cell], error));
        if (found_nothing(s)) entries[cell].binding.setting = study->manifest.settings[cell];
    }
    if (budget) OHP_TRY(adopt_winners(&arena, runner, searches, entries, error));
    return ohp_runner_run(runner, entries, cells, error);
}
