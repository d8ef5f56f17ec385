#include "recording/scorecard.h"

#include <math.h>
#include <string.h>

#include "io/table.h"
#include "study/plan/study.h"
#include "task/input.h"

enum { SHUFFLES = 5, RUNS = SHUFFLES + 2, ROWS_PER_DELAY = 10 };
static const double ECHOES = 0.9; /* a channel that correlates this well with one sample is a copy of it */

typedef struct {
    const char *kind, *label, *headline;
} measure;

static const measure MEASURES[OHP_MOST_GRADES] = {
    {"memory_capacity", "Memory capacity", "memory_capacity"},
    {"ipc", "Information processing capacity", "ipc"},
    {"narma", "NARMA", "narma_nmse"},
    {"waveform", "Waveform transformation", "waveform_nmse"},
    {"rank", "Rank", "kernel_rank"},
};

enum { MEASURED, SHUFFLED, WIRE, REPLAYS };

typedef struct {
    ohp_arena *arena;
    ohp_binder *binder;
    const ohp_node *tree; /* the user's keys, and the recording's */
    ohp_binding bindings[OHP_MOST_GRADES][REPLAYS];
    ohp_site site;
    ohp_watch watch;
} examiner;

/* ---- Settings ---- */

static ohp_node *new_node(ohp_arena *arena, ohp_node_shape shape, const char *text, const char *place) {
    ohp_node node = {shape, NULL, text,
                     .origin = ohp_copy(arena, &(ohp_origin){place, ""}, 1, sizeof(ohp_origin))};
    return node.origin ? ohp_copy(arena, &node, 1, sizeof node) : NULL;
}

static const ohp_node *with(ohp_arena *arena, const ohp_node *tree, const char *path, const ohp_node *value) {
    return ohp_node_overlay(arena, tree, ohp_node_at_path(arena, path, value));
}

/* Names go into the tree as they are, so that no character of theirs is taken for YAML. */
static const ohp_node *columns_node(ohp_arena *arena, const char *text, const char *option) {
    ohp_list patterns = ohp_split_patterns(arena, text);
    ohp_node *list = new_node(arena, text ? OHP_SEQUENCE : OHP_SCALAR, NULL, option);
    const ohp_node **items = OHP_NEW(arena, const ohp_node *, patterns.count);
    if (!list || !items) return NULL;
    for (size_t i = 0; i < patterns.count; i++)
        items[i] = new_node(arena, OHP_SCALAR, patterns.texts[i], option);
    list->count = patterns.count;
    list->children = items;
    return list;
}

static const ohp_node *recording_tree(ohp_arena *arena, const ohp_spec *spec, const ohp_recording *recording) {
    const ohp_node *tree = ohp_spec_tree(arena, spec);
    for (const char *const *key = OHP_WORDS("cases", "sweep", "search", "analysis", "repeats", "source"); *key;
         key++)
        tree = ohp_node_without(arena, tree, *key);
    tree = with(arena, tree, "reservoir.kind", new_node(arena, OHP_SCALAR, "recorded", "score"));
    tree = with(arena, tree, "reservoir.file", new_node(arena, OHP_SCALAR, recording->path, "score"));
    tree = with(arena, tree, "reservoir.input", columns_node(arena, recording->input, "--input"));
    tree = with(arena, tree, "reservoir.states", columns_node(arena, recording->states, "--states"));
    return with(arena, tree, "reservoir.exclude", columns_node(arena, recording->exclude, "--exclude"));
}

/* Recordings are short, so delays are kept within a tenth of one. */
static const char *default_keys(ohp_arena *arena, const char *kind, size_t rows) {
    size_t most = ohp_max(1, rows / ROWS_PER_DELAY);
    if (strcmp(kind, "memory_capacity") == 0) return ohp_format(arena, "max_delay: %zu", ohp_min(most, 200));
    if (strcmp(kind, "ipc") == 0)
        return ohp_format(arena, "max_delays: [%zu, %zu, %zu]", ohp_min(most, 30), ohp_min(most, 10),
                          ohp_min(most, 5));
    return strcmp(kind, "narma") == 0 ? "order: [2, 10]" : "";
}

static ohp_status bind_measure(examiner *e, const char *kind, size_t rows, ohp_binding *bindings,
                               ohp_error *error) {
    static const char *const NAMES[REPLAYS] = {"measured", "shuffled", "wire"};
    const ohp_node *tree = NULL;
    const char *yaml = ohp_format(e->arena, "task: {kind: %s, %s}", kind, default_keys(e->arena, kind, rows));
    OHP_TRY(ohp_yaml_parse(e->arena, yaml, "score", "", false, &tree, error));
    tree = ohp_node_overlay(e->arena, tree, e->tree);
    for (size_t r = 0; r < REPLAYS; r++) {
        tree = with(e->arena, tree, "reservoir.replay", new_node(e->arena, OHP_SCALAR, NAMES[r], "score"));
        OHP_TRY(ohp_arena_check(e->arena, error));
        OHP_TRY(ohp_bind(e->binder, tree, "", &ohp_study_kind, &bindings[r], error));
    }
    return OHP_OK;
}

static ohp_status read_tape(examiner *e, ohp_scorecard *card, ohp_error *error) {
    ohp_binding binding;
    const ohp_node *tree = ohp_node_without(e->arena, ohp_node_without(e->arena, e->tree, "task"), "readout");
    OHP_TRY(ohp_arena_check(e->arena, error));
    OHP_TRY(ohp_bind(e->binder, tree, "", &ohp_study_kind, &binding, error));
    const ohp_study_config *c = binding.config;
    if (ohp_tape_read(e->arena, c->reservoir.config, &card->tape, error))
        return ohp_binding_locate(&binding, error);
    card->title = c->title ? c->title : card->tape.path;
    return OHP_OK;
}

static ohp_status plan(examiner *e, const ohp_spec *spec, ohp_scorecard *card, ohp_error *error) {
    const ohp_node *task = ohp_node_get(e->tree, "task"),
                   *kind = task && task->text ? task : ohp_node_get(task, "kind");
    const char *chosen = kind ? kind->text : NULL;
    for (const measure *m = MEASURES; m < MEASURES + OHP_MOST_GRADES; m++) {
        if (chosen && strcmp(chosen, m->kind) != 0) continue;
        OHP_TRY(bind_measure(e, m->kind, card->tape.rows, e->bindings[card->count], error));
        card->grades[card->count++] = (ohp_grade){m->label, m->headline};
    }
    if (!card->count) { /* another kind, which replaces the one that it is laid on */
        OHP_TRY(bind_measure(e, MEASURES->kind, card->tape.rows, e->bindings[0], error));
        card->grades[card->count++] = (ohp_grade){chosen, chosen};
    }
    OHP_TRY(ohp_binder_finish(e->binder, spec->file, error));
    return ohp_binder_require(e->binder, spec->overrides,
                              "`score` runs one trial of each measure, on the recording that its options name",
                              error);
}

/* ---- Measuring ---- */

static ohp_status run_trial(examiner *e, const ohp_binding *binding, const ohp_problem *problem, size_t repeat,
                            ohp_outcome *outcome, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_study_config *c = binding->config;
    ohp_structure structure;
    ohp_trials trials = {&structure, problem, &c->task, 1, {c->reservoir}, {c->readout}, outcome, true};
    *outcome = (ohp_outcome){.arena = e->arena};
    e->site.seed = (ohp_seed){(uint64_t)c->seed, repeat};
    if (ohp_structure_build(&scratch, &c->reservoir, &e->site, &structure, error) ||
        ((const ohp_task *)c->task.kind)->run(&trials, error))
        return ohp_binding_locate(binding, error);
    e->watch.done++;
    if (outcome->status != OHP_OK)
        return ohp_fail(error, OHP_FAILED, "%s: %s", c->task.kind->name, outcome->cause);
    return ohp_arena_check(e->arena, error);
}

static void add_to_mean(ohp_outcome *mean, const ohp_outcome *next, double count) {
    const ohp_score *score = next->scores;
    for (ohp_score *sum = mean->scores; sum; sum = sum->next, score = score->next)
        sum->value += (score->value - sum->value) / count;
    const ohp_curve *curve = next->curves;
    for (ohp_curve *sum = mean->curves; sum; sum = sum->next, curve = curve->next)
        for (size_t i = 0; i < sum->points; i++)
            ((double *)sum->values)[i] += (curve->values[i] - sum->values[i]) / count;
}

/* Keeps the scores that judge the device. Among several measures, a plain error is named after its task. */
static void tidy(ohp_outcome *outcome, const ohp_grade *grade, bool alone) {
    for (ohp_score **link = &outcome->scores, *score = *link; score; score = score->next) {
        ohp_metric *metric = &score->metric;
        if (!alone && strcmp(metric->name, "nmse") == 0)
            *metric = (ohp_metric){grade->headline, ohp_format(outcome->arena, "%s: mean NMSE", grade->label),
                                   OHP_LOWER};
        if (metric->better == OHP_NEITHER || (metric->secondary && !alone))
            *link = score->next;
        else
            link = &score->next;
    }
}

static ohp_status judge(examiner *e, const ohp_binding *bindings, bool alone, ohp_grade *grade,
                        ohp_error *error) {
    const ohp_study_config *c = bindings->config;
    ohp_problem problem;
    ohp_tape tape;
    OHP_TRY(ohp_tape_read(e->arena, c->reservoir.config, &tape, error));
    if (ohp_task_pose(e->arena, &c->task, &c->reservoir, e->site.seed, &problem, error)) {
        if (error->blame != tape.blame) return ohp_binding_locate(bindings, error);
        grade->withheld = ohp_format(e->arena, "%s", error->message);
        e->watch.done += RUNS;
        return OHP_OK;
    }
    OHP_TRY(run_trial(e, &bindings[MEASURED], &problem, 0, &grade->measured, error));
    OHP_TRY(run_trial(e, &bindings[WIRE], &problem, 0, &grade->wire, error));
    for (size_t i = 0; i < SHUFFLES; i++) {
        ohp_outcome next;
        OHP_TRY(run_trial(e, &bindings[SHUFFLED], &problem, i, i ? &next : &grade->chance, error));
        if (i) add_to_mean(&grade->chance, &next, (double)i + 1);
    }
    tidy(&grade->measured, grade, alone);
    tidy(&grade->chance, grade, alone);
    tidy(&grade->wire, grade, alone);
    return OHP_OK;
}

static void find_lags(ohp_arena *arena, ohp_scorecard *card) {
    const ohp_tape *tape = &card->tape;
    card->lags = OHP_NEW(arena, ohp_lag, tape->channels);
    for (size_t k = 0; card->lags && k < tape->channels; k++) {
        ohp_lag *channel = &card->lags[k];
        for (long i = 0; i < OHP_LAGS; i++)
            channel->correlations[i] = ohp_lagged_correlation(tape->states + k, tape->channels, tape->input,
                                                              tape->rows, OHP_FIRST_LAG + i);
        for (long i = 0; i < OHP_LAGS; i++)
            if (fabs(channel->correlations[i]) > fabs(ohp_lag_correlation(channel, channel->lag)))
                channel->lag = OHP_FIRST_LAG + i;
        double best = ohp_lag_correlation(channel, channel->lag), present = ohp_lag_correlation(channel, 0);
        if (!card->warning && fabs(best) > ECHOES && fabs(present) < ECHOES / 2)
            card->warning = ohp_format(arena,
                                       "%s correlates %.2f with the input at lag %ld, but %.2f at lag 0. That "
                                       "may be the instrument's skew, and not the device's memory.",
                                       tape->names[k], best, channel->lag, present);
    }
}

ohp_status ohp_scorecard_fill(ohp_arena *arena, const ohp_spec *spec, const ohp_recording *recording,
                              const ohp_options *options, ohp_scorecard *card, ohp_error *error) {
    examiner e = {arena, ohp_binder_create(arena, options ? options->encoding : NULL),
                  recording_tree(arena, spec, recording), .watch = {.options = options}};
    e.site = (ohp_site){.inputs = 1, .watch = &e.watch};
    *card = (ohp_scorecard){0};
    OHP_TRY(ohp_kernels_choose(&e.site.kernels, error));
    OHP_TRY(read_tape(&e, card, error));
    OHP_TRY(plan(&e, spec, card, error));
    e.watch.total = card->count * RUNS;
    for (size_t v = 0; v < card->count; v++)
        OHP_TRY(judge(&e, e.bindings[v], card->count == 1, &card->grades[v], error));
    find_lags(arena, card);
    return ohp_arena_check(arena, error);
}
