/* An ESN's batch, and its step. */
#include <math.h>
#include <string.h>

#include "reservoir/device/bank.h"
#include "reservoir/esn/esn.h"

/* Handing work to another thread costs about as much as this many links. */
enum { LINKS_PER_THREAD = 40000, LINKS_PER_NODE = 4 };
static const double DEFAULT_BIAS = 0.5;

typedef struct {
    ohp_random random;
    ohp_lanes sigma;
    const ohp_noise_config *config; /* NULL if no member has any */
} noise;

typedef struct {
    const ohp_esn_config *config; /* for the keys that all members share */
    const ohp_net *net;
    const ohp_batch_kernels *kernels;
    ohp_layer layer;
    ohp_lanes leak;
    double *x, *other, *kick, *changes;
    ohp_link *links;
    noise weight_noise, state_noise;
    uint32_t *shuffled; /* link numbers: the first few are this step's noisy ones */
    ohp_bank wobble;
    double *drops, *first_g;
} run;

static void start_member(const ohp_batch *batch, size_t m, run *r) {
    const ohp_esn_config *c = batch->members[m].config;
    double bias = c->bias_weights.table ? 1 : c->weights.table || c->input_weights.table ? 0 : DEFAULT_BIAS;
    double leak = ((const ohp_reservoir_config *)batch->members[m].common)->leak_rate;
    ohp_lanes_set(&r->layer.gain, batch->width, m, ohp_esn_gain(c, r->net));
    ohp_lanes_set(&r->layer.input_gain, batch->width, m, c->input_scaling);
    ohp_lanes_set(&r->layer.bias_gain, batch->width, m, isnan(c->bias_scaling) ? bias : c->bias_scaling);
    ohp_lanes_set(&r->layer.leak, batch->width, m, c->propagation == OHP_ONE_HOP ? 1 : leak);
    ohp_lanes_set(&r->leak, batch->width, m, leak);
    ohp_lanes_set(&r->weight_noise.sigma, batch->width, m, c->weight_noise.sigma);
    ohp_lanes_set(&r->state_noise.sigma, batch->width, m, c->state_noise.sigma);
    if (c->weight_noise.sigma > 0) r->weight_noise.config = &c->weight_noise;
    if (c->state_noise.sigma > 0) r->state_noise.config = &c->state_noise;

    ohp_random random = ohp_random_stream(batch->structure->site.seed, "initial state");
    for (size_t node = 0; c->initial_state == OHP_AT_RANDOM && node < r->net->matrix.nodes; node++)
        r->x[r->net->position[node] * batch->width + m] = ohp_random_between(&random, -1, 1);
}

static ohp_status list_links(ohp_arena *arena, run *r, ohp_error *error) {
    const ohp_net *net = r->net;
    r->links = OHP_NEW(arena, ohp_link, ohp_sparse_links(&net->matrix));
    r->shuffled = OHP_NEW(arena, uint32_t, ohp_sparse_links(&net->matrix));
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t row = 0; row < net->matrix.nodes; row++) {
        for (size_t k = net->matrix.start[row]; k < net->matrix.start[row + 1]; k++) {
            uint32_t from = net->position[net->matrix.sources[k]], to = net->position[row];
            size_t siblings = net->matrix.start[row + 1] - net->matrix.start[row];
            r->links[k] =
                (ohp_link){from, to, r->changes ? ohp_sliced_slot(&net->packed, from, to, siblings) : 0};
            r->shuffled[k] = (uint32_t)k;
        }
    }
    return OHP_OK;
}

static ohp_status start_wobble(ohp_arena *arena, const ohp_batch *batch, run *r, ohp_error *error) {
    ohp_choice devices[OHP_MOST_LANES];
    for (size_t m = 0; m < batch->width; m++)
        devices[m] = ((const ohp_esn_config *)batch->members[m].config)->wobble;
    const ohp_site *site = &batch->structure->site;
    ohp_bank_plan plan = {ohp_sparse_links(&r->net->matrix), batch->width, devices, .seed = site->seed,
                          site->kernels->dense};
    OHP_TRY(ohp_bank_start(arena, &plan, &r->wobble, error));
    r->drops = OHP_NEW(arena, double, r->wobble.size);
    r->first_g = ohp_copy(arena, r->wobble.g, r->wobble.size, sizeof(double));
    return ohp_arena_check(arena, error);
}

ohp_status ohp_esn_start(ohp_arena *arena, ohp_batch *batch, ohp_error *error) {
    const ohp_site *site = &batch->structure->site;
    const ohp_net *net = batch->structure->own;
    const ohp_esn_config *c = batch->members->config;
    size_t size = net->padded * batch->width;
    run fresh = {c,
                 net,
                 batch->kernels,
                 {net->packed, site->inputs, net->input_weights, net->bias, c->activation},
                 .x = OHP_NEW(arena, double, size),
                 OHP_NEW(arena, double, size),
                 OHP_NEW(arena, double, size),
                 .weight_noise = {ohp_random_stream(site->seed, "weight noise")},
                 {ohp_random_stream(site->seed, "state noise")}};
    run *r = batch->own = ohp_copy(arena, &fresh, 1, sizeof fresh);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t m = 0; m < batch->width; m++) start_member(batch, m, r);
    bool wobbles = c->wobble.kind && ohp_sparse_links(&net->matrix);
    if (wobbles || (r->weight_noise.config && c->propagation == OHP_ONE_HOP))
        r->changes = OHP_NEW(arena, double, net->packed.start[net->packed.slices] * OHP_STRIP * batch->width);
    r->layer.changes = r->changes;
    r->layer.kick = r->kick;
    r->layer.input = batch->input;
    if (wobbles || r->weight_noise.config) OHP_TRY(list_links(arena, r, error));
    return wobbles ? start_wobble(arena, batch, r, error) : OHP_OK;
}

static bool acts(const noise *n, ohp_phase phase) { return n->config && ohp_noise_acts(n->config, phase); }

OHP_VECTORISED static void add_lanes(double *restrict to, const double *restrict sigma, double draw,
                                     const double *restrict by, size_t width) {
    if (width == OHP_MOST_LANES) /* a constant count makes this one vector operation */
        for (size_t m = 0; m < OHP_MOST_LANES; m++) to[m] += sigma[m] * draw * by[m];
    else
        for (size_t m = 0; m < width; m++) to[m] += sigma[m] * draw * by[m];
}

static const double ONES[OHP_MOST_LANES] = {1, 1, 1, 1, 1, 1, 1, 1};

/* Perturbs a fresh choice of links for this step, and returns how many. A link's noise reaches its target as a
 * kick, unless the value at its source is not known yet. */
static size_t shake_weights(run *r, size_t width) {
    noise *n = &r->weight_noise;
    size_t links = ohp_sparse_links(&r->net->matrix);
    size_t count = ohp_min(links, (size_t)(n->config->fraction * (double)links + ohp_random_unit(&n->random)));
    ohp_random_shuffle(&n->random, r->shuffled, links, count);
    for (size_t i = 0; i < count; i++) {
        const ohp_link *link = &r->links[r->shuffled[i]];
        double draw = ohp_random_normal(&n->random);
        if (r->config->propagation == OHP_ONE_HOP)
            add_lanes(r->changes + link->slot * width, n->sigma.lane, draw, ONES, width);
        else
            add_lanes(r->kick + link->to * width, n->sigma.lane, draw, r->x + link->from * width, width);
    }
    return count;
}

static void calm_weights(run *r, size_t count, size_t width) {
    if (r->config->propagation != OHP_ONE_HOP) memset(r->kick, 0, r->net->padded * width * sizeof *r->kick);
    for (size_t i = 0; r->config->propagation == OHP_ONE_HOP && i < count; i++)
        memset(r->changes + r->links[r->shuffled[i]].slot * width, 0, width * sizeof *r->changes);
}

/* Each link is a device that feels x(from) - x(to) for one second a step. Its weight follows G / G(0). */
static void wobble(run *r, size_t width, size_t step) {
    ohp_bank *bank = &r->wobble;
    for (size_t k = 0; k < bank->devices; k++)
        for (size_t m = 0; m < width; m++)
            r->drops[k * width + m] = r->x[r->links[k].from * width + m] - r->x[r->links[k].to * width + m];
    ohp_bias bias = {r->drops};
    ohp_lanes_set(&bias.level, 1, 0, 1);
    if (bank->law->flow) ohp_bank_flow(bank, bank->x, &bias, &bias.level, bank->x);
    while (bank->law->tick && ohp_bank_ticks_due(bank, step + 1, 1)) ohp_bank_tick(bank, &bias, 1);
    ohp_bank_track(bank);
    for (size_t k = 0; k < bank->devices; k++) {
        for (size_t m = 0, i = k * width; m < width; m++, i++) {
            double growth = r->first_g[i] > 0 ? bank->g[i] / r->first_g[i] - 1 : 0;
            r->changes[r->links[k].slot * width + m] =
                r->layer.gain.lane[m] * r->net->matrix.weights[k] * growth;
        }
    }
}

/* The first slice of a part, so that the parts have equal work. */
static size_t boundary(const ohp_sliced *links, size_t part, size_t parts) {
    size_t low = 0, high = links->slices, wanted = (links->start[high] + LINKS_PER_NODE * high) * part / parts;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (links->start[middle] + LINKS_PER_NODE * middle < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void propagate_part(void *context, size_t part, size_t parts) {
    const run *r = context;
    const ohp_sliced *links = &r->layer.links;
    /* Other cores wrote most of the state. Fetching it in order is far quicker than missing on it at random. */
    for (size_t i = 0; parts > 1 && i < r->net->padded * r->kernels->width; i += OHP_STRIP)
        __builtin_prefetch(r->layer.state + i, 0, 2);
    r->kernels->propagate(&r->layer, part ? boundary(links, part, parts) : 0,
                          part + 1 < parts ? boundary(links, part + 1, parts) : links->slices);
}

static void propagate_once(run *r, ohp_pool *pool) {
    double *next = r->other;
    size_t work = ohp_sparse_links(&r->net->matrix) + LINKS_PER_NODE * r->net->padded;
    r->layer.state = r->other = r->x;
    r->layer.next = r->x = next;
    ohp_pool_run(pool, work / LINKS_PER_THREAD, propagate_part, r);
}

/* Algorithm 1 of Stockdill and Neshatian: in order of level, each node reads this step's values. */
static void propagate_through(run *r, size_t width) {
    r->layer.state = r->layer.next = r->other;
    for (size_t slice = 0; slice < r->layer.links.slices; slice++)
        r->kernels->propagate(&r->layer, slice, slice + 1);
    for (size_t i = 0; i < r->net->padded * width; i++) {
        double leak = r->leak.lane[i % OHP_STRIP];
        r->x[i] = (1 - leak) * r->x[i] + leak * r->other[i];
    }
}

ohp_status ohp_esn_step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error) {
    (void)error;
    run *r = batch->own;
    size_t width = batch->width, shaken = acts(&r->weight_noise, phase) ? shake_weights(r, width) : 0;
    if (r->config->propagation == OHP_ONE_HOP)
        propagate_through(r, width);
    else
        propagate_once(r, batch->structure->site.pool);
    if (shaken) calm_weights(r, shaken, width);
    for (size_t node = 0; acts(&r->state_noise, phase) && node < r->net->matrix.nodes; node++)
        add_lanes(r->x + r->net->position[node] * width, r->state_noise.sigma.lane,
                  ohp_random_normal(&r->state_noise.random), ONES, width);
    if (r->wobble.law) wobble(r, width, batch->step);
    *values = r->x;
    return OHP_OK;
}

ohp_variables ohp_esn_variables(ohp_batch *batch, size_t member) {
    const run *r = batch->own;
    return (ohp_variables){r->x + member, r->net->position, r->net->matrix.nodes, 2};
}

void ohp_esn_report(const ohp_batch *batch, size_t member, ohp_outcome *outcome) {
    const run *r = batch->own;
    if (r->wobble.law) ohp_bank_report(&r->wobble, member, outcome);
}
