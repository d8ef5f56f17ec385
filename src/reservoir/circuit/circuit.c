/* A circuit's keys, and the stages of its step. */
#include <math.h>

#include "io/text.h"
#include "reservoir/circuit/sensor.h"
#include "reservoir/circuit/stepper.h"
#include "reservoir/state_vector.h"

typedef ohp_circuit_config config;

typedef struct {
    ohp_solver solver; /* first, for ohp_circuit_solver */
    ohp_stepper stepper;
    double *sensed;
    double *summed_g; /* each device's conductance, over the ends of the samples; NULL unless it is averaged */
    size_t held[OHP_MOST_LANES];
    size_t samples; /* since it was started or loaded */
    ohp_state_vector vector;
} run;

double ohp_circuit_dt(const config *c) {
    double usual = ((const ohp_law *)c->device.kind)->usual_dt;
    return !isnan(c->dt) ? c->dt : usual > 0 ? usual : 0.1;
}

static void list_memory(ohp_batch *batch, size_t m, ohp_state_copy *copy) {
    const ohp_solver *s = batch->own;
    const ohp_circuit *circuit = s->circuit;
    const ohp_branches *b = &s->branches;
    const config *c = batch->members[m].config;
    ohp_copy_devices(copy, &s->bank, m, s->range[m], c->substeps == OHP_UNSET ? c->tolerance : 0);
    ohp_copy_variables(copy, (ohp_variables){.values = b->charges + m,
                                             .count = circuit->edge_capacitors ? s->bank.devices : 0,
                                             .range = 1});
    ohp_copy_variables(copy, (ohp_variables){.values = b->charges + b->edge_charges + m,
                                             .count = circuit->node_capacitors ? circuit->network.nodes : 0,
                                             .range = 1});
    ohp_copy_variables(copy,
                       (ohp_variables){.values = b->sampled + m, .count = circuit->echoers.count, .range = 1});
}

static void freeze_at_means(const ohp_batch *batch, const ohp_batch *live, ohp_bank *bank) {
    const run *source = live->own;
    for (size_t m = 0; m < batch->width; m++) {
        size_t same = 0;
        while (same + 1 < live->count && live->members[same].config != batch->members[m].config) same++;
        for (size_t e = 0; e < bank->devices; e++)
            bank->g[e * batch->width + m] = source->summed_g[e * live->width + same] / (double)source->samples;
    }
    bank->frozen = true;
}

static ohp_status start(ohp_arena *arena, ohp_batch *batch, ohp_error *error) {
    run *r = batch->own = OHP_NEW(arena, run, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    r->sensed = OHP_NEW(arena, double, ohp_round_up(batch->structure->features * batch->width, OHP_STRIP));
    OHP_TRY(ohp_solver_start(arena, batch, &r->solver, error));
    const ohp_setup *setup = &batch->structure->setup;
    if (setup->averages_devices) r->summed_g = OHP_NEW(arena, double, r->solver.bank.size);
    if (setup->frozen_from) freeze_at_means(batch, setup->frozen_from, &r->solver.bank);
    OHP_TRY(ohp_stepper_start(arena, batch, &r->solver, &r->stepper, error));
    return ohp_state_vector_start(arena, batch, list_memory, &r->vector, error);
}

/* A passive network never passes the voltages that drive it, so only echoers with gain can run away. */
static ohp_status check_echoes(const ohp_branches *b, size_t sample, ohp_error *error) {
    for (size_t i = 0; i < b->circuit->echoers.count * b->width; i++) {
        double gain = b->configs[i % b->width]->echo.gain;
        if (fabs(b->sampled[i]) > 1e30 && fabs(gain) > 1)
            return ohp_fail(
                error, OHP_FAILED,
                "the echoes diverged: node %u passed 1e30 V at step %zu; bring echo.gain, %g, nearer to 0",
                (unsigned)b->circuit->echoers.items[i / b->width], sample, gain);
    }
    return OHP_OK;
}

static ohp_status step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error) {
    run *r = batch->own;
    ohp_solver *solver = &r->solver;
    bool disturbed = ohp_state_vector_scatter(&r->vector, batch, list_memory);
    if (disturbed) ohp_bank_settle(&solver->bank);
    if (batch->step == solver->circuit->faults.at) ohp_bank_stick(&solver->bank);
    if (ohp_branches_begin_sample(&solver->branches, batch, phase) || disturbed)
        ohp_solver_conductances_changed(solver);
    ohp_solver_echo(solver);
    ohp_solver_set_input(solver, batch->input);
    OHP_TRY(ohp_stepper_advance(&r->stepper, solver, batch->step, error));
    solver->circuit->sensor->measure(solver, batch->structure->features, r->sensed);
    ohp_solver_sample_echoes(solver);
    for (size_t m = 0; m < batch->count; m++) r->held[m] += solver->held[m];
    for (size_t i = 0; r->summed_g && i < solver->bank.size; i++) r->summed_g[i] += solver->bank.g[i];
    r->samples++;
    *values = r->sensed;
    return check_echoes(&solver->branches, batch->step, error);
}

static ohp_variables variables(ohp_batch *batch, size_t member) {
    return ohp_state_vector_gather(&((run *)batch->own)->vector, batch, member, list_memory);
}

static void branch_noise(ohp_batch *batch, uint64_t sequence) {
    run *r = batch->own;
    ohp_random_branch(&r->solver.branches.noise.random, sequence);
    ohp_random_branch(&r->solver.bank.random, sequence);
}

static ohp_status archive(ohp_batch *batch, const ohp_archive *to, ohp_error *error) {
    run *r = batch->own;
    ohp_branches *b = &r->solver.branches;
    const ohp_circuit *circuit = b->circuit;
    size_t edges = circuit->network.edge_count;
    ohp_state_vector_scatter(&r->vector, batch, list_memory); /* or the next step would undo a load */
    double control[] = {r->stepper.first_step.lane[0], r->stepper.volts.lane[0]};
    OHP_TRY(ohp_archive_values(to, "step_control", control, NULL, OHP_COUNT(control), error));
    ohp_lanes_set(&r->stepper.first_step, 1, 0, fmax(control[0], 1e-12 * r->stepper.dt));
    ohp_lanes_set(&r->stepper.volts, 1, 0, control[1]);
    OHP_TRY(
        ohp_archive_values(to, "edge_charges", b->charges, NULL, circuit->edge_capacitors ? edges : 0, error));
    OHP_TRY(ohp_archive_values(to, "node_charges", b->charges + b->edge_charges, NULL,
                               circuit->node_capacitors ? circuit->network.nodes : 0, error));
    OHP_TRY(ohp_archive_values(to, "echoes", b->sampled, NULL, circuit->echoers.count, error));
    if (b->shuffled) OHP_TRY(ohp_archive_random(to, "conductance_noise", &b->noise.random, error));
    if (b->shuffled) OHP_TRY(ohp_archive_indices(to, "noise_order", b->shuffled, edges, edges, error));
    ohp_solver_conductances_changed(&r->solver);
    OHP_TRY(ohp_bank_archive(&r->solver.bank, to, batch->step > circuit->faults.at, error));
    bool timely = !r->solver.bank.law->tick || (double)ohp_bank_ticks_due(&r->solver.bank, batch->step) <= 1;
    return timely ? OHP_OK : ohp_damaged_model("its clock does not match its step", error);
}

static const char *name_feature(ohp_arena *arena, const ohp_structure *structure, size_t feature) {
    const ohp_circuit *circuit = structure->own;
    return circuit->sensor->name(arena, circuit, feature);
}

static void print_links(FILE *stream, const ohp_batch *batch) {
    const ohp_network *network = &((const ohp_circuit *)batch->structure->own)->network;
    const ohp_bank *bank = &((const run *)batch->own)->solver.bank;
    ohp_device_column columns[OHP_MOST_DEVICE_KEYS + 1];
    size_t count = 0;
    OHP_EACH_PARAM(param, &bank->law->kind) {
        size_t key = ohp_key_index(param);
        if (bank->varies[key])
            columns[count++] = (ohp_device_column){.name = param->name, .values = bank->values[key]};
    }
    for (size_t c = 0; c < network->column_count; c++)
        if (!ohp_param_find(&bank->law->kind, network->columns[c].name)) columns[count++] = network->columns[c];
    fputs("from,to", stream);
    for (size_t c = 0; c < count; c++) fprintf(stream, ",%s", columns[c].name);
    for (size_t c = 0; network->points && c < 4; c++) fprintf(stream, ",%s", OHP_PLACE_COLUMNS[c]);
    for (size_t e = 0; e < network->edge_count; e++) {
        uint32_t ends[] = {network->edges[e].from, network->edges[e].to};
        fprintf(stream, "\n%u,%u", (unsigned)ends[0], (unsigned)ends[1]);
        for (size_t c = 0; c < count; c++) fprintf(stream, ",%s", ohp_shortest(columns[c].values[e]).text);
        for (size_t i = 0; network->points && i < 2; i++)
            fprintf(stream, ",%s,%s", ohp_shortest(network->points[ends[i]].x).text,
                    ohp_shortest(network->points[ends[i]].y).text);
    }
    fputc('\n', stream);
}

/* The mean voltage across a device, over the largest that a source applies, at the last sample. */
static double voltage_share(ohp_solver *solver, size_t member) {
    ohp_bias bias = ohp_solver_bias(solver, false);
    double total = 0, applied = 0;
    for (size_t e = 0; e < solver->bank.devices; e++) total += fabs(bias.drops[e * solver->width + member]);
    for (size_t t = 0; t < solver->circuit->inputs; t++)
        applied = fmax(applied, fabs(ohp_solver_terminal_voltage(solver, t, member)));
    return total / (double)solver->bank.devices / (solver->proportional ? 1 : applied > 0 ? applied : INFINITY);
}

static const ohp_metric VOLTAGE_SHARE = {
    .name = "voltage_share",
    .label = "Share of the drive across a device",
    .max = INFINITY,
    .help = "The mean voltage across a device over the largest applied, at the last sample."};
static const ohp_metric ENERGY = {.name = "energy",
                                  .label = "Energy per sample (J)",
                                  .max = INFINITY,
                                  .unit = "J",
                                  .additive = true,
                                  .help = "What the inputs' sources deliver per sample."};
static const ohp_metric AT_COMPLIANCE = {.name = "at_compliance",
                                         .label = "Share of samples at the compliance limit",
                                         .max = 1,
                                         .help = "The share of samples at which a source was at its limit."};

static void report(const ohp_batch *batch, size_t member, ohp_outcome *outcome) {
    run *r = batch->own;
    ohp_bank_report(&r->solver.bank, member, outcome);
    ohp_outcome_score(outcome, VOLTAGE_SHARE, voltage_share(&r->solver, member));
    ohp_outcome_score(outcome, ENERGY, r->stepper.energy.lane[member] / (double)r->samples);
    if (ohp_drive_compliance(r->solver.drives[member]) >= 1e300) return;
    ohp_outcome_score(outcome, AT_COMPLIANCE, (double)r->held[member] / (double)r->samples);
}

static const ohp_param CAPACITANCE_PARAMS[] = {
    {OHP_KEY(ohp_capacitance_config, node), .type = OHP_REAL, .help = "From each node to ground.", .min = 0,
     .max = 1e100, .flags = OHP_PER_MEMBER, .unit = "F"},
    {OHP_KEY(ohp_capacitance_config, edge), .type = OHP_REAL,
     .help = "Across each device, where the edge list gives none.", .min = 0, .max = 1e100,
     .flags = OHP_PER_MEMBER, .unit = "F"},
    {0},
};

static const ohp_param ECHO_PARAMS[] = {
    {OHP_KEY(ohp_echo_config, fraction), .type = OHP_REAL, .fallback = "0",
     .help = "The share of the free nodes that have one, picked at random.", .min = 0, .max = 1},
    {OHP_KEY(ohp_echo_config, nodes), .type = OHP_INTEGER, .help = "Further nodes that have one.", .min = 0,
     .max = INFINITY, .flags = OHP_LIST},
    {OHP_KEY(ohp_echo_config, resistance), .type = OHP_REAL, .fallback = "1",
     .help = "The resistor that it drives through.", .min = 1e-100, .max = INFINITY, .flags = OHP_PER_MEMBER,
     .unit = "ohm", .needs = OHP_WORDS("fraction", "nodes")},
    {OHP_KEY(ohp_echo_config, gain), .type = OHP_REAL, .fallback = "1",
     .help = "Multiplies the voltage that it repeats.", .flags = OHP_PER_MEMBER,
     .needs = OHP_WORDS("fraction", "nodes")},
    {0},
};

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, units), .type = OHP_INTEGER,
     .help = "The number of nodes to generate. By default 100, or 2,000 nanowires.", .min = 1, .max = 1e8},
    {OHP_KEY(config, network), .type = OHP_KIND, .fallback = "percolation", .help = "Which nodes are joined.",
     .family = &ohp_networks},
    {OHP_KEY(config, device), .type = OHP_KIND, .fallback = "threshold", .help = "What joins them.",
     .family = &ohp_devices, .columns = "network.file"},
    {OHP_KEY(config, electrodes), .type = OHP_KIND,
     .help = "Contacts by place, so that no node numbers are needed.", .family = &ohp_electrode_layouts},
    {OHP_KEY(config, inputs), .type = OHP_INTEGER,
     .help = "The node that each input column drives, from 0. By default they are spread along the left edge.",
     .min = 0, .max = INFINITY, .flags = OHP_LIST},
    {OHP_KEY(config, grounds), .type = OHP_INTEGER,
     .help = "The nodes held at 0 V. By default, one in the middle of the right edge.", .min = 0,
     .max = INFINITY, .flags = OHP_LIST, .words = OHP_WORDS("none")},
    {OHP_KEY(config, drive), .type = OHP_BLOCK, .help = "The sources on the inputs.", .block = &ohp_drive_kind},
    {OHP_KEY(config, contact_resistance), .type = OHP_REAL, .help = "In series with each input and ground.",
     .min = 1e-100, .max = INFINITY, .flags = OHP_PER_MEMBER, .unit = "ohm"},
    {OHP_KEY(config, capacitance), .type = OHP_BLOCK, .help = "Capacitors, which start empty.",
     .block = &(const ohp_kind){.name = "capacitance",
                                .params = CAPACITANCE_PARAMS,
                                .size = sizeof(ohp_capacitance_config)}},
    {OHP_KEY(config, echo), .type = OHP_BLOCK,
     .help = "Echoers: each feeds a node's voltage at the end of one sample back to it during the next.",
     .block = &(const ohp_kind){.name = "echo", .params = ECHO_PARAMS, .size = sizeof(ohp_echo_config)}},
    {OHP_KEY(config, conductance_noise), .type = OHP_BLOCK,
     .help = "Structural noise: for one sample, a conductance is multiplied by exp(noise).",
     .block = &ohp_sparse_noise_kind},
    {OHP_KEY(config, sense), .type = OHP_KIND, .fallback = "voltages", .help = "What is measured.",
     .family = &ohp_sensors},
    {OHP_KEY(config, dt), .type = OHP_REAL,
     .help = "How long each input sample is held. The state is read at the end. By default it suits the "
             "device: 0.1 for `threshold`.",
     .min = 1e-30, .max = 1e30, .unit = "s"},
    {OHP_KEY(config, substeps), .type = OHP_INTEGER,
     .help = "A fixed number of first-order steps per sample. By default, the error sets the steps.", .min = 1,
     .max = 1e9},
    {OHP_KEY(config, tolerance), .type = OHP_REAL, .fallback = "1e-5",
     .help = "The error allowed in one step, relative to a device's conductance and to its state's range.",
     .min = 1e-12, .max = 0.1, .flags = OHP_PER_MEMBER, .unless = "substeps"},
    {0},
};

static void list_tunable(const ohp_structure *structure, const ohp_choice *member, ohp_tunables list) {
    (void)structure;
    const config *c = member->config;
    double dt = ohp_circuit_dt(c);
    ohp_add_tunable(list, "drive.gain", c->drive.gain, "{from: 0.03, to: 10, scale: log}");
    ohp_add_tunable(list, "drive.offset", c->drive.offset.count == 1 ? *c->drive.offset.numbers : NAN,
                    "{from: 0, to: 4}");
    ohp_add_tunable(list, "dt", dt, ohp_format(list.arena, "{from: %g, to: %g, scale: log}", dt / 30, dt * 30));
}

const ohp_reservoir_kind ohp_circuit_kind = {
    .kind = {.name = "circuit",
             .help = "A network of devices that obeys Kirchhoff's laws.",
             .params = PARAMS,
             .size = sizeof(config),
             .metrics = OHP_METRICS(&VOLTAGE_SHARE, &ENERGY, &AT_COMPLIANCE, &ohp_devices_moved,
                                    &ohp_devices_saturated)},
    .build = ohp_circuit_build,
    .start = start,
    .step = step,
    .variables = variables,
    .name_feature = name_feature,
    .print_links = print_links,
    .report = report,
    .archive = archive,
    .branch_noise = branch_noise,
    .list_tunable = list_tunable,
    .is_filtered = true,
    .takes_faults = true,
};
