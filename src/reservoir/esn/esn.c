/* An ESN's keys, the rules between them, and its table of callbacks. */
#include "reservoir/esn/esn.h"

#include <inttypes.h>
#include <math.h>

#include "io/text.h"
#include "reservoir/device/law.h"
#include "reservoir/esn/topology.h"

typedef ohp_esn_config config;
#define DISTRIBUTIONS OHP_WORDS("uniform", "normal", "sign", "constant")

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, units), .type = OHP_INTEGER,
     .help = "The number of nodes. By default, that of the given arrays, or 100.", .min = 1, .max = 1e8},
    {OHP_KEY(config, topology), .type = OHP_VARIANT, .fallback = "random", .help = "Which nodes are linked.",
     .family = &ohp_topologies},
    {OHP_KEY(config, weights), .type = OHP_FILE,
     .help = "Uniform in +-1, standard normal, +-1 in equal numbers, or 1; or a file: an array W[to][from], or "
             "a list with the header from,to,weight. By default, constant for rings and chains, and otherwise "
             "uniform.",
     .words = DISTRIBUTIONS},
    {OHP_KEY(config, spectral_radius), .type = OHP_REAL,
     .help = "Rescales the weights to this. By default 0.9, unless they are given, conservative, free of "
             "cycles, or have a weight_scale.",
     .min = 0, .max = INFINITY, .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, weight_scale), .type = OHP_REAL,
     .help = "Multiplies the weights, in place of a spectral radius.", .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, input_weights), .type = OHP_FILE,
     .help = "As for weights; a file is (units, inputs). By default, uniform in +-0.5.",
     .words = DISTRIBUTIONS},
    {OHP_KEY(config, input_scaling), .type = OHP_REAL, .fallback = "1", .help = "Multiplies the input weights.",
     .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, input_fraction), .type = OHP_REAL, .fallback = "1",
     .help = "The share of the nodes that each input reaches.", .min = 0, .max = 1, .flags = OHP_ABOVE_MIN},
    {OHP_KEY(config, bias_weights), .type = OHP_FILE, .fallback = "uniform",
     .help = "As for weights. A file has one value per unit.", .words = DISTRIBUTIONS},
    {OHP_KEY(config, bias_scaling), .type = OHP_REAL,
     .help =
         "Multiplies the bias. By default 0.5; but 1 if the bias is a file, and 0 if only other weights are.",
     .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, readout_fraction), .type = OHP_REAL, .fallback = "1",
     .help = "The share of the nodes that are sensed.", .min = 0, .max = 1, .flags = OHP_ABOVE_MIN},
    {OHP_KEY(config, activation), .type = OHP_WORD, .fallback = "tanh", .help = "Each node's function.",
     .words = OHP_WORDS("tanh", "sigmoid", "linear")},
    {OHP_KEY(config, initial_state), .type = OHP_WORD, .fallback = "zero", .help = "Random is uniform in +-1.",
     .words = OHP_WORDS("zero", "random")},
    {OHP_KEY(config, weight_noise), .type = OHP_BLOCK,
     .help = "Structural noise, drawn at each step around the scaled weights of the links that exist.",
     .block = &ohp_sparse_noise_kind},
    {OHP_KEY(config, state_noise), .type = OHP_BLOCK, .help = "Noise on each node's state after each step.",
     .block = &ohp_noise_kind},
    {OHP_KEY(config, cycles), .type = OHP_WORD, .help = "False keeps only the links that run to a later node.",
     .words = OHP_WORDS("false", "true")},
    {OHP_KEY(config, loops), .type = OHP_WORD,
     .help = "Whether a node may feed itself. By default it may, unless the topology is feedforward.",
     .words = OHP_WORDS("false", "true")},
    {OHP_KEY(config, conservative), .type = OHP_FLAG, .fallback = "false",
     .help = "Makes the absolute weights out of each node sum to 1."},
    {OHP_KEY(config, propagation), .type = OHP_WORD, .fallback = "discrete",
     .help = "A signal crosses one link per step, or the whole network in one hop.",
     .words = OHP_WORDS("discrete", "one_hop")},
    {OHP_KEY(config, wobble), .type = OHP_KIND,
     .help =
         "A device whose conductance each weight follows. It feels x(from) - x(to) as volts, for one second a "
         "step.",
     .family = &ohp_devices},
    {OHP_KEY(config, plasticity), .type = OHP_BLOCK,
     .help = "Each node adapts its own gain and bias towards a target distribution.",
     .block = &ohp_plasticity_kind},
    {0},
};

static ohp_status check_topology(const config *c, const ohp_topology *topology, ohp_error *error) {
    if (c->weights.table && ohp_topology_is_given(&c->topology))
        return ohp_blame(
            error, &c->topology,
            "given weights already say which nodes are linked, so they take no topology or connectivity");
    if (topology->is_cycle && !c->cycles)
        return ohp_blame(error, &c->cycles, "a `%s` cannot be without cycles", topology->kind.name);
    if (topology->feeds_forward && c->cycles == 1)
        return ohp_blame(error, &c->cycles, "a `%s` cannot have cycles", topology->kind.name);
    if (c->propagation != OHP_ONE_HOP || c->weights.table) return OHP_OK;
    bool loops = c->loops == OHP_UNSET ? !topology->feeds_forward : c->loops,
         cycles = c->cycles && !topology->feeds_forward;
    if (!cycles && !loops) return OHP_OK;
    return ohp_blame(error, &c->propagation,
                     "one hop finds each node after all that feed it, which %s make impossible; use `topology: "
                     "feedforward`, or `cycles: false` with `loops: false`",
                     cycles ? "cycles" : "loops");
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    if (!isnan(c->spectral_radius) && !isnan(c->weight_scale))
        return ohp_blame(error, &c->weight_scale,
                         "this and spectral_radius both set the size of the weights; give one");
    if (!isnan(c->spectral_radius) && c->conservative)
        return ohp_blame(error, &c->spectral_radius,
                         "conservative weights sum to 1 at each node, so they cannot be rescaled");
    if (!isnan(c->plasticity.rate) && (c->activation == OHP_LINEAR || c->propagation == OHP_ONE_HOP))
        return ohp_blame(error, &c->plasticity.rate,
                         "plasticity needs tanh or sigmoid nodes, and discrete propagation");
    if (c->activation == OHP_SIGMOID && c->plasticity.mean <= 0)
        return ohp_blame(error, &c->plasticity.mean, "a sigmoid's mean is above 0");
    return check_topology(c, (const ohp_topology *)c->topology.kind, error);
}

static const char *name_feature(ohp_arena *arena, const ohp_structure *structure, size_t feature) {
    return ohp_format(arena, "x%" PRIu32, ((const ohp_net *)structure->own)->sensed_nodes[feature]);
}

static void print_links(FILE *stream, const ohp_batch *batch) {
    const ohp_net *net = batch->structure->own;
    double gain = ohp_esn_gain(batch->members->config, net);
    fputs("from,to,weight\n", stream);
    for (size_t row = 0; row < net->matrix.nodes; row++)
        for (size_t k = net->matrix.start[row]; k < net->matrix.start[row + 1]; k++)
            fprintf(stream, "%" PRIu32 ",%zu,%s\n", net->matrix.sources[k], row,
                    ohp_shortest(gain * net->matrix.weights[k]).text);
}

static void list_tunable(const ohp_structure *structure, const ohp_choice *member, ohp_tunables list) {
    const config *c = member->config;
    const ohp_reservoir_config *common = member->common;
    ohp_add_tunable(list, "input_scaling", c->input_scaling, "{from: 0.02, to: 4, scale: log}");
    if (((const ohp_net *)structure->own)->radius > 0)
        ohp_add_tunable(list, "spectral_radius", ohp_esn_radius(c), "{from: 0.1, to: 1.3}");
    ohp_add_tunable(list, "leak_rate", common->leak_rate, "{from: 0.03, to: 1, scale: log}");
    ohp_add_tunable(list, "bias_scaling", ohp_esn_bias_gain(c), "{from: 0.2, to: 1.5, scale: log}");
}

const ohp_reservoir_kind ohp_esn = {
    .kind = {.name = "esn",
             .help = "An echo state network: x = (1 - a) x + a f(W x + Win u + bias).",
             .params = PARAMS,
             .size = sizeof(config),
             .check = check,
             .metrics = OHP_METRICS(&ohp_longest_chain)},
    .build = ohp_esn_build,
    .start = ohp_esn_start,
    .step = ohp_esn_step,
    .variables = ohp_esn_variables,
    .name_feature = name_feature,
    .print_links = print_links,
    .report = ohp_esn_report,
    .archive = ohp_esn_archive,
    .list_tunable = list_tunable,
    .branch_noise = ohp_esn_branch_noise,
    .takes_faults = true,
};
