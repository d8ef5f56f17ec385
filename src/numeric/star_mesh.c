/* Works out the schedule of a star-mesh elimination: its fronts, their columns, and the entries that
 * each adds to. */
#include "numeric/star_mesh.h"

#include <stdlib.h>

#include "numeric/ordering.h"

enum {
    MOST_PIVOTS = 64, /* keeps a block's rows in cache */
    WINDOW = 256,     /* fronts are reordered only this far, for the same reason */
};

typedef struct {
    ohp_ordering order;
    size_t nodes, free_nodes, count;
    ohp_front *fronts;  /* by position, and then the terminals' */
    uint32_t *front_of; /* per position */
    uint32_t *columns;
} plan;

/* Measured costs, in about a cycle each. A star updates each pair in memory; a block sums pairs in vectors and
 * updates memory once, but has more to set up. */
static double cost_as_star(double tail) { return tail > OHP_LARGEST_STAR ? 1e9 : 12 + tail * tail / 2; }
static double cost_as_block(double pivots, double tail) {
    double width = tail + pivots / 2 + OHP_STRIP;
    return 60 + 45 * pivots + 4 * tail + 0.55 * tail * tail + pivots * width * (1 + width / 20);
}

/* Splits the order into the cheapest fronts. A block is a chain of the tree; an earlier pivot with fewer
 * neighbours than the last is padded with zeros. pivots[k] is the size of the front that ends at k, or 0
 * for a star. */
static void choose_fronts(const plan *p, double *cost, uint32_t *pivots) {
    for (size_t k = 0; k < p->free_nodes; k++) {
        cost[k + 1] = cost[k] + cost_as_star(p->order.later[k]);
        for (uint32_t size = 1; size <= ohp_min(MOST_PIVOTS, k + 1); size++) {
            size_t first = k + 1 - size;
            if (size > 1 && p->order.parent[first] != first + 1) break;
            double total = cost[first] + cost_as_block(size, p->order.later[k]);
            if (total >= cost[k + 1]) continue;
            cost[k + 1] = total;
            pivots[k] = size;
        }
    }
}

static ohp_status make_fronts(ohp_arena *scratch, plan *p, ohp_error *error) {
    double *cost = OHP_NEW(scratch, double, p->free_nodes + 1);
    uint32_t *pivots = OHP_NEW(scratch, uint32_t, p->free_nodes),
             terminals = (uint32_t)(p->nodes - p->free_nodes);
    ohp_front *room = OHP_NEW(scratch, ohp_front, p->free_nodes + 1);
    p->front_of = OHP_NEW(scratch, uint32_t, p->nodes);
    OHP_TRY(ohp_arena_check(scratch, error));
    choose_fronts(p, cost, pivots);
    p->fronts = room + p->free_nodes;
    *p->fronts = (ohp_front){.first = (uint32_t)p->free_nodes,
                             .pivots = terminals,
                             .stride = (uint32_t)ohp_round_up(terminals, OHP_STRIP)};
    for (uint32_t end = (uint32_t)p->free_nodes; end > 0; end = p->fronts->first, p->count++) {
        uint32_t size = pivots[end - 1], tail = p->order.later[end - 1];
        *--p->fronts = size ? (ohp_front){.first = end - size,
                                          .pivots = size,
                                          .tail = tail,
                                          .stride = (uint32_t)ohp_round_up(size + tail, OHP_STRIP)}
                            : (ohp_front){.first = end - 1, .pivots = 1, .tail = tail};
    }
    for (uint32_t f = 0; f <= p->count; f++)
        for (size_t k = 0; k < p->fronts[f].pivots; k++) p->front_of[p->fronts[f].first + k] = f;
    return OHP_OK;
}

/* Entry 0 takes the self-loops. A star has no entry for its own column, and a block starts on a strip. */
static ohp_status lay_out(ohp_arena *arena, plan *p, ohp_star_mesh *schedule, ohp_error *error) {
    size_t entries = 1, columns = 0;
    for (ohp_front *front = p->fronts; front <= p->fronts + p->count; front++) {
        size_t size = (size_t)front->pivots * front->stride;
        if (front->stride) entries = ohp_round_up(entries, OHP_STRIP);
        front->entry = (uint32_t)(front->stride ? entries : entries - 1);
        front->columns = (uint32_t)columns;
        entries += front->stride ? size : front->tail;
        columns += front->pivots + front->tail;
        schedule->widest = ohp_max(schedule->widest, front->stride);
        schedule->largest_block = ohp_max(schedule->largest_block, size);
    }
    if (ohp_max(entries, columns) > UINT32_MAX)
        return ohp_fail(error, OHP_TOO_LARGE, "this circuit is too densely connected: solving it needs %.3g GB",
                        8e-9 * (double)entries);
    schedule->entries = entries;
    schedule->columns = p->columns = OHP_NEW(arena, uint32_t, columns);
    return ohp_arena_check(arena, error);
}

/* The same walk as the ordering's count, but from front to front. Columns come out in ascending order. */
static ohp_status list_columns(ohp_arena *scratch, const plan *p, ohp_error *error) {
    uint32_t *listed = OHP_NEW(scratch, uint32_t, p->count + 1);
    OHP_TRY(ohp_arena_check(scratch, error));
    for (uint32_t i = 0; i < p->nodes; i++) {
        uint32_t own = p->front_of[i];
        p->columns[p->fronts[own].columns + listed[own]++] = i;
        for (int at = p->order.graph.start[i]; at < p->order.graph.start[i + 1]; at++) {
            for (uint32_t f = p->front_of[p->order.graph.neighbours[at]]; f < own;) {
                const ohp_front *front = &p->fronts[f];
                if (p->columns[front->columns + listed[f] - 1] == i) break;
                p->columns[front->columns + listed[f]++] = i;
                f = p->front_of[p->order.parent[front->first + front->pivots - 1]];
            }
        }
    }
    return OHP_OK;
}

static uint32_t row_of(const plan *p, uint32_t node) {
    const ohp_front *front = &p->fronts[p->front_of[node]];
    return front->entry + (node - front->first) * front->stride;
}

/* Which column of the front of `node` the later node `other` is. */
static uint32_t column_of(const plan *p, uint32_t node, uint32_t other) {
    const ohp_front *front = &p->fronts[p->front_of[node]];
    const uint32_t *columns = p->columns + front->columns;
    uint32_t low = 0;
    for (uint32_t count = front->pivots + front->tail; count > 1; count -= count / 2)
        low += columns[low + count / 2] <= other ? count / 2 : 0;
    return low;
}

/* Returns how many targets a front has, and writes them unless `targets` is NULL. */
static size_t list_targets(const plan *p, const ohp_front *front, uint32_t *targets) {
    const uint32_t *tail = p->columns + front->columns + front->pivots;
    size_t count = front->stride ? 2 * front->tail : 0, list = 0;
    for (size_t a = 0; a + 1 < front->tail; a++) {
        /* Rows of a block that land in one front share a list of columns. */
        if (!front->stride || a == 0 || p->front_of[tail[a]] != p->front_of[tail[a - 1]]) {
            list = count - (a + 1);
            for (size_t b = a + 1; targets && b < front->tail; b++)
                targets[list + b] = column_of(p, tail[a], tail[b]) + (front->stride ? 0 : row_of(p, tail[a]));
            count += front->tail - (a + 1);
        }
        if (!targets || !front->stride) continue;
        targets[2 * a] = row_of(p, tail[a]);
        targets[2 * a + 1] = (uint32_t)list;
    }
    return count;
}

typedef struct {
    uint32_t window, height, tail, front;
} sort_key;

static int by_key(const void *first, const void *second) {
    const sort_key *a = first, *b = second;
    if (a->window != b->window) return a->window < b->window ? -1 : 1;
    if (a->height != b->height) return a->height < b->height ? -1 : 1;
    if (a->tail != b->tail) return a->tail < b->tail ? -1 : 1;
    return a->front < b->front ? -1 : 1;
}

/* Fronts at one height of the tree do not wait for each other, so the processor overlaps them. */
static ohp_status order_fronts(ohp_arena *arena, ohp_arena *scratch, const plan *p, ohp_star_mesh *schedule,
                               ohp_error *error) {
    sort_key *keys = OHP_NEW(scratch, sort_key, p->count + 1);
    OHP_TRY(ohp_arena_check(scratch, error));
    size_t total = 0;
    for (uint32_t f = 0; f < p->count; f++) {
        const ohp_front *front = &p->fronts[f];
        keys[f] = (sort_key){.window = f / WINDOW, .height = keys[f].height, .tail = front->tail, .front = f};
        sort_key *parent =
            &keys[front->tail ? p->front_of[p->columns[front->columns + front->pivots]] : p->count];
        parent->height = (uint32_t)ohp_max(parent->height, keys[f].height + 1);
        total += list_targets(p, front, NULL);
    }
    qsort(keys, p->count, sizeof *keys, by_key);
    ohp_front *fronts = OHP_NEW(arena, ohp_front, p->count);
    uint32_t *targets = OHP_NEW(arena, uint32_t, total);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t f = 0, used = 0; f < p->count; f++) {
        fronts[f] = p->fronts[keys[f].front];
        fronts[f].targets = used;
        used += list_targets(p, &fronts[f], targets + used);
    }
    schedule->front_count = p->count;
    schedule->fronts = fronts;
    schedule->targets = targets;
    schedule->reduced = p->fronts[p->count];
    return OHP_OK;
}

static ohp_status place_edges(ohp_arena *arena, const plan *p, const ohp_edge *edges, ohp_star_mesh *schedule,
                              ohp_error *error) {
    ohp_edge *ends = OHP_NEW(arena, ohp_edge, schedule->edges);
    uint32_t *slots = OHP_NEW(arena, uint32_t, schedule->edges);
    schedule->position = ohp_copy(arena, p->order.position, p->nodes, sizeof *schedule->position);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t e = 0; e < schedule->edges; e++) {
        uint32_t a = schedule->position[edges[e].from], b = schedule->position[edges[e].to],
                 first = a < b ? a : b;
        ends[e] = (ohp_edge){.from = a, .to = b};
        slots[e] = a == b ? 0 : row_of(p, first) + column_of(p, first, a + b - first);
    }
    schedule->ends = ends;
    schedule->slots = slots;
    return OHP_OK;
}

ohp_status ohp_star_mesh_analyse(ohp_arena *arena, size_t nodes, const ohp_edge *edges, size_t edge_count,
                                 const uint32_t *terminals, size_t terminal_count, ohp_star_mesh *schedule,
                                 ohp_error *error) {
    OHP_SCRATCH(scratch);
    plan p = {.nodes = nodes, .free_nodes = nodes - terminal_count};
    *schedule = (ohp_star_mesh){.nodes = nodes, .edges = edge_count, .terminals = terminal_count};
    OHP_TRY(ohp_order(&scratch, nodes, edges, edge_count, terminals, terminal_count, &p.order, error));
    OHP_TRY(make_fronts(&scratch, &p, error));
    OHP_TRY(lay_out(arena, &p, schedule, error));
    OHP_TRY(list_columns(&scratch, &p, error));
    OHP_TRY(order_fronts(arena, &scratch, &p, schedule, error));
    return place_edges(arena, &p, edges, schedule, error);
}

ohp_status ohp_star_mesh_start(ohp_arena *arena, const ohp_star_mesh *schedule, size_t width, bool differences,
                               ohp_star_mesh_state *state, ohp_error *error) {
    size_t to_eliminate =
        schedule->largest_block + OHP_STRIP * schedule->widest; /* a block's shares, and a tile */
    size_t scratch = differences ? ohp_max(to_eliminate, schedule->widest * schedule->widest) : to_eliminate;
    *state = (ohp_star_mesh_state){
        .entries = OHP_NEW(arena, double, schedule->entries *width),
        .inverse = OHP_NEW(arena, double, schedule->nodes *width),
        .voltages = OHP_NEW(arena, double, ohp_round_up(schedule->nodes, OHP_STRIP) * width),
        .injected = OHP_NEW(arena, double, schedule->nodes *width),
        .differences = differences ? OHP_NEW(arena, double, schedule->entries *width) : NULL,
        .scratch = OHP_NEW(arena, double, scratch *width),
    };
    return ohp_arena_check(arena, error);
}
