/* Where a circuit is touched: by node number, or by electrodes at places on the board. */
#include <math.h>

#include "reservoir/circuit/circuit.h"

/* ---- Layouts give places as fractions of the board ---- */

typedef struct {
    ohp_kind kind;
    size_t (*count)(const void *config);
    ohp_point (*place)(const void *config, size_t electrode);
} layout;

typedef struct {
    ohp_list at;
} positions_config;

static size_t count_positions(const void *config) { return ((const positions_config *)config)->at.count / 2; }

static ohp_point place_position(const void *config, size_t electrode) {
    const double *at = ((const positions_config *)config)->at.numbers + 2 * electrode;
    return (ohp_point){.x = at[0], .y = at[1]};
}

static const ohp_param POSITIONS_PARAMS[] = {
    {OHP_KEY(positions_config, at), .type = OHP_REAL, .fallback = "[[0, 0.5], [1, 0.5]]",
     .help = "Each electrode's [x, y], as fractions of the board.", .min = 0, .max = 1,
     .flags = OHP_LIST | OHP_PAIRS},
    {0},
};

typedef struct {
    long rows, columns;
} array_config;

static size_t count_array(const void *config) {
    const array_config *c = config;
    return (size_t)(c->rows * c->columns);
}

static ohp_point place_in_array(const void *config, size_t electrode) {
    const array_config *c = config;
    size_t row = electrode / (size_t)c->columns, column = electrode % (size_t)c->columns;
    return (ohp_point){.x = ((double)column + 0.5) / (double)c->columns,
                       .y = ((double)row + 0.5) / (double)c->rows};
}

static const ohp_param ARRAY_PARAMS[] = {
    {OHP_KEY(array_config, rows), .type = OHP_INTEGER, .fallback = "4", .help = "Rows of pads.", .min = 1,
     .max = 100},
    {OHP_KEY(array_config, columns), .type = OHP_INTEGER, .fallback = "4", .help = "Columns of pads.", .min = 1,
     .max = 100},
    {0},
};

static const layout POSITIONS = {.kind = {.name = "positions",
                                          .help = "Electrodes at given places.",
                                          .params = POSITIONS_PARAMS,
                                          .size = sizeof(positions_config)},
                                 .count = count_positions,
                                 .place = place_position};
static const layout ARRAY = {.kind = {.name = "array",
                                      .help = "An even grid of pads, numbered by rows from the bottom left.",
                                      .params = ARRAY_PARAMS,
                                      .size = sizeof(array_config)},
                             .count = count_array,
                             .place = place_in_array};

const ohp_family ohp_electrode_layouts = {
    .name = "electrodes",
    .help = "Electrodes by place. Each takes the nearest free node. `inputs` and `grounds` then number "
            "electrodes, not nodes; by default the first are the inputs and the last is the ground.",
    .kinds = (const ohp_kind *const[]){&POSITIONS.kind, &ARRAY.kind, NULL},
};

/* ---- From places and numbers to nodes ---- */

/* The connected parts of a network. */
typedef struct {
    uint32_t *of; /* per node: one node of its part */
    uint32_t largest;
} islands;

static uint32_t root_of(uint32_t *parent, uint32_t node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
}

static ohp_status find_islands(ohp_arena *scratch, const ohp_network *network, islands *parts,
                               ohp_error *error) {
    uint32_t *parent = parts->of = OHP_NEW(scratch, uint32_t, network->nodes),
             *size = OHP_NEW(scratch, uint32_t, network->nodes);
    OHP_TRY(ohp_arena_check(scratch, error));
    for (uint32_t node = 0; node < network->nodes; node++) parent[node] = node;
    for (size_t e = 0; e < network->edge_count; e++) {
        uint32_t root = root_of(parent, network->edges[e].to);
        parent[root_of(parent, network->edges[e].from)] = root;
    }
    parts->largest = 0;
    for (uint32_t node = 0; node < network->nodes; node++) {
        parent[node] = root_of(parent, node);
        if (++size[parent[node]] > size[parts->largest]) parts->largest = parent[node];
    }
    return OHP_OK;
}

/* It takes a node of the largest island while there is one. The caller makes sure that some node is free. */
static uint32_t claim_nearest(const ohp_network *network, const islands *parts, ohp_point place,
                              bool *claimed) {
    double x = network->corner.x + place.x * network->size.x, y = network->corner.y + place.y * network->size.y,
           best = INFINITY;
    uint32_t nearest = 0;
    for (uint32_t node = 0; node < network->nodes; node++) {
        double dx = network->points[node].x - x, dy = network->points[node].y - y;
        double distance = parts->of[node] == parts->largest ? dx * dx + dy * dy : 1e300;
        if (claimed[node] || distance >= best) continue;
        best = distance;
        nearest = node;
    }
    claimed[nearest] = true;
    return nearest;
}

static ohp_status place_electrodes(ohp_arena *arena, const ohp_choice *choice, const islands *parts,
                                   ohp_circuit *circuit, ohp_error *error) {
    const layout *kind = (const layout *)choice->kind;
    const ohp_network *network = &circuit->network;
    size_t count = circuit->electrode_count = kind->count(choice->config);
    if (!network->points)
        return ohp_blame(error, choice, "%s does not place its nodes: it has no column from_x", network->path);
    if (count > network->nodes)
        return ohp_blame(error, choice, "%zu electrodes need more than the %zu nodes", count, network->nodes);
    bool *claimed = OHP_NEW(arena, bool, network->nodes);
    circuit->electrodes = OHP_NEW(arena, uint32_t, count);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < count; i++)
        circuit->electrodes[i] = claim_nearest(network, parts, kind->place(choice->config, i), claimed);
    return OHP_OK;
}

ohp_status ohp_claim_numbers(const ohp_list *numbers, size_t limit, const char *what, bool *claimed,
                             ohp_error *error) {
    for (size_t i = 0; i < numbers->count; i++) {
        size_t number = (size_t)numbers->numbers[i];
        if (number >= limit)
            return ohp_blame(error, numbers, "there is no %s %zu: they run from 0 to %zu", what, number,
                             limit - 1);
        if (claimed[number]) return ohp_blame(error, numbers, "%s %zu is used twice", what, number);
        claimed[number] = true;
    }
    return OHP_OK;
}

/* A terminal that the spec does not number: the first or last free electrode, the network's own port, or else a
 * node on the left or right edge. */
static uint32_t claim_default(const ohp_circuit *circuit, const islands *parts, size_t terminal,
                              bool *claimed) {
    bool input = terminal < circuit->inputs;
    const uint32_t *ports = circuit->network.ports;
    if (!circuit->electrodes && ports[0] != ports[1] && !claimed[ports[!input]]) {
        claimed[ports[!input]] = true;
        return ports[!input];
    }
    if (!circuit->electrodes) {
        ohp_point place = input ? (ohp_point){.x = 0, .y = ((double)terminal + 0.5) / (double)circuit->inputs}
                                : (ohp_point){.x = 1, .y = 0.5};
        return claim_nearest(&circuit->network, parts, place, claimed);
    }
    size_t number = input ? 0 : circuit->electrode_count - 1;
    while (claimed[number]) number = input ? number + 1 : number - 1;
    claimed[number] = true;
    return (uint32_t)number;
}

static ohp_status check_paths(ohp_arena *arena, const ohp_circuit_config *c, const islands *parts,
                              ohp_circuit *circuit, ohp_error *error) {
    const ohp_network *network = &circuit->network;
    uint32_t *terminals = OHP_NEW(arena, uint32_t, network->nodes);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t t = 0; t < circuit->terminal_count; t++) terminals[parts->of[circuit->terminals[t]]]++;
    for (size_t node = 0; node < network->nodes; node++)
        circuit->is_floating[node] = !terminals[parts->of[node]];
    for (size_t t = 0; t < circuit->inputs; t++)
        if (terminals[parts->of[circuit->terminals[t]]] < 2)
            return ohp_blame(error, &c->inputs, "node %u has no path to ground or to another input in %s",
                             (unsigned)circuit->terminals[t], network->path ? network->path : "the network");
    return OHP_OK;
}

static ohp_status check_counts(const ohp_circuit_config *c, const ohp_circuit *circuit, size_t limit,
                               const char *what, ohp_error *error) {
    if (c->inputs.count && c->inputs.count != circuit->inputs)
        return ohp_blame(error, &c->inputs,
                         "there are %zu, but %zu values drive the circuit: one per input column and tap",
                         c->inputs.count, circuit->inputs);
    bool grounds_given = c->grounds.count || c->grounds.word;
    if ((circuit->network.path || !circuit->network.points) && !circuit->electrodes &&
        !(c->inputs.count && grounds_given))
        return ohp_blame(error, c->inputs.count ? &c->grounds : &c->inputs,
                         "an edge list needs this key: a list of node numbers");
    if (circuit->terminal_count <= limit || (c->inputs.count && grounds_given)) return OHP_OK;
    return ohp_blame(error, &c->inputs, "%zu inputs and grounds need more than the %zu %ss",
                     circuit->terminal_count, limit, what);
}

ohp_status ohp_place_terminals(ohp_arena *arena, const ohp_circuit_config *c, ohp_circuit *circuit,
                               ohp_error *error) {
    OHP_SCRATCH(scratch);
    islands parts;
    OHP_TRY(find_islands(&scratch, &circuit->network, &parts, error));
    if (c->electrodes.kind) OHP_TRY(place_electrodes(arena, &c->electrodes, &parts, circuit, error));
    size_t limit = circuit->electrodes ? circuit->electrode_count : circuit->network.nodes;
    const char *what = circuit->electrodes ? "electrode" : "node";
    circuit->terminal_count = circuit->inputs + (c->grounds.word ? 0 : ohp_max(1, c->grounds.count));
    OHP_TRY(check_counts(c, circuit, limit, what, error));
    bool *claimed = OHP_NEW(arena, bool, limit);
    circuit->terminals = OHP_NEW(arena, uint32_t, circuit->terminal_count);
    circuit->is_terminal = OHP_NEW(arena, bool, circuit->network.nodes);
    circuit->is_floating = OHP_NEW(arena, bool, circuit->network.nodes);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_claim_numbers(&c->inputs, limit, what, claimed, error));
    OHP_TRY(ohp_claim_numbers(&c->grounds, limit, what, claimed, error));
    for (size_t t = 0; t < circuit->terminal_count; t++) {
        const ohp_list *given = t < circuit->inputs ? &c->inputs : &c->grounds;
        uint32_t number = given->count ? (uint32_t)given->numbers[t < circuit->inputs ? t : t - circuit->inputs]
                                       : claim_default(circuit, &parts, t, claimed);
        circuit->terminals[t] = circuit->electrodes ? circuit->electrodes[number] : number;
        circuit->is_terminal[circuit->terminals[t]] = true;
    }
    return check_paths(&scratch, c, &parts, circuit, error);
}
