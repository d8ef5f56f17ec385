#include "model/fit/fit.h"

#include <math.h>

#include "base/denormals.h"
#include "io/input.h"
#include "model/fit/tune.h"
#include "model/forecast/backtest.h"
#include "model/forecast/forecast.h"
#include "model/forecast/forecast_ridge.h"
#include "model/series_scale.h"
#include "model/settings.h"
#include "model/step.h"
#include "model/summary.h"

static const double LARGEST_RIDGE = 100;
static const double CLEARLY_BETTER = 0.05; /* in the logarithm of an error */
enum { MOST_RETRAININGS = 6 };

static const struct ohp_table *table_read_by(void *binder, const ohp_node *scalar, const char *path) {
    (void)path;
    return ohp_binder_table(binder, scalar);
}

/* The spec's tree with fit's defaults. A study's file can serve too: its tasks and sweeps are left out. */
static const ohp_node *tree_of(ohp_arena *arena, const ohp_spec *spec, bool classify) {
    static const ohp_origin nowhere = {.place = "the spec"};
    static const ohp_node empty = {.shape = OHP_MAPPING, .origin = &nowhere};
    const char *const *of_studies =
        OHP_WORDS("title", "repeats", "task", "source", "cases", "sweep", "search", "analysis");
    const ohp_node *tree = ohp_node_without(arena, spec ? spec->file : &empty, of_studies);
    if (spec) tree = ohp_node_overlay(arena, tree, spec->overrides);
    const ohp_node *readout = ohp_setting(tree, "readout");
    if ((!readout || readout->shape != OHP_SEQUENCE) && !ohp_setting(readout, "include_input"))
        tree = ohp_with_text(arena, tree, "readout.include_input", "true");
    return classify && !ohp_setting(tree, "pooling") ? ohp_with_text(arena, tree, "pooling", "mean") : tree;
}

/* A model outlives its spec and goes into a file, and neither would keep the caller's functions. */
static ohp_status refuse_own_kinds(const ohp_node *node, ohp_error *error) {
    for (size_t i = 0; i < node->count; i++) OHP_TRY(refuse_own_kinds(node->children[i], error));
    if (!node->kind) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT,
                    "a model cannot hold `%s`, a device of your own; use it in a study or a simulation",
                    node->text);
}

/* ---- One fit ---- */

typedef struct {
    ohp_model *model;
    ohp_held_out held_out;
} trained;

static void free_trained(trained *t) { ohp_model_free(t->model); }

static void swap(trained *a, trained *b) {
    trained kept = *a;
    *a = *b;
    *b = kept;
}

static ohp_status train(ohp_tuning *t, trained *result, ohp_error *error) {
    OHP_TRY(ohp_arena_check(t->arena, error));
    OHP_TRY(ohp_model_create(&t->plan, &result->model, error));
    bool automatic = ohp_has_automatic_ridge(t->given),
         open = automatic && !ohp_setting(t->plan.tree, "forecast_ridge") && !t->is_linear &&
                !ohp_trainer_feeds_back(&result->model->trainer);
    OHP_TRY(ohp_model_train(
        t->arena, result->model, &t->data->examples,
        (ohp_open_choices){.ridge_was_chosen = automatic, .least_forecast_ridge = open ? t->best.ridge : 0},
        &result->held_out, error));
    if (result->held_out.lasting_ridge == 0) return OHP_OK;
    t->plan.tree = ohp_with_number(t->arena, t->plan.tree, "forecast_ridge", result->held_out.lasting_ridge);
    ohp_model_free(result->model);
    result->model = NULL;
    return train(t, result, error); /* for intervals that belong to that ridge */
}

static double closed_loop_nmse(const trained *t) {
    return isnan(t->held_out.free_nmse) ? t->held_out.nmse : t->held_out.free_nmse;
}

/* Tuning fed the true targets back, but in use the model is fed its own outputs. So larger ridges are tried in
 * that closed loop. */
static ohp_status try_larger_ridges(ohp_tuning *t, trained *best, ohp_error *error) {
    if (t->is_linear || !ohp_trainer_feeds_back(&best->model->trainer)) return OHP_OK;
    int decades = (int)lround(log10(LARGEST_RIDGE / t->best.ridge));
    for (int step = (decades - 1) / MOST_RETRAININGS + 1, shift = step; step > 0 && shift <= decades;
         shift += step) {
        __attribute__((cleanup(free_trained))) trained other = {0};
        t->plan.tree =
            ohp_with_number(t->arena, t->plan.tree, "readout.ridge", ohp_shift_ridge(t->best.ridge, shift));
        OHP_TRY(train(t, &other, error));
        if (ohp_forecasts_better(closed_loop_nmse(&other), closed_loop_nmse(best))) swap(best, &other);
    }
    return OHP_OK;
}

/* The rows that set a series' scale cannot be predicted from those before them alone. */
static ohp_status note_warm_up(const ohp_model_config *given, ohp_model *m, ohp_error *error) {
    if (given->warm_up != OHP_UNSET || given->pooling != OHP_UNSET) return OHP_OK;
    if (m->series_scales) m->warm_up = ohp_max(m->warm_up, (size_t)m->config->scale_series - 1);
    if (!m->series_scales && !ohp_has_automatic_ridge(given)) return OHP_OK;
    m->tree = ohp_with_number(&m->arena, m->tree, "warm_up", (double)m->warm_up);
    return ohp_arena_check(&m->arena, error);
}

static void keep_example(const ohp_training_data *data, const ohp_held_out *held_out, ohp_example *example) {
    const ohp_signals *s = &data->signals;
    size_t rows = data->examples.rows;
    example->points = ohp_min(OHP_EXAMPLE_POINTS, rows - held_out->first);
    for (size_t i = 0, row = rows - example->points; i < example->points; i++, row++) {
        example->predicted[i] =
            s->mean[s->inputs] +
            s->deviation[s->inputs] * held_out->predicted[(row - held_out->first) * s->targets];
        example->wanted[i] =
            s->mean[s->inputs] + s->deviation[s->inputs] * data->examples.targets[row * s->targets];
    }
}

/* Tunes, trains and summarises one model. The caller frees the result even after a failure. */
static ohp_status fit(ohp_tuning t, const ohp_samples *samples, trained *result, ohp_error *error) {
    t.plan.signals = &t.data->signals;
    OHP_TRY(ohp_arena_check(t.arena, error));
    OHP_TRY(ohp_tune(&t, error));
    OHP_TRY(train(&t, result, error));
    if (ohp_has_automatic_ridge(t.given)) OHP_TRY(try_larger_ridges(&t, result, error));
    ohp_model *m = result->model;
    size_t last = samples->lengths[samples->sequences - 1];
    if (m->series_scales)
        ohp_measure_series(&m->signals, t.scaling_rows,
                           samples->inputs + (t.data->examples.rows - last) * m->signals.inputs, last,
                           m->series_scales);
    OHP_TRY(note_warm_up(t.given, m, error));
    OHP_TRY(ohp_summarise(m, samples, &t.data->examples, &result->held_out, t.is_linear, error));
    return t.given->pooling == OHP_UNSET ? ohp_keep_series(m, samples, error) : OHP_OK;
}

/* ---- Series of unlike size ---- */

/* The mean logarithm of each series' own error, so that a small series counts as much as a large one. */
static ohp_status mean_log_error(ohp_model *m, const ohp_samples *samples, double *mean, ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t longest = 0, count = 0, targets = m->signals.targets;
    for (size_t q = 0; q < samples->sequences; q++) longest = ohp_max(longest, samples->lengths[q]);
    OHP_REWIND(&scratch, &m->state);
    const double *inputs = samples->inputs;
    double *outputs = OHP_NEW(&scratch, double, longest *targets), sum = 0;
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t q = 0; q < samples->sequences; inputs += samples->lengths[q++] * m->signals.inputs) {
        size_t rows = samples->lengths[q];
        ohp_model_start_series(m, inputs, rows);
        OHP_TRY(ohp_model_advance(m, inputs, rows, outputs, NULL, error));
        for (size_t k = 0; k < targets; k++) {
            double margin = ohp_series_margin(m, inputs, outputs, rows / 2, rows, k);
            if (margin > 0) sum += log(margin), count++;
        }
    }
    *mean = sum / (double)count;
    return OHP_OK;
}

/* Scaling each series suits shops of unlike size, but not short stretches of one system, whose levels matter.
 * So unless the spec decides, both are fitted. *data becomes that of the result. */
static ohp_status fit_each_way(ohp_tuning t, const ohp_samples *samples, trained *result, ohp_error *error) {
    const ohp_model_config *c = t.given;
    bool open =
        c->scale_series == OHP_UNSET && c->scale && ohp_series_differ_in_size(&t.data->signals, samples);
    const ohp_node *tree = t.plan.tree;
    if (open) t.plan.tree = ohp_with_text(t.arena, tree, "scale_series", "0");
    if (c->scale_series <= 0) OHP_TRY(fit(t, samples, result, error));
    if (c->scale_series <= 0 && !open) return OHP_OK;
    __attribute__((cleanup(free_trained))) trained other = {0};
    ohp_training_data *plain = t.data, each;
    ohp_samples scaled;
    double plain_error = INFINITY, scaled_error = 0;
    t.scaling_rows =
        open ? ohp_max(4, ohp_min(100, plain->examples.rows / plain->sequences / 10)) : (size_t)c->scale_series;
    OHP_TRY(ohp_scale_each_series(t.arena, &plain->signals, t.scaling_rows, samples, &scaled, error));
    OHP_TRY(ohp_training_data_make(t.arena, c, &scaled, &each, error));
    t.data = &each;
    t.plan.tree = ohp_with_number(t.arena, tree, "scale_series", (double)t.scaling_rows);
    OHP_TRY(fit(t, samples, &other, error));
    if (open) OHP_TRY(mean_log_error(result->model, samples, &plain_error, error));
    if (open) OHP_TRY(mean_log_error(other.model, samples, &scaled_error, error));
    if (open && plain_error < scaled_error - CLEARLY_BETTER) return OHP_OK;
    swap(result, &other);
    *plain = each;
    return OHP_OK;
}

ohp_status ohp_fit(const ohp_spec *spec, const ohp_samples *samples, ohp_targeting targeting,
                   const ohp_options *options, ohp_model **model, ohp_example *example, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    OHP_SCRATCH(arena);
    __attribute__((cleanup(free_trained))) trained result = {0};
    const ohp_node *tree = tree_of(&arena, spec, targeting == OHP_LABELLED);
    ohp_binder *binder = ohp_binder_create(&arena, ohp_encoding(options));
    ohp_binding binding;
    ohp_training_data data;
    *model = NULL;
    OHP_TRY(ohp_arena_check(&arena, error));
    OHP_TRY(refuse_own_kinds(tree, error));
    OHP_TRY(ohp_bind(binder, tree, "", &ohp_model_kind, &binding, error));
    OHP_TRY(ohp_binder_finish(binder, spec ? spec->file : NULL, error));
    if (targeting == OHP_BY_ROW && ohp_setting(tree, "pooling"))
        return ohp_fail(error, OHP_BAD_INPUT,
                        "`pooling` needs a class for each sequence: give --label COL and --group COL");
    ohp_tuning t = {.arena = &arena,
                    .plan = {.tree = ohp_settings_copy(&arena, tree, table_read_by, binder),
                             .progress = {.options = options}},
                    .given = binding.config,
                    .data = &data};
    if (ohp_training_data_make(&arena, binding.config, samples, &data, error) ||
        fit_each_way(t, samples, &result, error))
        return ohp_binding_locate(&binding, error);
    if (example) keep_example(&data, &result.held_out, example);
    result.model->progress = (ohp_job_progress){0};
    *model = result.model;
    result.model = NULL;
    return OHP_OK;
}
