#include "model/fit/tune.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/text.h"
#include "model/fit/lags.h"
#include "model/settings.h"

enum {
    FEWEST_EXAMPLES = 4,
    MOST_EXAMPLES = 20000, /* the search sees only the latest */
    MOST_WASHOUT = 100,
    MOST_LAGS = 60,
    MOST_LAGGED_VALUES = 240,
    SMALL = 128, /* features: a larger reservoir is tried on a short ladder around the best ridge so far */
    SHORT_LADDER = 7,
    SEARCHED = 400, /* features: a larger one takes the other settings of a stand-in of this size */
    MOST_FEATURES = 1200,
    ROUNDS = 2,
    USUAL_TRIALS = 40,
};
static const double WORTHWHILE = 0.03, SILENCING_RIDGE = 1e30;

/* A key is moved along its values for as long as that helps. */
typedef struct {
    const char *kind, *key;
    size_t start;     /* the place of its default */
    double values[8]; /* ends with 0 */
    bool is_size;     /* the best of the others depend on it, so it is tuned before them as well as after */
} knob;

static const knob KNOBS[] = {
    {"esn", "reservoir.input_scaling", 4, {0.03, 0.1, 0.25, 0.5, 1, 2, 4}},
    {"esn", "reservoir.spectral_radius", 3, {0.1, 0.4, 0.7, 0.9, 1.1, 1.3}},
    {"esn", "reservoir.leak_rate", 5, {0.03, 0.1, 0.25, 0.5, 0.75, 1}},
    {"esn", "reservoir.bias_scaling", 1, {0.2, 0.5, 1, 1.5}},
    {"esn", "reservoir.units", 1, {50, 100, 200, 400, 800}, true},
    {"nvar", "reservoir.delays", 1, {1, 2, 3, 4, 6, 8, 12}},
    {"nvar", "reservoir.stride", 0, {1, 2, 3, 5, 8}},
    {"nvar", "reservoir.degree", 0, {2, 3, 4}, true},
};

typedef struct {
    ohp_tuning *tuning;
    const ohp_node *given;
    ohp_course course;
    double ridge; /* if it is given, or NaN */
    size_t most_features;
    size_t places[OHP_COUNT(KNOBS)];
} search;

static ohp_status set(ohp_tuning *t, const char *key, double value, ohp_error *error) {
    t->blueprint.tree = ohp_with_number(t->arena, t->blueprint.tree, key, value);
    return ohp_arena_check(t->arena, error);
}

static size_t sequences_in(const ohp_course *course) {
    size_t count = 1;
    for (size_t row = 1; row < course->rows; row++) count += !course->ages[row];
    return count;
}

static size_t washout_for(const ohp_tuning *t, size_t lags) {
    if (t->given->pooling != OHP_UNSET) return 0;
    if (t->given->washout != OHP_UNSET) return (size_t)t->given->washout;
    return ohp_max(ohp_min(MOST_WASHOUT, t->course->rows / sequences_in(t->course) / 20), lags - (lags > 0));
}

static ohp_course latest(const ohp_course *course) {
    size_t examples = ohp_course_examples(course);
    return ohp_course_from(course, ohp_course_after(course, examples - ohp_min(examples, MOST_EXAMPLES)));
}

static ohp_status tune_lags(ohp_tuning *t, size_t *lags, ohp_error *error) {
    const ohp_course *course = t->course;
    bool fixed = ohp_setting(t->blueprint.tree, "lags");
    size_t inputs = course->signals->inputs, length = course->rows / sequences_in(course);
    size_t room = ohp_min(MOST_LAGGED_VALUES, ohp_course_examples(course) / 4) / inputs;
    size_t most =
        fixed ? *lags
              : ohp_min(ohp_min(MOST_LAGS, room), ohp_max(ohp_min(OHP_USUAL_LAGS, length / 3), length / 6));
    if (!most) return OHP_OK;
    OHP_MODEL(linear);
    ohp_blueprint blueprint = t->blueprint;
    blueprint.tree = ohp_with_number(t->arena, blueprint.tree, "lags", (double)most);
    blueprint.linear = true;
    OHP_TRY(ohp_arena_check(t->arena, error));
    OHP_TRY(ohp_model_create(&blueprint, &linear, error));
    ohp_course filled = latest(course);
    filled.washout = most - 1;
    double ridge = 0;
    OHP_TRY(ohp_choose_lags(linear, &filled, fixed, lags, &ridge, error));
    OHP_TRY(set(t, "lags", (double)*lags, error));
    return set(t, "lag_ridge", ridge, error);
}

/* A candidate with more than `most_features` gets an infinite loss. */
static ohp_status judge(search *s, const ohp_node *tree, size_t most_features, double ridge,
                        ohp_verdict *verdict, ohp_error *error) {
    ohp_tuning *t = s->tuning;
    OHP_MODEL(model);
    ohp_blueprint blueprint = t->blueprint;
    blueprint.tree = tree;
    OHP_TRY(ohp_arena_check(t->arena, error));
    OHP_TRY(ohp_model_create(&blueprint, &model, error));
    *verdict = (ohp_verdict){.loss = INFINITY};
    if (model->structure.features > most_features) return OHP_OK;
    bool near = model->structure.features > SMALL && t->verdict.ridge > 0;
    double top = !isnan(ridge) ? ridge : near ? ohp_shift_ridge(t->verdict.ridge, SHORT_LADDER / 2) : NAN;
    OHP_TRY(ohp_validate(model, &s->course, top,
                         !isnan(ridge) ? 1
                         : near        ? SHORT_LADDER
                                       : OHP_MOST_RUNGS,
                         verdict, error));
    t->blueprint.watch.done = model->watch.done;
    return OHP_OK;
}

/* Keeps the change if it helps. A candidate that the other keys rule out, or that diverges, does not. */
static ohp_status try_setting(search *s, const char *key, double value, bool *kept, ohp_error *error) {
    ohp_tuning *t = s->tuning;
    const ohp_node *tree = ohp_with_number(t->arena, t->blueprint.tree, key, value);
    ohp_verdict verdict;
    ohp_status status = judge(s, tree, s->most_features, s->ridge, &verdict, error);
    *kept = status == OHP_OK && verdict.loss < t->verdict.loss - WORTHWHILE;
    if (*kept) t->blueprint.tree = tree, t->verdict = verdict;
    return status == OHP_CANCELLED ? status : OHP_OK;
}

static ohp_status turn(search *s, size_t index, bool *moved, ohp_error *error) {
    const knob *k = &KNOBS[index];
    size_t *place = &s->places[index], before = *place;
    if (strcmp(k->kind, s->tuning->given->reservoir.kind->name) != 0 || ohp_setting(s->given, k->key))
        return OHP_OK;
    for (bool kept = true; kept && k->values[*place + 1] > 0; *place += kept)
        OHP_TRY(try_setting(s, k->key, k->values[*place + 1], &kept, error));
    for (bool kept = *place == before; kept && *place > 0; *place -= kept)
        OHP_TRY(try_setting(s, k->key, k->values[*place - 1], &kept, error));
    *moved |= *place != before;
    return OHP_OK;
}

static ohp_status turn_knobs(search *s, bool sizes, bool *moved, ohp_error *error) {
    for (size_t i = 0; i < OHP_COUNT(KNOBS); i++)
        if (KNOBS[i].is_size == sizes) OHP_TRY(turn(s, i, moved, error));
    return OHP_OK;
}

static bool has_table(const ohp_node *node) {
    for (size_t i = 0; node && i < node->count; i++)
        if (has_table(node->children[i])) return true;
    return node && node->table;
}

static double number_at(const ohp_node *tree, const char *key) {
    const ohp_node *node = ohp_setting(tree, key);
    double number = NAN;
    return node && node->text && ohp_parse_number(node->text, &number) ? number : NAN;
}

static ohp_status search_reservoir(search *s, ohp_error *error) {
    ohp_tuning *t = s->tuning;
    double units = number_at(s->given, "reservoir.units");
    bool stand_in = units > SEARCHED && strcmp(t->given->reservoir.kind->name, "esn") == 0, moved = true;
    if (stand_in) OHP_TRY(set(t, "reservoir.units", SEARCHED, error));
    OHP_TRY(judge(s, t->blueprint.tree, SIZE_MAX, s->ridge, &t->verdict, error));
    for (size_t i = 0; i < OHP_COUNT(KNOBS); i++) s->places[i] = KNOBS[i].start;
    size_t most = ohp_max(SMALL, ohp_min(MOST_FEATURES, ohp_course_examples(&s->course) / 4));
    s->most_features = ohp_min(most, SEARCHED);
    OHP_TRY(turn_knobs(s, true, &moved, error));
    s->most_features = ohp_max(most, SEARCHED);
    for (size_t round = 0; round < ROUNDS && moved; round++) {
        moved = false;
        OHP_TRY(turn_knobs(s, false, &moved, error));
    }
    OHP_TRY(turn_knobs(s, true, &moved, error));
    if (!stand_in) return OHP_OK;
    OHP_TRY(set(t, "reservoir.units", units, error));
    ohp_verdict verdict;
    OHP_TRY(judge(s, t->blueprint.tree, SIZE_MAX, s->ridge, &verdict, error));
    t->verdict = verdict;
    return OHP_OK;
}

/* The reservoir must earn its place beside the lags. If it does, it may do better still without them. */
static ohp_status weigh_reservoir(search *s, ohp_error *error) {
    ohp_tuning *t = s->tuning;
    ohp_verdict linear;
    t->blueprint.linear = true;
    OHP_TRY(judge(s, t->blueprint.tree, SIZE_MAX, SILENCING_RIDGE, &linear, error));
    t->blueprint.linear = false;
    t->is_linear = !ohp_clearly_beats(&t->verdict, &linear);
    if (t->is_linear) t->verdict = linear;
    bool kept = false;
    return t->is_linear || ohp_setting(s->given, "lags") ? OHP_OK : try_setting(s, "lags", 0, &kept, error);
}

static bool should_search(const ohp_tuning *t, const search *s) {
    const ohp_model_config *c = t->given;
    bool sized = ohp_setting(s->given, "reservoir.units") || has_table(s->given) ||
                 strcmp(c->reservoir.kind->name, "esn") != 0;
    return c->tune != OHP_UNSET ? c->tune
                                : ohp_readout_is_automatic(&c->readout) || (!isnan(s->ridge) && !sized);
}

static ohp_status settle_washout(ohp_tuning *t, size_t lags, ohp_error *error) {
    t->course->washout = washout_for(t, lags);
    size_t examples = ohp_course_examples(t->course);
    if (examples >= FEWEST_EXAMPLES) return set(t, "washout", (double)t->course->washout, error);
    return ohp_fail(error, OHP_BAD_INPUT,
                    "too little to learn from: after a washout of %zu and a horizon of %zu, %zu %s a target, "
                    "and %d are needed",
                    t->course->washout, ohp_horizon(t->given, t->course->signals), examples,
                    t->given->pooling == OHP_UNSET ? "rows have" : "sequences have", FEWEST_EXAMPLES);
}

ohp_status ohp_tune(ohp_tuning *t, ohp_error *error) {
    const ohp_model_config *c = t->given;
    bool is_ridge = strcmp(c->readout.kind->name, "ridge") == 0,
         automatic = ohp_readout_is_automatic(&c->readout);
    search s = {t, t->blueprint.tree, .ridge = is_ridge ? number_at(t->blueprint.tree, "readout.ridge") : NAN};
    bool searching = should_search(t, &s);
    if (searching && !is_ridge) return ohp_blame(error, &c->tune, "only a ridge readout can be tuned");
    t->blueprint.watch.total =
        t->course->rows + (searching ? USUAL_TRIALS : automatic) * ohp_min(t->course->rows, MOST_EXAMPLES);
    size_t lags = (size_t)c->lags;
    bool lagged = searching && ohp_signals_loop(t->course->signals) &&
                  (lags || ((const ohp_readout_config *)c->readout.common)->include_input);
    if (lagged) OHP_TRY(tune_lags(t, &lags, error));
    OHP_TRY(settle_washout(t, lags, error));
    s.course = latest(t->course);
    if (searching && !has_table(s.given))
        OHP_TRY(search_reservoir(&s, error));
    else if (automatic)
        OHP_TRY(judge(&s, t->blueprint.tree, SIZE_MAX, NAN, &t->verdict, error));
    if (automatic && lagged && lags) OHP_TRY(weigh_reservoir(&s, error));
    return automatic ? set(t, "readout.ridge", t->verdict.ridge, error) : OHP_OK;
}
