/* An ESN's batch, and its step. */
#include <math.h>
#include <string.h>

#include "reservoir/esn/run.h"

static const double DEFAULT_BIAS = 0.5;

double ohp_esn_bias_gain(const ohp_esn_config *c) {
    if (!isnan(c->bias_scaling)) return c->bias_scaling;
    return c->bias_weights.table ? 1 : c->weights.table || c->input_weights.table ? 0 : DEFAULT_BIAS;
}

static void start_member(ohp_esn_run *r, size_t m) {
    const ohp_batch *batch = r->batch;
    const ohp_esn_config *c = batch->members[m].config;
    bool leaks_later = c->propagation == OHP_ONE_HOP || !isnan(c->plasticity.rate);
    ohp_lanes_set(&r->layer.gain, batch->width, m, ohp_esn_gain(c, r->net));
    ohp_lanes_set(&r->layer.input_gain, batch->width, m, c->input_scaling);
    ohp_lanes_set(&r->layer.bias_gain, batch->width, m, ohp_esn_bias_gain(c));
    ohp_lanes_set(&r->layer.leak, batch->width, m, leaks_later ? 1 : batch->leak.lane[m]);
    ohp_noise_join(&r->weight_noise, batch->width, m, &c->weight_noise);
    ohp_noise_join(&r->state_noise, batch->width, m, &c->state_noise);

    ohp_random random = ohp_random_stream(batch->structure->setup.seed, "initial state");
    for (size_t node = 0; c->initial_state == OHP_AT_RANDOM && node < r->net->matrix.nodes; node++)
        r->x[r->net->position[node] * batch->width + m] = ohp_random_between(&random, -1, 1);
    for (size_t i = 0; i < r->net->faults.stuck_nodes.count; i++)
        r->stuck_at[i * batch->width + m] = ohp_random_between(&random, -1, 1);
}

static ohp_variables node_states(const ohp_esn_run *r, size_t member) {
    return (ohp_variables){
        .values = r->x + member, .index = r->net->position, .count = r->net->matrix.nodes, .range = 2};
}

static void list_memory(ohp_batch *batch, size_t member, ohp_state_copy *copy) {
    const ohp_esn_run *r = batch->own;
    ohp_copy_variables(copy, node_states(r, member));
    ohp_copy_devices(copy, &r->wobble, member, ohp_bank_extent(&r->wobble, member).range, 0);
}

ohp_status ohp_esn_start(ohp_arena *arena, ohp_batch *batch, ohp_error *error) {
    const ohp_structure *structure = batch->structure;
    const ohp_net *net = structure->own;
    const ohp_esn_config *c = batch->members->config;
    size_t size = net->padded * batch->width;
    ohp_esn_run fresh = {.config = c,
                         .net = net,
                         .batch = batch,
                         .layer = {.links = net->packed,
                                   .inputs = structure->inputs,
                                   .input_weights = net->input_weights,
                                   .bias = net->bias,
                                   .activation = c->activation},
                         .x = OHP_NEW(arena, double, size),
                         .other = OHP_NEW(arena, double, size),
                         .extra_drive = OHP_NEW(arena, double, size),
                         .weight_noise = {.random = ohp_random_stream(structure->setup.seed, "weight noise")},
                         .state_noise = {.random = ohp_random_stream(structure->setup.seed, "state noise")},
                         .stuck_at = OHP_NEW(arena, double, net->faults.stuck_nodes.count * batch->width)};
    ohp_esn_run *r = batch->own = OHP_KEEP(arena, fresh);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t m = 0; m < batch->width; m++) start_member(r, m);
    r->layer.input = batch->input;
    if (!isnan(c->plasticity.rate)) OHP_TRY(ohp_plasticity_start(arena, r, error));
    OHP_TRY(ohp_links_start(arena, r, error));
    return r->wobble.law ? ohp_state_vector_start(arena, batch, list_memory, &r->vector, error) : OHP_OK;
}

/* Sets the faulty nodes of `x`; or with `remember`, notes the values that they stick at. */
static void hold_nodes(const ohp_esn_run *r, double *x, bool remember) {
    const ohp_faults *faults = &r->net->faults;
    size_t width = r->batch->width, bytes = width * sizeof *x;
    if (!faults->any || r->batch->step < faults->at) return;
    for (size_t i = 0; i < faults->dead_nodes.count; i++)
        memset(x + r->net->position[faults->dead_nodes.items[i]] * width, 0, bytes);
    for (size_t i = 0; i < faults->stuck_nodes.count; i++) {
        double *node = x + r->net->position[faults->stuck_nodes.items[i]] * width,
               *kept = r->stuck_at + i * width;
        memcpy(remember ? kept : node, remember ? node : kept, bytes);
    }
}

/* The first slice of one thread's part of a step, chosen so that the parts have equal work. */
static size_t boundary(const ohp_sliced *links, size_t part, size_t parts) {
    size_t low = 0, high = links->slices,
           wanted = (links->start[high] + OHP_LINKS_PER_NODE * high) * part / parts;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (links->start[middle] + OHP_LINKS_PER_NODE * middle < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void propagate_part(void *context, size_t part, size_t parts) {
    const ohp_esn_run *r = context;
    const ohp_sliced *links = &r->layer.links;
    /* Other cores wrote most of the state. Fetching it in order is far quicker than missing on it at random. */
    for (size_t i = 0; parts > 1 && i < r->net->padded * r->batch->width; i += OHP_STRIP)
        __builtin_prefetch(r->layer.state + i, 0, 2);
    r->batch->kernels->propagate(&r->layer, part ? boundary(links, part, parts) : 0,
                                 part + 1 < parts ? boundary(links, part + 1, parts) : links->slices);
}

static void propagate_once(ohp_esn_run *r) {
    double *last = r->x;
    r->layer.state = last;
    r->layer.next = r->other;
    ohp_pool_run(r->batch->structure->setup.pool, ohp_min(r->batch->parts, r->batch->structure->most_parts),
                 propagate_part, r);
    if (r->slopes) {
        ohp_plasticity_fire(r);
        ohp_leak(&r->batch->leak, r->fired, r->net->padded * r->batch->width, r->x);
        return;
    }
    r->x = r->other;
    r->other = last;
}

/* Algorithm 1 of Stockdill and Neshatian: in order of level, each node reads this step's values. */
static void propagate_through(ohp_esn_run *r) {
    r->layer.state = r->layer.next = r->other;
    for (size_t slice = 0; slice < r->layer.links.slices; slice++) {
        r->batch->kernels->propagate(&r->layer, slice, slice + 1);
        hold_nodes(r, r->other, false);
    }
    ohp_leak(&r->batch->leak, r->other, r->net->padded * r->batch->width, r->x);
}

ohp_status ohp_esn_step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error) {
    (void)error;
    ohp_esn_run *r = batch->own;
    size_t width = batch->width;
    r->batch = batch;
    if (r->wobble.law && ohp_state_vector_scatter(&r->vector, batch, list_memory)) ohp_bank_settle(&r->wobble);
    if (batch->step == r->net->faults.at) hold_nodes(r, r->x, batch->step > 0);
    r->layer.extra_drive = ohp_links_prepare(r, phase) ? r->extra_drive : NULL;
    (r->config->propagation == OHP_ONE_HOP ? propagate_through : propagate_once)(r);
    if (r->layer.extra_drive) memset(r->extra_drive, 0, r->net->padded * width * sizeof *r->extra_drive);
    if (ohp_noise_acts(&r->state_noise, phase))
        ohp_noise_add(&r->state_noise, r->x, r->net->position, r->net->matrix.nodes, width);
    hold_nodes(r, r->x, false);
    if (r->wobble.law) ohp_links_wobble(r);
    *values = r->x;
    return OHP_OK;
}

ohp_variables ohp_esn_variables(ohp_batch *batch, size_t member) {
    ohp_esn_run *r = batch->own;
    return r->wobble.law ? ohp_state_vector_gather(&r->vector, batch, member, list_memory)
                         : node_states(r, member);
}

const ohp_metric ohp_longest_chain = {.name = "longest_chain",
                                      .label = "Links in the longest chain",
                                      .max = INFINITY,
                                      .help = "The links in the longest path, for a topology without loops."};

void ohp_esn_report(const ohp_batch *batch, size_t member, ohp_outcome *outcome) {
    const ohp_esn_run *r = batch->own;
    if (r->net->longest_chain != OHP_UNSET)
        ohp_outcome_score(outcome, ohp_longest_chain, (double)r->net->longest_chain);
    if (r->wobble.law) ohp_bank_report(&r->wobble, member, outcome);
}

void ohp_esn_branch_noise(ohp_batch *batch, uint64_t sequence) {
    ohp_esn_run *r = batch->own;
    ohp_random_branch(&r->weight_noise.random, sequence);
    ohp_random_branch(&r->state_noise.random, sequence);
    ohp_random_branch(&r->wobble.random, sequence);
}

ohp_status ohp_esn_archive(ohp_batch *batch, const ohp_archive *archive, ohp_error *error) {
    ohp_esn_run *r = batch->own;
    const ohp_net *net = r->net;
    size_t nodes = net->matrix.nodes, links = ohp_sparse_links(&net->matrix);
    r->changes_current = false;
    ohp_state_vector_scatter(&r->vector, batch, list_memory); /* or the next step would undo a load */
    OHP_TRY(ohp_archive_values(archive, "state", r->x, net->position, nodes, error));
    OHP_TRY(ohp_archive_values(archive, "stuck_at", r->stuck_at, NULL, net->faults.stuck_nodes.count, error));
    OHP_TRY(ohp_archive_values(archive, "slopes", r->slopes, net->position, r->slopes ? nodes : 0, error));
    OHP_TRY(ohp_archive_values(archive, "offsets", r->offsets, net->position, r->slopes ? nodes : 0, error));
    if (r->state_noise.config)
        OHP_TRY(ohp_archive_random(archive, "state_noise", &r->state_noise.random, error));
    if (r->weight_noise.config)
        OHP_TRY(ohp_archive_random(archive, "weight_noise", &r->weight_noise.random, error));
    if (r->weight_noise.config)
        OHP_TRY(ohp_archive_indices(archive, "noise_order", r->shuffled, links, links, error));
    return r->wobble.law ? ohp_bank_archive(&r->wobble, archive, batch->step > net->faults.at, error) : OHP_OK;
}
