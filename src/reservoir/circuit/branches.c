#include "reservoir/circuit/branches.h"

#include <string.h>

/* A short conducts this many times better than any device can. */
static const double SHORT = 1000;

ohp_status ohp_branches_start(ohp_arena *arena, const ohp_batch *batch, const ohp_bank *bank, ohp_branches *b,
                              ohp_error *error) {
    const ohp_circuit *circuit = batch->structure->own;
    size_t width = batch->width, edges = bank->devices;
    *b = (ohp_branches){circuit, width,
                        .noise = {ohp_random_stream(batch->structure->site.seed, "conductance noise")}};
    for (size_t m = 0; m < width; m++) {
        b->configs[m] = batch->members[m].config;
        ohp_noise_join(&b->noise, width, m, &b->configs[m]->conductance_noise);
        ohp_lanes_set(&b->greatest, width, m, circuit->faults.any ? ohp_bank_extent(bank, m).greatest : 0);
    }
    b->edge_charges = circuit->edge_capacitors ? bank->size : 0;
    b->charge_count = b->edge_charges +
                      (circuit->node_capacitors ? ohp_round_up(circuit->network.nodes * width, OHP_STRIP) : 0);
    b->charges = OHP_NEW(arena, double, b->charge_count);
    b->fluxes = OHP_NEW(arena, double, b->edge_charges);
    b->heard = OHP_NEW(arena, double, circuit->echoers.count *width);
    b->echoes = OHP_NEW(arena, double, circuit->echoers.count *width);
    if (circuit->faults.any) b->factors = OHP_NEW(arena, double, ohp_round_up(edges, OHP_STRIP));
    if (b->noise.config) b->noise_factors = OHP_NEW(arena, double, bank->size);
    if (b->noise.config) b->shuffled = OHP_NEW(arena, uint32_t, edges);
    if (b->factors || b->noise_factors) b->altered = OHP_NEW(arena, double, bank->size);
    if (circuit->star_mesh.edges > edges || circuit->edge_capacitors)
        b->assembled = OHP_NEW(arena, double, circuit->star_mesh.edges *width);
    OHP_TRY(ohp_arena_check(arena, error));
    for (uint32_t e = 0; b->shuffled && e < edges; e++) b->shuffled[e] = e;
    b->g = b->altered ? b->altered : bank->g;
    b->all = b->assembled ? b->assembled : b->g;
    return OHP_OK;
}

static void update_faults(ohp_branches *b, const ohp_batch *batch) {
    const ohp_circuit *circuit = b->circuit;
    const ohp_network *network = &circuit->network;
    b->faulty = batch->step >= circuit->faults.at;
    ohp_faults_factors(&circuit->faults, batch->step, network->edge_count,
                       batch->structure->site.kernels->dense, b->factors);
    for (size_t e = 0; b->faulty && e < network->edge_count; e++)
        if (circuit->is_dead[network->edges[e].from] || circuit->is_dead[network->edges[e].to])
            b->factors[e] = 0;
    b->has_factors = true;
}

/* A noisy conductance is multiplied by exp(sigma z), which keeps it positive. */
static void draw_noise(ohp_branches *b, const ohp_batch *batch, ohp_phase phase) {
    size_t edges = b->circuit->network.edge_count, size = ohp_round_up(edges * b->width, OHP_STRIP);
    size_t count = ohp_noise_acts(&b->noise, phase) ? ohp_noise_choose(&b->noise, b->shuffled, edges) : 0;
    memset(b->noise_factors, 0, size * sizeof *b->noise_factors);
    ohp_noise_add(&b->noise, b->noise_factors, b->shuffled, count, b->width);
    batch->structure->site.kernels->dense->exp(b->noise_factors, size);
}

bool ohp_branches_begin_sample(ohp_branches *b, const ohp_batch *batch, ohp_phase phase) {
    const ohp_faults *faults = &b->circuit->faults;
    bool faults_change = b->factors && (!b->has_factors || batch->step == faults->at ||
                                        (faults->drift && batch->step > faults->at));
    if (faults_change) update_faults(b, batch);
    if (b->noise_factors) draw_noise(b, batch, phase);
    return faults_change || b->noise_factors;
}

static void alter(ohp_branches *b, const ohp_bank *bank) {
    const ohp_picked *shorted = &b->circuit->faults.shorted_links;
    for (size_t e = 0, i = 0; e < bank->devices; e++)
        for (size_t m = 0; m < b->width; m++, i++)
            b->altered[i] =
                bank->g[i] * (b->factors ? b->factors[e] : 1) * (b->noise_factors ? b->noise_factors[i] : 1);
    for (size_t k = 0; b->faulty && k < shorted->count; k++)
        for (size_t m = 0; m < b->width; m++)
            b->altered[shorted->items[k] * b->width + m] = SHORT * b->greatest.lane[m];
}

static double edge_capacitance(const ohp_branches *b, size_t e, size_t m) {
    return b->circuit->capacitances ? b->circuit->capacitances[e] : b->configs[m]->capacitance.edge;
}

/* A terminal's own capacitor would only load its source. */
static double node_conductance(const ohp_branches *b, size_t node, size_t m) {
    const ohp_circuit *circuit = b->circuit;
    return circuit->node_capacitors && (circuit->contacts || !circuit->is_terminal[node])
               ? b->configs[m]->capacitance.node / b->h.lane[m]
               : 0;
}

static void assemble_member(ohp_branches *b, size_t m) {
    const ohp_circuit *circuit = b->circuit;
    size_t width = b->width, edges = circuit->network.edge_count;
    double *contacts = b->assembled + edges * width + m, *shunts = contacts + circuit->contacts * width;
    for (size_t e = 0; e < edges; e++)
        b->assembled[e * width + m] =
            b->g[e * width + m] + (circuit->edge_capacitors ? edge_capacitance(b, e, m) / b->h.lane[m] : 0);
    for (size_t t = 0; t < circuit->contacts; t++) contacts[t * width] = 1 / b->configs[m]->contact_resistance;
    for (size_t node = 0; circuit->shunts && node < circuit->network.nodes; node++)
        shunts[node * width] = node_conductance(b, node, m);
    for (size_t i = 0; i < circuit->echoers.count; i++)
        shunts[circuit->echoers.items[i] * width] += 1 / b->configs[m]->echo.resistance;
    for (size_t i = 0; b->faulty && i < circuit->faults.stuck_nodes.count; i++)
        shunts[circuit->faults.stuck_nodes.items[i] * width] += SHORT * b->greatest.lane[m];
}

void ohp_branches_assemble(ohp_branches *b, const ohp_bank *bank) {
    if (b->altered) alter(b, bank);
    for (size_t m = 0; b->assembled && m < b->width; m++) assemble_member(b, m);
}

/* A source behind a shunt is a current into its node, which is shared out by sums alone. An edge's capacitor as
 * such a current would be two that cancel, so it stays a voltage in series. */
void ohp_branches_inject(const ohp_branches *b, const ohp_batch_kernels *kernels,
                         ohp_star_mesh_state *solution) {
    const ohp_circuit *circuit = b->circuit;
    const uint32_t *position = circuit->star_mesh.position;
    size_t width = b->width, edges = circuit->network.edge_count;
    memset(solution->injected, 0, circuit->star_mesh.nodes * width * sizeof *solution->injected);
    for (size_t m = 0; m < width; m++) {
        const ohp_echo_config *echo = &b->configs[m]->echo;
        for (size_t node = 0; circuit->node_capacitors && node < circuit->network.nodes; node++)
            solution->injected[position[node] * width + m] =
                node_conductance(b, node, m) * b->charges[b->edge_charges + node * width + m];
        for (size_t i = 0; i < circuit->echoers.count; i++)
            solution->injected[position[circuit->echoers.items[i]] * width + m] +=
                echo->gain * b->echoes[i * width + m] / echo->resistance;
        for (size_t e = 0; circuit->edge_capacitors && e < edges; e++)
            b->fluxes[e * width + m] = edge_capacitance(b, e, m) / b->h.lane[m] * b->charges[e * width + m];
    }
    if (circuit->shunts) kernels->carry_currents(&circuit->star_mesh, solution);
    if (circuit->edge_capacitors) kernels->carry_emfs(&circuit->star_mesh, solution, b->fluxes, edges);
}

void ohp_branches_charge(ohp_branches *b, const double *voltages) {
    const ohp_star_mesh *schedule = &b->circuit->star_mesh;
    size_t width = b->width;
    for (size_t e = 0; b->circuit->edge_capacitors && e < b->circuit->network.edge_count; e++)
        for (size_t m = 0; m < width; m++)
            b->charges[e * width + m] =
                voltages[schedule->ends[e].from * width + m] - voltages[schedule->ends[e].to * width + m];
    for (size_t node = 0; b->circuit->node_capacitors && node < b->circuit->network.nodes; node++)
        for (size_t m = 0; m < width; m++)
            b->charges[b->edge_charges + node * width + m] = voltages[schedule->position[node] * width + m];
}

void ohp_branches_listen(ohp_branches *b, const double *voltages) {
    for (size_t i = 0; i < b->circuit->echoers.count; i++)
        memcpy(b->heard + i * b->width,
               voltages + b->circuit->star_mesh.position[b->circuit->echoers.items[i]] * b->width,
               b->width * sizeof *voltages);
}
