/* Writes a circuit as a netlist for ngspice. Its tolerances are absolute, so every one is set from the
 * circuit's own voltages, conductances and time step. */
#include "reservoir/circuit/circuit.h"

#include <math.h>

#include "io/text.h"
#include "reservoir/circuit/solver.h"

/* SPICE needs continuous functions. An input ramps to each sample, and a state settles on a limit, in this
 * share of dt. */
static const double EDGE = 1e-5;
/* A source at its limit passes it by this share. */
static const double OVERSHOOT = 1e-4;

/* How large things are in this circuit. */
typedef struct {
    double asked;          /* the most that a source is asked for */
    double volts, amperes; /* the least that the best conductor sees of the largest drive */
    double siemens;        /* the least conductance */
    double state;          /* a device's range */
} circuit_scales;

#define NUMBER(value) (ohp_shortest(value).text)

/* The node `state` holds $y, which is $x itself or its log odds. */
static void print_expression(FILE *stream, const char *text, const ohp_bank *bank) {
    for (; *text; text++) {
        if (*text != '$')
            fputc(*text, stream);
        else if (*++text == 'v')
            fputs(bank->config->polarity == OHP_UNSIGNED ? "abs(v(plus,minus))" : "v(plus,minus)", stream);
        else if (*text == 'x' && bank->law->in_log_odds)
            fputs("(0.5 + 0.5*tanh(v(state)/2))", stream);
        else
            fputs("(unit*v(state))", stream);
    }
}

/* The state, in `unit`s, is the voltage on a capacitor that is charged at the law's rate. Its size gives it
 * currents like the circuit's, as one tolerance serves both. */
static void print_law(FILE *stream, const ohp_bank *bank, const circuit_scales *scales) {
    const ohp_law *law = bank->law;
    double farads = scales->amperes * bank->dt;
    fprintf(stream, "* %s\n.subckt device plus minus", law->kind.help);
    if (law->spice_rate) fprintf(stream, " first=0 low=0 high=0 unit=%s", NUMBER(scales->state));
    OHP_EACH_PARAM(param, &law->kind) {
        double value = bank->values[ohp_key_index(param)][0];
        if (!isnan(value)) fprintf(stream, " %s=%s", param->name, NUMBER(value));
    }
    fputs("\nbcurrent plus minus i = v(plus,minus)*(", stream);
    print_expression(stream, law->spice_conductance, bank);
    fputs(")\n", stream);
    if (law->spice_rate) {
        fprintf(stream, "cstate state 0 %g\n.ic v(state)={first/unit}\nbstate 0 state i = %g*min(max((", farads,
                farads);
        print_expression(stream, law->spice_rate, bank);
        fprintf(stream, ")/unit, (low/unit-v(state))/%g), (high/unit-v(state))/%g)\n", EDGE * bank->dt,
                EDGE * bank->dt);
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
            fprintf(stream, " first=%s low=%s high=%s", NUMBER(first[i]), NUMBER(low[i]), NUMBER(high[i]));
        OHP_EACH_PARAM(param, &bank->law->kind) {
            size_t key = ohp_key_index(param);
            if (bank->varies[key]) fprintf(stream, " %s=%s", param->name, NUMBER(span.values[key][i]));
        }
        fputc('\n', stream);
    }
}

/* A source with a limit follows a staircase on a node of its own, and gives way steeply past the limit. */
static void print_source(FILE *stream, const ohp_circuit_config *c, const circuit_scales *scales, size_t k,
                         unsigned node, const double *inputs, size_t stride, size_t steps, size_t delay) {
    const ohp_drive_config *drive = &c->drive;
    double dt = ohp_circuit_dt(c);
    double limit = ohp_drive_compliance(drive), slope = scales->asked / (OVERSHOOT * limit);
    if (ohp_drive_is_plain(drive))
        fprintf(stream, "vinput%zu n%u 0 pwl(\n+ 0 0\n", k, node);
    else if (drive->mode == OHP_BY_VOLTAGE)
        fprintf(stream,
                "vmeter%zu given%zu n%u 0\nbinput%zu given%zu 0 v = v(asked%zu) - %g*(i(vmeter%zu) - "
                "min(max(i(vmeter%zu), -%s), %s))\n",
                k, k, node, k, k, k, slope, k, k, NUMBER(limit), NUMBER(limit));
    else
        fprintf(stream, "binput%zu 0 n%u i = v(asked%zu) - %g*(v(n%u) - min(max(v(n%u), -%s), %s))\n", k, node,
                k, slope, node, node, NUMBER(limit), NUMBER(limit));
    if (!ohp_drive_is_plain(drive)) fprintf(stream, "vinput%zu asked%zu 0 pwl(\n+ 0 0\n", k, k);
    for (size_t t = 0; t < steps; t++) {
        ohp_digits value = ohp_shortest(ohp_drive_asks(drive, k, t < delay ? 0 : inputs[(t - delay) * stride]));
        fprintf(stream, "+ %.15g %s %.15g %s\n", ((double)t + EDGE) * dt, value.text, (double)(t + 1) * dt,
                value.text);
    }
    fputs("+ )\n", stream);
}

static void print_capacitors(FILE *stream, const ohp_branches *b) {
    const ohp_network *network = &b->circuit->network;
    for (size_t e = 0; b->circuit->edge_capacitors && e < network->edge_count; e++)
        if (b->farads[e] > 0)
            fprintf(stream, "cedge%zu n%u n%u %s\n", e, (unsigned)network->edges[e].from,
                    (unsigned)network->edges[e].to, NUMBER(b->farads[e]));
    for (size_t node = 0; b->circuit->node_capacitors && node < network->nodes; node++)
        if (b->farads[b->edge_charges + node] > 0)
            fprintf(stream, "cnode%zu n%zu 0 %s\n", node, node, NUMBER(b->farads[b->edge_charges + node]));
}

static void print_terminals(FILE *stream, const ohp_batch *batch, const circuit_scales *scales,
                            const double *inputs, size_t steps) {
    const ohp_circuit_config *c = batch->members->config;
    const ohp_circuit *circuit = batch->structure->own;
    size_t channels = batch->structure->setup.inputs;
    for (size_t t = 0; t < circuit->terminal_count; t++) {
        unsigned node = circuit->contacts ? (unsigned)(circuit->network.nodes + t) : circuit->terminals[t];
        if (circuit->contacts)
            fprintf(stream, "rcontact%zu n%u n%u %s\n", t, node, (unsigned)circuit->terminals[t],
                    NUMBER(c->contact_resistance));
        if (t < circuit->inputs)
            print_source(stream, c, scales, t, node, inputs + t % channels, channels, steps,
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

static circuit_scales find_scales(const ohp_batch *batch, const double *inputs, size_t steps) {
    const ohp_drive_config *drive = &((const ohp_circuit_config *)batch->members->config)->drive;
    const ohp_bank *bank = &ohp_circuit_solver(batch)->bank;
    size_t channels = batch->structure->setup.inputs;
    double asked = 0, limit = ohp_drive_compliance(drive);
    for (size_t k = 0; k < batch->structure->inputs; k++)
        for (size_t t = 0; t < steps; t++)
            asked = fmax(asked, fabs(ohp_drive_asks(drive, k, inputs[t * channels + k % channels])));
    asked = asked > 0 ? asked : 1;
    ohp_extent g = ohp_bank_extent(bank, 0);
    bool by_voltage = drive->mode == OHP_BY_VOLTAGE;
    double volts = fmin(by_voltage ? asked : limit, (by_voltage ? limit : asked) / g.greatest);
    return (circuit_scales){.asked = asked,
                            .volts = volts,
                            .amperes = volts * g.greatest,
                            .siemens = g.least,
                            .state = bank->law->in_log_odds || g.range == 0 ? 1 : g.range};
}

ohp_status ohp_print_spice(FILE *stream, const ohp_batch *batch, const double *inputs, size_t steps,
                           ohp_error *error) {
    OHP_TRY(check_exportable(batch, error));
    const ohp_circuit *circuit = batch->structure->own;
    const ohp_bank *bank = &ohp_circuit_solver(batch)->bank;
    double dt = bank->dt;
    fputs("Ohmpond circuit\n", stream);
    circuit_scales scales = find_scales(batch, inputs, steps);
    print_law(stream, bank, &scales);
    print_devices(stream, &circuit->network, bank);
    print_capacitors(stream, &ohp_circuit_solver(batch)->branches);
    for (size_t node = 0; node < circuit->network.nodes; node++)
        if (circuit->is_floating[node]) fprintf(stream, "rfloating%zu n%zu 0 1\n", node, node);
    print_terminals(stream, batch, &scales, inputs, steps);
    size_t printed = circuit->probed ? batch->structure->features : circuit->network.nodes;
    /* Capacitors need finer steps, and small ones a method that does not ring. ngspice also keeps a step below
     * about sqrt(current / abstol) seconds, so long samples need a lower abstol. */
    bool fine = circuit->edge_capacitors || circuit->node_capacitors;
    fprintf(stream, ".options interp nopage noinit %s vntol=%.3g abstol=%.3g chgtol=%.3g pivtol=%.3g\n",
            fine ? "reltol=1e-6 trtol=1 method=gear" : "reltol=1e-5", 1e-6 * scales.volts,
            scales.amperes * ohp_clamp(1e-9 / (dt * dt), 1e-15, 1e-9), 1e-6 * scales.amperes * dt,
            fmin(1e-13, 1e-6 * scales.siemens));
    fprintf(stream, ".width out=%zu\n.tran %.15g %.15g 0 %.15g\n.print tran", 16 * (printed + 3), dt,
            (double)steps * dt, dt / 10);
    for (size_t i = 0; i < printed; i++)
        fprintf(stream, "%s v(n%zu)", i % 10 == 9 ? "\n+" : "", circuit->probed ? circuit->probed[i] : i);
    fputs("\n.end\n", stream);
    return OHP_OK;
}
