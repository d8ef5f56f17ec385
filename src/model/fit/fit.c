#include "model/fit/fit.h"

#include <math.h>

#include "base/denormals.h"
#include "model/fit/tune.h"
#include "model/forecast/forecast_ridge.h"
#include "model/settings.h"
#include "model/summary.h"

static const double STIFFEST = 100;
enum { MOST_RETRAININGS = 6 };

static const struct ohp_table *table_read_by(void *binder, const ohp_node *scalar, const char *path) {
    (void)path;
    return ohp_binder_table(binder, scalar);
}

/* A study's file can serve as a spec: what it says of tasks and sweeps is left out. */
static const ohp_node *tree_of(ohp_arena *arena, const ohp_spec *spec, bool classify) {
    static const ohp_origin nowhere = {"the spec"};
    static const ohp_node empty = {OHP_MAPPING, .origin = &nowhere};
    const ohp_node *tree = spec ? spec->file : &empty;
    for (const char *const *key =
             OHP_WORDS("title", "repeats", "task", "source", "cases", "sweep", "search", "analysis");
         *key; key++)
        tree = ohp_node_without(arena, tree, *key);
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

typedef struct {
    ohp_model *model;
    ohp_exam exam;
} pupil;

static void dismiss(pupil *p) { ohp_model_free(p->model); }

static ohp_status train(ohp_tuning *t, pupil *p, ohp_error *error) {
    OHP_TRY(ohp_arena_check(t->arena, error));
    OHP_TRY(ohp_model_create(&t->blueprint, &p->model, error));
    bool open = ohp_readout_is_automatic(&t->given->readout) &&
                !ohp_setting(t->blueprint.tree, "forecast_ridge") && !t->is_linear &&
                !ohp_model_feeds_back(p->model);
    OHP_TRY(ohp_model_train(t->arena, p->model, t->course, open ? t->verdict.ridge : 0, &p->exam, error));
    if (p->exam.lasting_ridge == 0) return OHP_OK;
    t->blueprint.tree = ohp_with_number(t->arena, t->blueprint.tree, "forecast_ridge", p->exam.lasting_ridge);
    ohp_model_free(p->model);
    p->model = NULL;
    return train(t, p, error); /* for intervals that belong to that ridge */
}

static double closed_loop_nmse(const pupil *p) {
    return isnan(p->exam.free_nmse) ? p->exam.nmse : p->exam.free_nmse;
}

/* With feedback every output is made in closed loop, but tuning had a teacher. So larger ridges are tried
 * without one. */
static ohp_status stiffen(ohp_tuning *t, pupil *best, ohp_error *error) {
    if (t->is_linear || !ohp_model_feeds_back(best->model)) return OHP_OK;
    int decades = (int)lround(log10(STIFFEST / t->verdict.ridge));
    for (int step = (decades - 1) / MOST_RETRAININGS + 1, shift = step; step > 0 && shift <= decades;
         shift += step) {
        __attribute__((cleanup(dismiss))) pupil other = {0};
        t->blueprint.tree = ohp_with_number(t->arena, t->blueprint.tree, "readout.ridge",
                                            ohp_shift_ridge(t->verdict.ridge, shift));
        OHP_TRY(train(t, &other, error));
        if (!ohp_is_steadier(closed_loop_nmse(&other), closed_loop_nmse(best))) continue;
        pupil worse = *best;
        *best = other;
        other = worse;
    }
    return OHP_OK;
}

static void keep_example(const ohp_course *course, const ohp_exam *exam, ohp_example *example) {
    const ohp_signals *s = course->signals;
    example->points = ohp_min(OHP_EXAMPLE_POINTS, course->rows - exam->first);
    for (size_t i = 0, row = course->rows - example->points; i < example->points; i++, row++) {
        example->predicted[i] =
            s->mean[s->inputs] + s->deviation[s->inputs] * exam->predicted[(row - exam->first) * s->targets];
        example->wanted[i] = s->mean[s->inputs] + s->deviation[s->inputs] * course->wanted[row * s->targets];
    }
}

ohp_status ohp_fit(const ohp_spec *spec, const ohp_samples *samples, ohp_targeting targeting,
                   const ohp_options *options, ohp_model **model, ohp_example *example, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    OHP_SCRATCH(arena);
    __attribute__((cleanup(dismiss))) pupil best = {0};
    const ohp_node *tree = tree_of(&arena, spec, targeting == OHP_LABELLED);
    ohp_binder *binder = ohp_binder_create(&arena, options ? options->encoding : NULL);
    ohp_binding binding;
    ohp_course course;
    *model = NULL;
    OHP_TRY(ohp_arena_check(&arena, error));
    OHP_TRY(refuse_own_kinds(tree, error));
    OHP_TRY(ohp_bind(binder, tree, "", &ohp_model_kind, &binding, error));
    OHP_TRY(ohp_binder_finish(binder, spec ? spec->file : NULL, error));
    if (targeting == OHP_BY_ROW && ohp_setting(tree, "pooling"))
        return ohp_fail(error, OHP_BAD_INPUT,
                        "`pooling` needs a class for each sequence: give --label COL and --group COL");
    if (ohp_course_plan(&arena, binding.config, samples, &course, error))
        return ohp_binding_locate(&binding, error);
    ohp_tuning t = {
        &arena,
        {ohp_settings_copy(&arena, tree, table_read_by, binder), course.signals, {.options = options}},
        binding.config,
        &course};
    OHP_TRY(ohp_arena_check(&arena, error));
    if (ohp_tune(&t, error) || train(&t, &best, error)) return ohp_binding_locate(&binding, error);
    if (ohp_readout_is_automatic(&t.given->readout)) OHP_TRY(stiffen(&t, &best, error));
    OHP_TRY(ohp_summarise(best.model, samples, &course, &best.exam, t.is_linear, error));
    if (example) keep_example(&course, &best.exam, example);
    best.model->watch = (ohp_watch){0};
    *model = best.model;
    best.model = NULL;
    return OHP_OK;
}
