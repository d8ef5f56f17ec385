/* Gives each device its values: the spec's, then any from the network, then any variation. */
#include <math.h>
#include <string.h>

#include "reservoir/device/bank.h"

enum { MOST_DRAWS = 100 };

typedef struct {
    const double *column; /* or NULL */
    long spread;          /* its place among the keys that vary, or OHP_UNSET */
    const ohp_param *param;
} key_source;

static ohp_status find_sources(const ohp_bank_plan *plan, key_source *sources, ohp_error *error) {
    const ohp_kind *kind = plan->members->kind;
    const ohp_list *varied = &((const ohp_device_config *)plan->members->common)->variation.keys;
    OHP_EACH_PARAM(param, kind) {
        sources[ohp_key_index(param)] = (key_source){.spread = OHP_UNSET, .param = param};
    }
    for (size_t c = 0; c < plan->column_count; c++) {
        const ohp_param *param = ohp_param_find(kind, plan->columns[c].name);
        if (param) sources[ohp_key_index(param)].column = plan->columns[c].values;
    }
    for (size_t i = 0; i < varied->count; i++) {
        const ohp_param *param = ohp_param_find(kind, varied->texts[i]);
        if (!param)
            return ohp_blame(error, varied, "`%s` has no key '%s'; see `ohmpond help %s`", kind->name,
                             varied->texts[i], kind->name);
        key_source *source = &sources[ohp_key_index(param)];
        if (!source->column && isnan(((const double *)plan->members->config)[ohp_key_index(param)]))
            return ohp_blame(error, varied, "give %s a value for it to vary around", param->name);
        source->spread = (long)i;
    }
    return OHP_OK;
}

/* A log-normal factor with mean 1, by Box and Muller. A key's draws do not depend on which others vary. */
static double factor(const ohp_random *random, size_t device, size_t key, size_t attempt, double spread) {
    uint64_t draw = 2 * (attempt * OHP_MOST_DEVICE_KEYS + key);
    double z = sqrt(-2 * log1p(-ohp_random_at(random, device, draw))) *
               cos(2 * M_PI * ohp_random_at(random, device, draw + 1));
    double variance = log1p(spread * spread);
    return exp(sqrt(variance) * z - variance / 2);
}

/* Values that break the law's rules, such as r_min above r_max, are drawn again. */
static ohp_status draw_device(const ohp_bank *bank, const ohp_choice *member, const key_source *sources,
                              const ohp_random *random, size_t device, double *values, ohp_error *error) {
    const ohp_variation_config *variation = &((const ohp_device_config *)member->common)->variation;
    for (size_t attempt = 0; attempt < (variation->keys.count ? MOST_DRAWS : 1); attempt++) {
        ohp_status status = OHP_OK;
        for (size_t k = 0; k < bank->keys; k++) {
            values[k] = sources[k].column ? sources[k].column[device] : ((const double *)member->config)[k];
            if (sources[k].spread == OHP_UNSET) continue;
            values[k] *= factor(random, device, k, attempt,
                                variation->spread.numbers[sources[k].spread % variation->spread.count]);
            if (status == OHP_OK) status = ohp_param_check(sources[k].param, values[k], error);
        }
        if (status == OHP_OK && (!member->kind->check || member->kind->check(values, error) == OHP_OK))
            return OHP_OK;
    }
    error->blame = NULL;
    return ohp_error_prefix(error, "edge %zu: ", device + 1);
}

static ohp_status fill_values(const ohp_bank_plan *plan, const key_source *sources, ohp_bank *bank,
                              ohp_error *error) {
    ohp_random random = ohp_random_stream(plan->seed, "device variation");
    bool any_varies = false;
    for (size_t k = 0; k < bank->keys; k++) any_varies |= bank->varies[k];
    for (size_t i = 0; i < ohp_max(any_varies ? bank->size : 0, OHP_SPAN); i++) {
        double values[OHP_MOST_DEVICE_KEYS];
        size_t device = ohp_min(i / bank->width, bank->devices - 1); /* the padding copies the last device */
        OHP_TRY(draw_device(bank, &plan->members[i % bank->width], sources, &random, device, values, error));
        for (size_t k = 0; k < bank->keys; k++)
            if (i < OHP_SPAN || bank->varies[k]) bank->values[k][i] = values[k];
    }
    return OHP_OK;
}

static ohp_status check_clock(const ohp_bank *bank, ohp_error *error) {
    const double *clock = &bank->config->clock;
    if (!isnan(*clock) && !bank->law->tick)
        return ohp_blame(error, clock, "`%s` is not a random device, so it has no clock", bank->law->kind.name);
    if (bank->dt > 1e6 * bank->clock)
        return ohp_blame(error, clock, "this ticks over a million times in each sample");
    const ohp_param *limit =
        bank->law->longest_tick ? ohp_param_find(&bank->law->kind, bank->law->longest_tick) : NULL;
    for (size_t i = 0; limit && i < (bank->varies[ohp_key_index(limit)] ? bank->size : bank->width); i++)
        if (bank->clock > bank->values[ohp_key_index(limit)][i])
            return ohp_blame(error, clock,
                             "a tick of %g s is longer than %s, so its chances would pass 1; set a shorter one",
                             bank->clock, limit->name);
    return OHP_OK;
}

ohp_status ohp_bank_start(ohp_arena *arena, const ohp_bank_plan *plan, ohp_bank *bank, ohp_error *error) {
    size_t size = ohp_round_up(plan->devices * plan->width, OHP_STRIP);
    *bank = (ohp_bank){.law = (const ohp_law *)plan->members->kind,
                       .config = plan->members->common,
                       .devices = plan->devices,
                       .width = plan->width,
                       .size = size,
                       .keys = plan->members->kind->size / sizeof(double),
                       .x = OHP_NEW(arena, double, size),
                       .g = OHP_NEW(arena, double, size),
                       .random = ohp_random_stream(plan->seed, "device switching"),
                       .exp = plan->kernels->exp,
                       .dt = plan->dt,
                       .stuck = plan->stuck,
                       .held = plan->stuck.count ? OHP_NEW(arena, double, size) : NULL,
                       .adaptive = plan->adaptive};
    bank->clock = isnan(bank->config->clock) ? plan->dt : bank->config->clock;
    for (size_t i = 0; bank->held && i < size; i++) bank->held[i] = NAN;
    key_source sources[OHP_MOST_DEVICE_KEYS] = {0};
    OHP_TRY(find_sources(plan, sources, error));
    for (size_t k = 0; k < bank->keys; k++) {
        bank->varies[k] = sources[k].column || sources[k].spread != OHP_UNSET;
        bank->values[k] = OHP_NEW(arena, double, ohp_max(bank->varies[k] ? size : 0, OHP_SPAN));
    }
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(fill_values(plan, sources, bank, error));
    for (size_t first = 0; bank->law->states && first < size; first += OHP_SPAN) {
        double low[OHP_SPAN], high[OHP_SPAN];
        ohp_span span;
        ohp_bank_span(bank, first, &span);
        bank->law->states(&span, bank->x + first, low, high);
    }
    OHP_TRY(check_clock(bank, error));
    ohp_bank_settle(bank);
    bank->lowest = ohp_copy(arena, bank->x, size, sizeof *bank->x);
    bank->highest = ohp_copy(arena, bank->x, size, sizeof *bank->x);
    return ohp_arena_check(arena, error);
}
