/* An ESN's structure: its packed matrix, input weights, bias and sensed nodes. */
#include <math.h>

#include "io/table.h"
#include "reservoir/esn/esn.h"

static const double DEFAULT_RADIUS = 0.9, DEFAULT_INPUT_RANGE = 0.5;

static size_t share_of(double fraction, size_t units) {
    return ohp_max(1, (size_t)round(fraction * (double)units));
}

/* A generated matrix is rescaled unless something else sets its size. */
double ohp_esn_radius(const ohp_esn_config *c) {
    bool by_default = !c->weights.table && !c->conservative && isnan(c->weight_scale);
    return isnan(c->spectral_radius) && by_default ? DEFAULT_RADIUS : c->spectral_radius;
}

double ohp_esn_gain(const ohp_esn_config *config, const ohp_net *net) {
    if (net->radius > 0) return ohp_esn_radius(config) / net->radius;
    return isnan(config->weight_scale) ? 1 : config->weight_scale;
}

static ohp_status find_radius(const ohp_esn_config *c, const ohp_setup *setup, ohp_net *net, ohp_error *error) {
    if (isnan(ohp_esn_radius(c))) return OHP_OK;
    if (!setup->archive.loading)
        OHP_TRY(ohp_spectral_radius(&net->matrix, setup->kernels, setup->progress, &net->radius, error));
    OHP_TRY(ohp_archive_values(&setup->archive, "radius", &net->radius, NULL, 1, error));
    if (net->radius > 0 || isnan(c->spectral_radius)) return OHP_OK;
    return ohp_blame(
        error, &c->spectral_radius,
        "this network has no cycle, so its spectral radius is zero at any scale; set weight_scale instead");
}

/* Fills `columns` padded rows of `weights`, each on its own random share of the nodes. */
static ohp_status feed(const ohp_file *file, size_t columns, double fraction, ohp_random random,
                       const ohp_net *net, double *weights, ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t units = net->matrix.nodes, fed = share_of(fraction, units);
    uint64_t *nodes = OHP_NEW(&scratch, uint64_t, fed);
    double *drawn = OHP_NEW(&scratch, double, fed);
    const double *given = NULL;
    OHP_TRY(ohp_arena_check(&scratch, error));
    if (file->table && (file->table->rows != units || file->table->columns != columns))
        return ohp_blame(error, file,
                         "%s is %zu x %zu, but must be %zu x %zu: a row per unit, and a column per input",
                         file->table->path, file->table->rows, file->table->columns, units, columns);
    if (file->table) OHP_TRY(ohp_table_numbers(&scratch, file->table, NULL, units, &given, error));
    for (size_t k = 0; k < columns; k++) {
        ohp_random_subset(&random, units, fed, nodes);
        if (!given) ohp_draw_weights(&random, file->word == OHP_UNSET ? OHP_UNIFORM : file->word, drawn, fed);
        for (size_t i = 0; file->word == OHP_UNSET && i < fed; i++) drawn[i] *= DEFAULT_INPUT_RANGE;
        for (size_t i = 0; i < fed; i++)
            weights[k * net->padded + net->position[nodes[i]]] =
                given ? given[nodes[i] * columns + k] : drawn[i];
    }
    return OHP_OK;
}

static ohp_status connect_inputs(const ohp_esn_config *c, const ohp_structure *structure, const ohp_net *net,
                                 ohp_error *error) {
    const ohp_setup *setup = &structure->setup;
    if (!setup->archive.loading) {
        OHP_TRY(feed(&c->input_weights, structure->inputs, c->input_fraction,
                     ohp_random_stream(setup->seed, "input weights"), net, net->input_weights, error));
        OHP_TRY(feed(&c->bias_weights, 1, 1, ohp_random_stream(setup->seed, "bias"), net, net->bias, error));
    }
    for (size_t k = 0; setup->archive.arena && k < structure->inputs; k++) {
        const char *name = ohp_format(setup->archive.arena, "input_weights_%zu", k);
        OHP_TRY(ohp_archive_values(&setup->archive, name, net->input_weights + k * net->padded, net->position,
                                   net->matrix.nodes, error));
    }
    return ohp_archive_values(&setup->archive, "bias", net->bias, net->position, net->matrix.nodes, error);
}

static ohp_status choose_sensed(ohp_arena *arena, const ohp_esn_config *c, ohp_net *net,
                                ohp_structure *structure, ohp_error *error) {
    size_t count = structure->features, units = net->matrix.nodes, links = ohp_sparse_links(&net->matrix);
    uint64_t *drawn = OHP_NEW(arena, uint64_t, count);
    uint32_t *sensed = OHP_NEW(arena, uint32_t, count);
    bool *is_sensed = OHP_NEW(arena, bool, units);
    net->sensed_nodes = OHP_NEW(arena, uint32_t, count);
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_random random = ohp_random_stream(structure->setup.seed, "sensed nodes");
    ohp_random_subset(&random, units, count, drawn);
    for (size_t i = 0; i < count; i++) net->sensed_nodes[i] = (uint32_t)drawn[i];
    OHP_TRY(
        ohp_archive_indices(&structure->setup.archive, "sensed_nodes", net->sensed_nodes, count, units, error));
    for (size_t i = 0; i < count; i++) {
        if (net->position[net->sensed_nodes[i]] != i) structure->sensed = sensed;
        sensed[i] = net->position[net->sensed_nodes[i]];
        is_sensed[net->sensed_nodes[i]] = true;
    }
    ohp_fault_candidates parts = {
        .nodes = units, .links = links, .devices = c->wobble.kind ? links : 0, .sensed = is_sensed};
    return ohp_faults_pick(arena, &structure->common->faults, &parts, structure->setup.seed, &net->faults,
                           error);
}

static ohp_status pack(ohp_arena *arena, const ohp_esn_config *c, ohp_net *net, ohp_error *error) {
    bool one_hop = c->propagation == OHP_ONE_HOP;
    uint32_t *level = OHP_NEW(arena, uint32_t, net->matrix.nodes);
    net->position = OHP_NEW(arena, uint32_t, net->matrix.nodes);
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_status ordered = ohp_esn_levels(&net->matrix, false, &c->propagation, level, error);
    if (one_hop || ordered == OHP_TOO_LARGE) OHP_TRY(ordered);
    net->longest_chain = OHP_UNSET;
    for (size_t node = 0; ordered == OHP_OK && node < net->matrix.nodes; node++)
        if (level[node] > net->longest_chain) net->longest_chain = level[node];
    OHP_TRY(ohp_sparse_slice(arena, &net->matrix, one_hop ? level : NULL, net->position, &net->packed, error));
    net->padded = net->packed.slices * OHP_STRIP;
    return OHP_OK;
}

ohp_status ohp_esn_build(ohp_arena *arena, const void *config, ohp_structure *structure, ohp_error *error) {
    const ohp_esn_config *c = config;
    const ohp_setup *setup = &structure->setup;
    if (c->units != OHP_UNSET)
        OHP_TRY(ohp_blame_on(
            &c->units, ohp_structure_admit(structure, share_of(c->readout_fraction, (size_t)c->units), error),
            error));
    ohp_net *net = OHP_NEW(arena, ohp_net, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    if (!setup->archive.loading) OHP_TRY(ohp_esn_matrix(arena, c, setup->seed, &net->matrix, error));
    OHP_TRY(ohp_esn_archive_matrix(arena, &setup->archive, &net->matrix, error));
    OHP_TRY(pack(arena, c, net, error));
    if (c->propagation != OHP_ONE_HOP) {
        OHP_TRY(ohp_sliced_repack(arena, setup->kernels, &net->packed, error));
        structure->most_parts =
            (ohp_sparse_links(&net->matrix) + OHP_LINKS_PER_NODE * net->padded) / OHP_LINKS_PER_PART;
    }
    structure->own = net;
    structure->is_bounded = c->activation != OHP_LINEAR;
    structure->features = share_of(c->readout_fraction, net->matrix.nodes);
    net->input_weights = OHP_NEW(arena, double, structure->inputs * net->padded);
    net->bias = OHP_NEW(arena, double, net->padded);
    OHP_TRY(choose_sensed(arena, c, net, structure, error));
    OHP_TRY(connect_inputs(c, structure, net, error));
    return find_radius(c, setup, net, error);
}
