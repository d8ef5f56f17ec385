#include "study/search/search.h"

#include <math.h>
#include <string.h>

ohp_search ohp_search_start(ohp_arena *arena, const ohp_space *space, uint64_t seed) {
    const ohp_search_config *c = space->config;
    size_t levels[OHP_MOST_KEYS], population = (size_t)c->population;
    if (!space->count) return (ohp_search){.space = space};
    for (size_t d = 0; d < space->count; d++) levels[d] = space->dimensions[d].choices.count;
    return (ohp_search){
        .space = space,
        .optimiser = ohp_optimiser_create(arena, space->count, levels, space->start, population, c->is_local,
                                          (ohp_seed){.seed = seed, .repeat = (uint64_t)c->seed}),
        .allowed = (size_t)(c->budget / c->repeats),
        .best = OHP_NEW(arena, double, space->count),
        .best_cost = INFINITY,
        .costs = OHP_NEW(arena, double, population)};
}

size_t ohp_search_pending(const ohp_search *s) {
    return ohp_min((size_t)s->space->config->population, s->allowed - s->tried);
}

const double *ohp_search_propose(ohp_search *s) { return s->points = ohp_optimiser_ask(s->optimiser); }

void ohp_search_record(ohp_search *s, double cost) {
    size_t population = (size_t)s->space->config->population, place = s->tried % population;
    s->costs[place] = cost;
    if (cost < s->best_cost) {
        s->best_cost = cost;
        s->leader = s->tried;
        memcpy(s->best, s->points + place * s->space->count, s->space->count * sizeof *s->best);
    }
    if (++s->tried % population == 0) ohp_optimiser_tell(s->optimiser, s->costs);
}
