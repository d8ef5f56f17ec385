#include "numeric/ordering.h"

#include <amd.h>
#include <limits.h>
#include <metis.h>
#include <stdlib.h>

#include "base/lock.h"

/* Nested dissection takes longer to find than minimum degree, and repays that only on larger graphs. */
enum { DISSECT_FROM = 800 };
enum { METIS_BYTES_PER_ITEM = 64 }; /* per node and neighbour: about three times its peak */
_Static_assert(sizeof(idx_t) == sizeof(int), "METIS must use 32-bit indices");

typedef struct {
    size_t nodes, free_nodes, edge_count;
    const ohp_edge *edges;
    const uint32_t *natural; /* a position for each node that puts the terminals last */
} problem;

static void drop_repeats(ohp_adjacency *graph, int *seen_by) {
    int kept = 0;
    for (int node = 0, read = 0; node < (int)graph->nodes; node++) {
        for (; read < graph->start[node + 1]; read++) {
            int other = graph->neighbours[read];
            if (seen_by[other] != node + 1) graph->neighbours[kept++] = other;
            seen_by[other] = node + 1;
        }
        graph->start[node + 1] = kept;
    }
}

/* The graph between the positions below `nodes`. */
static ohp_status adjacency(ohp_arena *arena, const problem *p, const uint32_t *position, size_t nodes,
                            ohp_adjacency *graph, ohp_error *error) {
    *graph = (ohp_adjacency){.nodes = nodes,
                             .start = OHP_NEW(arena, int, nodes + 2),
                             .neighbours = OHP_NEW(arena, int, 2 * p->edge_count)};
    int *seen_by = OHP_NEW(arena, int, nodes), *start = graph->start;
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t filling = 0; filling < 2; filling++) {
        for (size_t end = 0; end < 2 * p->edge_count; end++) {
            ohp_edge edge = p->edges[end / 2];
            uint32_t a = position[end % 2 ? edge.from : edge.to], b = position[end % 2 ? edge.to : edge.from];
            if (a == b || a >= nodes || b >= nodes) continue;
            if (filling)
                graph->neighbours[start[a + 1]++] = (int)b;
            else
                start[a + 2]++;
        }
        for (size_t node = 1; !filling && node < nodes; node++) start[node + 1] += start[node];
    }
    drop_repeats(graph, seen_by);
    return OHP_OK;
}

/* Node i neighbours, after fill, every node on the tree paths from its earlier neighbours up to it. */
static ohp_status find_fill(ohp_arena *arena, const problem *p, ohp_ordering *o, ohp_error *error) {
    OHP_TRY(adjacency(arena, p, o->position, p->nodes, &o->graph, error));
    uint32_t *seen_by = OHP_NEW(arena, uint32_t, p->nodes), none = (uint32_t)p->nodes;
    o->parent = OHP_NEW(arena, uint32_t, p->nodes);
    o->later = OHP_NEW(arena, uint32_t, p->nodes);
    OHP_TRY(ohp_arena_check(arena, error));
    for (uint32_t i = 0; i < p->nodes; i++) {
        o->parent[i] = none;
        for (int at = o->graph.start[i]; at < o->graph.start[i + 1]; at++) {
            for (uint32_t k = (uint32_t)o->graph.neighbours[at]; k < i && seen_by[k] != i; k = o->parent[k]) {
                if (o->parent[k] == none) o->parent[k] = i;
                seen_by[k] = i;
                o->later[k]++;
            }
        }
    }
    return OHP_OK;
}

static bool minimum_degree(const ohp_adjacency *graph, int *order, int *inverse) {
    if (amd_order((int)graph->nodes, graph->start, graph->neighbours, order, NULL, NULL) < AMD_OK) return false;
    for (int k = 0; k < (int)graph->nodes; k++) inverse[order[k]] = k;
    return true;
}

/* METIS aborts if an allocation fails, so its memory is asked for first, and given back. */
static bool has_room_to_dissect(const ohp_adjacency *graph) {
    OHP_SCRATCH(scratch);
    return ohp_alloc(&scratch, graph->nodes + (size_t)graph->start[graph->nodes], METIS_BYTES_PER_ITEM);
}

/* The better known METIS_NodeND gives the same order, but takes over SIGTERM from the whole process while it
 * runs. Both seed and use rand(), so they get a state of their own. */
static bool nested_dissection(const ohp_adjacency *graph, int *order, int *inverse) {
    idx_t options[METIS_NOPTIONS], sizes[1];
    int32_t state[32];
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_SEED] = 1;
    ohp_lock(OHP_METIS_LOCK);
    char *callers_state = initstate(1, (char *)state, sizeof state);
    bool done =
        has_room_to_dissect(graph) && METIS_NodeNDP((idx_t)graph->nodes, graph->start, graph->neighbours, NULL,
                                                    1, options, order, inverse, sizes) == METIS_OK;
    setstate(callers_state);
    ohp_unlock(OHP_METIS_LOCK);
    return done;
}

typedef bool method(const ohp_adjacency *graph, int *order, int *inverse);

static ohp_status order_by(ohp_arena *arena, const problem *p, const ohp_adjacency *graph, method *choose,
                           ohp_ordering *o, double *work, ohp_error *error) {
    int *order = OHP_NEW(arena, int, p->free_nodes), *inverse = OHP_NEW(arena, int, p->free_nodes);
    o->position = OHP_NEW(arena, uint32_t, p->nodes);
    OHP_TRY(ohp_arena_check(arena, error));
    if (!choose(graph, order, inverse))
        return ohp_fail(error, OHP_TOO_LARGE, "out of memory while ordering the nodes");
    for (size_t node = 0; node < p->nodes; node++)
        o->position[node] =
            p->natural[node] < p->free_nodes ? (uint32_t)inverse[p->natural[node]] : p->natural[node];
    OHP_TRY(find_fill(arena, p, o, error));
    for (size_t k = 0; k < p->free_nodes; k++) *work += (double)o->later[k] * o->later[k];
    return OHP_OK;
}

/* Renumbers so that each subtree is one run ending in its root, with the child that has most neighbours last.
 * The fill is the same, and nodes that can share a block become consecutive. */
static ohp_status postorder(ohp_arena *scratch, const problem *p, const ohp_ordering *o, uint32_t *position,
                            ohp_error *error) {
    uint32_t n = (uint32_t)p->free_nodes, *size = OHP_NEW(scratch, uint32_t, n + 1);
    uint32_t *last_child = OHP_NEW(scratch, uint32_t, n + 1), *place = OHP_NEW(scratch, uint32_t, n + 1);
    uint32_t *next = OHP_NEW(scratch, uint32_t, n + 1); /* where a node's next other child starts */
    OHP_TRY(ohp_arena_check(scratch, error));
    for (uint32_t k = 0; k < n; k++) {
        size_t parent = ohp_min(o->parent[k], n);
        if (!size[parent] || o->later[k] >= o->later[last_child[parent]]) last_child[parent] = k;
        size[parent] += ++size[k];
    }
    place[n] = n;
    for (uint32_t k = n; k-- > 0;) {
        size_t parent = ohp_min(o->parent[k], n);
        place[k] = (last_child[parent] == k ? place[parent] : (next[parent] += size[k])) - 1;
        next[k] = place[k] + 1 - size[k];
    }
    for (size_t node = 0; node < p->nodes; node++)
        position[node] = o->position[node] < n ? place[o->position[node]] : o->position[node];
    return OHP_OK;
}

ohp_status ohp_order(ohp_arena *arena, size_t nodes, const ohp_edge *edges, size_t edge_count,
                     const uint32_t *terminals, size_t terminal_count, ohp_ordering *ordering,
                     ohp_error *error) {
    if (nodes > INT_MAX / 4 || edge_count > INT_MAX / 4)
        return ohp_fail(error, OHP_TOO_LARGE, "a circuit has at most %d nodes and as many edges", INT_MAX / 4);
    OHP_SCRATCH(scratch);
    uint32_t *natural = ordering->position = OHP_NEW(arena, uint32_t, nodes);
    OHP_TRY(ohp_arena_check(arena, error));
    problem p = {.nodes = nodes,
                 .free_nodes = nodes - terminal_count,
                 .edge_count = edge_count,
                 .edges = edges,
                 .natural = natural};
    for (size_t t = 0; t < terminal_count; t++) natural[terminals[t]] = UINT32_MAX;
    for (uint32_t node = 0, next = 0; node < nodes; node++) natural[node] = natural[node] ? 0 : next++;
    for (size_t t = 0; t < terminal_count; t++) natural[terminals[t]] = (uint32_t)(p.free_nodes + t);

    ohp_adjacency graph;
    ohp_ordering tried[2];
    double work[2] = {0};
    OHP_TRY(adjacency(&scratch, &p, natural, p.free_nodes, &graph, error));
    OHP_TRY(order_by(&scratch, &p, &graph, minimum_degree, &tried[0], &work[0], error));
    bool dissect = p.free_nodes >= DISSECT_FROM && graph.start[p.free_nodes] > 0;
    if (dissect) OHP_TRY(order_by(&scratch, &p, &graph, nested_dissection, &tried[1], &work[1], error));
    OHP_TRY(postorder(&scratch, &p, &tried[dissect && work[1] < work[0]], ordering->position, error));
    return find_fill(arena, &p, ordering, error);
}
