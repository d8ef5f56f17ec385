/* Which nodes of an ESN are linked. */
#pragma once

#include "base/arena.h"
#include "base/param.h"
#include "base/random.h"

/* Each link is kept as its place in the matrix: `to` * units + `from`. They may come in any order, and repeats
 * are dropped. */
typedef struct {
    size_t units;
    ohp_random random;
    uint64_t *places;
    size_t count;
} ohp_wiring;

typedef struct {
    ohp_kind kind;
    /* At least as many links as `wire` adds. */
    double (*most_links)(const void *config, double units);
    ohp_status (*wire)(const void *config, ohp_wiring *wiring, ohp_error *error);
    bool regular;       /* its weights are constant by default */
    bool is_cycle;      /* so cycles cannot be taken out of it */
    bool feeds_forward; /* it has no cycles, and no loops unless asked */
} ohp_topology;

extern const ohp_family ohp_topologies;

static inline void ohp_wire(ohp_wiring *wiring, size_t from, size_t to) {
    wiring->places[wiring->count++] = (uint64_t)to * wiring->units + from;
}

/* Links each node to the next, and with `closed` the last to the first. */
static inline void ohp_wire_chain(ohp_wiring *wiring, bool closed) {
    for (size_t node = 0; node + !closed < wiring->units; node++)
        ohp_wire(wiring, node, (node + 1) % wiring->units);
}

/* Whether the spec says anything about the topology. */
bool ohp_topology_is_given(const ohp_choice *topology);
