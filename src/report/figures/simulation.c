#include "report/figures/simulation.h"

#include "report/figures/gallery.h"
#include "reservoir/circuit/solver.h"

enum { MOST_SHOWN = 5 };

struct ohp_run_plots {
    const double *inputs;
    size_t steps, channels, features, shown;
    const char *const *names;
    double *states; /* steps x shown */
    double *input;  /* the first channel */
    /* For a circuit: the first input's terminal at each step, and the whole network when it
     * carried most current. */
    ohp_solver *solver;
    double dt, *volts, *amps, *siemens;
    size_t peak;
    double *node_volts, *edge_amps;
};

ohp_status ohp_run_plots_start(ohp_arena *arena, const ohp_batch *batch, const double *inputs, size_t steps,
                               const char *const *names, ohp_run_plots **plots, ohp_error *error) {
    const ohp_structure *structure = batch->structure;
    size_t shown = ohp_min(MOST_SHOWN, structure->features);
    ohp_run_plots p = {.inputs = inputs,
                       .steps = steps,
                       .channels = structure->setup.inputs,
                       .features = structure->features,
                       .shown = shown,
                       .names = names,
                       .states = OHP_NEW(arena, double, steps *shown),
                       .input = OHP_NEW(arena, double, steps)};
    if (structure->kind == &ohp_circuit_kind) {
        p.solver = ohp_circuit_solver(batch);
        p.dt = ohp_circuit_dt(batch->members->config);
        p.volts = OHP_NEW(arena, double, steps);
        p.amps = OHP_NEW(arena, double, steps);
        p.siemens = OHP_NEW(arena, double, steps);
        p.node_volts = OHP_NEW(arena, double, p.solver->circuit->network.nodes);
        p.edge_amps = OHP_NEW(arena, double, p.solver->bank.devices);
    }
    *plots = OHP_KEEP(arena, p);
    return ohp_arena_check(arena, error);
}

static size_t shown_feature(const ohp_run_plots *p, size_t i) { return i * p->features / p->shown; }

static void record_circuit(ohp_run_plots *p, size_t step) {
    ohp_solver *solver = p->solver;
    p->volts[step] = ohp_solver_terminal_voltage(solver, 0, 0);
    p->amps[step] = ohp_solver_terminal_current(solver, 0, 0);
    p->siemens[step] = p->amps[step] / p->volts[step];
    if (step > 0 && fabs(p->amps[step]) <= fabs(p->amps[p->peak])) return;
    p->peak = step;
    ohp_bias bias = ohp_solver_bias(solver, true);
    for (size_t e = 0; e < solver->bank.devices; e++)
        p->edge_amps[e] = solver->branches.g[e] * bias.drops[e] * bias.level.lane[0];
    for (size_t node = 0; node < solver->circuit->network.nodes; node++)
        p->node_volts[node] = ohp_solver_node_voltage(solver, node, 0);
}

void ohp_run_plots_record(ohp_run_plots *p, size_t step, const double *states) {
    p->input[step] = p->inputs[step * p->channels];
    for (size_t i = 0; i < p->shown; i++) p->states[i * p->steps + step] = states[shown_feature(p, i)];
    if (p->solver) record_circuit(p, step);
}

static ohp_node_set node_set(ohp_arena *arena, const uint32_t *nodes, size_t count) {
    size_t *copy = OHP_NEW(arena, size_t, count);
    for (size_t i = 0; copy && i < count; i++) copy[i] = nodes[i];
    return (ohp_node_set){.count = count, .nodes = copy};
}

/* Adds a circuit's nodes, edges and terminals to a chart, and saves it. */
static ohp_status save_circuit(const char *folder, const char *name, ohp_arena *scratch,
                               const ohp_circuit *circuit, ohp_network_chart chart, ohp_error *error) {
    const ohp_network *network = &circuit->network;
    size_t nodes = chart.nodes = network->nodes, edges = chart.edges = network->edge_count,
           *ends = OHP_NEW(scratch, size_t, 2 * edges);
    double *places = OHP_NEW(scratch, double, 2 * nodes);
    chart.inputs = node_set(scratch, circuit->terminals, circuit->inputs);
    chart.grounds =
        node_set(scratch, circuit->terminals + circuit->inputs, circuit->terminal_count - circuit->inputs);
    OHP_TRY(ohp_arena_check(scratch, error));
    for (size_t e = 0; e < edges; e++) {
        ends[e] = network->edges[e].from;
        ends[edges + e] = network->edges[e].to;
    }
    for (size_t node = 0; network->points && node < nodes; node++) {
        places[node] = network->points[node].x;
        places[nodes + node] = network->points[node].y;
    }
    chart.from = ends;
    chart.to = ends + edges;
    chart.x = network->points ? places : NULL;
    chart.y = places + nodes;
    return ohp_save_chart(folder, name, (ohp_chart){.network = &chart}, error);
}

static ohp_status save_states(const ohp_run_plots *p, const char *folder, ohp_error *error) {
    ohp_series series[MOST_SHOWN + 1] = {
        {.name = "input", .points = p->steps, .y = p->input, .first_x = 1, .dashed = true, .reference = true}};
    for (size_t i = 0; i < p->shown; i++)
        series[i + 1] = (ohp_series){.name = p->names[shown_feature(p, i)],
                                     .points = p->steps,
                                     .y = p->states + i * p->steps,
                                     .first_x = 1};
    ohp_line_chart chart = {.title = "The input and some sensed states",
                            .x.label = "Step",
                            .y.label = "Value",
                            .series = series,
                            .count = p->shown + 1};
    return ohp_save_chart(folder, "states.svg", (ohp_chart){.lines = &chart}, error);
}

/* Adds one series to a chart, and saves it. */
static ohp_status save_line(const char *folder, const char *name, ohp_line_chart chart, ohp_series series,
                            ohp_error *error) {
    chart.series = &series;
    chart.count = 1;
    return ohp_save_chart(folder, name, (ohp_chart){.lines = &chart}, error);
}

static ohp_status save_network(const ohp_run_plots *p, const char *folder, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_circuit *circuit = p->solver->circuit;
    bool some_sensed = circuit->probed && p->features + circuit->terminal_count < circuit->network.nodes;
    ohp_network_chart chart = {
        .title = ohp_format(&scratch, "The network at step %zu, when it draws most current", p->peak + 1),
        .node_values = p->node_volts,
        .colours.axis.label = "Voltage (V)",
        .edge_values = p->edge_amps,
        .edge_label = "Current (A)",
        .sensed = node_set(&scratch, circuit->probed, some_sensed ? p->features : 0)};
    return save_circuit(folder, "network.svg", &scratch, circuit, chart, error);
}

ohp_status ohp_run_plots_draw(const ohp_run_plots *p, const char *folder, ohp_error *error) {
    OHP_TRY(save_states(p, folder, error));
    ohp_line_chart chart = {
        .title = "Output against input", .x.label = "Input", .y.label = p->names[0], .zero_axes = true};
    OHP_TRY(save_line(folder, "response.svg", chart,
                      (ohp_series){.points = p->steps, .x = p->input, .y = p->states}, error));
    if (!p->solver) return OHP_OK;

    chart = (ohp_line_chart){.title = "Current against voltage at the input",
                             .x.label = "Voltage (V)",
                             .y.label = "Current (A)",
                             .zero_axes = true};
    OHP_TRY(save_line(folder, "iv.svg", chart, (ohp_series){.points = p->steps, .x = p->volts, .y = p->amps},
                      error));

    ohp_bounds range = ohp_bounds_of(p->siemens, p->steps, 1);
    chart = (ohp_line_chart){.title = "Conductance at the input",
                             .x.label = "Time (s)",
                             .y = {.label = "Current / voltage (S)", .log = ohp_bounds_is_wide(range)}};
    ohp_series siemens = {.points = p->steps, .y = p->siemens, .first_x = p->dt, .x_step = p->dt};
    OHP_TRY(save_line(folder, "conductance.svg", chart, siemens, error));
    return save_network(p, folder, error);
}

ohp_status ohp_draw_route(const ohp_batch *batch, const ohp_route *route, const char *path, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_solver *solver = ohp_circuit_solver(batch);
    size_t nodes = solver->circuit->network.nodes;
    double *steps = OHP_NEW(&scratch, double, nodes);
    for (size_t node = 0; steps && node < nodes; node++) steps[node] = NAN;
    for (size_t i = 0; steps && i <= route->length; i++) steps[route->nodes[i]] = (double)i;
    ohp_network_chart chart = {.title = ohp_format(&scratch, "A shortest path, of %zu steps", route->length),
                               .node_values = steps,
                               .colours.axis.label = "Step of the path",
                               .edge_values = solver->bank.g,
                               .edge_label = "Conductance (S)"};
    return save_circuit(NULL, path, &scratch, solver->circuit, chart, error);
}
