#include "model/fit/tune.h"

#include "model/fit/candidates.h"
#include "model/fit/choose_lags.h"
#include "model/settings.h"
#include "reservoir/esn/esn.h"

enum {
    FEWEST_EXAMPLES = 4,
    MOST_EXAMPLES = 20000,        /* tuning sees only the latest */
    MOST_CIRCUIT_EXAMPLES = 2000, /* and a search of a circuit fewer, since each step costs far more */
    MOST_WASHOUT = 100,
    MOST_LAGS = 60,
    MOST_LAGGED_VALUES = 240,
    USUAL_TRIALS = 50,
};
enum {
    FEWEST_UNITS = 50,
    USUAL_UNITS = 100,
    SEARCHED_UNITS = 400,
    MOST_UNITS = 800,
    MOST_SEARCHED_FEATURES = 500
};
static const double WORTHWHILE = 0.03; /* in the logarithm of the error */
static const double HUGE_RIDGE = 1e30;
/* A gain in log error counts only if it exceeds this many standard errors, plus CLEAR_GAIN, plus LUCK /
 * examples, which is about what the best of many tries gains by chance. */
static const double STANDARD_ERRORS = 2, CLEAR_GAIN = 0.02, LUCK = 20;

static ohp_status set(ohp_tuning *t, const char *key, double value, ohp_error *error) {
    t->plan.tree = ohp_with_number(t->arena, t->plan.tree, key, value);
    return ohp_arena_check(t->arena, error);
}

/* The rows that hold the last `most` examples, as examples of their own. */
static ohp_examples latest(const ohp_examples *all, size_t most) {
    size_t count = ohp_examples_count(all), first = ohp_examples_row_after(all, count - ohp_min(count, most));
    ohp_examples e = *all;
    e.rows -= first;
    e.inputs += first * e.input_count;
    e.targets += first * e.target_count;
    e.ages += first;
    return e;
}

/* ---- The lags and the washout ---- */

static ohp_status tune_lags(ohp_tuning *t, size_t *lags, ohp_error *error) {
    const ohp_examples *e = &t->data->examples;
    bool fixed = ohp_setting(t->plan.tree, "lags");
    size_t length = e->rows / t->data->sequences;
    size_t room = ohp_min(MOST_LAGGED_VALUES, ohp_examples_count(e) / 4) / e->input_count;
    size_t most =
        fixed ? *lags
              : ohp_min(ohp_min(MOST_LAGS, room), ohp_max(ohp_min(OHP_USUAL_LAGS, length / 3), length / 6));
    if (!most) return OHP_OK;
    OHP_MODEL(linear);
    ohp_model_plan plan = t->plan;
    plan.tree = ohp_with_number(t->arena, plan.tree, "lags", (double)most);
    plan.linear = true;
    OHP_TRY(ohp_arena_check(t->arena, error));
    OHP_TRY(ohp_model_create(&plan, &linear, error));
    ohp_examples filled = latest(e, MOST_EXAMPLES);
    filled.washout = most - 1;
    double ridge = 0;
    OHP_TRY(ohp_choose_lags(linear, &filled, fixed, lags, &ridge, error));
    OHP_TRY(set(t, "lags", (double)*lags, error));
    return set(t, "lag_ridge", ridge, error);
}

static size_t washout_for(const ohp_tuning *t, size_t lags) {
    if (t->given->pooling != OHP_UNSET) return 0;
    if (t->given->washout != OHP_UNSET) return (size_t)t->given->washout;
    return ohp_max(ohp_min(MOST_WASHOUT, t->data->examples.rows / t->data->sequences / 20),
                   ohp_max(1, ohp_max(lags, t->scaling_rows)) - 1);
}

static ohp_status settle_washout(ohp_tuning *t, size_t lags, ohp_error *error) {
    size_t washout = t->data->examples.washout = washout_for(t, lags),
           count = ohp_examples_count(&t->data->examples);
    if (count >= FEWEST_EXAMPLES) return set(t, "washout", (double)washout, error);
    return ohp_fail(error, OHP_BAD_INPUT,
                    "too little to learn from: after a washout of %zu and a horizon of %zu, %zu %s a target, "
                    "and %d are needed",
                    washout, ohp_horizon(t->given, &t->data->signals), count,
                    t->given->pooling == OHP_UNSET ? "rows have" : "sequences have", FEWEST_EXAMPLES);
}

/* ---- The reservoir ---- */

static ohp_status validate(const ohp_validator *v, const ohp_node *tree, ohp_validation *score,
                           ohp_error *error) {
    OHP_MODEL(model);
    return ohp_validate(v, tree, &model, score, error);
}

/* Keeps these settings if they score clearly better. Settings that are invalid or diverge are passed over. */
static ohp_status try_settings(ohp_tuning *t, const ohp_validator *v, const ohp_node *tree, double ridge,
                               bool *kept, ohp_error *error) {
    ohp_validation score = {.folds = t->best.folds, .ridge = ridge};
    ohp_status status = validate(v, tree, &score, error);
    *kept = status == OHP_OK && score.loss < t->best.loss - WORTHWHILE;
    if (*kept) t->plan.tree = tree, t->best = score;
    return status == OHP_CANCELLED ? status : OHP_OK;
}

static ohp_status try_setting(ohp_tuning *t, const ohp_validator *v, const char *key, double value, bool *kept,
                              ohp_error *error) {
    return try_settings(t, v, ohp_with_number(t->arena, t->plan.tree, key, value), t->best.ridge, kept, error);
}

/* The cost of a trial grows as the square of an ESN's size, so sizes are not searched: they are doubled for as
 * long as that helps. */
static ohp_status grow(ohp_tuning *t, const ohp_validator *v, size_t most, size_t *units, ohp_error *error) {
    for (bool kept = true; kept && 2 * *units <= most; *units *= 1 + kept)
        OHP_TRY(try_setting(t, v, "reservoir.units", 2 * (double)*units, &kept, error));
    return OHP_OK;
}

/* Searches the reservoir's keys. Candidates are scored roughly, so the winner is scored again in full. */
static ohp_status search(ohp_tuning *t, const ohp_validator *v, const ohp_node *given, ohp_error *error) {
    OHP_MODEL(start);
    const ohp_node *winner = NULL;
    double ridge = t->best.ridge;
    bool kept = false;
    OHP_TRY(ohp_model_create(&t->plan, &start, error));
    ohp_validator quick = *v;
    quick.most_features = ohp_max(MOST_SEARCHED_FEATURES, start->structure.features);
    if (start->structure.has_devices) quick.examples = latest(&v->examples, MOST_CIRCUIT_EXAMPLES);
    OHP_TRY(ohp_search_reservoir(&quick, start, given, &winner, &ridge, error));
    return winner ? try_settings(t, v, winner, ridge, &kept, error) : OHP_OK;
}

/* The best settings move with an ESN's size, so it grows before the search as well as after. A very large one
 * is tuned at a smaller size. */
static ohp_status tune_reservoir(ohp_tuning *t, const ohp_validator *v, const ohp_node *given,
                                 ohp_error *error) {
    const ohp_esn_config *esn = t->given->reservoir.kind == &ohp_esn.kind ? t->given->reservoir.config : NULL;
    bool grows = esn && esn->units == OHP_UNSET, tuned_smaller = esn && esn->units > SEARCHED_UNITS,
         shrunk = false;
    size_t units = USUAL_UNITS, supported = ohp_min(MOST_UNITS, ohp_examples_count(&v->examples) / 4);
    if (tuned_smaller) OHP_TRY(set(t, "reservoir.units", SEARCHED_UNITS, error));
    OHP_TRY(validate(v, t->plan.tree, &t->best, error));
    if (grows) OHP_TRY(grow(t, v, ohp_min(supported, SEARCHED_UNITS), &units, error));
    OHP_TRY(search(t, v, given, error));
    if (grows) OHP_TRY(grow(t, v, ohp_max(supported, SEARCHED_UNITS), &units, error));
    if (grows && units == USUAL_UNITS)
        OHP_TRY(try_setting(t, v, "reservoir.units", FEWEST_UNITS, &shrunk, error));
    if (!tuned_smaller) return OHP_OK;
    OHP_TRY(set(t, "reservoir.units", (double)esn->units, error));
    return validate(v, t->plan.tree, &t->best, error);
}

/* Whether the gain is too regular from fold to fold to be luck, even for the best of many tries. */
static bool clearly_beats(const ohp_validation *challenger, const ohp_validation *holder) {
    double gain = 0, squares = 0, folds = (double)holder->folds;
    for (size_t f = 0; f < holder->folds; f++) gain += (holder->losses[f] - challenger->losses[f]) / folds;
    for (size_t f = 0; f < holder->folds; f++)
        squares += pow(holder->losses[f] - challenger->losses[f] - gain, 2);
    return gain - STANDARD_ERRORS * sqrt(squares / (folds * (folds - 1))) >
           CLEAR_GAIN + LUCK / (double)holder->rows;
}

/* The reservoir must clearly beat the lags alone. If it does, it may do better still without them. */
static ohp_status compare_with_lags(ohp_tuning *t, const ohp_validator *v, const ohp_node *given,
                                    ohp_error *error) {
    ohp_validation linear = {.folds = t->best.folds};
    t->plan.linear = true;
    OHP_TRY(validate(v, ohp_with_number(t->arena, t->plan.tree, "readout.ridge", HUGE_RIDGE), &linear, error));
    t->plan.linear = false;
    t->is_linear = !clearly_beats(&t->best, &linear);
    if (t->is_linear) t->best = linear;
    bool kept = false;
    return t->is_linear || ohp_setting(given, "lags") ? OHP_OK : try_setting(t, v, "lags", 0, &kept, error);
}

static bool has_table(const ohp_node *node) {
    for (size_t i = 0; node && i < node->count; i++)
        if (has_table(node->children[i])) return true;
    return node && node->table;
}

static bool should_search(const ohp_model_config *c, const ohp_node *given) {
    bool sized =
        ohp_setting(given, "reservoir.units") || has_table(given) || c->reservoir.kind != &ohp_esn.kind;
    return c->tune != OHP_UNSET ? c->tune
                                : ohp_has_automatic_ridge(c) || (ohp_ridge_keys(&c->readout) && !sized);
}

ohp_status ohp_tune(ohp_tuning *t, ohp_error *error) {
    const ohp_model_config *c = t->given;
    const ohp_node *given = t->plan.tree;
    const ohp_ridge_config *ridge = ohp_ridge_keys(&c->readout);
    bool automatic = ohp_has_automatic_ridge(c), searching = should_search(c, given);
    if (searching && !ridge) return ohp_blame(error, &c->tune, "only a ridge readout can be tuned");
    size_t rows = t->data->examples.rows, lags = (size_t)c->lags;
    t->plan.progress.total = rows + (searching ? USUAL_TRIALS : automatic) * ohp_min(rows, MOST_EXAMPLES);
    bool lagged = searching && ohp_signals_loop(&t->data->signals) &&
                  (lags || ((const ohp_readout_config *)c->readout.common)->include_input);
    if (lagged) OHP_TRY(tune_lags(t, &lags, error));
    OHP_TRY(settle_washout(t, lags, error));
    if (!searching && !automatic) return OHP_OK;
    ohp_validator v = {.arena = t->arena,
                       .plan = &t->plan,
                       .examples = latest(&t->data->examples, MOST_EXAMPLES),
                       .most_features = SIZE_MAX};
    t->best.folds = OHP_MOST_FOLDS;
    if (searching && !(c->reservoir.kind == &ohp_esn.kind && has_table(given)))
        OHP_TRY(tune_reservoir(t, &v, given, error));
    else
        OHP_TRY(validate(&v, t->plan.tree, &t->best, error));
    if (!automatic) return OHP_OK;
    if (lagged && lags) OHP_TRY(compare_with_lags(t, &v, given, error));
    if (ridge->standardise == OHP_UNSET)
        t->plan.tree = ohp_with_text(t->arena, t->plan.tree, "readout.standardise", "true");
    return set(t, "readout.ridge", t->best.ridge, error);
}
