#include "reservoir/nvar.h"

#include <math.h>

#include "reservoir/delay_line.h"

typedef ohp_nvar_config config;

/* Feature f is an earlier feature times a tap. The taps of a product are in ascending order, so that no product
 * appears twice. */
typedef struct {
    uint32_t earlier, tap;
} product;

typedef struct {
    const config *config;
    size_t taps; /* values that are multiplied */
    product *products;
} nvar_plan;

typedef struct {
    ohp_delay_line line;
    double *values;
} nvar_state;

/* C(values + degree, degree), less the empty product. */
double ohp_nvar_terms(size_t values, long degree) {
    double count = 1;
    for (long d = 1; d <= degree; d++) count = count * (double)(values + (size_t)d) / (double)d;
    return round(count) - 1;
}

static ohp_status build(ohp_arena *arena, const void *values, ohp_structure *structure, ohp_error *error) {
    const config *c = values;
    size_t taps = structure->inputs * (size_t)c->delays;
    size_t features = (size_t)fmin(ohp_nvar_terms(taps, c->degree), 1e15);
    OHP_TRY(ohp_blame_on(&c->degree, ohp_structure_admit(structure, features, error), error));
    nvar_plan p = {.config = c, .taps = taps, .products = OHP_NEW(arena, product, features)};
    structure->own = OHP_KEEP(arena, p);
    structure->features = features;
    OHP_TRY(ohp_arena_check(arena, error));
    for (uint32_t tap = 0; tap < taps; tap++) p.products[tap].tap = tap;
    for (size_t earlier = 0, f = taps; f < features; earlier++)
        for (uint32_t tap = p.products[earlier].tap; tap < taps; tap++)
            p.products[f++] = (product){.earlier = (uint32_t)earlier, .tap = tap};
    return OHP_OK;
}

static ohp_status start(ohp_arena *arena, ohp_batch *batch, ohp_error *error) {
    const config *c = batch->members->config;
    nvar_state r = {.line = ohp_delay_line_start(arena, batch->structure->inputs * batch->width,
                                                 (size_t)c->delays, (size_t)c->stride),
                    .values = OHP_NEW(arena, double, (batch->structure->features + OHP_STRIP) * batch->width)};
    batch->own = OHP_KEEP(arena, r);
    return ohp_arena_check(arena, error);
}

/* Features with the same earlier factor use consecutive taps, so each such group is one scalar times a
 * vector. A lone member rounds the group up to whole strips: the excess is overwritten next, or lands
 * in the padding. */
OHP_VECTORISED static void multiply_out(const nvar_plan *p, size_t features, size_t width, double *values) {
    typedef double strip __attribute__((vector_size(OHP_STRIP * sizeof(double)), aligned(8), may_alias));
    for (size_t f = p->taps, length = 0; f < features; f += length) {
        const double *earlier = values + p->products[f].earlier * width,
                     *taps = values + p->products[f].tap * width;
        double *to = values + f * width;
        length = p->taps - p->products[f].tap;
        for (size_t i = 0; width == 1 && i < length; i += OHP_STRIP)
            *(strip *)(to + i) = *earlier * *(const strip *)(taps + i);
        for (size_t i = 0; width > 1 && i < length * width; i += width)
            for (size_t m = 0; m < width; m++) to[i + m] = earlier[m] * taps[i + m];
    }
}

static ohp_status step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error) {
    (void)phase, (void)error;
    nvar_state *r = batch->own;
    ohp_delay_line_step(&r->line, batch->input, r->values);
    multiply_out(batch->structure->own, batch->structure->features, batch->width, r->values);
    *values = r->values;
    return OHP_OK;
}

static ohp_variables variables(ohp_batch *batch, size_t member) {
    const ohp_delay_line *line = &((nvar_state *)batch->own)->line;
    return (ohp_variables){.values = line->kept + member, .count = line->count / batch->width, .range = 2};
}

/* Such as u0(t)*u1(t-2). */
static const char *name_feature(ohp_arena *arena, const ohp_structure *structure, size_t feature) {
    const nvar_plan *p = structure->own;
    product own = p->products[feature];
    size_t delay = own.tap / structure->inputs * (size_t)p->config->stride;
    return ohp_format(arena, "%s%su%zu(t%s)",
                      feature < p->taps ? "" : name_feature(arena, structure, own.earlier),
                      feature < p->taps ? "" : "*", own.tap % structure->inputs,
                      delay ? ohp_format(arena, "-%zu", delay) : "");
}

static void print_links(FILE *stream, const ohp_batch *batch) {
    (void)batch;
    fputs("from,to,weight\n", stream);
}

static ohp_status archive(ohp_batch *batch, const ohp_archive *to, ohp_error *error) {
    const ohp_delay_line *line = &((nvar_state *)batch->own)->line;
    return ohp_archive_values(to, "samples", line->kept, NULL, line->count, error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, delays), .type = OHP_INTEGER, .fallback = "2",
     .help = "How many samples of each input are used, the present one first.", .min = 1, .max = 1000},
    {OHP_KEY(config, stride), .type = OHP_INTEGER, .fallback = "1", .help = "The distance between them.",
     .min = 1, .max = 10000, .unit = "samples"},
    {OHP_KEY(config, degree), .type = OHP_INTEGER, .fallback = "2",
     .help = "The states are all products of up to this many of those values.", .min = 1, .max = 10},
    {0},
};

static void list_tunable(const ohp_structure *structure, const ohp_choice *member, ohp_tunables list) {
    (void)structure;
    const config *c = member->config;
    ohp_add_tunable(list, "delays", (double)c->delays, "{from: 1, to: 12, scale: log}");
    ohp_add_tunable(list, "stride", (double)c->stride, "{from: 1, to: 8, scale: log}");
    ohp_add_tunable(list, "degree", (double)c->degree, "[2, 3, 4]");
}

const ohp_reservoir_kind ohp_nvar = {
    .kind = {.name = "nvar",
             .help = "A next-generation reservoir: delayed inputs and their products.",
             .params = PARAMS,
             .size = sizeof(config)},
    .build = build,
    .start = start,
    .step = step,
    .variables = variables,
    .name_feature = name_feature,
    .print_links = print_links,
    .archive = archive,
    .list_tunable = list_tunable,
    .is_filtered = true};
