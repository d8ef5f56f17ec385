#include <math.h>

#include "reservoir/circuit/sensor.h"

typedef struct {
    ohp_list nodes;
} config;

/* Probes `count` candidates (NULL: every node). */
static ohp_status probe(ohp_arena *arena, const uint32_t *candidates, size_t count, bool terminals_too,
                        ohp_circuit *circuit, size_t *features, ohp_error *error) {
    uint32_t *nodes = OHP_NEW(arena, uint32_t, count);
    OHP_TRY(ohp_arena_check(arena, error));
    *features = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t node = candidates ? candidates[i] : i;
        if (terminals_too || !circuit->is_terminal[node]) nodes[(*features)++] = node;
    }
    circuit->probed = nodes;
    return OHP_OK;
}

static ohp_status prepare_nodes(ohp_arena *arena, const ohp_choice *sense, ohp_circuit *circuit,
                                size_t *features, ohp_error *error) {
    const ohp_list *given = &((const config *)sense->config)->nodes;
    size_t all = circuit->network.nodes;
    if (!given->count) return probe(arena, NULL, all, given->word, circuit, features, error);
    uint32_t *nodes = OHP_NEW(arena, uint32_t, given->count);
    bool *claimed = OHP_NEW(arena, bool, all);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_claim_numbers(given, all, "node", claimed, error));
    for (size_t i = 0; i < given->count; i++) nodes[i] = (uint32_t)given->numbers[i];
    return probe(arena, nodes, given->count, true, circuit, features, error);
}

static ohp_status prepare_electrodes(ohp_arena *arena, const ohp_choice *sense, ohp_circuit *circuit,
                                     size_t *features, ohp_error *error) {
    if (!circuit->electrodes) return ohp_blame(error, sense, "this circuit has no `electrodes` block");
    return probe(arena, circuit->electrodes, circuit->electrode_count, false, circuit, features, error);
}

static void measure(ohp_solver *solver, size_t features, double *restrict values) {
    const double *voltages = ohp_solver_voltages(solver);
    const uint32_t *position = solver->circuit->star_mesh.position, *nodes = solver->circuit->probed;
    size_t width = solver->width;
    if (width == 1)
        for (size_t f = 0; f < features; f++) values[f] = voltages[position[nodes[f]]] * solver->level.lane[0];
    else
        for (size_t f = 0; f < features; f++)
            for (size_t m = 0; m < width; m++)
                values[f * width + m] = voltages[position[nodes[f]] * width + m] * solver->level.lane[m];
}

static const char *name(ohp_arena *arena, const ohp_circuit *circuit, size_t feature) {
    return ohp_format(arena, "v%u", (unsigned)circuit->probed[feature]);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, nodes), .type = OHP_INTEGER,
     .help = "Node numbers. By default, all but the driven and grounded ones.", .min = 0, .max = INFINITY,
     .flags = OHP_LIST, .words = OHP_WORDS("all")},
    {0},
};

const ohp_sensor ohp_voltage_sensor = {
    .kind = {.name = "voltages", .help = "Node voltages.", .params = PARAMS, .size = sizeof(config)},
    .prepare = prepare_nodes,
    .measure = measure,
    .name = name};
const ohp_sensor ohp_electrode_sensor = {
    .kind = {.name = "electrodes",
             .help = "The voltage of each electrode that is neither driven nor grounded."},
    .prepare = prepare_electrodes,
    .measure = measure,
    .name = name};
