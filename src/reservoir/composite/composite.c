/* A composite's keys and its step. */
#include <string.h>

#include "reservoir/composite/graph.h"
#include "reservoir/state_vector.h"

typedef ohp_composite_config config;
typedef ohp_part_link link;
typedef ohp_part part;
typedef ohp_graph graph;

typedef struct {
    ohp_batch *batches;
    double *now, *before; /* all the parts' features */
    ohp_lanes gain;
    ohp_state_vector vector;
} composite_state;

static void list_memory(ohp_batch *batch, size_t member, ohp_state_copy *copy) {
    const graph *g = batch->structure->own;
    const composite_state *r = batch->own;
    for (size_t i = 0; i < g->count; i++)
        ohp_copy_variables(copy, g->parts[i].structure.kind->variables(&r->batches[i], member));
    ohp_copy_variables(
        copy, (ohp_variables){.values = r->now + member, .count = g->delays ? g->features : 0, .range = 2});
}

static ohp_status start(ohp_arena *arena, ohp_batch *batch, ohp_error *error) {
    const graph *g = batch->structure->own;
    const ohp_batch *live = batch->structure->setup.frozen_from;
    size_t size = g->features * batch->width + OHP_STRIP;
    composite_state fresh = {.batches = OHP_NEW(arena, ohp_batch, g->count),
                             .now = OHP_NEW(arena, double, size),
                             .before = OHP_NEW(arena, double, size)};
    ohp_structure *structures = OHP_NEW(arena, ohp_structure, g->count);
    composite_state *r = batch->own = OHP_KEEP(arena, fresh);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < g->count; i++) {
        ohp_choice members[OHP_MOST_LANES];
        for (size_t m = 0; m < batch->width; m++) {
            const config *c = batch->members[m].config;
            members[m] = c->parts.choices[i % c->parts.count];
            ohp_lanes_set(&r->gain, batch->width, m, c->gain);
        }
        structures[i] = g->parts[i].structure;
        structures[i].setup.averages_devices = batch->structure->setup.averages_devices;
        structures[i].setup.frozen_from = live ? &((const composite_state *)live->own)->batches[i] : NULL;
        structures[i].setup.progress = batch->structure->setup.progress;
        structures[i].setup.pool = batch->structure->setup.pool;
        OHP_TRY(ohp_batch_start(arena, &structures[i], members, batch->count, &r->batches[i], error));
    }
    return ohp_state_vector_start(arena, batch, list_memory, &r->vector, error);
}

static void mix_sources(const ohp_batch *batch, const part *p, double *mixed) {
    const graph *g = batch->structure->own;
    const composite_state *r = batch->own;
    size_t width = batch->width, channels = (size_t)((const config *)batch->members->config)->channels;
    const double *weights = p->mix;
    for (size_t channel = 0; channel < channels; channel++, mixed += width) {
        double sums[OHP_MOST_LANES] = {0};
        for (const link *l = p->links; l < p->links + p->link_count; l++) {
            const part *source = &g->parts[l->from];
            batch->kernels->weigh(weights, (l->delayed ? r->before : r->now) + source->first * width,
                                  source->structure.features, sums);
            weights += source->structure.features;
        }
        for (size_t m = 0; m < width; m++) mixed[m] = r->gain.lane[m] * sums[m];
    }
}

static ohp_status step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error) {
    const graph *g = batch->structure->own;
    composite_state *r = batch->own;
    size_t width = batch->width;
    ohp_state_vector_scatter(&r->vector, batch, list_memory);
    if (g->delays) memcpy(r->before, r->now, g->features * width * sizeof *r->now);
    for (size_t i = 0; i < g->count; i++) {
        const part *p = &g->parts[i];
        size_t given = p->fed ? batch->structure->inputs * width : 0;
        ohp_reading reading;
        memcpy(r->batches[i].input, batch->input, given * sizeof *batch->input);
        if (p->link_count) mix_sources(batch, p, r->batches[i].input + given);
        r->batches[i].parts = batch->parts;
        OHP_TRY(ohp_batch_step(&r->batches[i], phase, &reading, error));
        batch->kernels->pick(reading.values, reading.sensed, p->structure.features, r->now + p->first * width);
    }
    *values = r->now + g->skipped * width;
    return OHP_OK;
}

static ohp_variables variables(ohp_batch *batch, size_t member) {
    return ohp_state_vector_gather(&((composite_state *)batch->own)->vector, batch, member, list_memory);
}

static const char *name_feature(ohp_arena *arena, const ohp_structure *structure, size_t feature) {
    const graph *g = structure->own;
    const part *p = g->parts + g->count - 1;
    while (p->first > feature + g->skipped) p--;
    return ohp_format(arena, "%s.%s", p->name,
                      p->structure.kind->name_feature(arena, &p->structure, feature + g->skipped - p->first));
}

static void print_links(FILE *stream, const ohp_batch *batch) {
    const graph *g = batch->structure->own;
    fputs("from_part,to_part,delay\n", stream);
    for (size_t i = 0; i < g->count; i++)
        for (const link *l = g->parts[i].links; l < g->parts[i].links + g->parts[i].link_count; l++)
            fprintf(stream, "%u,%zu,%d\n", (unsigned)l->from, i, l->delayed);
}

/* An additive metric is the sum over the parts, and any other is their mean. */
static void report(const ohp_batch *batch, size_t member, ohp_outcome *outcome) {
    const graph *g = batch->structure->own;
    ohp_outcome parts = {.arena = outcome->arena};
    for (size_t i = 0; i < g->count; i++)
        ohp_batch_report(&((const composite_state *)batch->own)->batches[i], member, &parts);
    for (ohp_score *score = parts.scores; score; score = score->next) {
        double total = score->value, count = 1;
        for (ohp_score *last = score; last->next;) {
            bool same = strcmp(last->next->metric.name, score->metric.name) == 0;
            total += same ? last->next->value : 0;
            count += same;
            if (same)
                last->next = last->next->next;
            else
                last = last->next;
        }
        ohp_outcome_score(outcome, score->metric, score->metric.additive ? total : total / count);
    }
}

static void branch_noise(ohp_batch *batch, uint64_t sequence) {
    const graph *g = batch->structure->own;
    for (size_t i = 0; i < g->count; i++)
        ohp_batch_branch_noise(&((composite_state *)batch->own)->batches[i], sequence);
}

static ohp_status archive(ohp_batch *batch, const ohp_archive *whole, ohp_error *error) {
    const graph *g = batch->structure->own;
    composite_state *r = batch->own;
    ohp_state_vector_scatter(&r->vector, batch, list_memory); /* or the next step would undo a load */
    for (size_t i = 0; i < g->count && whole->arena; i++) {
        ohp_archive own = ohp_archive_within(whole, ohp_format(whole->arena, "part%zu", i));
        OHP_TRY(ohp_batch_archive(&r->batches[i], &own, error));
    }
    return ohp_archive_values(whole, "sensed", r->now, NULL, g->features, error);
}

static ohp_status check(const void *values, ohp_error *error) {
    const config *c = values;
    if (c->parts.count * (size_t)c->copies > OHP_MOST_PARTS)
        return ohp_blame(error, &c->copies, "a composite has at most %d parts", OHP_MOST_PARTS);
    if (c->links.count && c->arrangement != OHP_UNSET)
        return ohp_blame(error, &c->links, "give either these or an arrangement");
    return OHP_OK;
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, parts), .type = OHP_KIND, .fallback = "esn",
     .help = "Names, each with a reservoir block. They step in this order.", .flags = OHP_LIST,
     .family = &ohp_reservoirs},
    {OHP_KEY(config, copies), .type = OHP_INTEGER, .fallback = "1",
     .help = "Repeats the parts, each time with fresh random draws, as NAME1, NAME2 and so on.", .min = 1,
     .max = OHP_MOST_PARTS},
    {OHP_KEY(config, arrangement), .type = OHP_WORD,
     .help = "Each part gets the input (the default); or the first does, and each feeds the next; or each gets "
             "the input and, a sample late, hears some parts at random.",
     .words = OHP_WORDS("parallel", "series", "recurrent")},
    {OHP_KEY(config, links), .type = OHP_TEXT,
     .help =
         "Any graph, as in [input -> a, a -> b, b -> a]. A link that does not run to a later part is a sample "
         "late.",
     .flags = OHP_LIST},
    {OHP_KEY(config, sources), .type = OHP_INTEGER, .fallback = "2",
     .help = "How many parts each one hears, when recurrent.", .min = 1, .max = 100,
     .needs = OHP_WORDS("arrangement")},
    {OHP_KEY(config, channels), .type = OHP_INTEGER, .fallback = "1",
     .help = "How many random mixes of its sources' states a part gets, after any inputs.", .min = 1,
     .max = 10000},
    {OHP_KEY(config, gain), .type = OHP_REAL, .fallback = "1", .help = "Multiplies those mixes.",
     .flags = OHP_PER_MEMBER},
    {OHP_KEY(config, sense), .type = OHP_WORD, .fallback = "all", .help = "Which parts the readout sees.",
     .words = OHP_WORDS("all", "last")},
    {0},
};

static void list_tunable(const ohp_structure *structure, const ohp_choice *member, ohp_tunables list) {
    const config *c = member->config;
    const graph *g = structure->own;
    for (size_t i = 0; i < c->parts.count; i++) {
        ohp_tunables own = list;
        own.path = ohp_format(list.arena, "%s.parts.%s", list.path, c->parts.names[i]);
        ohp_list_tunable(&g->parts[i].structure, &c->parts.choices[i], own);
    }
    /* Copies are drawn afresh, so a default that holds for the first need not hold for the others. */
    for (ohp_tunable *t = *list.first; c->copies > 1 && t; t = t->next)
        if (strncmp(t->key, list.path, strlen(list.path)) == 0) t->value = NAN;
    if (c->links.count || c->arrangement == OHP_SERIES || c->arrangement == OHP_RECURRENT)
        ohp_add_tunable(list, "gain", c->gain, "{from: 0.1, to: 10, scale: log}");
}

const ohp_reservoir_kind ohp_composite = {
    .kind = {.name = "composite",
             .help = "Any reservoirs, joined in series, in parallel or in a graph with cycles.",
             .params = PARAMS,
             .size = sizeof(config),
             .check = check},
    .build = ohp_composite_build,
    .start = start,
    .step = step,
    .variables = variables,
    .name_feature = name_feature,
    .print_links = print_links,
    .report = report,
    .archive = archive,
    .list_tunable = list_tunable,
    .branch_noise = branch_noise,
    .is_filtered = true};
