#include "model/fit/candidates.h"

#include <math.h>
#include <string.h>

#include "model/fit/train.h"
#include "model/settings.h"
#include "study/search/search.h"

enum { GENERATIONS = 5, MOST_CANDIDATES = 2 * OHP_MOST_KEYS + 1, SEARCH_FOLDS = 3 };
/* The cost of size: ten times the features must lower the error by a fifth. Needless features
 * make forecasts diverge. */
static const double SIZE_COST = 0.1;
/* A circuit checks its progress at each of its adaptive steps, so the checks count its steps. A strong drive
 * or a long dt can need thousands for each row. */
enum { MOST_STEPS_PER_ROW = 100, CHECKS_OF_A_READOUT = 2000 };
enum { HUGE_READOUT = 2000 }; /* features. Each fold takes a factor's memory, so it gets few */

static ohp_status score_model(const ohp_validator *v, ohp_model *model, ohp_validation *score,
                              ohp_error *error) {
    OHP_SCRATCH(scratch);
    score->loss = INFINITY;
    if (model->structure.features > v->most_features) return OHP_OK;
    model->learner->rows = ohp_examples_count(&v->examples);
    if (model->structure.features > HUGE_READOUT) score->folds = ohp_min(score->folds, 2);
    model->learner->validation = score;
    OHP_TRY(model->trainer.readout->start(&scratch, model->learner, error));
    return ohp_model_learn(model, &v->examples, 0, v->examples.rows, error);
}

ohp_status ohp_validate(const ohp_validator *v, const ohp_node *tree, ohp_model **model, ohp_validation *score,
                        ohp_error *error) {
    ohp_model_plan plan = *v->plan;
    plan.tree = tree;
    OHP_TRY(ohp_arena_check(v->arena, error));
    OHP_TRY(ohp_model_create(&plan, model, error));
    OHP_TRY(score_model(v, *model, score, error));
    v->plan->progress = (*model)->progress;
    return OHP_OK;
}

/* ---- The space ---- */

/* Whether to search the space's last key. Not if the user gave it, or if the user's other keys forbid it or
 * leave it without effect. */
static bool is_open(ohp_arena *arena, ohp_space *space, const ohp_node *given) {
    ohp_binding low, high;
    ohp_error ignored;
    ohp_space alone = *space;
    alone.dimensions += space->count - 1;
    alone.count = 1;
    if (ohp_setting(given, alone.dimensions->key)) return false;
    const ohp_node *lowest = ohp_space_at(arena, &alone, &(double){0}),
                   *highest = ohp_space_at(arena, &alone, &(double){1});
    return highest && !ohp_bind(space->binder, lowest, "", space->kind, &low, &ignored) &&
           !ohp_bind(space->binder, highest, "", space->kind, &high, &ignored) &&
           strcmp(low.setting, high.setting) != 0;
}

static ohp_status make_space(ohp_arena *arena, const ohp_model *start, const ohp_node *tree,
                             const ohp_node *given, ohp_space *space, ohp_error *error) {
    ohp_search_config *config = OHP_NEW(arena, ohp_search_config, 1);
    const ohp_node *resolved = tree; /* the search starts from its values */
    const ohp_tunable *keys = ohp_model_tunables(arena, start, &resolved);
    OHP_TRY(
        ohp_space_start(arena, config, tree, ohp_binder_create(arena, NULL), &ohp_model_kind, space, error));
    for (; keys && space->count < OHP_MOST_KEYS; keys = keys->next) {
        const ohp_node *range = NULL;
        OHP_TRY(ohp_yaml_parse(arena, keys->range, "chosen by fit", NULL, false, &range, error));
        OHP_TRY(ohp_arena_check(arena, error));
        space->tree = resolved;
        OHP_TRY(ohp_space_add(arena, space, keys->key, range, error));
        space->tree = tree;
        space->count -= !is_open(arena, space, given);
    }
    long population = 2 * (long)space->count + 1;
    *config = (ohp_search_config){
        .budget = GENERATIONS * population, .repeats = 1, .population = population, .is_local = true};
    return ohp_arena_check(arena, error);
}

/* ---- A generation ---- */

typedef struct {
    const ohp_validator *validator;
    size_t count;
    ohp_model *models[MOST_CANDIDATES]; /* NULL for one that could not be created */
    ohp_validation scores[MOST_CANDIDATES];
    atomic_size_t next;
    atomic_bool cancelled;
} generation;

static void free_generation(generation *g) {
    for (size_t i = 0; i < MOST_CANDIDATES; i++) ohp_model_free(g->models[i]);
}

/* Only the caller's thread may report progress. A candidate that diverges, or is too slow, does not fail the
 * search: it gets the worst score. */
static void score_candidates(void *context, size_t part, size_t parts) {
    (void)parts;
    generation *g = context;
    for (size_t i = g->next++; i < g->count; i = g->next++) {
        ohp_model *model = g->models[i];
        ohp_error error;
        if (!model) continue;
        model->progress = part ? (ohp_job_progress){0} : g->validator->plan->progress;
        model->progress.cancelled = &g->cancelled;
        if (model->structure.has_devices)
            model->progress.most_checks =
                MOST_STEPS_PER_ROW * g->validator->examples.rows + CHECKS_OF_A_READOUT;
        ohp_status status = score_model(g->validator, model, &g->scores[i], &error);
        if (status != OHP_OK) g->scores[i].loss = INFINITY;
        if (status == OHP_CANCELLED) g->cancelled = true;
        if (!part) g->validator->plan->progress.reported = model->progress.reported;
    }
}

static ohp_status run_generation(const ohp_validator *v, const ohp_model *start, ohp_search *search,
                                 double *ridge, ohp_error *error) {
    OHP_SCRATCH(scratch);
    __attribute__((cleanup(free_generation)))
    generation g = {.validator = v, .count = ohp_search_pending(search)};
    const double *points = ohp_search_propose(search);
    ohp_model_plan plan = *v->plan;
    plan.like = start;
    plan.one_thread = true;
    for (size_t i = 0; i < g.count; i++) {
        plan.tree = ohp_space_at(&scratch, search->space, points + i * search->space->count);
        g.scores[i] =
            (ohp_validation){.folds = SEARCH_FOLDS, .is_rough = true, .ridge = *ridge, .loss = INFINITY};
        OHP_TRY(ohp_arena_check(&scratch, error));
        ohp_status status = ohp_model_create(&plan, &g.models[i], error);
        if (status == OHP_CANCELLED) return status;
        if (status == OHP_OK) continue;
        ohp_model_free(g.models[i]);
        g.models[i] = NULL;
    }
    ohp_pool_run(start->pool, g.count, score_candidates, &g);
    if (g.cancelled) return ohp_fail(error, OHP_CANCELLED, "interrupted");
    for (size_t i = 0; i < g.count; i++) {
        double cost = g.models[i] ? g.scores[i].loss + SIZE_COST * log((double)g.models[i]->structure.features)
                                  : INFINITY;
        if (cost < search->best_cost) *ridge = g.scores[i].ridge;
        ohp_search_record(search, cost);
    }
    ohp_progress_add(&v->plan->progress, g.count * v->examples.rows);
    return OHP_OK;
}

ohp_status ohp_search_reservoir(const ohp_validator *v, const ohp_model *start, const ohp_node *given,
                                const ohp_node **best, double *ridge, ohp_error *error) {
    ohp_space space;
    OHP_TRY(make_space(v->arena, start, v->plan->tree, given, &space, error));
    ohp_search search = ohp_search_start(v->arena, &space, (uint64_t)start->config->seed);
    OHP_TRY(ohp_arena_check(v->arena, error));
    while (ohp_search_pending(&search)) OHP_TRY(run_generation(v, start, &search, ridge, error));
    *best = search.tried && search.best_cost < INFINITY ? ohp_space_at(v->arena, &space, search.best) : NULL;
    return ohp_arena_check(v->arena, error);
}
