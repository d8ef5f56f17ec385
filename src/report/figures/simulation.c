#include "report/figures/simulation.h"

#include <math.h>

#include "io/output.h"
#include "report/chart/chart.h"
#include "reservoir/circuit/solver.h"

enum { MOST_SHOWN = 5 };

struct ohp_run_plots {
    const double *inputs;
    size_t steps, channels, features, shown;
    const char *const *names;
    double *states; /* steps x shown */
    double *input;  /* the first channel */
    /* For a circuit: the first input's terminal at each step, and the whole network when it carried most
     * current. */
    ohp_solver *solver;
    double dt, *volts, *amps, *siemens;
    size_t peak;
    double *node_volts, *edge_amps;
};

ohp_status ohp_run_plots_start(ohp_arena *arena, const ohp_batch *batch, const double *inputs, size_t steps,
                               const char *const *names, ohp_run_plots **plots, ohp_error *error) {
    const ohp_structure *structure = batch->structure;
    size_t shown = ohp_min(MOST_SHOWN, structure->features);
    ohp_run_plots p = {inputs,
                       steps,
                       structure->site.inputs,
                       structure->features,
                       shown,
                       names,
                       OHP_NEW(arena, double, steps *shown),
                       OHP_NEW(arena, double, steps)};
    if (structure->kind == &ohp_circuit_kind) {
        p.solver = ohp_circuit_solver(batch);
        p.dt = ohp_circuit_dt(batch->members->config);
        p.volts = OHP_NEW(arena, double, steps);
        p.amps = OHP_NEW(arena, double, steps);
        p.siemens = OHP_NEW(arena, double, steps);
        p.node_volts = OHP_NEW(arena, double, p.solver->circuit->network.nodes);
        p.edge_amps = OHP_NEW(arena, double, p.solver->bank.devices);
    }
    *plots = ohp_copy(arena, &p, 1, sizeof p);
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

static ohp_status draw_states(FILE *stream, const void *subject, ohp_error *error) {
    (void)error;
    const ohp_run_plots *p = subject;
    ohp_series series[MOST_SHOWN + 1] = {
        {"input", p->steps, .y = p->input, .first_x = 1, .dashed = true, .reference = true}};
    for (size_t i = 0; i < p->shown; i++)
        series[i + 1] =
            (ohp_series){p->names[shown_feature(p, i)], p->steps, .y = p->states + i * p->steps, .first_x = 1};
    ohp_draw_lines(
        stream, &(ohp_line_chart){
                    "The input and some sensed states", {"Step"}, {"Value"}, .series = series, p->shown + 1});
    return OHP_OK;
}

static ohp_status draw_response(FILE *stream, const void *subject, ohp_error *error) {
    (void)error;
    const ohp_run_plots *p = subject;
    ohp_series loop = {NULL, p->steps, p->input, p->states};
    ohp_draw_lines(
        stream, &(ohp_line_chart){"Output against input", {"Input"}, {p->names[0]}, .series = &loop, 1, true});
    return OHP_OK;
}

static ohp_status draw_iv(FILE *stream, const void *subject, ohp_error *error) {
    (void)error;
    const ohp_run_plots *p = subject;
    ohp_series loop = {NULL, p->steps, p->volts, p->amps};
    ohp_draw_lines(stream, &(ohp_line_chart){"Current against voltage at the input",
                                             {"Voltage (V)"},
                                             {"Current (A)"},
                                             .series = &loop,
                                             1,
                                             true});
    return OHP_OK;
}

static ohp_status draw_conductance(FILE *stream, const void *subject, ohp_error *error) {
    (void)error;
    const ohp_run_plots *p = subject;
    double least = INFINITY, greatest = 0;
    for (size_t t = 0; t < p->steps; t++) {
        least = fmin(least, p->siemens[t]);
        greatest = fmax(greatest, p->siemens[t]);
    }
    ohp_series trace = {NULL, p->steps, .y = p->siemens, .first_x = p->dt, .x_step = p->dt};
    ohp_chart_axis y = {"Current / voltage (S)", least > 0 && greatest > 100 * least};
    ohp_draw_lines(stream, &(ohp_line_chart){"Conductance at the input", {"Time (s)"}, y, .series = &trace, 1});
    return OHP_OK;
}

static ohp_node_set node_set(ohp_arena *arena, const uint32_t *nodes, size_t count) {
    size_t *copy = OHP_NEW(arena, size_t, count);
    for (size_t i = 0; copy && i < count; i++) copy[i] = nodes[i];
    return (ohp_node_set){count, copy};
}

/* Adds a circuit's nodes, edges and terminals to a chart, and draws it. */
static ohp_status draw_circuit(FILE *stream, ohp_arena *scratch, const ohp_circuit *circuit,
                               ohp_network_chart chart, ohp_error *error) {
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
    ohp_draw_network(stream, &chart);
    return OHP_OK;
}

static ohp_status draw_network(FILE *stream, const void *subject, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_run_plots *p = subject;
    const ohp_circuit *circuit = p->solver->circuit;
    bool some_sensed = circuit->probed && p->features + circuit->terminal_count < circuit->network.nodes;
    ohp_network_chart chart = {
        ohp_format(&scratch, "The network at step %zu, when it draws most current", p->peak + 1),
        .node_values = p->node_volts,
        .colours = {{"Voltage (V)"}},
        .edge_values = p->edge_amps,
        .edge_label = "Current (A)",
        .sensed = node_set(&scratch, circuit->probed, some_sensed ? p->features : 0)};
    return draw_circuit(stream, &scratch, circuit, chart, error);
}

typedef struct {
    const ohp_solver *solver;
    const ohp_route *route;
} routed;

static ohp_status draw_route(FILE *stream, const void *subject, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const routed *r = subject;
    size_t nodes = r->solver->circuit->network.nodes;
    double *steps = OHP_NEW(&scratch, double, nodes);
    for (size_t node = 0; steps && node < nodes; node++) steps[node] = NAN;
    for (size_t i = 0; steps && i <= r->route->length; i++) steps[r->route->nodes[i]] = (double)i;
    ohp_network_chart chart = {ohp_format(&scratch, "A shortest path, of %zu steps", r->route->length),
                               .node_values = steps, .colours = {{"Step of the path"}},
                               .edge_values = r->solver->bank.g, .edge_label = "Conductance (S)"};
    return draw_circuit(stream, &scratch, r->solver->circuit, chart, error);
}

ohp_status ohp_draw_route(const ohp_batch *batch, const ohp_route *route, const char *path, ohp_error *error) {
    return ohp_print_to_file(draw_route, &(routed){ohp_circuit_solver(batch), route}, path, error);
}

ohp_status ohp_run_plots_draw(const ohp_run_plots *plots, const char *folder, ohp_error *error) {
    static const struct {
        const char *name;
        ohp_printer *draw;
        bool of_a_circuit;
    } FIGURES[] = {{"states", draw_states},
                   {"response", draw_response},
                   {"iv", draw_iv, true},
                   {"conductance", draw_conductance, true},
                   {"network", draw_network, true}};
    OHP_SCRATCH(scratch);
    for (size_t i = 0; i < OHP_COUNT(FIGURES); i++) {
        const char *path = ohp_format(&scratch, "%s/%s.svg", folder, FIGURES[i].name);
        OHP_TRY(ohp_arena_check(&scratch, error));
        if (plots->solver || !FIGURES[i].of_a_circuit)
            OHP_TRY(ohp_print_to_file(FIGURES[i].draw, plots, path, error));
    }
    return OHP_OK;
}
