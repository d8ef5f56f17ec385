/* A circuit's keys, and the stages of its step. */
#include <math.h>

#include "io/text.h"
#include "reservoir/circuit/sensor.h"
#include "reservoir/circuit/stepper.h"

typedef ohp_circuit_config config;

typedef struct {
    ohp_solver solver; /* first, for ohp_circuit_solver */
    ohp_stepper stepper;
    ohp_lanes leak;
    double *sensed, *filtered; /* the second is NULL if no member leaks */
    size_t held[OHP_MOST_LANES];
    bool disturbed; /* whether the caller may have changed the device states */
} run;

static ohp_status build(ohp_arena *arena, const void *values, ohp_structure *structure, ohp_error *error) {
    const config *c = values;
    ohp_circuit *circuit = OHP_NEW(arena, ohp_circuit, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    structure->own = circuit;
    circuit->inputs = structure->site.inputs;
    circuit->sensor = (const ohp_sensor *)c->sense.kind;
    const ohp_network *network = &circuit->network;
    ohp_network_request request = {&c->units, c->device.kind, structure->site.seed};
    OHP_TRY(((const ohp_network_kind *)c->network.kind)
                ->make(arena, c->network.config, &request, &circuit->network, error));
    OHP_TRY(ohp_place_terminals(arena, c, circuit, error));
    OHP_TRY(circuit->sensor->prepare(arena, &c->sense, circuit, &structure->features, error));
    if (!structure->features)
        return ohp_blame(error, &c->sense, "nothing is left to sense but the inputs and grounds");
    OHP_TRY(ohp_blame_on(&c->sense, ohp_structure_admit(structure, structure->features, error), error));
    return ohp_mesh_analyse(arena, network->nodes, network->edges, network->edge_count, circuit->terminals,
                            circuit->terminal_count, &circuit->mesh, error);
}

static ohp_status start(ohp_arena *arena, ohp_batch *batch, ohp_error *error) {
    size_t size = ohp_round_up(batch->structure->features * batch->width, OHP_STRIP);
    run *r = batch->own = OHP_NEW(arena, run, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_solver_start(arena, batch, &r->solver, error));
    r->sensed = OHP_NEW(arena, double, size);
    for (size_t m = 0; m < batch->width; m++) {
        double leak = ((const ohp_reservoir_config *)batch->members[m].common)->leak_rate;
        ohp_lanes_set(&r->leak, batch->width, m, leak);
        if (leak < 1 && !r->filtered) r->filtered = OHP_NEW(arena, double, size);
    }
    return ohp_stepper_start(arena, batch, &r->solver, &r->stepper, error);
}

OHP_VECTORISED static void filter(const ohp_lanes *leak, const double *sensed, size_t count,
                                  double *restrict filtered) {
    for (size_t i = 0; i < count; i += OHP_STRIP)
        for (size_t j = 0; j < OHP_STRIP; j++)
            filtered[i + j] = (1 - leak->lane[j]) * filtered[i + j] + leak->lane[j] * sensed[i + j];
}

static ohp_status step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error) {
    (void)phase;
    run *r = batch->own;
    ohp_solver *solver = &r->solver;
    size_t features = batch->structure->features;
    if (r->disturbed) {
        ohp_bank_settle(&solver->bank);
        ohp_solver_conductances_changed(solver);
        r->disturbed = false;
    }
    ohp_solver_set_input(solver, batch->input);
    OHP_TRY(ohp_stepper_advance(&r->stepper, solver, batch->step, error));
    solver->circuit->sensor->measure(solver, features, r->sensed);
    for (size_t m = 0; m < batch->count; m++) r->held[m] += solver->held[m];
    if (r->filtered) filter(&r->leak, r->sensed, features * batch->width, r->filtered);
    *values = r->filtered ? r->filtered : r->sensed;
    return OHP_OK;
}

static ohp_variables variables(ohp_batch *batch, size_t member) {
    run *r = batch->own;
    const ohp_bank *bank = &r->solver.bank;
    r->disturbed = true;
    return (ohp_variables){bank->x + member, NULL, bank->law->states ? bank->devices : 0,
                           r->solver.range[member]};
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
        size_t key = param->offset / sizeof(double);
        if (bank->varies[key]) columns[count++] = (ohp_device_column){param->name, bank->values[key]};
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

static void report(const ohp_batch *batch, size_t member, ohp_outcome *outcome) {
    const run *r = batch->own;
    ohp_bank_report(&r->solver.bank, member, outcome);
    if (ohp_drive_is_plain(r->solver.drives[member])) return;
    ohp_outcome_score(outcome, (ohp_metric){"at_compliance", "Share of samples at the compliance limit"},
                      (double)r->held[member] / (double)batch->step);
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    const ohp_device_config *device = c->device.common;
    if (!isnan(device->clock) && !((const ohp_law *)c->device.kind)->tick)
        return ohp_blame(error, &device->clock, "`%s` is not a random device, so it has no clock",
                         c->device.kind->name);
    if (c->dt > 1e6 * device->clock)
        return ohp_blame(error, &device->clock, "this ticks over a million times in each sample");
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, units), OHP_INTEGER, NULL, "The number of nodes to generate. By default 100.", 1, 1e8},
    {OHP_KEY(config, network), OHP_KIND, "percolation", "Which nodes are joined.", .family = &ohp_networks},
    {OHP_KEY(config, device), OHP_KIND, "threshold", "What joins them.", .family = &ohp_devices},
    {OHP_KEY(config, electrodes), OHP_KIND, NULL, "Contacts by place, so that no node numbers are needed.",
     .family = &ohp_electrode_layouts},
    {OHP_KEY(config, inputs), OHP_INTEGER, NULL,
     "The node that each input column drives, from 0. By default they are spread along the left edge.", 0,
     INFINITY, OHP_LIST},
    {OHP_KEY(config, grounds), OHP_INTEGER, NULL,
     "The nodes held at 0 V. By default, one in the middle of the right edge.", 0, INFINITY, OHP_LIST,
     .words = OHP_WORDS("none")},
    {OHP_KEY(config, drive), OHP_BLOCK, NULL, "The sources on the inputs.", .block = &ohp_drive_kind},
    {OHP_KEY(config, sense), OHP_KIND, "voltages", "What is measured.", .family = &ohp_sensors},
    {OHP_KEY(config, dt), OHP_REAL, "0.1", "How long each input sample is held. The state is read at the end.",
     1e-30, 1e30, .unit = "s"},
    {OHP_KEY(config, substeps), OHP_INTEGER, NULL,
     "A fixed number of first-order steps per sample. By default, the error sets the steps.", 1, 1e9},
    {OHP_KEY(config, tolerance), OHP_REAL, "1e-5",
     "The error allowed in one step, relative to a device's conductance and to its state's range.", 1e-12, 0.1,
     OHP_PER_MEMBER},
    {0},
};

const ohp_reservoir_kind ohp_circuit_kind = {
    {"circuit", "A network of devices that obeys Kirchhoff's laws.", PARAMS, sizeof(config), check},
    build,
    start,
    step,
    variables,
    name_feature,
    print_links,
    report,
};
