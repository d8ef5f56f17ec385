#include "study/search/search.h"

#include <math.h>

#include "study/search/best_spec.h"
#include "study/search/objective.h"
#include "study/search/optimiser.h"
#include "study/store/history.h"

/* One cell's search. */
typedef struct {
    const ohp_space *space;
    ohp_optimiser *optimiser;
    size_t tried, allowed; /* candidates */
    size_t leader;
    double *best, best_cost;
    bool measured;     /* some candidate has given the metric */
    ohp_error failure; /* the first candidate's that failed */
} seeker;

/* The candidates of all the searches that are still going. */
typedef struct {
    ohp_arena *arena;
    ohp_runner *runner;
    size_t number, count;
    ohp_entry *entries; /* an invalid candidate has no repeats, and its cause for a setting */
} generation;

static size_t allowance(const ohp_space *space) {
    return space->count ? (size_t)(space->config->budget / space->config->repeats) : 0;
}

static seeker *start_seeker(ohp_arena *arena, const ohp_study *study, size_t cell) {
    const ohp_space *space = &study->spaces[cell];
    size_t levels[OHP_MOST_KEYS];
    for (size_t d = 0; d < space->count; d++) levels[d] = space->dimensions[d].choices.count;
    ohp_seed seed = {(uint64_t)((const ohp_study_config *)study->cells[cell].config)->seed,
                     (uint64_t)space->config->seed};
    seeker s = {space,
                ohp_optimiser_create(arena, space->count, levels, space->start,
                                     (size_t)space->config->population, seed),
                .allowed = allowance(space), .best = OHP_NEW(arena, double, space->count), INFINITY};
    return ohp_copy(arena, &s, 1, sizeof s);
}

static size_t next_count(const seeker *s) {
    return s ? ohp_min((size_t)s->space->config->population, s->allowed - s->tried) : 0;
}

/* ---- A generation ---- */

static ohp_status propose(generation *g, seeker *s, size_t cell, ohp_error *error) {
    const double *points = ohp_optimiser_ask(s->optimiser);
    for (size_t i = 0; i < next_count(s); i++) {
        ohp_entry *entry = &g->entries[g->count++];
        *entry =
            (ohp_entry){.cell = cell, (size_t)s->space->config->repeats, points + i * s->space->count, true};
        ohp_status status = ohp_entry_bind(g->arena, g->runner->study, entry, error);
        if (status != OHP_BAD_INPUT) OHP_TRY(status);
        if (status == OHP_OK) continue;
        g->runner->watch.done += entry->repeats;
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

static ohp_status record(const generation *g, const seeker *s, const ohp_entry *entry,
                         const ohp_objective *objective, ohp_error *error) {
    const ohp_space *space = s->space;
    ohp_choice_made choices[OHP_MOST_KEYS];
    for (size_t d = 0; d < space->count; d++) {
        const ohp_node *value = ohp_dimension_value(g->arena, &space->dimensions[d], entry->point[d]);
        choices[d] =
            (ohp_choice_made){space->dimensions[d].key, .next = d + 1 < space->count ? &choices[d + 1] : NULL};
        OHP_TRY(ohp_arena_check(g->arena, error));
        OHP_TRY(ohp_values_text(g->arena, value, &choices[d].text, error));
    }
    ohp_history_add(ohp_store_database(g->runner->store),
                    &(ohp_candidate){entry->cell, s->tried, g->number,
                                     (s->tried + 1) * (size_t)space->config->repeats,
                                     objective->failure.status ? objective->failure.message : "ok",
                                     objective->metric, objective->score, s->leader, choices});
    return OHP_OK;
}

static void weigh(seeker *s, const ohp_entry *entry, const ohp_objective *objective) {
    s->measured |= *objective->metric != '\0';
    if (!s->failure.status) s->failure = objective->failure;
    if (!(objective->cost < s->best_cost)) return;
    s->best_cost = objective->cost;
    s->leader = s->tried;
    memcpy(s->best, entry->point, s->space->count * sizeof *s->best);
}

static ohp_status refuse_metric(const ohp_binding *cell, const char *metric, const char *nearest,
                                ohp_error *error) {
    const ohp_study_config *c = cell->config;
    (void)ohp_blame(error, c->search.metric ? &c->search.metric : &c->analysis.metric,
                    "no candidate has a `%s` that can be better or worse; did you mean `%s`?", metric, nearest);
    return ohp_binding_locate(cell, error);
}

static ohp_status judge(const generation *g, seeker *s, const ohp_entry *entries, ohp_error *error) {
    const char *metric = s->space->config->metric, *nearest = NULL;
    size_t count = next_count(s);
    double *costs = OHP_NEW(g->arena, double, count);
    OHP_TRY(ohp_arena_check(g->arena, error));
    for (size_t i = 0; i < count; i++, s->tried++) {
        ohp_objective objective = {INFINITY, NAN, ""};
        if (entries[i].repeats)
            OHP_TRY(ohp_objective_read(g->arena, ohp_store_database(g->runner->store), &entries[i], metric,
                                       &objective, error));
        else
            ohp_error_set(&objective.failure, OHP_BAD_INPUT, NULL, "%s", entries[i].binding.setting);
        if (objective.nearest) nearest = objective.nearest;
        costs[i] = objective.cost;
        weigh(s, &entries[i], &objective);
        OHP_TRY(record(g, s, &entries[i], &objective, error));
    }
    if (nearest && !s->measured)
        return refuse_metric(&g->runner->study->cells[entries->cell], metric, nearest, error);
    if (s->tried < s->allowed) ohp_optimiser_tell(s->optimiser, costs);
    return OHP_OK;
}

/* All the cells advance together, so that their candidates share the workers. */
static ohp_status run_generations(ohp_runner *runner, seeker *const *seekers, ohp_error *error) {
    size_t cells = runner->study->manifest.layout.cells;
    for (size_t number = 0;; number++) {
        OHP_SCRATCH(scratch);
        size_t count = 0;
        for (size_t cell = 0; cell < cells; cell++) count += next_count(seekers[cell]);
        if (!count) return OHP_OK;
        generation g = {&scratch, runner, number, 0, OHP_NEW(&scratch, ohp_entry, count)};
        OHP_TRY(ohp_arena_check(&scratch, error));
        for (size_t cell = 0; cell < cells; cell++)
            if (next_count(seekers[cell])) OHP_TRY(propose(&g, seekers[cell], cell, error));
        OHP_TRY(run_valid(&g, error));
        for (size_t first = 0; first < count;) {
            const ohp_entry *entries = &g.entries[first];
            first += next_count(seekers[entries->cell]);
            OHP_TRY(judge(&g, seekers[entries->cell], entries, error));
        }
    }
}

/* ---- The winners ---- */

static bool found_nothing(const seeker *s) { return s && s->best_cost == INFINITY; }

/* Such a cell keeps the setting that names its search, under which no trial ever runs. */
static ohp_status record_defeat(ohp_runner *runner, const seeker *s, size_t cell, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_outcome outcome = {s->failure.status ? s->failure.status : OHP_FAILED,
                           ohp_format(&scratch, "the search found no candidate that works: %s",
                                      s->failure.status ? s->failure.message : "none gave a score")};
    for (size_t repeat = 0; repeat < runner->study->manifest.layout.repeats; repeat++)
        OHP_TRY(ohp_store_add(runner->store, cell, repeat, &outcome, error));
    return OHP_OK;
}

static ohp_status adopt_winners(ohp_arena *arena, ohp_runner *runner, seeker *const *seekers,
                                const ohp_entry *entries, ohp_error *error) {
    size_t cells = runner->study->manifest.layout.cells, count = 0;
    ohp_entry *standing = OHP_NEW(arena, ohp_entry, cells);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_runner_select(runner, entries, cells, error));
    OHP_TRY(ohp_store_adopt(runner->store, error));
    for (size_t cell = 0; cell < cells; cell++) {
        if (found_nothing(seekers[cell]))
            OHP_TRY(record_defeat(runner, seekers[cell], cell, error));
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
    seeker **seekers = OHP_NEW(&arena, seeker *, cells);
    ohp_entry *entries = OHP_NEW(&arena, ohp_entry, cells);
    for (size_t cell = 0; entries && cell < cells; cell++) {
        const ohp_space *space = &study->spaces[cell];
        if (space->count) seekers[cell] = start_seeker(&arena, study, cell);
        budget += allowance(space) * (size_t)space->config->repeats;
    }
    OHP_TRY(ohp_arena_check(&arena, error));
    runner->watch.total = budget + cells * repeats;
    OHP_TRY(run_generations(runner, seekers, error));
    for (size_t cell = 0; cell < cells; cell++) {
        const seeker *s = seekers[cell];
        entries[cell] = (ohp_entry){.cell = cell, repeats, s && !found_nothing(s) ? s->best : NULL};
        OHP_TRY(ohp_entry_bind(&arena, study, &entries[cell], error));
        if (found_nothing(s)) entries[cell].binding.setting = study->manifest.settings[cell];
    }
    if (budget) OHP_TRY(adopt_winners(&arena, runner, seekers, entries, error));
    return ohp_runner_run(runner, entries, cells, error);
}
