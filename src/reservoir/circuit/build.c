/* A circuit's structure: its network, terminals, sensor and faults, and the elimination that solves them. */
#include <math.h>
#include <string.h>

#include "reservoir/circuit/sensor.h"

static ohp_status make_network(ohp_arena *arena, const ohp_circuit_config *c, const ohp_structure *structure,
                               ohp_network *network, ohp_error *error) {
    const ohp_setup *setup = &structure->setup;
    ohp_network_request request = {.units = &c->units,
                                   .device = c->device.kind,
                                   .seed = setup->seed,
                                   .has_two_terminals = !c->electrodes.kind && structure->inputs == 1};
    if (!setup->archive.loading)
        OHP_TRY(((const ohp_network_kind *)c->network.kind)
                    ->make(arena, c->network.config, &request, network, error));
    if (setup->archive.arena)
        OHP_TRY(ohp_network_archive(arena, &setup->archive, c->device.kind, network, error));
    return network->edge_count ? OHP_OK : ohp_blame(error, &c->network, "this network has no edges");
}

static ohp_status pick_faults(ohp_arena *arena, const ohp_structure *structure, ohp_circuit *circuit,
                              bool stateful, ohp_error *error) {
    const ohp_network *network = &circuit->network;
    bool *sensed = OHP_NEW(arena, bool, network->nodes);
    circuit->is_dead = OHP_NEW(arena, bool, network->nodes);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t f = 0; circuit->probed && f < structure->features; f++) sensed[circuit->probed[f]] = true;
    ohp_fault_candidates parts = {.nodes = network->nodes,
                                  .links = network->edge_count,
                                  .devices = stateful ? network->edge_count : 0,
                                  .sensed = sensed,
                                  .spared = circuit->is_terminal};
    OHP_TRY(ohp_faults_pick(arena, &structure->common->faults, &parts, structure->setup.seed, &circuit->faults,
                            error));
    for (size_t i = 0; i < circuit->faults.dead_nodes.count; i++)
        circuit->is_dead[circuit->faults.dead_nodes.items[i]] = true;
    return OHP_OK;
}

static ohp_status pick_echoers(ohp_arena *arena, const ohp_echo_config *c, ohp_seed seed, ohp_circuit *circuit,
                               ohp_error *error) {
    size_t nodes = circuit->network.nodes, free_nodes = 0;
    uint32_t *chosen = OHP_NEW(arena, uint32_t, nodes);
    bool *claimed = ohp_copy(arena, circuit->is_terminal, nodes, sizeof *claimed);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_claim_numbers(&c->nodes, nodes, "node", claimed, error));
    for (size_t i = 0; i < c->nodes.count; i++) chosen[i] = (uint32_t)c->nodes.numbers[i];
    for (uint32_t node = 0; c->fraction > 0 && node < nodes; node++)
        if (!claimed[node]) chosen[c->nodes.count + free_nodes++] = node;
    size_t drawn = (size_t)round(c->fraction * (double)free_nodes);
    ohp_random random = ohp_random_stream(seed, "echoers");
    ohp_random_shuffle(&random, chosen + c->nodes.count, free_nodes, drawn);
    circuit->echoers = (ohp_picked){.count = c->nodes.count + drawn, .items = chosen};
    return OHP_OK;
}

/* Past the network's own nodes come the outer ends of any contacts, and then any substrate. */
static ohp_status analyse(ohp_arena *arena, ohp_circuit *circuit, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_network *network = &circuit->network;
    size_t count = network->edge_count, terminal_count = circuit->terminal_count;
    uint32_t substrate = (uint32_t)(network->nodes + circuit->contacts),
             *terminals = OHP_NEW(&scratch, uint32_t, terminal_count + 1);
    ohp_edge *edges =
        OHP_NEW(&scratch, ohp_edge, count + circuit->contacts + (circuit->shunts ? network->nodes : 0));
    OHP_TRY(ohp_arena_check(&scratch, error));
    memcpy(edges, network->edges, count * sizeof *edges);
    for (size_t t = 0; t < terminal_count; t++) {
        terminals[t] = circuit->contacts ? (uint32_t)(network->nodes + t) : circuit->terminals[t];
        if (circuit->contacts) edges[count++] = (ohp_edge){.from = terminals[t], .to = circuit->terminals[t]};
    }
    for (uint32_t node = 0; circuit->shunts && node < network->nodes; node++)
        edges[count++] = (ohp_edge){.from = node, .to = substrate};
    terminals[terminal_count] = substrate;
    return ohp_star_mesh_analyse(arena, substrate + circuit->shunts, edges, count, terminals,
                                 terminal_count + circuit->shunts, &circuit->star_mesh, error);
}

ohp_status ohp_circuit_build(ohp_arena *arena, const void *config, ohp_structure *structure, ohp_error *error) {
    const ohp_circuit_config *c = config;
    ohp_circuit *circuit = OHP_NEW(arena, ohp_circuit, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    structure->own = circuit;
    structure->has_devices = true;
    circuit->inputs = structure->inputs;
    circuit->sensor = (const ohp_sensor *)c->sense.kind;
    OHP_TRY(make_network(arena, c, structure, &circuit->network, error));
    OHP_TRY(ohp_place_terminals(arena, c, circuit, error));
    OHP_TRY(circuit->sensor->prepare(arena, &c->sense, circuit, &structure->features, error));
    if (!structure->features)
        return ohp_blame(error, &c->sense, "nothing is left to sense but the inputs and grounds");
    OHP_TRY(ohp_blame_on(&c->sense, ohp_structure_admit(structure, structure->features, error), error));
    OHP_TRY(pick_faults(arena, structure, circuit, ((const ohp_law *)c->device.kind)->states, error));
    OHP_TRY(pick_echoers(arena, &c->echo, structure->setup.seed, circuit, error));
    circuit->capacitances = ohp_network_column(&circuit->network, "capacitance");
    circuit->edge_capacitors = circuit->capacitances || !isnan(c->capacitance.edge);
    circuit->node_capacitors = !isnan(c->capacitance.node);
    circuit->contacts = isnan(c->contact_resistance) ? 0 : circuit->terminal_count;
    circuit->shunts = circuit->node_capacitors || circuit->echoers.count || circuit->faults.stuck_nodes.count;
    return analyse(arena, circuit, error);
}
