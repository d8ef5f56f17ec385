#include "study/store/store.h"

#include "study/plan/grid.h"

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static bool has_line(const char *text, const char *line, size_t length) {
    for (; *text; text = next_line(text))
        if (strcspn(text, "\n") == length && memcmp(text, line, length) == 0) return true;
    return false;
}

/* The first few lines of `setting` that `other` lacks, or else `none`. */
static const char *lines_only_in(ohp_arena *arena, const char *setting, const char *other, const char *none) {
    enum { MOST_LINES = 3, MOST_BYTES = 100 };
    const char *list = "";
    size_t count = 0;
    for (const char *line = setting; *line; line = next_line(line)) {
        size_t length = strcspn(line, "\n");
        if (has_line(other, line, length)) continue;
        if (++count > MOST_LINES) return ohp_format(arena, "%s and more", list);
        list = ohp_format(arena, "%s%s`%.*s`", list, *list ? ", " : "", (int)ohp_min(length, MOST_BYTES), line);
    }
    return count ? list : none;
}

static ohp_status refuse(const char *folder, const char *label, const char *stored, const char *wanted,
                         ohp_error *error) {
    OHP_SCRATCH(scratch);
    return ohp_fail(error, OHP_BAD_INPUT, "%s holds a different study: %s has %s where this one has %s", folder,
                    *label ? ohp_format(&scratch, "its cell (%.200s)", label) : "it",
                    lines_only_in(&scratch, stored, wanted, "the default"),
                    lines_only_in(&scratch, wanted, stored, "the default"));
}

ohp_status ohp_refuse_other_defaults(ohp_database *database, size_t stored, const char *wanted,
                                     ohp_error *error) {
    OHP_SCRATCH(scratch);
    const char *text =
        ohp_column_text(ohp_sql(database, "SELECT text FROM defaults WHERE defaults = ?", "i", stored), 0);
    OHP_TRY(ohp_database_check(database, error));
    return ohp_fail(error, OHP_BAD_INPUT,
                    "%s holds trials that ran with other defaults: %s where this program has %s",
                    database->folder, lines_only_in(&scratch, text, wanted, "nothing"),
                    lines_only_in(&scratch, wanted, text, "nothing"));
}

ohp_status ohp_check_resumable(ohp_database *database, const ohp_manifest *manifest, ohp_error *error) {
    const char *folder = database->folder;
    sqlite3_stmt *other = ohp_sql(database, "SELECT version FROM study WHERE version != ?", "t", OHP_VERSION);
    if (other)
        return ohp_fail(
            error, OHP_BAD_INPUT,
            "%s holds trials of Ohmpond %.40s, which `ohmpond report` reads, but those of version " OHP_VERSION
            " may differ from them",
            folder, ohp_column_text(other, 0));
    bool shared = false;
    for (size_t cell = 0; cell < manifest->layout.cells; cell++) {
        OHP_SCRATCH(scratch);
        const char *label = ohp_grid_label(&scratch, &manifest->layout, OHP_ALL_AXES, cell, true);
        const char *wanted = manifest->settings[cell];
        sqlite3_stmt *clash = ohp_sql(
            database,
            "SELECT text FROM cells JOIN settings ON posed = settings.setting WHERE label = ? AND text != ?",
            "tt", label, wanted);
        if (clash) return refuse(folder, label, ohp_column_text(clash, 0), wanted, error);
        shared = shared || ohp_sql(database, "SELECT 1 FROM settings WHERE text = ?", "t", wanted);
    }
    sqlite3_stmt *first = ohp_sql(
        database, "SELECT text FROM cells JOIN settings ON posed = settings.setting WHERE cell = 0", "");
    OHP_TRY(ohp_database_check(database, error));
    return shared ? OHP_OK : refuse(folder, "", ohp_column_text(first, 0), manifest->settings[0], error);
}
