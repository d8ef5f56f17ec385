#include "study/store/store.h"

#include <math.h>
#include <unistd.h>

#include "io/output.h"
#include "study/plan/grid.h"

enum { MOST_DEFAULT_FOLDERS = 1000 };

struct ohp_store {
    ohp_arena arena;
    ohp_database database;
    ohp_arena selection;
    size_t count, repeats;
    size_t *settings; /* the selected rows of the settings table */
};

/* ---- Opening ---- */

/* Without a store beside them, files with the names of ours belong to someone else. */
static ohp_status check_vacant(const char *folder, ohp_error *error) {
    const char *file = ohp_find_output(folder);
    if (!file) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "%s holds a %s that belongs to no stored study", folder, file);
}

/* Opens the folder's store, if that may take this study. */
static ohp_status claim(ohp_store *store, const char *folder, const ohp_manifest *manifest, ohp_error *error) {
    ohp_database *database = &store->database;
    const char *path = folder ? ohp_format(&store->arena, "%s/" OHP_STORE_FILE, folder) : NULL;
    OHP_TRY(ohp_arena_check(&store->arena, error));
    if (path && access(path, F_OK) != 0) OHP_TRY(check_vacant(folder, error));
    OHP_TRY(ohp_database_open(database, &store->arena, folder, true, error));
    if (folder && database->blank) OHP_TRY(check_vacant(folder, error));
    OHP_TRY(ohp_check_checksums(database, error));
    if (!database->blank && ohp_sql(database, "SELECT 1 FROM trials WHERE code = 0", ""))
        return ohp_check_resumable(database, manifest, error);
    ohp_database_reset(database);
    return ohp_database_check(database, error);
}

static void record_layout(ohp_database *database, const ohp_layout *layout) {
    for (size_t a = 0; a < layout->axis_count; a++)
        for (size_t f = 0; f < layout->axes[a].factor_count; f++) {
            const ohp_factor *factor = &layout->axes[a].factors[f];
            for (size_t level = 0; level < layout->axes[a].levels; level++)
                ohp_sql(database, "INSERT INTO levels VALUES (?, ?, ?, ?, ?, ?)", "iiittr", a, f, level,
                        factor->name, factor->texts[level], factor->numbers ? factor->numbers[level] : NAN);
        }
}

static ohp_status record_study(ohp_store *store, const ohp_manifest *manifest, ohp_error *error) {
    ohp_database *database = &store->database;
    OHP_TRY(ohp_store_select(store, manifest->settings, manifest->defaults, manifest->layout.cells,
                             manifest->layout.repeats, error));
    ohp_database_forget_study(database);
    ohp_sql(database, "INSERT INTO study VALUES (?, ?, ?)", "tti", manifest->spec, OHP_VERSION, store->repeats);
    record_layout(database, &manifest->layout);
    for (size_t cell = 0; cell < store->count; cell++) {
        OHP_SCRATCH(scratch);
        const char *label = ohp_grid_label(&scratch, &manifest->layout, OHP_ALL_AXES, cell, true);
        OHP_TRY(ohp_arena_check(&scratch, error));
        ohp_sql(database, "INSERT INTO cells VALUES (?1, ?2, ?3, ?3)", "iti", cell, label,
                store->settings[cell]);
    }
    return ohp_database_commit(database, error);
}

/* Sets *taken if another folder would do. */
static ohp_status open_store(const char *folder, const ohp_manifest *manifest, ohp_store **store, bool *taken,
                             ohp_error *error) {
    ohp_arena arena = {0};
    *store = NULL;
    if (folder) OHP_TRY(ohp_make_folder(folder, error));
    *store = OHP_NEW(&arena, ohp_store, 1);
    OHP_TRY(ohp_arena_check(&arena, error));
    (*store)->arena = arena;
    if (claim(*store, folder, manifest, error) == OHP_OK && record_study(*store, manifest, error) == OHP_OK) {
        if (folder) ohp_remove_partial_outputs(folder);
        return OHP_OK;
    }
    ohp_store_close(*store);
    *store = NULL;
    *taken = error->status == OHP_BAD_INPUT;
    ohp_error cause = *error;
    return *taken ? ohp_fail(error, OHP_BAD_INPUT, "%s; choose another folder", cause.message) : cause.status;
}

ohp_status ohp_store_open(const char *folder, const ohp_manifest *manifest, ohp_store **store,
                          ohp_error *error) {
    return open_store(folder, manifest, store, &(bool){false}, error);
}

ohp_status ohp_store_open_default(const char *stem, const ohp_manifest *manifest, ohp_store **store,
                                  ohp_error *error) {
    for (int number = 1;; number++) {
        OHP_SCRATCH(scratch);
        const char *folder =
            ohp_format(&scratch, "%s-results%s", stem, number > 1 ? ohp_format(&scratch, "-%d", number) : "");
        OHP_TRY(ohp_arena_check(&scratch, error));
        bool taken = false;
        ohp_status status = open_store(folder, manifest, store, &taken, error);
        if (!taken || number == MOST_DEFAULT_FOLDERS) return status;
    }
}

void ohp_store_close(ohp_store *store) {
    if (!store) return;
    ohp_database_close(&store->database);
    ohp_arena_free(&store->selection);
    ohp_arena_free(&store->arena);
}

/* ---- Trials ---- */

ohp_database *ohp_store_database(ohp_store *store) { return &store->database; }

static size_t defaults_row(ohp_database *database, const char *text) {
    ohp_sql(database, "INSERT OR IGNORE INTO defaults (text) VALUES (?)", "t", text);
    return ohp_column_size(ohp_sql(database, "SELECT defaults FROM defaults WHERE text = ?", "t", text), 0);
}

ohp_status ohp_store_select(ohp_store *store, const char *const *settings, const char *const *defaults,
                            size_t count, size_t repeats, ohp_error *error) {
    ohp_database *database = &store->database;
    ohp_arena_free(&store->selection);
    store->settings = OHP_NEW(&store->selection, size_t, count);
    store->count = count;
    store->repeats = repeats;
    OHP_TRY(ohp_arena_check(&store->selection, error));
    for (size_t i = 0, wanted = 0; i < count; i++) {
        if (i == 0 || defaults[i] != defaults[i - 1]) wanted = defaults_row(database, defaults[i]);
        ohp_sql(database, "INSERT OR IGNORE INTO settings VALUES (NULL, ?, ?)", "ti", settings[i], wanted);
        sqlite3_stmt *row =
            ohp_sql(database, "SELECT setting, defaults FROM settings WHERE text = ?", "t", settings[i]);
        store->settings[i] = ohp_column_size(row, 0);
        if (row && ohp_column_size(row, 1) != wanted)
            return ohp_refuse_other_defaults(database, ohp_column_size(row, 1), defaults[i], error);
    }
    return ohp_database_check(database, error);
}

ohp_status ohp_store_adopt(ohp_store *store, ohp_error *error) {
    for (size_t cell = 0; cell < store->count; cell++)
        ohp_sql(&store->database, "UPDATE cells SET setting = ? WHERE cell = ?", "ii", store->settings[cell],
                cell);
    return ohp_database_check(&store->database, error);
}

ohp_status ohp_store_done(ohp_store *store, bool *done, ohp_error *error) {
    memset(done, 0, store->count * store->repeats * sizeof *done);
    /* A larger machine may manage what did not fit here. */
    for (size_t i = 0; i < store->count; i++)
        OHP_EACH_ROW(
            row, &store->database,
            "SELECT repeat FROM trials WHERE setting = ? AND repeat >= 0 AND repeat < ? AND code NOT IN (?, ?)",
            "iiii", store->settings[i], store->repeats, (size_t)OHP_TOO_LARGE, (size_t)OHP_CANCELLED) {
            done[i * store->repeats + ohp_column_size(row, 0)] = true;
        }
    return ohp_database_check(&store->database, error);
}

static void add_measurements(ohp_database *database, size_t trial, const ohp_outcome *outcome) {
    static const char *const BETTER[] = {[OHP_NEITHER] = NULL, [OHP_LOWER] = "lower", [OHP_HIGHER] = "higher"};
    size_t position = 0;
    for (const ohp_score *score = outcome->scores; score; score = score->next) {
        const ohp_metric *metric = &score->metric;
        /* A control's range is that of the headline, which may differ between cases. */
        ohp_sql(database,
                "INSERT INTO metrics VALUES (?, ?, ?, ?, ?5, ?6, ?, ?) ON CONFLICT (metric) DO UPDATE"
                " SET low = min(low, ?5), high = max(high, ?6) WHERE low > ?5 OR high < ?6",
                "ttttrrtt", metric->name, metric->label, BETTER[metric->better], metric->unit,
                ohp_metric_min(metric), ohp_metric_max(metric), metric->control, metric->rival);
        ohp_sql(database, "INSERT INTO scores VALUES (?, ?, ?, ?)", "iitr", trial, position++, metric->name,
                score->value);
    }
    for (const ohp_curve *curve = outcome->curves; curve; curve = curve->next)
        ohp_sql(database, "INSERT INTO curves VALUES (?, ?, ?, ?, ?, ?, ?)", "ittttrb", trial,
                curve->type == OHP_PROFILE ? "profile" : "prediction", curve->name, curve->x_label,
                curve->y_label, curve->first_x, curve->values, curve->points * ohp_curve_series(curve));
}

ohp_status ohp_store_add(ohp_store *store, size_t index, size_t repeat, const ohp_outcome *outcome,
                         ohp_error *error) {
    ohp_database *database = &store->database;
    size_t setting = store->settings[index];
    const char *status = outcome->status == OHP_OK ? "ok" : outcome->cause ? outcome->cause : "failed";
    /* A new attempt replaces a failure, but a success stands. */
    ohp_sql(database, "DELETE FROM trials WHERE setting = ? AND repeat = ? AND code != 0", "ii", setting,
            repeat);
    ohp_sql(database, "INSERT OR IGNORE INTO trials VALUES (NULL, ?, ?, ?, ?, ?, ?)", "iiitti", setting, repeat,
            (size_t)outcome->status, status, OHP_VERSION, (size_t)ohp_outcome_checksum(outcome));
    if (outcome->status == OHP_OK && sqlite3_changes(database->handle) > 0)
        add_measurements(database, (size_t)sqlite3_last_insert_rowid(database->handle), outcome);
    return ohp_database_check(database, error);
}

ohp_status ohp_store_commit(ohp_store *store, ohp_error *error) {
    return ohp_database_commit(&store->database, error);
}
