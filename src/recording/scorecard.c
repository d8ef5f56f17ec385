#include "recording/scorecard.h"

#include "io/table.h"
#include "study/run/runner.h"
#include "task/metrics.h"

enum { ROWS_PER_DELAY = 10 };
/* Only the shuffled cells differ from repeat to repeat, so the others run once. */
static const char STUDY[] = "{repeats: 5, sweep: {reservoir.replay: [measured, shuffled, wire]}}";

static const ohp_scored_task TASKS[OHP_MOST_SCORED_TASKS] = {
    {.kind = "memory_capacity", .label = "Memory capacity", .headline = "memory_capacity"},
    {.kind = "ipc", .label = "Information processing capacity", .headline = "ipc"},
    {.kind = "narma", .label = "NARMA", .headline = "narma_nmse"},
    {.kind = "waveform", .label = "Waveform transformation", .headline = "waveform_nmse"},
    {.kind = "rank", .label = "Rank", .headline = "kernel_rank"},
};

/* ---- The spec ---- */

/* Names go into the tree as nodes, so that no character of theirs is taken for YAML. */
static ohp_node *scalar(ohp_arena *arena, const char *text, const char *place) {
    ohp_origin origin = {.place = place, .folder = ""};
    ohp_node node = {.text = text, .origin = OHP_KEEP(arena, origin)};
    return node.origin ? OHP_KEEP(arena, node) : NULL;
}

static const ohp_node *columns(ohp_arena *arena, const char *text, const char *option) {
    ohp_list patterns = ohp_split_patterns(arena, text);
    ohp_node *list = scalar(arena, NULL, option);
    const ohp_node **items = OHP_NEW(arena, const ohp_node *, patterns.count);
    if (!list || !items || !text) return list;
    for (size_t i = 0; i < patterns.count; i++) items[i] = scalar(arena, patterns.texts[i], option);
    *list =
        (ohp_node){.shape = OHP_SEQUENCE, .count = patterns.count, .children = items, .origin = list->origin};
    return list;
}

/* The user's keys, with the recording as the reservoir. */
static const ohp_node *recording_tree(ohp_arena *arena, const ohp_spec *spec, const ohp_recording *recording) {
    const ohp_node *tree =
        ohp_node_without(arena, ohp_spec_tree(arena, spec),
                         OHP_WORDS("cases", "sweep", "search", "analysis", "repeats", "source"));
    tree = ohp_node_with(arena, tree, "reservoir.kind", scalar(arena, "recorded", "score"));
    tree = ohp_node_with(arena, tree, "reservoir.replay", scalar(arena, "measured", "score"));
    tree = ohp_node_with(arena, tree, "reservoir.file", scalar(arena, recording->path, "score"));
    tree = ohp_node_with(arena, tree, "reservoir.input", columns(arena, recording->input, "--input"));
    tree = ohp_node_with(arena, tree, "reservoir.states", columns(arena, recording->states, "--states"));
    return ohp_node_with(arena, tree, "reservoir.exclude", columns(arena, recording->exclude, "--exclude"));
}

/* Recordings are short, so the first delays to try are within a tenth of one. */
static const char *default_keys(ohp_arena *arena, const char *kind, const ohp_node *given, size_t rows) {
    size_t most = ohp_max(1, rows / ROWS_PER_DELAY);
    if (strcmp(kind, "memory_capacity") == 0 && ohp_node_is_null(ohp_node_get(given, "max_delay")))
        return ohp_format(arena, "initial_max_delay: %zu", ohp_min(most, 200));
    if (strcmp(kind, "ipc") == 0 && ohp_node_is_null(ohp_node_get(given, "max_delays")))
        return ohp_format(arena, "initial_max_delays: [%zu, %zu, %zu]", ohp_min(most, 30), ohp_min(most, 10),
                          ohp_min(most, 5));
    return strcmp(kind, "narma") == 0 ? "order: [2, 10]" : "";
}

/* Adds a case for the next task. The user's task keys lie over its defaults, and replace them if
 * of another kind. */
static ohp_status add_case(ohp_arena *arena, ohp_scorecard *card, const char *kind, const ohp_node **tree,
                           ohp_error *error) {
    const ohp_node *task = NULL, *given = ohp_node_get(*tree, "task");
    const char *yaml =
        ohp_format(arena, "{kind: %s, %s}", kind, default_keys(arena, kind, given, card->recording.rows));
    OHP_TRY(ohp_yaml_parse(arena, yaml, "score", "", false, &task, error));
    if (given) task = ohp_node_overlay(arena, task, given);
    *tree = task == given ? ohp_node_with(arena, *tree, "cases.given", scalar(arena, NULL, "score"))
                          : ohp_node_with(arena, *tree, ohp_format(arena, "cases.%s.task", kind), task);
    return ohp_arena_check(arena, error);
}

static ohp_status add_cases(ohp_arena *arena, ohp_scorecard *card, const ohp_node **tree, ohp_error *error) {
    const ohp_node *task = ohp_node_get(*tree, "task"),
                   *kind = task && task->text ? task : ohp_node_get(task, "kind");
    const char *chosen = kind ? kind->text : NULL;
    for (const ohp_scored_task *t = TASKS; t < TASKS + OHP_COUNT(TASKS); t++) {
        if (chosen && strcmp(chosen, t->kind) != 0) continue;
        card->tasks[card->count++] = *t;
        OHP_TRY(add_case(arena, card, t->kind, tree, error));
    }
    if (card->count) return OHP_OK;
    card->tasks[card->count++] = (ohp_scored_task){.label = chosen, .headline = chosen};
    return add_case(arena, card, TASKS->kind, tree, error);
}

static ohp_status plan(ohp_arena *arena, const ohp_spec *spec, const ohp_node *tree, const char *encoding,
                       ohp_scorecard *card, ohp_study *study, ohp_error *error) {
    ohp_binder *binder = ohp_binder_create(arena, encoding);
    ohp_binding binding;
    const ohp_node *reservoir = ohp_node_without(arena, tree, OHP_WORDS("task", "readout")), *sweep = NULL;
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_bind(binder, reservoir, "", &ohp_study_kind, &binding, error));
    const ohp_study_config *c = binding.config;
    if (ohp_readings_load(arena, c->reservoir.config, &card->recording, error))
        return ohp_binding_locate(&binding, error);
    card->title = c->title ? c->title : card->recording.path;

    OHP_TRY(add_cases(arena, card, &tree, error));
    OHP_TRY(ohp_yaml_parse(arena, STUDY, "score", "", false, &sweep, error));
    ohp_spec built_in = {.file = ohp_node_overlay(arena, tree, sweep), .overrides = sweep};
    OHP_TRY(ohp_study_plan_with(arena, binder, &built_in, encoding, study, error));
    for (size_t cell = 0; cell < study->manifest.layout.cells; cell++)
        ohp_readings_share(((const ohp_study_config *)study->cells[cell].config)->reservoir.config,
                           &card->recording);
    return ohp_binder_require(binder, spec->overrides,
                              "`score` runs one trial of each measure, on the recording that its options name",
                              error);
}

/* ---- The trials ---- */

/* Adds a task's cells to the entries, or withholds it if posing it blames the recorded input. */
static ohp_status enter(ohp_arena *arena, const ohp_study *study, size_t first, ohp_scored_task *task,
                        ohp_entry **entries, ohp_error *error) {
    const ohp_study_config *c = study->cells[first].config;
    ohp_problem *problem = OHP_NEW(arena, ohp_problem, 1);
    ohp_readings recording;
    OHP_TRY(ohp_arena_check(arena, error));
    if (ohp_task_pose(arena, &c->task, &c->reservoir, (ohp_seed){0}, problem, error)) {
        ohp_error cause = *error;
        OHP_TRY(ohp_readings_load(arena, c->reservoir.config, &recording, error));
        *error = cause;
        if (error->blame != recording.blame) return ohp_binding_locate(&study->cells[first], error);
        task->withheld = ohp_format(arena, "%s", error->message);
    }
    for (size_t cell = first; !task->withheld && cell < first + OHP_REPLAYS; cell++)
        *(*entries)++ = (ohp_entry){.binding = study->cells[cell],
                                    .cell = cell,
                                    .problem = problem,
                                    .repeats = cell == first + OHP_CHANCE ? study->manifest.layout.repeats : 1};
    return OHP_OK;
}

static ohp_status run(ohp_arena *arena, ohp_runner *runner, ohp_scorecard *card, ohp_error *error) {
    ohp_entry entries[OHP_MOST_SCORED_TASKS * OHP_REPLAYS], *end = entries;
    ohp_database *database = ohp_store_database(runner->store);
    for (size_t t = 0; t < card->count; t++)
        OHP_TRY(enter(arena, runner->study, t * OHP_REPLAYS, &card->tasks[t], &end, error));
    for (const ohp_entry *entry = entries; entry < end; entry++) runner->progress.total += entry->repeats;
    if (end > entries) OHP_TRY(ohp_runner_run(runner, entries, (size_t)(end - entries), error));
    OHP_TRY(ohp_results_read(database, &card->results, error));
    if (card->results->failed) return (*error = card->results->first_failure).status;
    for (size_t t = 0; t < card->count; t++)
        ohp_results_read_predictions(database, card->results, t * OHP_REPLAYS);
    OHP_TRY(ohp_database_check(database, error));
    return ohp_arena_check(&card->results->arena, error);
}

ohp_status ohp_scorecard_fill(ohp_arena *arena, const ohp_spec *spec, const ohp_recording *recording,
                              const ohp_options *options, ohp_scorecard *card, ohp_error *error) {
    ohp_study study;
    ohp_runner runner = {.study = &study, .progress.options = options, .coordinator = &(ohp_coordinator){0}};
    *card = (ohp_scorecard){0};
    OHP_TRY(
        plan(arena, spec, recording_tree(arena, spec, recording), ohp_encoding(options), card, &study, error));
    card->lags = ohp_find_lags(arena, &card->recording);
    OHP_TRY(ohp_store_open(NULL, &study.manifest, &runner.store, error));
    ohp_status status = run(arena, &runner, card, error);
    ohp_store_close(runner.store);
    return status != OHP_OK ? status : ohp_arena_check(arena, error);
}

/* It shows the metrics that judge the device. Among several tasks it drops those that restate another, and
 * names each plain NMSE after its task. */
bool ohp_scorecard_shows(ohp_arena *arena, const ohp_scorecard *card, size_t task, const ohp_measure *measure,
                         ohp_metric *metric) {
    *metric = measure->metric;
    if (metric->better == OHP_NEITHER) return false;
    if (card->count == 1) return true;
    for (const ohp_metric *const *declared = ohp_tasks.common->metrics; *declared; declared++)
        if ((*declared)->secondary && strcmp((*declared)->name, metric->name) == 0) return false;
    if (strcmp(metric->name, ohp_nmse.name) == 0) {
        metric->name = card->tasks[task].headline;
        metric->label = ohp_format(arena, "%s: mean NMSE", card->tasks[task].label);
    }
    return measure->estimates[task * OHP_REPLAYS].n > 0;
}
