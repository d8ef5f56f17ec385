#include "reservoir/circuit/spice.h"

#include <math.h>

#include "io/text.h"
#include "reservoir/circuit/solver.h"

/* SPICE needs continuous functions. An input ramps to each sample, and a state settles on a limit, in this
 * share of dt. */
static const double EDGE = 1e-5;

#define NUMBER(value) (ohp_shortest(value).text)

static void print_expression(FILE *stream, const char *text, const ohp_bank *bank) {
    for (; *text; text++) {
        if (*text != '$')
            fputc(*text, stream);
        else if (*++text == 'x')
            fputs("v(state)", stream);
        else
            fputs(bank->config->polarity == OHP_UNSIGNED ? "abs(v(plus,minus))" : "v(plus,minus)", stream);
    }
}

/* The state is the voltage on a capacitor of 1 F, charged at the law's rate. */
static void print_law(FILE *stream, const ohp_bank *bank, double dt) {
    const ohp_law *law = bank->law;
    fprintf(stream, "* %s\n.subckt device plus minus%s", law->kind.help,
            law->spice_rate ? " first=0 low=0 high=0" : "");
    OHP_EACH_PARAM(param, &law->kind) {
        double value = bank->values[param->offset / sizeof(double)][0];
        if (!isnan(value)) fprintf(stream, " %s=%s", param->name, NUMBER(value));
    }
    fputs("\nbcurrent plus minus i = v(plus,minus)*(", stream);
    print_expression(stream, law->spice_conductance, bank);
    fputs(")\n", stream);
    if (law->spice_rate) {
        fputs("cstate state 0 1\n.ic v(state)={first}\nbstate 0 state i = min(max(", stream);
        print_expression(stream, law->spice_rate, bank);
        fprintf(stream, ", (low-v(state))/%g), (high-v(state))/%g)\n", EDGE * dt, EDGE * dt);
    }
    fputs(".ends\n", stream);
}

static void print_devices(FILE *stream, const ohp_network *network, const ohp_bank *bank) {
    double first[OHP_SPAN], low[OHP_SPAN], high[OHP_SPAN];
    ohp_span span;
    for (size_t e = 0; e < network->edge_count; e++) {
        size_t i = e % OHP_SPAN;
        if (i == 0) ohp_bank_span(bank, e, &span);
        if (i == 0 && bank->law->states) bank->law->states(&span, first, low, high);
        fprintf(stream, "x%zu n%u n%u device", e, (unsigned)network->edges[e].from,
                (unsigned)network->edges[e].to);
        if (bank->law->states)
            fprintf(stream, " first=%s low=%s high=%s", NUMBER(ohp_shown_state(bank->law, first[i])),
                    NUMBER(ohp_shown_state(bank->law, low[i])), NUMBER(ohp_shown_state(bank->law, high[i])));
        OHP_EACH_PARAM(param, &bank->law->kind) {
            size_t key = param->offset / sizeof(double);
            if (bank->varies[key]) fprintf(stream, " %s=%s", param->name, NUMBER(span.values[key][i]));
        }
        fputc('\n', stream);
    }
}

/* A source with a limit follows a staircase on a node of its own. */
static void print_source(FILE *stream, const ohp_circuit_config *c, size_t k, unsigned node,
                         const double *inputs, size_t stride, size_t steps, size_t delay) {
    const ohp_drive_config *drive = &c->drive;
    double dt = ohp_circuit_dt(c);
    double limit = ohp_drive_compliance(drive);
    if (ohp_drive_is_plain(drive))
        fprintf(stream, "vinput%zu n%u 0 pwl(\n+ 0 0\n", k, node);
    else if (drive->mode == OHP_BY_VOLTAGE)
        fprintf(stream,
                "vmeter%zu given%zu n%u 0\nbinput%zu given%zu 0 v = v(asked%zu) - 1e6*(i(vmeter%zu) - "
                "min(max(i(vmeter%zu), -%s), %s))\n",
                k, k, node, k, k, k, k, k, NUMBER(limit), NUMBER(limit));
    else
        fprintf(stream, "binput%zu 0 n%u i = v(asked%zu) - 1e6*(v(n%u) - min(max(v(n%u), -%s), %s))\n", k, node,
                k, node, node, NUMBER(limit), NUMBER(limit));
    if (!ohp_drive_is_plain(drive)) fprintf(stream, "vinput%zu asked%zu 0 pwl(\n+ 0 0\n", k, k);
    for (size_t t = 0; t < steps; t++) {
        ohp_digits value = ohp_shortest(ohp_drive_asks(drive, k, t < delay ? 0 : inputs[(t - delay) * stride]));
        fprintf(stream, "+ %.15g %s %.15g %s\n", ((double)t + EDGE) * dt, value.text, (double)(t + 1) * dt,
                value.text);
    }
    fputs("+ )\n", stream);
}

static void print_capacitors(FILE *stream, const ohp_circuit_config *c, const ohp_circuit *circuit) {
    const ohp_network *network = &circuit->network;
    for (size_t e = 0; circuit->edge_capacitors && e < network->edge_count; e++)
        fprintf(stream, "cedge%zu n%u n%u %s\n", e, (unsigned)network->edges[e].from,
                (unsigned)network->edges[e].to,
                NUMBER(circuit->capacitances ? circuit->capacitances[e] : c->capacitance.edge));
    for (size_t node = 0; circuit->node_capacitors && node < network->nodes; node++)
        if (circuit->contacts || !circuit->is_terminal[node])
            fprintf(stream, "cnode%zu n%zu 0 %s\n", node, node, NUMBER(c->capacitance.node));
}

static void print_terminals(FILE *stream, const ohp_batch *batch, const double *inputs, size_t steps) {
    const ohp_circuit_config *c = batch->members->config;
    const ohp_circuit *circuit = batch->structure->own;
    size_t channels = batch->structure->site.inputs;
    for (size_t t = 0; t < circuit->terminal_count; t++) {
        unsigned node = circuit->contacts ? (unsigned)(circuit->network.nodes + t) : circuit->terminals[t];
        if (circuit->contacts)
            fprintf(stream, "rcontact%zu n%u n%u %s\n", t, node, (unsigned)circuit->terminals[t],
                    NUMBER(c->contact_resistance));
        if (t < circuit->inputs)
            print_source(stream, c, t, node, inputs + t % channels, channels, steps,
                         t / channels * batch->structure->tap_stride);
        else
            fprintf(stream, "vground%zu n%u 0 0\n", t - circuit->inputs, node);
    }
}

static ohp_status check_exportable(const ohp_batch *batch, ohp_error *error) {
    if (batch->structure->kind != &ohp_circuit_kind)
        return ohp_fail(error, OHP_BAD_INPUT, "only a reservoir of kind `circuit` has a netlist");
    const ohp_circuit_config *c = batch->members->config;
    const ohp_reservoir_config *common = batch->members->common;
    const ohp_solver *solver = ohp_circuit_solver(batch);
    const void *field = !solver->bank.law->spice_conductance ? (const void *)&c->device
                        : common->input_noise.sigma > 0      ? (const void *)&common->input_noise.sigma
                        : c->conductance_noise.sigma > 0     ? (const void *)&c->conductance_noise.sigma
                        : solver->circuit->echoers.count     ? (const void *)&c->echo
                        : c->drive.floats_at_zero            ? (const void *)&c->drive.floats_at_zero
                                                             : (const void *)ohp_inner_fault(&common->faults);
    return field ? ohp_blame(error, field, "a netlist cannot repeat this") : OHP_OK;
}

ohp_status ohp_print_spice(FILE *stream, const ohp_batch *batch, const double *inputs, size_t steps,
                           ohp_error *error) {
    OHP_TRY(check_exportable(batch, error));
    const ohp_circuit *circuit = batch->structure->own;
    const ohp_bank *bank = &ohp_circuit_solver(batch)->bank;
    double dt = bank->dt;
    fputs("Ohmpond circuit\n", stream);
    print_law(stream, bank, dt);
    print_devices(stream, &circuit->network, bank);
    print_capacitors(stream, batch->members->config, circuit);
    for (size_t node = 0; node < circuit->network.nodes; node++)
        if (circuit->is_floating[node]) fprintf(stream, "rfloating%zu n%zu 0 1\n", node, node);
    print_terminals(stream, batch, inputs, steps);
    size_t printed = circuit->probed ? batch->structure->features : circuit->network.nodes;
    fprintf(stream,
            ".options interp nopage noinit reltol=1e-5\n.width out=%zu\n.tran %.15g %.15g 0 %.15g\n.print tran",
            16 * (printed + 3), dt, (double)steps * dt, dt / 10);
    for (size_t i = 0; i < printed; i++)
        fprintf(stream, "%s v(n%zu)", i % 10 == 9 ? "\n+" : "", circuit->probed ? circuit->probed[i] : i);
    fputs("\n.end\n", stream);
    return OHP_OK;
}
