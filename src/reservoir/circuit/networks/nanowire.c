/* Straight wires dropped on a board. Each wire is a node, and each crossing a device. */
#include <math.h>

#include "reservoir/circuit/network.h"

enum { DEFAULT_WIRES = 2000, BYTES_PER_CROSSING = 500 };
/* The area per wire, in squared mean lengths: 2,000 wires of 40 um on a 500 um square. */
static const double USUAL_ROOM = 500.0 * 500 / 2000 / (40 * 40);

typedef struct {
    double length, length_deviation, side;
    int bars;
} config;

typedef struct {
    ohp_point start, span;
} stick;

/* Only sticks that share a cell are compared, and a crossing counts in the cell that it lies in. */
typedef struct {
    size_t cells; /* a side */
    double side;
    size_t *first; /* per cell, and one more */
    uint32_t *members;
} bins;

static size_t bin_of(const bins *b, double place) {
    return (size_t)ohp_clamp(place / b->side * (double)b->cells, 0, (double)b->cells - 1);
}

static void visit_cells(const bins *b, const stick *sticks, size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ohp_point p = sticks[i].start, q = {p.x + sticks[i].span.x, p.y + sticks[i].span.y};
        for (size_t y = bin_of(b, fmin(p.y, q.y)); y <= bin_of(b, fmax(p.y, q.y)); y++) {
            for (size_t x = bin_of(b, fmin(p.x, q.x)); x <= bin_of(b, fmax(p.x, q.x)); x++) {
                if (b->members)
                    b->members[b->first[y * b->cells + x + 1]++] = i;
                else
                    b->first[y * b->cells + x + 2]++;
            }
        }
    }
}

static ohp_status fill_bins(ohp_arena *scratch, const stick *sticks, size_t count, bins *b, ohp_error *error) {
    size_t cells = b->cells * b->cells;
    b->first = OHP_NEW(scratch, size_t, cells + 2);
    OHP_TRY(ohp_arena_check(scratch, error));
    visit_cells(b, sticks, count);
    for (size_t cell = 0; cell < cells; cell++) b->first[cell + 2] += b->first[cell + 1];
    b->members = OHP_NEW(scratch, uint32_t, b->first[cells + 1]);
    OHP_TRY(ohp_arena_check(scratch, error));
    visit_cells(b, sticks, count);
    return OHP_OK;
}

static double cross(ohp_point a, ohp_point b) { return a.x * b.y - a.y * b.x; }

static bool meet_in(const bins *b, size_t cell, const stick *p, const stick *q) {
    ohp_point apart = {q->start.x - p->start.x, q->start.y - p->start.y};
    double s = cross(apart, q->span) / cross(p->span, q->span),
           t = cross(apart, p->span) / cross(p->span, q->span);
    if (!(s >= 0 && s <= 1 && t >= 0 && t <= 1)) return false;
    return cell == bin_of(b, p->start.y + s * p->span.y) * b->cells + bin_of(b, p->start.x + s * p->span.x);
}

/* Counts them, and lists them unless `edges` is NULL. */
static size_t find_crossings(const bins *b, const stick *sticks, ohp_edge *edges) {
    size_t count = 0;
    for (size_t cell = 0; cell < b->cells * b->cells; cell++) {
        for (size_t i = b->first[cell]; i < b->first[cell + 1]; i++) {
            for (size_t j = b->first[cell]; j < i; j++) {
                if (!meet_in(b, cell, &sticks[b->members[i]], &sticks[b->members[j]])) continue;
                if (edges) edges[count] = (ohp_edge){b->members[j], b->members[i]};
                count++;
            }
        }
    }
    return count;
}

/* Lengths are normal, drawn again if not positive. */
static stick drop_wire(const config *c, double side, ohp_random *random) {
    double x = side * ohp_random_unit(random), y = side * ohp_random_unit(random),
           angle = M_PI * ohp_random_unit(random), length = 0;
    while (length <= 0)
        length = c->length + (isnan(c->length_deviation) ? 0.35 * c->length : c->length_deviation) *
                                 ohp_random_normal(random);
    ohp_point span = {length * cos(angle), length * sin(angle)};
    return (stick){{x - span.x / 2, y - span.y / 2}, span};
}

static ohp_status make(ohp_arena *arena, const void *values, const ohp_network_request *request,
                       ohp_network *network, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const config *c = values;
    size_t wires = *request->units == OHP_UNSET ? DEFAULT_WIRES : (size_t)*request->units;
    size_t count = wires + ((c->bars == OHP_UNSET ? request->has_two_terminals : c->bars) ? 2 : 0);
    double n = (double)wires, side = isnan(c->side) ? c->length * sqrt(n * USUAL_ROOM) : c->side;
    OHP_TRY(ohp_blame_on(
        request->units,
        ohp_memory_check(BYTES_PER_CROSSING * (n + n * n * fmin(0.5, pow(c->length / side, 2) / M_PI)), error),
        error));
    stick *sticks = OHP_NEW(&scratch, stick, count);
    *network = (ohp_network){count, .points = OHP_NEW(arena, ohp_point, count), .size = {side, side}};
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_random random = ohp_random_stream(request->seed, "nanowires");
    for (size_t i = 0; i < count; i++) {
        sticks[i] = i < wires ? drop_wire(c, side, &random) : (stick){{i == wires ? 0 : side, 0}, {0, side}};
        network->points[i] =
            (ohp_point){sticks[i].start.x + sticks[i].span.x / 2, sticks[i].start.y + sticks[i].span.y / 2};
        if (i >= wires) network->ports[i - wires] = (uint32_t)i;
    }
    bins b = {(size_t)ohp_clamp(side / c->length, 1, sqrt(n) + 1), side};
    OHP_TRY(fill_bins(&scratch, sticks, count, &b, error));
    network->edge_count = find_crossings(&b, sticks, NULL);
    network->edges = OHP_NEW(arena, ohp_edge, network->edge_count);
    OHP_TRY(ohp_arena_check(arena, error));
    find_crossings(&b, sticks, network->edges);
    ohp_network_scramble(network, request->seed);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, length), OHP_REAL, "40", "The mean length of a wire.", 1e-9, 1e9, .unit = "um"},
    {OHP_KEY(config, length_deviation), OHP_REAL, NULL, "Its standard deviation. By default, 0.35 of the mean.",
     0, 1e9, .unit = "um"},
    {OHP_KEY(config, side), OHP_REAL, NULL,
     "The side of the square board. By default it keeps the density of 2,000 wires of 40 um on 500 um.", 1e-9,
     1e9, .unit = "um"},
    {OHP_KEY(config, bars), OHP_WORD, NULL,
     "Whether the last two nodes are bars along the left and right edges: the input and the ground. By default "
     "they are, if there is "
     "one input and no `electrodes`.",
     .words = OHP_WORDS("false", "true")},
    {0},
};

const ohp_network_kind ohp_nanowire = {
    {"nanowire",
     "Wires at random places and angles, 2,000 unless `units` says otherwise. Each crossing is a device.",
     PARAMS, sizeof(config)},
    make};
