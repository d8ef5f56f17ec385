#include "reservoir/faults.h"

#include <math.h>

typedef ohp_faults_config config;

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, at), .type = OHP_INTEGER, .fallback = "0",
     .help = "The first faulty step, counting the washout's first as 0.", .min = 0, .max = INFINITY},
    {OHP_KEY(config, dead_nodes), .type = OHP_REAL, .fallback = "0",
     .help = "Nodes that give 0, or in a circuit lose all their links.", .min = 0, .max = 1e9,
     .flags = OHP_SHARE_OR_COUNT},
    {OHP_KEY(config, stuck_nodes), .type = OHP_REAL, .fallback = "0",
     .help =
         "Nodes that keep their last value (at step 0, a random one), or in a circuit are shorted to ground.",
     .min = 0, .max = 1e9, .flags = OHP_SHARE_OR_COUNT},
    {OHP_KEY(config, among), .type = OHP_WORD, .fallback = "any",
     .help = "Which nodes may die or stick. Inputs and grounds never do.",
     .words = OHP_WORDS("any", "sensed", "unsensed"), .needs = OHP_WORDS("dead_nodes", "stuck_nodes")},
    {OHP_KEY(config, cut_links), .type = OHP_REAL, .fallback = "0",
     .help = "Links whose weight or conductance becomes 0.", .min = 0, .max = 1e9, .flags = OHP_SHARE_OR_COUNT},
    {OHP_KEY(config, shorted_links), .type = OHP_REAL, .fallback = "0",
     .help =
         "Links whose weight becomes 1, or whose conductance becomes 1000 times the greatest that a device can "
         "have.",
     .min = 0, .max = 1e9, .flags = OHP_SHARE_OR_COUNT},
    {OHP_KEY(config, stuck_devices), .type = OHP_REAL, .fallback = "0",
     .help = "Devices that keep their last state.", .min = 0, .max = 1e9, .flags = OHP_SHARE_OR_COUNT},
    {OHP_KEY(config, dead_sensors), .type = OHP_REAL, .fallback = "0", .help = "Sensed values that read 0.",
     .min = 0, .max = 1e9, .flags = OHP_SHARE_OR_COUNT},
    {OHP_KEY(config, drift), .type = OHP_REAL, .fallback = "0",
     .help =
         "Each weight or conductance grows or shrinks exponentially. Its rate is normal, with this standard "
         "deviation.",
     .min = 0, .max = 1, .unit = "1/step"},
    {0},
};

const ohp_kind ohp_faults_kind = {.name = "faults", .params = PARAMS, .size = sizeof(config)};

const double *ohp_inner_fault(const config *c) {
    const double *fields[] = {&c->dead_nodes,    &c->stuck_nodes,   &c->cut_links,
                              &c->shorted_links, &c->stuck_devices, &c->drift};
    for (size_t i = 0; i < OHP_COUNT(fields); i++)
        if (*fields[i] > 0) return fields[i];
    return NULL;
}

/* Picks `amount` of `total` from the candidates in *left, and removes them from it, so that no item gets two
 * faults. Any share above 0 picks at least one. */
static ohp_status draw(const double *amount, size_t total, uint32_t **left, size_t *left_count,
                       ohp_random *random, ohp_picked *picked, ohp_error *error) {
    size_t count = (size_t)(*amount < 1 ? fmax(*amount > 0, round(*amount * (double)total)) : *amount);
    if (*amount > 1 && *amount != floor(*amount))
        return ohp_blame(error, amount, "%g is neither a count nor a fraction below 1", *amount);
    if (count > *left_count || (*amount > 0 && !total))
        return ohp_blame(error, amount, "%g is too many: there are %zu to choose from", *amount, *left_count);
    ohp_random_shuffle(random, *left, *left_count, count);
    *picked = (ohp_picked){.count = count, .items = *left};
    *left += count;
    *left_count -= count;
    return OHP_OK;
}

static uint32_t *count_up(ohp_arena *arena, size_t total) {
    uint32_t *items = OHP_NEW(arena, uint32_t, total);
    for (uint32_t i = 0; items && i < total; i++) items[i] = i;
    return items;
}

ohp_status ohp_pick(ohp_arena *arena, const double *amount, size_t total, ohp_random random, ohp_picked *picked,
                    ohp_error *error) {
    *picked = (ohp_picked){0};
    if (*amount == 0) return OHP_OK;
    uint32_t *items = count_up(arena, total);
    OHP_TRY(ohp_arena_check(arena, error));
    return draw(amount, total, &items, &(size_t){total}, &random, picked, error);
}

ohp_status ohp_faults_pick(ohp_arena *arena, const config *c, const ohp_fault_candidates *parts, ohp_seed seed,
                           ohp_faults *faults, ohp_error *error) {
    *faults = (ohp_faults){.at = (size_t)c->at,
                           .any = ohp_inner_fault(c),
                           .on_links = c->cut_links > 0 || c->shorted_links > 0 || c->drift > 0};
    if (!faults->any) return OHP_OK;
    uint32_t *nodes = OHP_NEW(arena, uint32_t, parts->nodes), *links = count_up(arena, parts->links);
    double *drift = c->drift > 0 ? OHP_NEW(arena, double, parts->links) : NULL;
    OHP_TRY(ohp_arena_check(arena, error));
    size_t candidates = 0;
    for (uint32_t node = 0; node < parts->nodes; node++)
        if (!(parts->spared && parts->spared[node]) &&
            (c->among == OHP_ANY_NODE || parts->sensed[node] == (c->among == OHP_SENSED_NODES)))
            nodes[candidates++] = node;
    size_t nodes_left = candidates, links_left = parts->links;
    ohp_random of_nodes = ohp_random_stream(seed, "faulty nodes"),
               of_links = ohp_random_stream(seed, "faulty links");
    OHP_TRY(draw(&c->dead_nodes, candidates, &nodes, &nodes_left, &of_nodes, &faults->dead_nodes, error));
    OHP_TRY(draw(&c->stuck_nodes, candidates, &nodes, &nodes_left, &of_nodes, &faults->stuck_nodes, error));
    OHP_TRY(draw(&c->cut_links, parts->links, &links, &links_left, &of_links, &faults->cut_links, error));
    OHP_TRY(
        draw(&c->shorted_links, parts->links, &links, &links_left, &of_links, &faults->shorted_links, error));
    ohp_random of_drift = ohp_random_stream(seed, "drift");
    for (size_t k = 0; drift && k < parts->links; k++) drift[k] = c->drift * ohp_random_normal(&of_drift);
    faults->drift = drift;
    return ohp_pick(arena, &c->stuck_devices, parts->devices, ohp_random_stream(seed, "stuck devices"),
                    &faults->stuck_devices, error);
}

void ohp_faults_factors(const ohp_faults *faults, size_t step, size_t links, const ohp_dense_kernels *kernels,
                        double *factors) {
    bool begun = faults->any && step >= faults->at;
    for (size_t k = 0; k < links; k++)
        factors[k] =
            begun && faults->drift ? ohp_clamp(faults->drift[k] * (double)(step + 1 - faults->at), -50, 50) : 0;
    kernels->exp(factors, ohp_round_up(links, OHP_STRIP));
    for (size_t i = 0; begun && i < faults->cut_links.count; i++) factors[faults->cut_links.items[i]] = 0;
    for (size_t i = 0; begun && i < faults->shorted_links.count; i++)
        factors[faults->shorted_links.items[i]] = 0;
}
