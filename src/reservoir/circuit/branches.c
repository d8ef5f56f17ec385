#include "reservoir/circuit/branches.h"

#include <string.h>

#include "reservoir/circuit/drive.h"

/* A short conducts this many times better than any device can. */
static const double SHORT = 1000;

static bool has_more_than_devices(const ohp_circuit *circuit) {
    return circuit->star_mesh.edges > circuit->network.edge_count || circuit->edge_capacitors;
}

/* A node that a ground or an ideal voltage source holds has no capacitor, since it could change no voltage. */
static void place_capacitors(ohp_branches *b, size_t m) {
    const ohp_circuit *circuit = b->circuit;
    const ohp_circuit_config *c = b->configs[m];
    double *at_nodes = b->farads + b->edge_charges + m;
    for (size_t e = 0; circuit->edge_capacitors && e < circuit->network.edge_count; e++)
        b->farads[e * b->width + m] = circuit->capacitances ? circuit->capacitances[e] : c->capacitance.edge;
    if (!circuit->node_capacitors) return;
    for (size_t node = 0; node < circuit->network.nodes; node++)
        at_nodes[node * b->width] = c->capacitance.node;
    for (size_t t = 0; !circuit->contacts && t < circuit->terminal_count; t++)
        if (t >= circuit->inputs || ohp_drive_is_plain(&c->drive))
            at_nodes[circuit->terminals[t] * b->width] = 0;
}

ohp_status ohp_branches_start(ohp_arena *arena, const ohp_batch *batch, const ohp_bank *bank, ohp_branches *b,
                              ohp_error *error) {
    const ohp_circuit *circuit = batch->structure->own;
    size_t width = batch->width, edges = bank->devices;
    bool implicit = ohp_may_step_implicitly(bank);
    *b = (ohp_branches){
        .circuit = circuit,
        .width = width,
        .noise = {.random = ohp_random_stream(batch->structure->setup.seed, "conductance noise")}};
    for (size_t m = 0; m < width; m++) {
        b->configs[m] = batch->members[m].config;
        ohp_noise_join(&b->noise, width, m, &b->configs[m]->conductance_noise);
        ohp_lanes_set(&b->greatest, width, m, circuit->faults.any ? ohp_bank_extent(bank, m).greatest : 0);
    }
    b->edge_charges = circuit->edge_capacitors ? bank->size : 0;
    b->charge_count = b->edge_charges +
                      (circuit->node_capacitors ? ohp_round_up(circuit->network.nodes * width, OHP_STRIP) : 0);
    b->farads = OHP_NEW(arena, double, b->charge_count);
    b->companions = OHP_NEW(arena, double, b->charge_count);
    b->charges = OHP_NEW(arena, double, b->charge_count);
    b->fluxes = OHP_NEW(arena, double, ohp_max(b->charge_count, implicit ? bank->size : 0));
    b->slopes = OHP_NEW(arena, double, implicit ? bank->size : 0);
    b->sampled = OHP_NEW(arena, double, circuit->echoers.count *width);
    b->echoes = OHP_NEW(arena, double, circuit->echoers.count *width);
    if (circuit->faults.any) b->factors = OHP_NEW(arena, double, ohp_round_up(edges, OHP_STRIP));
    if (b->noise.config) b->noise_factors = OHP_NEW(arena, double, bank->size);
    if (b->noise.config) b->shuffled = OHP_NEW(arena, uint32_t, edges);
    if (b->factors || b->noise_factors) b->altered = OHP_NEW(arena, double, bank->size);
    if (implicit || has_more_than_devices(circuit))
        b->assembled = OHP_NEW(arena, double, circuit->star_mesh.edges *width);
    OHP_TRY(ohp_arena_check(arena, error));
    for (uint32_t e = 0; b->shuffled && e < edges; e++) b->shuffled[e] = e;
    for (size_t m = 0; m < width; m++) place_capacitors(b, m);
    b->g = b->altered ? b->altered : bank->g;
    return OHP_OK;
}

static void cut_edge(ohp_branches *b, size_t e) {
    b->factors[e] = 0;
    if (b->circuit->edge_capacitors) memset(b->farads + e * b->width, 0, b->width * sizeof *b->farads);
}

/* A cut edge loses its capacitor with its device, and a dead node loses its edges and its own capacitor. */
static void update_faults(ohp_branches *b, const ohp_batch *batch) {
    const ohp_circuit *circuit = b->circuit;
    const ohp_network *network = &circuit->network;
    const ohp_faults *faults = &circuit->faults;
    ohp_faults_factors(faults, batch->step, network->edge_count, batch->structure->setup.kernels->dense,
                       b->factors);
    b->has_factors = true;
    b->faulty = batch->step >= faults->at;
    if (!b->faulty) return;
    for (size_t i = 0; i < faults->cut_links.count; i++) cut_edge(b, faults->cut_links.items[i]);
    for (size_t e = 0; e < network->edge_count; e++)
        if (circuit->is_dead[network->edges[e].from] || circuit->is_dead[network->edges[e].to]) cut_edge(b, e);
    for (size_t i = 0; circuit->node_capacitors && i < faults->dead_nodes.count; i++)
        memset(b->farads + b->edge_charges + faults->dead_nodes.items[i] * b->width, 0,
               b->width * sizeof *b->farads);
}

/* A noisy conductance is multiplied by exp(sigma z), which keeps it positive. */
static void draw_noise(ohp_branches *b, const ohp_batch *batch, ohp_phase phase) {
    size_t edges = b->circuit->network.edge_count, size = ohp_round_up(edges * b->width, OHP_STRIP);
    size_t count = ohp_noise_acts(&b->noise, phase) ? ohp_noise_choose(&b->noise, b->shuffled, edges) : 0;
    memset(b->noise_factors, 0, size * sizeof *b->noise_factors);
    ohp_noise_add(&b->noise, b->noise_factors, b->shuffled, count, b->width);
    batch->structure->setup.kernels->dense->exp(b->noise_factors, size);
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

static void assemble_contacts_and_shunts(ohp_branches *b) {
    const ohp_circuit *circuit = b->circuit;
    size_t width = b->width, nodes = circuit->shunts ? circuit->network.nodes : 0;
    double *contacts = b->assembled + circuit->network.edge_count * width,
           *shunts = contacts + circuit->contacts * width;
    if (circuit->node_capacitors)
        memcpy(shunts, b->companions + b->edge_charges, nodes * width * sizeof *shunts);
    else
        memset(shunts, 0, nodes * width * sizeof *shunts);
    for (size_t m = 0; m < width; m++) {
        for (size_t t = 0; t < circuit->contacts; t++)
            contacts[t * width + m] = 1 / b->configs[m]->contact_resistance;
        for (size_t i = 0; i < circuit->echoers.count; i++)
            shunts[circuit->echoers.items[i] * width + m] += 1 / b->configs[m]->echo.resistance;
        for (size_t i = 0; b->faulty && i < circuit->faults.stuck_nodes.count; i++)
            shunts[circuit->faults.stuck_nodes.items[i] * width + m] += SHORT * b->greatest.lane[m];
    }
}

OHP_VECTORISED static void assemble_edges(const ohp_branches *b, size_t count, double *restrict companions,
                                          double *restrict edges) {
    for (size_t i = 0; i < b->charge_count; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++) companions[i + j] = b->farads[i + j] / b->h.lane[j];
    memcpy(edges, b->g, count * sizeof *edges);
    for (size_t i = 0; b->edge_charges && i < count; i++) edges[i] += companions[i];
}

OHP_VECTORISED static void multiply(const double *a, const double *b, size_t count, double *restrict product) {
    for (size_t i = 0; i < count; i++) product[i] = a[i] * b[i];
}

/* Faults and noise scale a tangent as they do a conductance, but a short has none. */
static void add_tangents(ohp_branches *b, size_t count) {
    const ohp_picked *shorted = &b->circuit->faults.shorted_links;
    multiply(b->g, b->tangents->steepness, count, b->slopes);
    for (size_t k = 0; b->faulty && k < shorted->count; k++)
        memset(b->slopes + shorted->items[k] * b->width, 0, b->width * sizeof *b->slopes);
    for (size_t i = 0; i < count; i++) b->assembled[i] += b->slopes[i];
}

void ohp_branches_assemble(ohp_branches *b, const ohp_bank *bank) {
    if (b->altered) alter(b, bank);
    b->all = b->tangents || has_more_than_devices(b->circuit) ? b->assembled : b->g;
    if (b->all == b->g) return;
    assemble_edges(b, bank->devices * b->width, b->companions, b->assembled);
    if (b->tangents) add_tangents(b, bank->devices * b->width);
    assemble_contacts_and_shunts(b);
}

/* A source behind a shunt is a current into its node, which is shared out by sums alone. An edge's capacitor as
 * such a current would be two that cancel, so it stays a voltage in series. */
void ohp_branches_inject(const ohp_branches *b, const ohp_batch_kernels *kernels,
                         ohp_star_mesh_state *solution) {
    const ohp_circuit *circuit = b->circuit;
    const uint32_t *position = circuit->star_mesh.position;
    size_t width = b->width;
    double *injected = solution->injected;
    memset(injected, 0, circuit->star_mesh.nodes * width * sizeof *injected);
    multiply(b->companions, b->charges, b->charge_count, b->fluxes);
    for (size_t m = 0; m < width; m++) {
        const ohp_echo_config *echo = &b->configs[m]->echo;
        const double *at_nodes = b->fluxes + b->edge_charges + m;
        for (size_t node = 0, end = circuit->node_capacitors ? circuit->network.nodes : 0; node < end; node++)
            injected[position[node] * width + m] = at_nodes[node * width];
        for (size_t i = 0; i < circuit->echoers.count; i++) {
            size_t node = circuit->echoers.items[i];
            if (b->faulty && circuit->is_dead[node]) continue;
            injected[position[node] * width + m] += echo->gain * b->echoes[i * width + m] / echo->resistance;
        }
    }
    if (circuit->shunts) kernels->carry_currents(&circuit->star_mesh, solution);
    for (size_t i = 0, end = b->tangents ? circuit->network.edge_count * width : 0; i < end; i++)
        b->fluxes[i] = (circuit->edge_capacitors ? b->fluxes[i] : 0) + b->slopes[i] * b->tangents->v[i];
    if (circuit->edge_capacitors || b->tangents)
        kernels->carry_emfs(&circuit->star_mesh, solution, b->fluxes, circuit->network.edge_count);
}

void ohp_branches_charge(ohp_branches *b, const ohp_batch_kernels *kernels,
                         const ohp_star_mesh_state *solution) {
    const ohp_circuit *circuit = b->circuit;
    if (circuit->edge_capacitors)
        kernels->subtract_voltages(&circuit->star_mesh, solution, circuit->network.edge_count, b->charges);
    if (circuit->node_capacitors)
        kernels->pick(solution->voltages, circuit->star_mesh.position, circuit->network.nodes,
                      b->charges + b->edge_charges);
}

void ohp_branches_sample_echoes(ohp_branches *b, const double *voltages) {
    for (size_t i = 0; i < b->circuit->echoers.count; i++)
        memcpy(b->sampled + i * b->width,
               voltages + b->circuit->star_mesh.position[b->circuit->echoers.items[i]] * b->width,
               b->width * sizeof *voltages);
}
