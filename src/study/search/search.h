/* One search of a space. It proposes a generation of candidates at a time, and is told what each cost. The
 * caller supplies the objective: a study's stored trials, or a model's validation error. */
#pragma once

#include "study/search/optimiser.h"
#include "study/search/space.h"

typedef struct {
    const ohp_space *space;
    ohp_optimiser *optimiser;
    size_t tried, allowed; /* candidates */
    size_t leader;         /* the number of the best so far */
    double *best, best_cost;
    const double *points; /* this generation's */
    double *costs;
} ohp_search;

/* A refusal is left in the arena. */
ohp_search ohp_search_start(ohp_arena *arena, const ohp_space *space, uint64_t seed);
/* How many candidates the next generation has; 0 once the budget is spent. */
size_t ohp_search_pending(const ohp_search *search);
/* Those candidates, as points of the space, one after the other. */
const double *ohp_search_propose(ohp_search *search);
/* Call it for each of them in turn. Lower is better, and infinity is a failure. */
void ohp_search_record(ohp_search *search, double cost);
