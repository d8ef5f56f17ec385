#include "reservoir/composite/graph.h"

#include <math.h>
#include <string.h>

typedef ohp_composite_config config;
typedef ohp_part_link link;
typedef ohp_part part;
typedef ohp_graph graph;

static ohp_status find_part(const config *c, const graph *g, const char *text, size_t length, uint32_t *index,
                            ohp_error *error) {
    for (; length && *text == ' '; length--) text++;
    while (length && text[length - 1] == ' ') length--;
    for (*index = 0; *index <= g->count; ++*index) {
        const char *name = *index < g->count ? g->parts[*index].name : "input";
        if (strlen(name) == length && strncmp(name, text, length) == 0) return OHP_OK;
    }
    return ohp_blame(error, &c->links, "'%.*s' is neither `input` nor a part, such as %s", (int)length, text,
                     g->parts->name);
}

static ohp_status read_links(const config *c, const graph *g, link *links, size_t *count, ohp_error *error) {
    for (; *count < c->links.count; ++*count) {
        const char *text = c->links.texts[*count], *arrow = strstr(text, "->");
        link *l = &links[*count];
        if (!arrow) return ohp_blame(error, &c->links, "'%s' is not FROM -> TO", text);
        OHP_TRY(find_part(c, g, text, (size_t)(arrow - text), &l->from, error));
        OHP_TRY(find_part(c, g, arrow + 2, strlen(arrow + 2), &l->to, error));
        if (l->to == g->count) return ohp_blame(error, &c->links, "'%s' leads into the input", text);
        l->delayed = l->from >= l->to;
    }
    return OHP_OK;
}

static size_t arrange_links(const config *c, uint32_t parts, ohp_seed seed, uint64_t *drawn, link *links) {
    ohp_random random = ohp_random_stream(seed, "links between parts");
    size_t count = 0, sources = c->arrangement == OHP_RECURRENT ? ohp_min((size_t)c->sources, parts) : 0;
    for (uint32_t to = 0; to < parts; to++) {
        links[count++] = (link){.from = c->arrangement == OHP_SERIES && to > 0 ? to - 1 : parts, .to = to};
        ohp_random_subset(&random, parts, sources, drawn);
        for (size_t i = 0; i < sources; i++)
            links[count++] = (link){.from = (uint32_t)drawn[i], .to = to, .delayed = true};
    }
    return count;
}

static ohp_status connect(ohp_arena *arena, const config *c, ohp_seed seed, graph *g, ohp_error *error) {
    size_t room = c->links.count + g->count * (1 + (size_t)c->sources), count = 0;
    link *links = OHP_NEW(arena, link, room), *sorted = OHP_NEW(arena, link, room);
    uint64_t *drawn = OHP_NEW(arena, uint64_t, (size_t)c->sources);
    OHP_TRY(ohp_arena_check(arena, error));
    if (c->links.count)
        OHP_TRY(read_links(c, g, links, &count, error));
    else
        count = arrange_links(c, (uint32_t)g->count, seed, drawn, links);
    for (size_t i = 0; i < g->count; i++) {
        part *p = &g->parts[i];
        p->links = sorted;
        for (const link *l = links; l < links + count; l++) {
            g->delays |= l->delayed;
            if (l->to == i && l->from == g->count) p->fed = true;
            if (l->to == i && l->from < g->count) sorted[p->link_count++] = *l;
        }
        sorted += p->link_count;
        if (!p->fed && !p->link_count)
            return ohp_blame(error, &c->links, "nothing leads into the part '%s'", p->name);
    }
    return OHP_OK;
}

static ohp_setup setup_of(const ohp_structure *whole, size_t index, const part *p, size_t channels) {
    ohp_setup setup = whole->setup;
    setup.seed.part = setup.seed.part * (OHP_MOST_PARTS + 1) + index + 1;
    setup.inputs = (p->fed ? whole->inputs : 0) + (p->link_count ? channels : 0);
    if (setup.archive.arena)
        setup.archive = ohp_archive_within(&setup.archive, ohp_format(setup.archive.arena, "part%zu", index));
    return setup;
}

/* Uniform weights with variance 1 / source_features, so that a mix is about as large as one of its sources. */
static ohp_status draw_mix(ohp_arena *arena, const graph *g, size_t channels, part *p, ohp_error *error) {
    for (size_t i = 0; i < p->link_count; i++)
        p->source_features += g->parts[p->links[i].from].structure.features;
    p->mix = OHP_NEW(arena, double, channels * p->source_features);
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_random random = ohp_random_stream(p->structure.setup.seed, "mix");
    for (size_t i = 0; i < channels * p->source_features; i++)
        p->mix[i] = ohp_random_between(&random, -1, 1) * sqrt(3 / (double)p->source_features);
    return ohp_archive_values(&p->structure.setup.archive, "mix", p->mix, NULL, channels * p->source_features,
                              error);
}

/* Adds what is known of a part to the whole. The whole's taps come to cover every past input that any part
 * gets, so that the controls can be given the same. */
static void include_part(ohp_structure *whole, const ohp_structure *own) {
    size_t outer = (size_t)((whole->common->input_delay.taps - 1) * whole->common->input_delay.stride);
    size_t span = (whole->taps - 1) * whole->tap_stride, inner = (own->taps - 1) * own->tap_stride;
    if (inner) whole->tap_stride = !span || whole->tap_stride == own->tap_stride ? own->tap_stride : 1;
    whole->taps = ohp_max(span, outer + inner) / whole->tap_stride + 1;
    whole->most_parts = ohp_max(whole->most_parts, own->most_parts);
    whole->has_devices |= own->has_devices;
    whole->fault_step = ohp_min(whole->fault_step, own->fault_step);
}

/* Parts may sense different things, such as volts and amperes. */
static ohp_status list_units(ohp_arena *arena, const graph *g, ohp_structure *whole, ohp_error *error) {
    bool *starts = OHP_NEW(arena, bool, g->features);
    OHP_TRY(ohp_arena_check(arena, error));
    for (const part *p = g->parts; p < g->parts + g->count; p++)
        for (size_t i = 0; i < p->structure.features; i++)
            starts[p->first + i] = !i || (p->structure.starts_unit && p->structure.starts_unit[i]);
    whole->starts_unit = starts + g->skipped;
    return OHP_OK;
}

ohp_status ohp_composite_build(ohp_arena *arena, const void *values, ohp_structure *structure,
                               ohp_error *error) {
    const config *c = values;
    size_t count = c->parts.count * (size_t)c->copies;
    graph *g = OHP_KEEP(arena, (graph){.count = count, .parts = OHP_NEW(arena, part, count)});
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < count; i++) {
        const char *name = c->parts.names[i % c->parts.count];
        g->parts[i].name = c->copies > 1 ? ohp_format(arena, "%s%zu", name, i / c->parts.count + 1)
                                         : ohp_format(arena, "%s", name);
    }
    OHP_TRY(connect(arena, c, structure->setup.seed, g, error));
    for (size_t i = 0; i < count; i++) {
        part *p = &g->parts[i];
        ohp_setup setup = setup_of(structure, i, p, (size_t)c->channels);
        OHP_TRY(
            ohp_structure_build(arena, &c->parts.choices[i % c->parts.count], &setup, &p->structure, error));
        include_part(structure, &p->structure);
        p->first = g->features;
        g->features += p->structure.features;
    }
    for (size_t i = 0; i < count; i++) OHP_TRY(draw_mix(arena, g, (size_t)c->channels, &g->parts[i], error));
    g->skipped = c->sense == OHP_LAST_PART ? g->parts[count - 1].first : 0;
    structure->is_bounded = true;
    for (size_t i = c->sense == OHP_LAST_PART ? count - 1 : 0; i < count; i++)
        structure->is_bounded &= g->parts[i].structure.is_bounded;
    structure->own = g;
    OHP_TRY(list_units(arena, g, structure, error));
    structure->features = g->features - g->skipped;
    return ohp_structure_admit(structure, structure->features, error);
}
