/* The file repeats the kernels' arithmetic operation for operation, tanh included. A lightly penalised readout
 * multiplies the rounding of its states a million times, so anything less would not match. */
#include "model/file.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "io/text.h"
#include "model/summary.h"
#include "reservoir/esn/esn.h"

static const char INTERFACE[] =
    " *\n"
    " *     static ohmpond_state state;\n"
    " *     ohmpond_reset(&state);\n"
    " *     ohmpond_step(&state, input, output);   once a sample; it predicts OHMPOND_HORIZON samples ahead\n"
    " *\n"
    " * It is C99, never allocates, and needs only <math.h>. Do not compile it with -ffast-math. Define "
    "OHMPOND_HEADER before\n"
    " * including it to get just the declarations, or OHMPOND_MAIN for a program that filters rows of numbers. "
    "*/\n"
    "#include <math.h>\n#include <stdint.h>\n\n";

static const char DECLARATIONS[] =
    "\ntypedef struct {\n"
    "    double x[OHMPOND_UNITS], next[OHMPOND_UNITS], lags[OHMPOND_LAGGED + 1], fed[OHMPOND_OUTPUTS];\n"
    "    int started;\n"
    "} ohmpond_state;\n\n"
    "void ohmpond_reset(ohmpond_state *state);\n"
    "void ohmpond_step(ohmpond_state *state, const double *input, double *output);\n\n"
    "#ifndef OHMPOND_HEADER\n";

static const char EXPONENTIAL[] =
    "\n/* exp(y) = scale (even + odd) / (even - odd) */\n"
    "static double split_exp(double y, double limit, double *even, double *odd) {\n"
    "    const double shift = 0x1.8p52 + 1023;\n"
    "    y = fmin(fmax(y, -limit), limit);\n"
    "    double k = fma(y, 1.4426950408889634, shift) - shift;\n"
    "    double r = fma(k, -0x1.a39ef35793c76p-33, fma(k, -0x1.62e42feep-1, y)), z = fma(r, r, 0);\n"
    "    *even = fma(fma(z + 840, z, 75600), z, 665280);\n"
    "    *odd = fma(r, fma(fma(z, 42, 10080), z, 332640), 0);\n"
    "    return ldexp(1, (int)k);\n"
    "}\n";

static const char *const ACTIVATIONS[] = {
    [OHP_TANH] =
        "    double even, odd, scale = split_exp(x + x, 80, &even, &odd), less = scale - 1, more = scale + 1;\n"
        "    return fma(less, even, more * odd) / fma(more, even, less * odd); /* tanh */\n",
    [OHP_SIGMOID] =
        "    double even, odd, scale = split_exp(-x, 680, &even, &odd);\n"
        "    return (even - odd) / fma(scale, even + odd, even - odd); /* the logistic function */\n",
    [OHP_LINEAR] = "    return x;\n"};

static const char FUNCTIONS[] =
    "\nvoid ohmpond_reset(ohmpond_state *state) {\n"
    "    for (long i = 0; i < OHMPOND_UNITS; i++) state->x[i] = initial[i];\n"
    "    for (long k = 0; k < OHMPOND_OUTPUTS; k++) state->fed[k] = 0;\n"
    "    state->started = 0;\n"
    "}\n\n"
    "void ohmpond_step(ohmpond_state *state, const double *input, double *output) {\n"
    "    double u[OHMPOND_CHANNELS];\n"
    "    for (long k = 0; k < OHMPOND_CHANNELS; k++)\n"
    "        u[k] = k < OHMPOND_INPUTS ? (input[k] - mean[k]) / deviation[k] : feedback * state->fed[k - "
    "OHMPOND_INPUTS];\n"
    "    for (long i = OHMPOND_LAGGED; i-- > 0;)\n"
    "        state->lags[i] = i >= OHMPOND_INPUTS && state->started ? state->lags[i - OHMPOND_INPUTS] : u[i % "
    "OHMPOND_INPUTS];\n"
    "    state->started = 1;\n"
    "    for (long i = 0; i < OHMPOND_UNITS; i++) {\n"
    "        double linked = 0, driven = 0;\n"
    "        for (uint32_t j = first_link[i]; j < first_link[i + 1]; j++) linked = fma(links[j], "
    "state->x[sources[j]], linked);\n"
    "        for (long k = 0; k < OHMPOND_CHANNELS; k++) driven = fma(input_weights[i * OHMPOND_CHANNELS + k], "
    "u[k], driven);\n"
    "        double fired = activate(fma(gain, linked, fma(input_gain, driven, bias_gain * bias[i])));\n"
    "        state->next[i] = fma(leak, fired, (1 - leak) * state->x[i]);\n"
    "    }\n"
    "    for (long i = 0; i < OHMPOND_UNITS; i++) state->x[i] = state->next[i];\n"
    "    for (long k = 0; k < OHMPOND_OUTPUTS; k++) {\n"
    "        const double *w = readout + k * (1 + OHMPOND_LAGGED + OHMPOND_SENSED);\n"
    "        double y = *w++;\n"
    "        for (long i = 0; i < OHMPOND_LAGGED; i++) y = fma(state->lags[i], *w++, y);\n"
    "        for (long i = 0; i < OHMPOND_SENSED; i++) y = fma(state->x[sensed[i]], *w++, y);\n"
    "        state->fed[k] = y;\n"
    "        output[k] = fma(deviation[OHMPOND_INPUTS + k], y, mean[OHMPOND_INPUTS + k]);\n"
    "    }\n"
    "}\n\n"
    "#ifdef OHMPOND_MAIN\n#include <stdio.h>\n\n"
    "int main(void) {\n"
    "    static ohmpond_state state;\n"
    "    double input[OHMPOND_INPUTS], output[OHMPOND_OUTPUTS];\n"
    "    for (ohmpond_reset(&state);;) {\n"
    "        for (long k = 0; k < OHMPOND_INPUTS; k++)\n"
    "            if (scanf(\"%lf%*[,]\", &input[k]) != 1) return k > 0 || !feof(stdin);\n"
    "        ohmpond_step(&state, input, output);\n"
    "        for (long k = 0; k < OHMPOND_OUTPUTS; k++) printf(\"%.17g%c\", output[k], k + 1 < OHMPOND_OUTPUTS "
    "? ',' : '\\n');\n"
    "    }\n"
    "}\n#endif\n#endif\n";

/* Whether the exported C reproduces this key. Keys are listed, so a new one is refused until
 * it is supported. */
static bool is_reproduced(const ohp_model *model, const char *key) {
    const ohp_esn_config *c = model->config->reservoir.config;
    for (const char *const *known =
             OHP_WORDS("units", "topology", "weights", "spectral_radius", "weight_scale", "input_weights",
                       "input_scaling", "input_fraction", "bias_weights", "bias_scaling", "readout_fraction",
                       "activation", "initial_state", "cycles", "loops", "conservative", "leak_rate");
         *known; known++)
        if (strcmp(*known, key) == 0) return true;
    if (ohp_param_find(c->topology.kind, key)) return true;
    const char *block_end = strchr(key, '.'); /* noise that acts only in training is over */
    OHP_SCRATCH(scratch);
    return block_end && strstr(model->binding.setting,
                               ohp_format(&scratch, "reservoir.%.*s_noise.during: train\n",
                                          (int)ohp_min((size_t)(block_end - key), strcspn(key, "_")), key));
}

static ohp_status check_exportable(const ohp_model *model, ohp_error *error) {
    const char *kind = model->config->reservoir.kind->name, *prefix = "reservoir.";
    if (strcmp(kind, "esn") != 0)
        return ohp_fail(error, OHP_BAD_INPUT, "only an esn can be exported as C, and this is a `%s`", kind);
    if (model->config->pooling != OHP_UNSET)
        return ohp_fail(error, OHP_BAD_INPUT, "a model with `pooling` cannot be exported as C");
    if (model->series_scales)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "a model with `scale_series` cannot be exported as C; fit it with scale_series=0");
    for (const char *line = model->binding.setting; *line; line += strcspn(line, "\n") + 1) {
        char key[128];
        if (strncmp(line, prefix, strlen(prefix)) != 0) continue;
        snprintf(key, sizeof key, "%.*s", (int)(strcspn(line, ":") - strlen(prefix)), line + strlen(prefix));
        if (!is_reproduced(model, key))
            return ohp_fail(error, OHP_BAD_INPUT,
                            "exported C cannot reproduce reservoir.%s; fit a model without it", key);
    }
    return OHP_OK;
}

/* Arrays are printed one number at a time. */
typedef struct {
    FILE *stream;
    size_t column;
} array_printer;

static void open_array(array_printer *s, const char *type, const char *name) {
    fprintf(s->stream, "static const %s %s[] = {", type, name);
    s->column = SIZE_MAX / 2;
}

static void put(array_printer *s, double value) {
    if (s->column > 80) s->column = (size_t)fprintf(s->stream, "\n   ");
    s->column += (size_t)fprintf(s->stream, " %s,", ohp_shortest(value).text);
}

static void close_array(array_printer *s) { fputs(s->column == SIZE_MAX / 2 ? "0};\n" : "\n};\n", s->stream); }

#define PRINT_ARRAY(type, name, count, value)                                                                  \
    do {                                                                                                       \
        open_array(&s, type, name);                                                                            \
        for (size_t i = 0; i < (count); i++) put(&s, (double)(value));                                         \
        close_array(&s);                                                                                       \
    } while (0)

/* The kernels add a node's links in the order of their own numbers for the sources. */
static size_t *order_links(ohp_arena *arena, const ohp_net *net) {
    const ohp_sparse *matrix = &net->matrix;
    size_t *order = OHP_NEW(arena, size_t, ohp_sparse_links(matrix));
    for (size_t row = 0; order && row < matrix->nodes; row++) {
        for (size_t k = matrix->start[row]; k < matrix->start[row + 1]; k++) {
            size_t place = k;
            for (; place > matrix->start[row] &&
                   net->position[matrix->sources[order[place - 1]]] > net->position[matrix->sources[k]];
                 place--)
                order[place] = order[place - 1];
            order[place] = k;
        }
    }
    return order;
}

static void print_arrays(FILE *stream, const ohp_model *m, const size_t *order, const double *initial) {
    const ohp_net *net = m->structure.own;
    const ohp_sparse *matrix = &net->matrix;
    size_t units = matrix->nodes, signals = m->signals.inputs + m->signals.targets,
           features = m->trainer.qr.features;
    const char *index = units <= UINT16_MAX ? "uint16_t" : "uint32_t";
    array_printer s = {.stream = stream};
    PRINT_ARRAY("double", "mean", signals, m->signals.mean[i]);
    PRINT_ARRAY("double", "deviation", signals, m->signals.deviation[i]);
    PRINT_ARRAY("uint32_t", "first_link", units + 1, matrix->start[i]);
    PRINT_ARRAY(index, "sources", ohp_sparse_links(matrix), matrix->sources[order[i]]);
    PRINT_ARRAY("double", "links", ohp_sparse_links(matrix), matrix->weights[order[i]]);
    PRINT_ARRAY(
        "double", "input_weights", units * m->trainer.channels,
        net->input_weights[i % m->trainer.channels * net->padded + net->position[i / m->trainer.channels]]);
    PRINT_ARRAY("double", "bias", units, net->bias[net->position[i]]);
    PRINT_ARRAY("double", "initial", units, initial[net->position[i]]);
    PRINT_ARRAY(index, "sensed", m->structure.features, net->sensed_nodes[i]);
    PRINT_ARRAY("double", "readout", features * m->signals.targets,
                m->learner->weights[i % features * ohp_padded_targets(&m->trainer.qr) + i / features]);
}

/* Only characters that cannot end a comment or continue a line are kept. */
static void print_names(FILE *stream, const ohp_model *model, const char *heading, size_t first, size_t count) {
    fprintf(stream, " * %s:", heading);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : " ", stream);
        for (const char *c = ohp_model_name(model, first + i); *c; c++)
            fputc(*c < ' ' || *c > '~' || strchr("*\\?", *c) ? '_' : *c, stream);
    }
    fputc('\n', stream);
}

ohp_status ohp_print_c(FILE *stream, const void *model, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_model *m = model;
    const ohp_choice *reservoir = &m->config->reservoir;
    const ohp_esn_config *c = reservoir->config;
    const ohp_net *net = m->structure.own;
    ohp_batch rest;
    OHP_TRY(check_exportable(m, error));
    OHP_TRY(ohp_batch_start(&scratch, &m->structure, reservoir, 1, &rest, error));
    const size_t *order = order_links(&scratch, net);
    OHP_TRY(ohp_arena_check(&scratch, error));
    fputs("/* An echo state network, trained and exported by Ohmpond " OHP_VERSION ".\n", stream);
    print_names(stream, m, "Inputs", 0, m->signals.inputs);
    print_names(stream, m, "Outputs", m->signals.inputs, m->signals.targets);
    fprintf(stream,
            "%s#define OHMPOND_INPUTS %zu\n#define OHMPOND_OUTPUTS %zu\n#define OHMPOND_HORIZON %zu\n#define "
            "OHMPOND_UNITS %zu\n"
            "#define OHMPOND_SENSED %zu\n#define OHMPOND_CHANNELS %zu /* the inputs, then any outputs that are "
            "fed back */\n"
            "#define OHMPOND_LAGGED %zu /* recent input values that the readout sees */\n%s",
            INTERFACE, m->signals.inputs, m->signals.targets, m->horizon, net->matrix.nodes,
            m->structure.features, m->trainer.channels, m->trainer.seen, DECLARATIONS);
    fprintf(stream,
            "static const double gain = %.17g, input_gain = %.17g, bias_gain = %.17g;\nstatic const double "
            "leak = %.17g, feedback = %.17g;\n",
            ohp_esn_gain(c, net), c->input_scaling, ohp_esn_bias_gain(c),
            ((const ohp_reservoir_config *)reservoir->common)->leak_rate, m->config->feedback.scaling);
    print_arrays(stream, m, order, ohp_esn_variables(&rest, 0).values);
    fprintf(stream, "%s\nstatic double activate(double x) {\n%s}\n%s",
            c->activation == OHP_LINEAR ? "" : EXPONENTIAL, ACTIVATIONS[c->activation], FUNCTIONS);
    return OHP_OK;
}
