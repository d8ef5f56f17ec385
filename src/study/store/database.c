#include "study/store/database.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#define APPLICATION 0x4f484d50 /* "OHMP" */
#define FORMAT 2
#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

enum { PATIENCE_MS = 30000 }; /* for a reader to finish: the rollback journal lets it hold up a commit */

/* scores.value has no type because a REAL column would turn -0 into 0. */
static const char SCHEMA[] =
    "CREATE TABLE IF NOT EXISTS study (spec TEXT, version TEXT, repeats INTEGER);"
    "CREATE TABLE IF NOT EXISTS levels (axis INTEGER, factor INTEGER, level INTEGER, name TEXT, text TEXT,"
    " number REAL);"
    "CREATE TABLE IF NOT EXISTS settings (setting INTEGER PRIMARY KEY, text TEXT UNIQUE);"
    "CREATE TABLE IF NOT EXISTS cells (cell INTEGER PRIMARY KEY, label TEXT, setting INTEGER, posed INTEGER);"
    "CREATE INDEX IF NOT EXISTS cells_by_label ON cells (label);"
    "CREATE TABLE IF NOT EXISTS metrics (metric TEXT PRIMARY KEY, label TEXT, better TEXT, unit TEXT,"
    " low REAL, high REAL, control TEXT, rival TEXT) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS trials (trial INTEGER PRIMARY KEY, setting INTEGER, repeat INTEGER,"
    " code INTEGER, status TEXT, version TEXT, UNIQUE (setting, repeat));"
    "CREATE TABLE IF NOT EXISTS scores (trial INTEGER, position INTEGER, metric TEXT, value,"
    " PRIMARY KEY (trial, position)) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS curves (trial INTEGER, type TEXT, name TEXT, x_label TEXT, y_label TEXT,"
    " first_x REAL, doubles BLOB);"
    "CREATE INDEX IF NOT EXISTS curves_by_trial ON curves (trial);"
    "CREATE TABLE IF NOT EXISTS candidates (cell INTEGER, candidate INTEGER, generation INTEGER, trials "
    "INTEGER,"
    " status TEXT, metric TEXT, score REAL, leader INTEGER, PRIMARY KEY (cell, candidate)) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS choices (cell INTEGER, candidate INTEGER, position INTEGER, key TEXT, text "
    "TEXT,"
    " PRIMARY KEY (cell, candidate, position)) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS best (spec TEXT);"
    "CREATE VIEW IF NOT EXISTS results AS SELECT cell, label, repeat, status, metric, value"
    " FROM cells JOIN trials USING (setting) LEFT JOIN scores USING (trial)"
    " WHERE repeat < (SELECT repeats FROM study);"
    "DELETE FROM settings; DELETE FROM metrics; DELETE FROM trials; DELETE FROM scores; DELETE FROM curves;"
    "PRAGMA application_id = " TEXT_OF(APPLICATION) "; PRAGMA user_version = " TEXT_OF(FORMAT);

/* Format 1 stored only a metric's name, label and direction. The rest is what its release took from the names.
 */
static const char METRICS_OF_FORMAT_1[] =
    "ALTER TABLE metrics ADD unit TEXT; ALTER TABLE metrics ADD low REAL DEFAULT 0;"
    "ALTER TABLE metrics ADD high REAL DEFAULT 9e999; ALTER TABLE metrics ADD control TEXT;"
    "ALTER TABLE metrics ADD rival TEXT;"
    "UPDATE metrics SET low = -9e999"
    " WHERE metric IN ('memory_capacity_net', 'lyapunov_exponent', 'rank_difference', 'separation');"
    "UPDATE metrics SET control = 'linear fit' WHERE metric GLOB 'control_linear*';"
    "UPDATE metrics SET control = 'quadratic fit' WHERE metric GLOB 'control_quadratic*';"
    "UPDATE metrics SET control = 'frozen devices' WHERE metric GLOB 'control_frozen*';"
    "UPDATE metrics SET rival = 'correlation_distance' WHERE metric GLOB 'control_*_correlation_distance'";

static bool failed(const ohp_database *database) { return database->failure.status != OHP_OK; }

static const char *explain(sqlite3 *handle, int code) {
    int number = sqlite3_system_errno(handle);
    /* A failed commit leaves its cause with the file only. */
    if (code == SQLITE_IOERR && !number) sqlite3_file_control(handle, "main", SQLITE_FCNTL_LAST_ERRNO, &number);
    if (code == SQLITE_FULL) return "the disk is full; free some space and run again to resume";
    if (code == SQLITE_BUSY) return "another program keeps it locked; close that and try again";
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && number) return strerror(number);
    return sqlite3_errmsg(handle);
}

static void note(ohp_database *database, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || failed(database)) return;
    bool damaged = code == SQLITE_NOTADB || code == SQLITE_CORRUPT;
    ohp_status status = damaged ? OHP_BAD_INPUT : code == SQLITE_NOMEM ? OHP_TOO_LARGE : OHP_FAILED;
    ohp_error_set(&database->failure, status, NULL, "%s: %s", database->path, explain(database->handle, code));
}

static void execute(ohp_database *database, const char *sql) {
    if (!failed(database)) note(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

static bool in_transaction(const ohp_database *database) { return !sqlite3_get_autocommit(database->handle); }

/* A writer takes its lock first. If it has read already, SQLite fails at once instead of waiting for one. */
static void begin(ohp_database *database) {
    if (!failed(database) && !in_transaction(database))
        execute(database, database->writing ? "BEGIN IMMEDIATE" : "BEGIN");
}

ohp_status ohp_database_check(const ohp_database *database, ohp_error *error) {
    if (failed(database)) *error = database->failure;
    return database->failure.status;
}

/* A reader upgrades a temporary copy, which hides the table in the file. */
static void upgrade_format_1(ohp_database *database) {
    execute(database, database->writing ? "PRAGMA user_version = " TEXT_OF(FORMAT)
                                        : "CREATE TEMP TABLE metrics AS SELECT * FROM main.metrics");
    execute(database, METRICS_OF_FORMAT_1);
}

static ohp_status check_format(ohp_database *database, ohp_error *error) {
    size_t application = ohp_column_size(ohp_sql(database, "PRAGMA application_id", ""), 0);
    size_t format = ohp_column_size(ohp_sql(database, "PRAGMA user_version", ""), 0);
    database->blank = !ohp_sql(database, "SELECT 1 FROM sqlite_master", "");
    if (application == APPLICATION && format == 1) upgrade_format_1(database);
    OHP_TRY(ohp_database_check(database, error));
    if (database->blank || (application == APPLICATION && format <= FORMAT)) return OHP_OK;
    if (application != APPLICATION)
        return ohp_fail(error, OHP_BAD_INPUT, "%s was not written by Ohmpond", database->path);
    return ohp_fail(error, OHP_BAD_INPUT,
                    "%s has format %zu, from a newer Ohmpond; version " OHP_VERSION " reads formats up to %d",
                    database->path, format, FORMAT);
}

ohp_status ohp_database_open(ohp_database *database, const char *path, bool writing, ohp_error *error) {
    /* A reader asks to write too, where it may, so that it can roll back what a crash left unfinished. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (writing ? SQLITE_OPEN_CREATE : 0);
    OHP_SCRATCH(scratch);
    const char *never_a_uri = ohp_format(&scratch, "%s%s", *path == '/' ? "" : "./", path);
    OHP_TRY(ohp_arena_check(&scratch, error));
    *database = (ohp_database){.path = path, writing};
    note(database, sqlite3_open_v2(never_a_uri, &database->handle, flags, NULL));
    OHP_TRY(ohp_database_check(database, error));
    sqlite3_busy_timeout(database->handle, PATIENCE_MS);
    execute(database, "PRAGMA temp_store = MEMORY");
    return check_format(database, error);
}

/* A statement that stopped at a row still holds a lock. */
static void release_rows(ohp_database *database) {
    for (size_t i = 0; i < OHP_COUNT(database->prepared); i++) sqlite3_reset(database->prepared[i].statement);
}

void ohp_database_reset(ohp_database *database) {
    release_rows(database);
    begin(database);
    execute(database, SCHEMA);
}

void ohp_database_forget_study(ohp_database *database) {
    begin(database);
    execute(database, "DELETE FROM study; DELETE FROM levels; DELETE FROM cells;"
                      "DELETE FROM candidates; DELETE FROM choices; DELETE FROM best");
}

ohp_status ohp_database_commit(ohp_database *database, ohp_error *error) {
    release_rows(database);
    if (in_transaction(database)) execute(database, "COMMIT");
    if (failed(database)) sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    return ohp_database_check(database, error);
}

void ohp_database_close(ohp_database *database) {
    for (size_t i = 0; i < OHP_COUNT(database->prepared); i++)
        sqlite3_finalize(database->prepared[i].statement);
    sqlite3_close(database->handle);
    *database = (ohp_database){0};
}

/* Should there ever be more statements than slots, they take turns in the last. */
static sqlite3_stmt *prepare(ohp_database *database, const char *sql) {
    size_t slot = 0, last = OHP_COUNT(database->prepared) - 1;
    while (slot < last && database->prepared[slot].sql && database->prepared[slot].sql != sql) slot++;
    sqlite3_stmt **statement = &database->prepared[slot].statement;
    if (database->prepared[slot].sql != sql) {
        sqlite3_finalize(*statement);
        note(database, sqlite3_prepare_v2(database->handle, sql, -1, statement, NULL));
        database->prepared[slot].sql = sql;
    }
    sqlite3_reset(*statement);
    return *statement;
}

static int bind(sqlite3_stmt *statement, int place, char type, va_list *arguments) {
    if (type == 'i') return sqlite3_bind_int64(statement, place, (sqlite3_int64)va_arg(*arguments, size_t));
    if (type == 'r') return sqlite3_bind_double(statement, place, va_arg(*arguments, double));
    if (type == 't')
        return sqlite3_bind_text(statement, place, va_arg(*arguments, const char *), -1, SQLITE_STATIC);
    const double *values = va_arg(*arguments, const double *);
    size_t count = va_arg(*arguments, size_t);
    return sqlite3_bind_blob64(statement, place, values, count * sizeof *values, SQLITE_STATIC);
}

sqlite3_stmt *ohp_sql(ohp_database *database, const char *sql, const char *types, ...) {
    begin(database);
    sqlite3_stmt *statement = failed(database) ? NULL : prepare(database, sql);
    if (!statement) return NULL;
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; types[i]; i++) note(database, bind(statement, i + 1, types[i], &arguments));
    va_end(arguments);
    return ohp_sql_next(database, statement);
}

sqlite3_stmt *ohp_sql_next(ohp_database *database, sqlite3_stmt *row) {
    int code = failed(database) ? SQLITE_DONE : sqlite3_step(row);
    note(database, code);
    return code == SQLITE_ROW ? row : NULL;
}

size_t ohp_column_size(sqlite3_stmt *row, int column) {
    return row ? (size_t)sqlite3_column_int64(row, column) : 0;
}

double ohp_column_real(sqlite3_stmt *row, int column) {
    return row && sqlite3_column_type(row, column) != SQLITE_NULL ? sqlite3_column_double(row, column) : NAN;
}

const char *ohp_column_text(sqlite3_stmt *row, int column) {
    const unsigned char *text = row ? sqlite3_column_text(row, column) : NULL;
    return text ? (const char *)text : "";
}

const char *ohp_column_copy(ohp_arena *arena, sqlite3_stmt *row, int column) {
    return ohp_format(arena, "%s", ohp_column_text(row, column));
}
