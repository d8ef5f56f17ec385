#include "reservoir/circuit/solver.h"

#include <math.h>
#include <string.h>

enum { ELIMINATED = 1, DRIVEN = 2, VOLTAGES = 4, ROUGH = 8, FINE = 16, INJECTED = 32 };

/* g (Va - Vb) is wrong by about 1e-16 of the greatest g times the drive. Below this ratio of conductances, that
 * is under 1e-9 of the terminal current. */
static const double NARROW_RATIO = 1e4;

/* Decides whether a member needs fine drops for its currents. Beside a capacitor or an echoer, currents below
 * rounding mean nothing, so it does not. */
static void choose_drops(ohp_solver *s, size_t m) {
    const ohp_faults *faults = &s->circuit->faults;
    ohp_extent extent = ohp_bank_extent(&s->bank, m);
    double contact = 1 / s->branches.configs[m]->contact_resistance;
    bool stretched = faults->shorted_links.count || faults->stuck_nodes.count || faults->drift;
    s->wide[m] = !ohp_has_inner_sources(s->circuit) &&
                 (stretched || fmax(extent.greatest, contact) > NARROW_RATIO * fmin(extent.least, contact));
    s->any_wide |= s->wide[m];
    s->range[m] = extent.range;
}

static bool has_inner_sources(const ohp_solver *s) {
    return ohp_has_inner_sources(s->circuit) || s->branches.tangents;
}

static bool is_proportional(const ohp_solver *s) { return s->circuit->inputs == 1 && !has_inner_sources(s); }

ohp_status ohp_solver_start(ohp_arena *arena, const ohp_batch *batch, ohp_solver *s, ohp_error *error) {
    const ohp_circuit *circuit = batch->structure->own;
    const ohp_setup *setup = &batch->structure->setup;
    ohp_choice devices[OHP_MOST_LANES];
    *s = (ohp_solver){.circuit = circuit, .kernels = batch->kernels, .width = batch->width};
    bool plain = true;
    for (size_t m = 0; m < s->width; m++) {
        const ohp_circuit_config *config = batch->members[m].config;
        devices[m] = config->device;
        s->drives[m] = &config->drive;
        plain &= ohp_drive_is_plain(&config->drive);
        if (config->drive.offset.count > circuit->inputs)
            return ohp_blame(error, &config->drive.offset, "there are %zu offsets for %zu sources",
                             config->drive.offset.count, circuit->inputs);
    }
    const ohp_network *network = &circuit->network;
    ohp_bank_plan plan = {.devices = network->edge_count,
                          .width = s->width,
                          .members = devices,
                          .columns = network->columns,
                          .column_count = network->column_count,
                          .seed = setup->seed,
                          .kernels = setup->kernels->dense,
                          .dt = ohp_circuit_dt(batch->members->config),
                          .stuck = circuit->faults.stuck_devices,
                          .adaptive =
                              ((const ohp_circuit_config *)batch->members->config)->substeps == OHP_UNSET};
    ohp_status status = ohp_bank_start(arena, &plan, &s->bank, error);
    if (status != OHP_OK)
        return network->path && !error->blame ? ohp_error_prefix(error, "%s: ", network->path) : status;
    OHP_TRY(ohp_branches_start(arena, batch, &s->bank, &s->branches, error));
    for (size_t m = 0; m < s->width; m++) choose_drops(s, m);
    s->asked = OHP_NEW(arena, double, circuit->inputs * s->width);
    s->volts = OHP_NEW(arena, double, circuit->star_mesh.terminals);
    s->scratch = OHP_NEW(arena, double, plain ? 0 : ohp_drive_scratch(circuit->inputs));
    s->rough = OHP_NEW(arena, double, s->bank.size);
    s->fine = OHP_NEW(arena, double, s->any_wide ? s->bank.size : 0);
    s->proportional = is_proportional(s);
    ohp_lanes_set(&s->level, 1, 0, 1);
    return ohp_star_mesh_start(arena, &circuit->star_mesh, s->width,
                               s->any_wide || circuit->edge_capacitors || ohp_may_step_implicitly(&s->bank),
                               &s->solution, error);
}

void ohp_solver_set_input(ohp_solver *s, const double *input) {
    size_t inputs = s->circuit->inputs;
    for (size_t m = 0; m < s->width; m++) {
        const ohp_drive_config *drive = s->drives[m];
        for (size_t k = 0; k < inputs; k++) {
            double u = input[k * s->width + m];
            s->asked[m * inputs + k] = u == 0 && drive->floats_at_zero ? NAN : ohp_drive_asks(drive, k, u);
        }
    }
    s->fresh &= s->proportional ? ~(unsigned)DRIVEN : ELIMINATED | INJECTED;
}

void ohp_solver_set_step(ohp_solver *s, const ohp_lanes *h) {
    for (size_t m = 0; s->branches.charge_count && m < s->width; m++)
        if (s->branches.h.lane[m] != h->lane[m]) s->fresh = 0;
    s->branches.h = *h;
}

void ohp_solver_stop_time(ohp_solver *s) {
    ohp_lanes h;
    ohp_lanes_set(&h, 1, 0, 1e-7 * s->bank.dt);
    ohp_solver_set_step(s, &h);
}

void ohp_solver_use_tangents(ohp_solver *s, const ohp_tangents *tangents) {
    s->branches.tangents = tangents;
    s->proportional = is_proportional(s);
    ohp_lanes_set(&s->level, 1, 0, 1);
    memset(s->solution.injected, 0, s->circuit->star_mesh.nodes * s->width * sizeof *s->solution.injected);
    s->fresh = 0;
}

void ohp_solver_charge(ohp_solver *s) {
    if (!s->branches.charge_count) return;
    ohp_solver_voltages(s);
    ohp_branches_charge(&s->branches, s->kernels, &s->solution);
    s->fresh &= ELIMINATED;
}

void ohp_solver_sample_echoes(ohp_solver *s) {
    if (s->circuit->echoers.count) ohp_branches_sample_echoes(&s->branches, ohp_solver_voltages(s));
}

void ohp_solver_echo(ohp_solver *s) {
    if (!s->circuit->echoers.count) return;
    memcpy(s->branches.echoes, s->branches.sampled, s->circuit->echoers.count * s->width * sizeof(double));
    s->fresh &= ELIMINATED;
}

/* Marks a quantity as fresh, and returns whether the caller must make it so. */
static bool stale(ohp_solver *s, unsigned quantity) {
    bool was_stale = !(s->fresh & quantity);
    s->fresh |= quantity;
    return was_stale;
}

static ohp_reduced_network reduced_network(const ohp_solver *s, size_t member) {
    const ohp_star_mesh *schedule = &s->circuit->star_mesh;
    return (ohp_reduced_network){.schedule = schedule,
                                 .entries = s->solution.entries + member,
                                 .injected = s->solution.injected + schedule->reduced.first * s->width + member,
                                 .width = s->width};
}

static double *terminal_voltages(const ohp_solver *s, size_t member) {
    return s->solution.voltages + s->circuit->star_mesh.reduced.first * s->width + member;
}

static void drive(ohp_solver *s) {
    size_t inputs = s->circuit->inputs;
    if (stale(s, ELIMINATED)) {
        ohp_branches_assemble(&s->branches, &s->bank);
        s->kernels->eliminate(&s->circuit->star_mesh, &s->solution, s->branches.all);
    }
    if (stale(s, INJECTED) && has_inner_sources(s)) ohp_branches_inject(&s->branches, s->kernels, &s->solution);
    if (!stale(s, DRIVEN)) return;
    for (size_t m = 0; m < s->width; m++) {
        const double *volts = s->asked + m * inputs;
        if (!ohp_drive_is_plain(s->drives[m])) {
            ohp_reduced_network reduced = reduced_network(s, m);
            s->held[m] = ohp_drive_settle(s->drives[m], &reduced, inputs, volts, s->scratch, s->volts);
            volts = s->volts;
        }
        if (s->proportional) ohp_lanes_set(&s->level, s->width, m, volts[0]);
        for (size_t k = 0; k < inputs; k++)
            terminal_voltages(s, m)[k * s->width] = s->proportional ? 1 : volts[k];
    }
}

const double *ohp_solver_voltages(ohp_solver *s) {
    drive(s);
    if (stale(s, VOLTAGES)) s->kernels->find_voltages(&s->circuit->star_mesh, &s->solution);
    return s->solution.voltages;
}

static const double *rough_drops(ohp_solver *s) {
    ohp_solver_voltages(s);
    if (stale(s, ROUGH))
        s->kernels->subtract_voltages(&s->circuit->star_mesh, &s->solution, s->bank.devices, s->rough);
    return s->rough;
}

/* A narrow member keeps its rough drops even in a batch with wide ones, as it would alone. */
static const double *fine_drops(ohp_solver *s) {
    drive(s);
    if (!stale(s, FINE)) return s->fine;
    s->kernels->find_drops(&s->circuit->star_mesh, &s->solution, s->bank.devices, s->fine);
    for (size_t m = 0; m < s->width; m++) {
        const double *rough = s->wide[m] ? NULL : rough_drops(s);
        for (size_t i = m; rough && i < s->bank.size; i += s->width) s->fine[i] = rough[i];
    }
    return s->fine;
}

ohp_bias ohp_solver_bias(ohp_solver *s, bool for_currents) {
    const double *drops = for_currents && s->any_wide ? fine_drops(s) : rough_drops(s);
    return (ohp_bias){.drops = drops, .level = s->level};
}

double ohp_solver_terminal_current(ohp_solver *s, size_t terminal, size_t member) {
    drive(s);
    ohp_reduced_network reduced = reduced_network(s, member);
    return s->level.lane[member] *
           ohp_terminal_current(&reduced, terminal_voltages(s, member), s->width, terminal);
}

double ohp_solver_node_voltage(ohp_solver *s, size_t node, size_t member) {
    const double *voltages = ohp_solver_voltages(s);
    return s->level.lane[member] * voltages[s->circuit->star_mesh.position[node] * s->width + member];
}

double ohp_solver_terminal_voltage(ohp_solver *s, size_t terminal, size_t member) {
    drive(s);
    return s->level.lane[member] * terminal_voltages(s, member)[terminal * s->width];
}

/* The sum of V I over the terminals of the reduced network: the sum of g (Va - Vb)^2 over its branches, less
 * the sum of V times the current injected at each input. */
ohp_lanes ohp_solver_power(ohp_solver *s) {
    const ohp_star_mesh *schedule = &s->circuit->star_mesh;
    size_t width = s->width;
    drive(s);
    const double *volts = terminal_voltages(s, 0), *injected = reduced_network(s, 0).injected;
    ohp_lanes power = {0};
    for (size_t a = 0; a < s->circuit->inputs; a++) {
        for (size_t m = 0; m < width; m++) power.lane[m] -= volts[a * width + m] * injected[a * width + m];
        for (size_t b = a + 1; b < schedule->terminals; b++) {
            const double *g = s->solution.entries + ohp_star_mesh_between(schedule, a, b) * width;
            for (size_t m = 0; m < width; m++)
                power.lane[m] += g[m] * (volts[a * width + m] - volts[b * width + m]) *
                                 (volts[a * width + m] - volts[b * width + m]);
        }
    }
    for (size_t m = 0; m < width; m++) power.lane[m] *= s->level.lane[m] * s->level.lane[m];
    return power;
}

ohp_lanes ohp_solver_power_rounding(ohp_solver *s) {
    const ohp_star_mesh *schedule = &s->circuit->star_mesh;
    ohp_lanes rounding = {0};
    for (size_t m = 0; m < s->width; m++) {
        if (ohp_drive_is_plain(s->drives[m]) && !has_inner_sources(s)) continue;
        for (size_t a = 0; a < s->circuit->inputs; a++) {
            double volts = ohp_solver_terminal_voltage(s, a, m);
            for (size_t b = a + 1; b < schedule->terminals; b++)
                rounding.lane[m] += 1e-10 * volts * volts *
                                    s->solution.entries[ohp_star_mesh_between(schedule, a, b) * s->width + m];
        }
    }
    return rounding;
}
