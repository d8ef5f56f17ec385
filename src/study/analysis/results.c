#include "study/analysis/results.h"

#include <math.h>

#include "spec/bind.h"
#include "study/analysis/analyse.h"
#include "study/store/store.h"

/* The present study's trials, in its own order. CROSS JOIN fixes the order of the loops, so
 * nothing is sorted. */
#define TRIALS " FROM cells CROSS JOIN trials USING (setting) "
#define IN_ORDER " repeat >= 0 AND repeat < ?1 AND cell >= 0 AND cell < ?2 ORDER BY cell, repeat"
#define CURVE "SELECT name, x_label, y_label, first_x, doubles"

static size_t trial_count(const ohp_results *results) {
    return results->layout.cells * results->layout.repeats;
}

/* ---- The study ---- */

static void read_factor(ohp_database *database, ohp_arena *arena, size_t axis, size_t index, size_t levels,
                        ohp_factor *factor) {
    *factor = (ohp_factor){
        .name = "", .texts = OHP_NEW(arena, const char *, levels), .numbers = OHP_NEW(arena, double, levels)};
    if (!factor->numbers) return;
    sqlite3_stmt *row = ohp_sql(database,
                                "SELECT name, text, number FROM levels WHERE axis = ? AND factor = ?"
                                " ORDER BY level",
                                "ii", axis, index);
    factor->name = ohp_column_copy(arena, row, 0);
    bool numeric = true;
    for (size_t level = 0; level < levels; level++, row = row ? ohp_sql_next(database, row) : NULL) {
        factor->texts[level] = ohp_column_copy(arena, row, 1);
        factor->numbers[level] = ohp_column_real(row, 2);
        numeric = numeric && !isnan(factor->numbers[level]);
    }
    if (!numeric) factor->numbers = NULL;
}

static ohp_status read_layout(ohp_database *database, ohp_arena *arena, ohp_layout *layout, ohp_error *error) {
    layout->axis_count = ohp_column_size(ohp_sql(database, "SELECT count(DISTINCT axis) FROM levels", ""), 0);
    layout->cells = ohp_column_size(ohp_sql(database, "SELECT count(*) FROM cells", ""), 0);
    layout->axes = OHP_NEW(arena, ohp_axis, layout->axis_count);
    double cells = 1;
    for (size_t a = 0; layout->axes && a < layout->axis_count; a++) {
        ohp_axis *axis = &layout->axes[a];
        sqlite3_stmt *size =
            ohp_sql(database, "SELECT count(DISTINCT level), count(DISTINCT factor) FROM levels WHERE axis = ?",
                    "i", a);
        *axis = (ohp_axis){.levels = ohp_column_size(size, 0), .factor_count = ohp_column_size(size, 1)};
        axis->factors = OHP_NEW(arena, ohp_factor, axis->factor_count);
        for (size_t f = 0; axis->factors && f < axis->factor_count; f++)
            read_factor(database, arena, a, f, axis->levels, &axis->factors[f]);
        cells *= (double)axis->levels;
    }
    OHP_TRY(ohp_database_check(database, error));
    OHP_TRY(ohp_arena_check(arena, error));
    if (cells == (double)layout->cells && cells * layout->repeats >= 1 && cells * layout->repeats < 0x1p53)
        return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "%s is damaged: its cells do not match its sweep", database->path);
}

static ohp_status read_spec(ohp_results *results, const char *path, ohp_error *error) {
    const ohp_node *root = NULL;
    ohp_binding binding;
    ohp_binder *binder = ohp_binder_create(&results->arena, NULL);
    OHP_TRY(ohp_arena_check(&results->arena, error));
    OHP_TRY(ohp_yaml_parse(&results->arena, results->spec, path, "", false, &root, error));
    const ohp_node *title = ohp_node_get(root, "title");
    results->title = title && title->shape == OHP_SCALAR ? title->text : NULL;
    OHP_TRY(ohp_bind(binder, ohp_node_get(root, "analysis"), "analysis", &ohp_analysis_kind, &binding, error));
    results->config = binding.config;
    if (ohp_analysis_resolve(results->config, &results->layout, &results->analysis, error) == OHP_OK)
        return OHP_OK;
    return ohp_binding_locate(&binding, error);
}

static ohp_status read_study(ohp_database *database, ohp_results *results, ohp_error *error) {
    sqlite3_stmt *study = ohp_sql(database, "SELECT spec, version, repeats FROM study", "");
    results->spec = ohp_column_copy(&results->arena, study, 0);
    results->version = ohp_column_copy(&results->arena, study, 1);
    results->layout.repeats = ohp_column_size(study, 2);
    OHP_TRY(read_layout(database, &results->arena, &results->layout, error));
    return read_spec(results, database->path, error);
}

/* ---- Trials ---- */

static void read_statuses(ohp_database *database, ohp_results *results) {
    const ohp_layout *layout = &results->layout;
    const char *status = "";
    OHP_EACH_ROW(row, database, "SELECT cell, repeat, code, status" TRIALS "WHERE" IN_ORDER, "ii",
                 layout->repeats, layout->cells) {
        size_t cell = ohp_column_size(row, 0), code = ohp_column_size(row, 2);
        if (strcmp(status, ohp_column_text(row, 3)) != 0) status = ohp_column_copy(&results->arena, row, 3);
        results->statuses[cell * layout->repeats + ohp_column_size(row, 1)] = code == OHP_OK ? "ok" : status;
        if (code != OHP_OK && results->failed == 0)
            ohp_error_set(&results->first_failure, code < OHP_FAILED ? (ohp_status)code : OHP_FAILED, NULL,
                          "%s", status);
        ++*(code == OHP_OK ? &results->succeeded : &results->failed);
        ++*(code == OHP_OK ? &results->cells[cell].succeeded : &results->cells[cell].failed);
    }
}

/* NULL if the store does not describe this metric, or if the arena refuses. */
static ohp_measure *add_measure(ohp_database *database, ohp_results *results, const char *name) {
    sqlite3_stmt *row = ohp_sql(
        database, "SELECT metric, label, better, low, high, control, rival FROM metrics WHERE metric = ?", "t",
        name);
    double *raw = row ? OHP_NEW(&results->arena, double, trial_count(results)) : NULL;
    if (!raw) return NULL;
    for (size_t i = 0; i < trial_count(results); i++) raw[i] = NAN;
    ohp_arena *arena = &results->arena;
    const char *better = ohp_column_text(row, 2);
    ohp_measure *measure = &results->measures[results->measure_count++];
    *measure =
        (ohp_measure){.metric = {.name = ohp_column_copy(arena, row, 0),
                                 .label = ohp_column_copy(arena, row, 1),
                                 .better = !*better                       ? OHP_NEITHER
                                           : strcmp(better, "lower") == 0 ? OHP_LOWER
                                                                          : OHP_HIGHER,
                                 .min = ohp_column_real(row, 3),
                                 .max = ohp_column_real(row, 4),
                                 .control = *ohp_column_text(row, 5) ? ohp_column_copy(arena, row, 5) : NULL,
                                 .rival = *ohp_column_text(row, 6) ? ohp_column_copy(arena, row, 6) : NULL},
                      .raw = raw};
    return measure;
}

/* Trials list their scores in one order, so the search starts after the `last` that was found. */
static ohp_measure *find_measure(const ohp_results *results, const ohp_measure *last, const char *name) {
    size_t count = results->measure_count, first = last ? (size_t)(last - results->measures) + 1 : 0;
    for (size_t i = 0; i < count; i++) {
        ohp_measure *measure = &results->measures[(first + i) % count];
        if (strcmp(measure->metric.name, name) == 0) return measure;
    }
    return NULL;
}

/* A control without a score has diverged and counts as the worst, unless it was skipped. */
static void clear_skipped(ohp_results *results, size_t trial, const char *control) {
    for (ohp_measure *m = results->measures; m < results->measures + results->measure_count; m++)
        if (ohp_is_control(&m->metric) && strcmp(m->metric.control, control) == 0) m->raw[trial] = NAN;
}

static void read_scores(ohp_database *database, ohp_results *results) {
    size_t led = SIZE_MAX; /* the last trial whose headline was seen */
    ohp_measure *measure = NULL;
    OHP_EACH_ROW(row, database,
                 "SELECT cell * ?1 + repeat, metric, value" TRIALS
                 "CROSS JOIN scores USING (trial) WHERE" IN_ORDER ", position",
                 "ii", results->layout.repeats, results->layout.cells) {
        size_t trial = ohp_column_size(row, 0);
        ohp_cell *cell = &results->cells[trial / results->layout.repeats];
        const char *name = ohp_column_text(row, 1);
        measure = find_measure(results, measure, name);
        if (!measure) measure = add_measure(database, results, name);
        if (!measure) continue;
        double value = ohp_column_real(row, 2);
        bool rivalled = trial == led && ohp_is_control(&measure->metric) && !isnan(cell->headline->raw[trial]);
        measure->raw[trial] = rivalled && isnan(value) ? ohp_worst(measure) : value;
        if (measure->metric.control && !ohp_is_control(&measure->metric))
            clear_skipped(results, trial, measure->metric.control);
        if (measure->metric.better == OHP_NEITHER || trial == led) continue;
        measure->leads = true;
        cell->headline = measure;
        led = trial;
    }
}

/* ---- Curves ---- */

typedef struct {
    ohp_curve curve;
    double *mean;
    size_t count;
} running_curve;

static running_curve *start_curve(ohp_arena *arena, ohp_curve_type type, sqlite3_stmt *row, size_t doubles) {
    running_curve fresh = {.curve = {.type = type,
                                     .name = ohp_column_copy(arena, row, 0),
                                     .x_label = ohp_column_copy(arena, row, 1),
                                     .y_label = ohp_column_copy(arena, row, 2),
                                     .first_x = ohp_column_real(row, 3)},
                           .mean = OHP_NEW(arena, double, doubles)};
    fresh.curve.points = doubles / ohp_curve_series(&fresh.curve);
    fresh.curve.values = fresh.mean;
    return OHP_KEEP(arena, fresh);
}

/* The predictions of several targets share a name, and differ in their labels. */
static bool is_same_curve(const ohp_curve *curve, sqlite3_stmt *row) {
    return strcmp(curve->name, ohp_column_text(row, 0)) == 0 &&
           strcmp(curve->y_label, ohp_column_text(row, 2)) == 0;
}

/* Takes the row's curve into its running mean in the list. */
static void merge_curve(ohp_arena *arena, ohp_curve **list, ohp_curve_type type, sqlite3_stmt *row) {
    const char *bytes = sqlite3_column_blob(row, 4);
    size_t doubles = (size_t)sqlite3_column_bytes(row, 4) / sizeof(double);
    if (!bytes) return;
    while (*list && !is_same_curve(*list, row)) list = &(*list)->next;
    if (!*list) *list = (ohp_curve *)start_curve(arena, type, row, doubles);
    running_curve *running = (running_curve *)*list;
    if (!running) return;
    running->curve.points = ohp_min(running->curve.points, doubles / ohp_curve_series(*list));
    running->count++;
    for (size_t i = 0; i < running->curve.points * ohp_curve_series(*list); i++) {
        double value = 0;
        memcpy(&value, bytes + i * sizeof value, sizeof value);
        running->mean[i] += (value - running->mean[i]) / (double)running->count;
    }
}

void ohp_results_read_predictions(ohp_database *database, ohp_results *results, size_t cell) {
    if (results->cells[cell].predictions) return;
    OHP_EACH_ROW(row, database,
                 CURVE TRIALS
                 "CROSS JOIN curves USING (trial) WHERE type = 'prediction' AND cell = ? AND repeat = 0",
                 "i", cell) {
        merge_curve(&results->arena, &results->cells[cell].predictions, OHP_PREDICTION, row);
    }
}

static void read_curves(ohp_database *database, ohp_results *results) {
    OHP_EACH_ROW(row, database,
                 CURVE ", cell" TRIALS "CROSS JOIN curves USING (trial) WHERE type = 'profile' AND" IN_ORDER,
                 "ii", results->layout.repeats, results->layout.cells) {
        merge_curve(&results->arena, &results->cells[ohp_column_size(row, 5)].profiles, OHP_PROFILE, row);
    }
    for (size_t i = 0; i < results->featured_count; i++)
        ohp_results_read_predictions(database, results, results->featured[i]);
}

/* ---- The whole ---- */

/* One transaction, so that a run in progress is seen at one moment. */
static ohp_status read_store(ohp_database *database, ohp_results *results, ohp_error *error) {
    ohp_arena *arena = &results->arena;
    results->folder = ohp_format(arena, "%s", database->folder);
    if (database->blank) return ohp_fail(error, OHP_BAD_INPUT, "%s holds no study yet", database->path);
    OHP_TRY(read_study(database, results, error));

    size_t metrics = ohp_column_size(ohp_sql(database, "SELECT count(*) FROM metrics", ""), 0);
    results->measures = OHP_NEW(arena, ohp_measure, metrics);
    results->cells = OHP_NEW(arena, ohp_cell, results->layout.cells);
    results->statuses = OHP_NEW(arena, const char *, trial_count(results));
    OHP_TRY(ohp_arena_check(arena, error));
    read_statuses(database, results);
    read_scores(database, results);
    OHP_TRY(ohp_database_check(database, error));
    OHP_TRY(ohp_results_analyse(results, error));
    read_curves(database, results);
    return ohp_history_read(arena, database, results->layout.cells, &results->history, error);
}

ohp_status ohp_results_read(ohp_database *database, ohp_results **results, ohp_error *error) {
    ohp_arena arena = {0};
    *results = OHP_NEW(&arena, ohp_results, 1);
    OHP_TRY(ohp_arena_check(&arena, error));
    (*results)->arena = arena;
    if (read_store(database, *results, error) == OHP_OK && ohp_database_commit(database, error) == OHP_OK)
        return OHP_OK;
    ohp_results_free(*results);
    *results = NULL;
    return error->status;
}

ohp_status ohp_results_load(const char *folder, ohp_results **results, ohp_error *error) {
    OHP_SCRATCH(scratch);
    __attribute__((cleanup(ohp_database_close))) ohp_database database = {0};
    *results = NULL;
    OHP_TRY(ohp_database_open(&database, &scratch, folder, false, error));
    OHP_TRY(ohp_check_checksums(&database, error));
    return ohp_results_read(&database, results, error);
}

const ohp_error *ohp_results_total_failure(const ohp_results *results) {
    return results->failed && !results->succeeded ? &results->first_failure : NULL;
}

ohp_measure *ohp_results_measure(const ohp_results *results, const char *metric) {
    return find_measure(results, NULL, metric);
}

size_t ohp_results_cells(const ohp_results *results) { return results->layout.cells; }

double ohp_results_mean(const ohp_results *results, size_t cell, const char *metric) {
    const ohp_measure *measure = ohp_results_measure(results, metric);
    return measure && cell < results->layout.cells ? measure->estimates[cell].mean : NAN;
}

void ohp_results_free(ohp_results *results) {
    if (results) ohp_arena_free(&results->arena);
}
