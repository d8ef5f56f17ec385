/* Weights that are not as built: noisy, faulty or wobbling. The packed matrix is shared and read-only, so each
 * member keeps the differences from it. */
#include "reservoir/esn/run.h"

static ohp_status list_links(ohp_arena *arena, ohp_esn_run *r, ohp_error *error) {
    const ohp_net *net = r->net;
    r->links = OHP_NEW(arena, ohp_link, ohp_sparse_links(&net->matrix));
    r->shuffled = OHP_NEW(arena, uint32_t, ohp_sparse_links(&net->matrix));
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t row = 0; row < net->matrix.nodes; row++) {
        size_t siblings = net->matrix.start[row + 1] - net->matrix.start[row];
        for (size_t k = net->matrix.start[row]; k < net->matrix.start[row + 1]; k++) {
            uint32_t from = net->position[net->matrix.sources[k]], to = net->position[row];
            r->links[k] =
                (ohp_link){.from = from,
                           .to = to,
                           .slot = r->changes ? ohp_sliced_slot(&net->packed, from, to, siblings) : 0};
            r->shuffled[k] = (uint32_t)k;
        }
    }
    return OHP_OK;
}

static ohp_status start_wobble(ohp_arena *arena, ohp_esn_run *r, ohp_error *error) {
    const ohp_batch *batch = r->batch;
    const ohp_setup *setup = &batch->structure->setup;
    ohp_choice devices[OHP_MOST_LANES];
    for (size_t m = 0; m < batch->width; m++)
        devices[m] = ((const ohp_esn_config *)batch->members[m].config)->wobble;
    ohp_bank_plan plan = {.devices = ohp_sparse_links(&r->net->matrix),
                          .width = batch->width,
                          .members = devices,
                          .seed = setup->seed,
                          .kernels = setup->kernels->dense,
                          .dt = 1,
                          .stuck = r->net->faults.stuck_devices};
    OHP_TRY(ohp_bank_start(arena, &plan, &r->wobble, error));
    r->drops = OHP_NEW(arena, double, r->wobble.size);
    r->first_g = ohp_copy(arena, r->wobble.g, r->wobble.size, sizeof(double));
    return ohp_arena_check(arena, error);
}

ohp_status ohp_links_start(ohp_arena *arena, ohp_esn_run *r, ohp_error *error) {
    const ohp_net *net = r->net;
    size_t links = ohp_sparse_links(&net->matrix);
    bool wobbles = r->config->wobble.kind && links;
    if (wobbles || net->faults.on_links || (r->weight_noise.config && r->config->propagation == OHP_ONE_HOP)) {
        r->layer.changes = r->changes =
            OHP_NEW(arena, double, net->packed.start[net->packed.slices] * OHP_STRIP * r->batch->width);
        r->factors = OHP_NEW(arena, double, ohp_round_up(links, OHP_STRIP));
    }
    if (r->changes || r->weight_noise.config) OHP_TRY(list_links(arena, r, error));
    return wobbles ? start_wobble(arena, r, error) : ohp_arena_check(arena, error);
}

static void find_changes(ohp_esn_run *r) {
    const ohp_faults *faults = &r->net->faults;
    size_t width = r->batch->width, step = r->batch->step, links = ohp_sparse_links(&r->net->matrix);
    ohp_faults_factors(faults, step, links, r->batch->structure->setup.kernels->dense, r->factors);
    for (size_t k = 0; k < links; k++) {
        for (size_t m = 0, i = k * width; m < width; m++, i++) {
            double factor =
                r->factors[k] * (r->wobble.law && r->first_g[i] > 0 ? r->wobble.g[i] / r->first_g[i] : 1);
            r->changes[r->links[k].slot * width + m] =
                r->layer.gain.lane[m] * r->net->matrix.weights[k] * (factor - 1);
        }
    }
    for (size_t i = 0; step >= faults->at && i < faults->shorted_links.count * width; i++)
        r->changes[r->links[faults->shorted_links.items[i / width]].slot * width + i % width] += 1;
    r->changes_current = !r->wobble.law && !(faults->drift && step >= faults->at);
}

/* Noise n on a weight adds n x(from) to its target's input, which is gathered in `extra_drive`. In one hop
 * x(from) is not known yet, so the weight itself is changed. A cut link has no noise. */
static bool add_weight_noise(ohp_esn_run *r) {
    size_t width = r->batch->width,
           count = ohp_noise_choose(&r->weight_noise, r->shuffled, ohp_sparse_links(&r->net->matrix));
    bool one_hop = r->config->propagation == OHP_ONE_HOP;
    for (size_t i = 0; i < count; i++) {
        const ohp_link *link = &r->links[r->shuffled[i]];
        if (r->factors && r->factors[r->shuffled[i]] == 0) continue;
        if (one_hop)
            ohp_noise_add(&r->weight_noise, r->changes + link->slot * width, NULL, 1, width);
        else
            ohp_noise_add_scaled(&r->weight_noise, r->extra_drive + link->to * width, r->x + link->from * width,
                                 width);
    }
    r->changes_current &= !one_hop;
    return !one_hop;
}

bool ohp_links_prepare(ohp_esn_run *r, ohp_phase phase) {
    if (r->changes && (!r->changes_current || r->batch->step == r->net->faults.at)) find_changes(r);
    return ohp_noise_acts(&r->weight_noise, phase) && add_weight_noise(r);
}

/* Each link is a device that feels x(from) - x(to) for one second a step. Its weight follows G / G(0). */
void ohp_links_wobble(ohp_esn_run *r) {
    ohp_bank *bank = &r->wobble;
    size_t width = r->batch->width;
    if (r->batch->step == r->net->faults.at) ohp_bank_stick(bank);
    for (size_t k = 0; k < bank->devices; k++)
        for (size_t m = 0; m < width; m++)
            r->drops[k * width + m] = r->x[r->links[k].from * width + m] - r->x[r->links[k].to * width + m];
    ohp_bias bias = {.drops = r->drops};
    ohp_lanes_set(&bias.level, 1, 0, 1);
    if (bank->law->flow) ohp_bank_flow(bank, bank->x, &bias, &bias.level, bank->x);
    while (bank->law->tick && ohp_bank_ticks_due(bank, r->batch->step + 1)) ohp_bank_tick(bank, &bias);
    ohp_bank_track(bank);
}
