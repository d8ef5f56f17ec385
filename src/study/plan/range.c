#include "study/plan/range.h"

#include <math.h>
#include <stdlib.h>

#include "io/text.h"
#include "spec/bind.h"

static ohp_status check_scale(const ohp_range *r, ohp_error *error) {
    if (!r->scale || (r->from > 0 && r->to > 0)) return OHP_OK;
    return ohp_blame(error, &r->scale, "a logarithmic range needs ends above zero");
}

static ohp_status check_range(const void *config, ohp_error *error) {
    const ohp_range *r = config;
    if (isnan(r->step) == (r->count == OHP_UNSET))
        return ohp_blame(error, &r->step, "a range needs either a step or a count");
    if (r->scale && !isnan(r->step)) return ohp_blame(error, &r->step, "a logarithmic range needs a count");
    if (fabs(r->to - r->from) > OHP_MOST_CELLS * r->step)
        return ohp_blame(error, &r->step, "this makes over %d values, the limit", OHP_MOST_CELLS);
    return check_scale(r, error);
}

static ohp_status check_interval(const void *config, ohp_error *error) {
    const ohp_range *r = config;
    if (r->from == r->to) return ohp_blame(error, &r->to, "the ends are equal, so there is nothing to search");
    return check_scale(r, error);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(ohp_range, step), .type = OHP_REAL, .help = "The distance between values.", .min = 0,
     .max = INFINITY, .flags = OHP_ABOVE_MIN},
    {OHP_KEY(ohp_range, count), .type = OHP_INTEGER, .help = "The number of values, in place of a step.",
     .min = 2, .max = OHP_MOST_CELLS},
    {OHP_KEY(ohp_range, from), .type = OHP_REAL, .help = "A range's first value.", .flags = OHP_REQUIRED},
    {OHP_KEY(ohp_range, to), .type = OHP_REAL,
     .help = "Its last value, which is included unless a step passes it.", .flags = OHP_REQUIRED},
    {OHP_KEY(ohp_range, scale), .type = OHP_WORD, .fallback = "linear",
     .help = "Equal differences, or equal ratios.", .words = OHP_WORDS("linear", "log")},
    {OHP_KEY(ohp_range, round), .type = OHP_FLAG, .fallback = "false",
     .help = "Rounds each value to a whole number."},
    {0},
};

const ohp_kind ohp_range_kind = {
    .name = "range", .params = PARAMS, .size = sizeof(ohp_range), .check = check_range};
const ohp_kind ohp_interval_kind = {
    .name = "range", .params = PARAMS + 2, .size = sizeof(ohp_range), .check = check_interval};

ohp_status ohp_range_read(ohp_arena *arena, const ohp_kind *kind, const char *path, const ohp_node *node,
                          ohp_range *range, ohp_error *error) {
    ohp_binder *binder = ohp_binder_create(arena, NULL);
    ohp_binding binding;
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_bind(binder, node, path, kind, &binding, error));
    *range = *(const ohp_range *)binding.config;
    return OHP_OK;
}

double ohp_range_at(const ohp_range *r, double share) {
    return r->scale ? r->from * pow(r->to / r->from, share) : r->from + (r->to - r->from) * share;
}

double ohp_range_share(const ohp_range *r, double value) {
    return r->scale ? log(value / r->from) / log(r->to / r->from) : (value - r->from) / (r->to - r->from);
}

static double nth_value(const ohp_range *r, size_t i) {
    double value = isnan(r->step) ? ohp_range_at(r, (double)i / (double)(r->count - 1))
                                  : r->from + copysign(r->step, r->to - r->from) * (double)i;
    if (!r->scale && fabs(value) < 1e-13 * fabs(r->from)) return 0;
    return r->round ? round(value) : value;
}

/* Values are rounded to 13 digits, so that the third step of 0.1 is the 0.3 that a list would hold. */
static ohp_status expand(ohp_arena *arena, const char *path, const ohp_node *node, ohp_node *list,
                         ohp_error *error) {
    ohp_range r;
    OHP_TRY(ohp_range_read(arena, &ohp_range_kind, path, node, &r, error));
    list->count = isnan(r.step) ? (size_t)r.count : (size_t)(fabs(r.to - r.from) / r.step + 1e-9) + 1;
    list->children = OHP_NEW(arena, const ohp_node *, list->count);
    ohp_node *values = OHP_NEW(arena, ohp_node, list->count);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < list->count; i++) {
        double value = nth_value(&r, i);
        values[i] = (ohp_node){.text = ohp_format(arena, "%.*g", value == floor(value) ? 17 : 13, value),
                               .origin = node->origin};
        list->children[i] = &values[i];
    }
    return OHP_OK;
}

ohp_status ohp_values_list(ohp_arena *arena, const char *path, const ohp_node *node, ohp_node *list,
                           ohp_error *error) {
    *list = (ohp_node){
        .shape = OHP_SEQUENCE, .count = node->count, .children = node->children, .origin = node->origin};
    if (node->shape == OHP_MAPPING) OHP_TRY(expand(arena, path, node, list, error));
    if (node->shape == OHP_SCALAR) list->count = 1, list->children = OHP_KEEP(arena, node);
    return list->count ? ohp_arena_check(arena, error) : ohp_refuse(node, "%s has no values", path);
}

ohp_status ohp_values_text(ohp_arena *arena, const ohp_node *value, const char **text, ohp_error *error) {
    double number = 0;
    if (!value->text) return ohp_yaml_text(arena, value, true, text, error);
    *text = ohp_parse_number(value->text, &number) ? ohp_format(arena, "%s", ohp_shortest(number).text)
                                                   : value->text;
    return ohp_arena_check(arena, error);
}

static bool is_share_or_count(const ohp_param *param) { return param->flags & OHP_SHARE_OR_COUNT; }

/* Where the values are blocks, checks each key of the last. */
static ohp_status check_shares_within(const ohp_kind *kind, const char *key, const ohp_node *node,
                                      const ohp_node *values, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_node *block = values->shape == OHP_SEQUENCE ? values->children[values->count - 1] : NULL;
    ohp_node inner = {.shape = OHP_SEQUENCE, .children = OHP_NEW(&scratch, const ohp_node *, values->count)};
    for (size_t k = 0; inner.children && block && block->shape == OHP_MAPPING && k < block->count; k++) {
        const char *name = block->children[k]->key;
        inner.count = 0;
        for (size_t i = 0; i < values->count; i++) {
            const ohp_node *value = ohp_node_get(values->children[i], name);
            if (value) inner.children[inner.count++] = value;
        }
        OHP_TRY(ohp_check_shares(kind, ohp_path_join(&scratch, key, name), node, &inner, error));
    }
    return ohp_arena_check(&scratch, error);
}

ohp_status ohp_check_shares(const ohp_kind *kind, const char *key, const ohp_node *node, const ohp_node *values,
                            ohp_error *error) {
    OHP_TRY(check_shares_within(kind, key, node, values, error));
    bool share = false, one = false;
    for (size_t i = 0; i < values->count; i++) {
        double value = 0;
        if (!values->children[i]->text || !ohp_parse_number(values->children[i]->text, &value)) continue;
        share |= value < 1 && (value > 0 || values->shape == OHP_MAPPING); /* an interval from 0 holds shares */
        one |= value == 1;
    }
    if (!share || !one || !ohp_has_param_at(kind, key, is_share_or_count)) return OHP_OK;
    return ohp_refuse(node, "in %s, 1 is a count of one and not a share of all; end the shares below 1", key);
}
