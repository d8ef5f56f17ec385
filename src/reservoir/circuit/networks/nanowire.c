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
} wire_segment;

/* Only segments that share a cell are compared, and a crossing counts in the cell that it lies in. */
typedef struct {
    size_t cells; /* along each side of the board */
    double side;
    size_t *first; /* where each cell's segments start in `members`, and where the last ends */
    uint32_t *members;
} bins;

static size_t bin_of(const bins *b, double place) {
    return (size_t)ohp_clamp(place / b->side * (double)b->cells, 0, (double)b->cells - 1);
}

/* One pass of a counting sort: it counts each cell's segments or, once there are `members`, lists them. */
static void visit_cells(const bins *b, const wire_segment *segments, size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ohp_point p = segments[i].start, q = {.x = p.x + segments[i].span.x, .y = p.y + segments[i].span.y};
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

static ohp_status fill_bins(ohp_arena *scratch, const wire_segment *segments, size_t count, bins *b,
                            ohp_error *error) {
    size_t cells = b->cells * b->cells;
    b->first = OHP_NEW(scratch, size_t, cells + 2);
    OHP_TRY(ohp_arena_check(scratch, error));
    visit_cells(b, segments, count);
    for (size_t cell = 0; cell < cells; cell++) b->first[cell + 2] += b->first[cell + 1];
    b->members = OHP_NEW(scratch, uint32_t, b->first[cells + 1]);
    OHP_TRY(ohp_arena_check(scratch, error));
    visit_cells(b, segments, count);
    return OHP_OK;
}

static double cross(ohp_point a, ohp_point b) { return a.x * b.y - a.y * b.x; }

static bool meet_in(const bins *b, size_t cell, const wire_segment *p, const wire_segment *q) {
    ohp_point apart = {.x = q->start.x - p->start.x, .y = q->start.y - p->start.y};
    double s = cross(apart, q->span) / cross(p->span, q->span),
           t = cross(apart, p->span) / cross(p->span, q->span);
    if (!(s >= 0 && s <= 1 && t >= 0 && t <= 1)) return false;
    return cell == bin_of(b, p->start.y + s * p->span.y) * b->cells + bin_of(b, p->start.x + s * p->span.x);
}

/* Counts the crossings, and lists them unless `edges` is NULL. */
static size_t find_crossings(const bins *b, const wire_segment *segments, ohp_edge *edges) {
    size_t count = 0;
    for (size_t cell = 0; cell < b->cells * b->cells; cell++) {
        for (size_t i = b->first[cell]; i < b->first[cell + 1]; i++) {
            for (size_t j = b->first[cell]; j < i; j++) {
                if (!meet_in(b, cell, &segments[b->members[i]], &segments[b->members[j]])) continue;
                if (edges) edges[count] = (ohp_edge){.from = b->members[j], .to = b->members[i]};
                count++;
            }
        }
    }
    return count;
}

/* Lengths are normal, drawn again if not positive. */
static wire_segment drop_wire(const config *c, double side, ohp_random *random) {
    double x = side * ohp_random_unit(random), y = side * ohp_random_unit(random),
           angle = M_PI * ohp_random_unit(random), length = 0;
    while (length <= 0)
        length = c->length + (isnan(c->length_deviation) ? 0.35 * c->length : c->length_deviation) *
                                 ohp_random_normal(random);
    ohp_point span = {.x = length * cos(angle), .y = length * sin(angle)};
    return (wire_segment){.start = {.x = x - span.x / 2, .y = y - span.y / 2}, .span = span};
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
    wire_segment *segments = OHP_NEW(&scratch, wire_segment, count);
    *network = (ohp_network){
        .nodes = count, .points = OHP_NEW(arena, ohp_point, count), .size = {.x = side, .y = side}};
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_random random = ohp_random_stream(request->seed, "nanowires");
    for (size_t i = 0; i < count; i++) {
        segments[i] = i < wires ? drop_wire(c, side, &random)
                                : (wire_segment){.start = {.x = i == wires ? 0 : side, .y = 0},
                                                 .span = {.x = 0, .y = side}};
        network->points[i] = (ohp_point){.x = segments[i].start.x + segments[i].span.x / 2,
                                         .y = segments[i].start.y + segments[i].span.y / 2};
        if (i >= wires) network->ports[i - wires] = (uint32_t)i;
    }
    bins b = {.cells = (size_t)ohp_clamp(side / c->length, 1, sqrt(n) + 1), .side = side};
    OHP_TRY(fill_bins(&scratch, segments, count, &b, error));
    network->edge_count = find_crossings(&b, segments, NULL);
    network->edges = OHP_NEW(arena, ohp_edge, network->edge_count);
    OHP_TRY(ohp_arena_check(arena, error));
    find_crossings(&b, segments, network->edges);
    ohp_network_orient_randomly(network, request->seed);
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, length), .type = OHP_REAL, .fallback = "40", .help = "The mean length of a wire.",
     .min = 1e-9, .max = 1e9, .unit = "um"},
    {OHP_KEY(config, length_deviation), .type = OHP_REAL,
     .help = "Its standard deviation. By default, 0.35 of the mean.", .min = 0, .max = 1e9, .unit = "um"},
    {OHP_KEY(config, side), .type = OHP_REAL,
     .help = "The side of the square board. By default it keeps the density of 2,000 wires of 40 um on 500 um.",
     .min = 1e-9, .max = 1e9, .unit = "um"},
    {OHP_KEY(config, bars), .type = OHP_WORD,
     .help = "Whether the last two nodes are bars along the left and right edges: the input and the ground. By "
             "default they are, if there is one input and no `electrodes`.",
     .words = OHP_WORDS("false", "true")},
    {0},
};

const ohp_network_kind ohp_nanowire = {.kind = {.name = "nanowire",
                                                .help = "Wires at random places and angles, 2,000 unless "
                                                        "`units` says otherwise. Each crossing is a device.",
                                                .params = PARAMS,
                                                .size = sizeof(config)},
                                       .make = make};
