#include "study/store/database.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#define APPLICATION 0x4f484d50 /* "OHMP" */
#define FORMAT 2

enum { BUSY_TIMEOUT_MS = 30000 }; /* for a reader to finish: the rollback journal lets it hold up a commit */

static const char DROP_SCHEMA[] =
    "DROP VIEW results; DROP TABLE study; DROP TABLE levels; DROP TABLE IF EXISTS defaults; "
    "DROP TABLE settings;"
    "DROP TABLE cells; DROP TABLE metrics; DROP TABLE trials; DROP TABLE scores; DROP TABLE curves;"
    "DROP TABLE candidates; DROP TABLE choices; DROP TABLE best";

/* scores.value has no type because a REAL column would turn -0 into 0. */
static const char SCHEMA[] =
    "CREATE TABLE study (spec TEXT, version TEXT, repeats INTEGER);"
    "CREATE TABLE levels (axis INTEGER, factor INTEGER, level INTEGER, name TEXT, text TEXT,"
    " number REAL);"
    "CREATE TABLE defaults (defaults INTEGER PRIMARY KEY, text TEXT UNIQUE);"
    "CREATE TABLE settings (setting INTEGER PRIMARY KEY, text TEXT UNIQUE, defaults INTEGER);"
    "CREATE TABLE cells (cell INTEGER PRIMARY KEY, label TEXT, setting INTEGER, posed INTEGER);"
    "CREATE INDEX cells_by_label ON cells (label);"
    "CREATE TABLE metrics (metric TEXT PRIMARY KEY, label TEXT, better TEXT, unit TEXT,"
    " low REAL, high REAL, control TEXT, rival TEXT) WITHOUT ROWID;"
    "CREATE TABLE trials (trial INTEGER PRIMARY KEY, setting INTEGER, repeat INTEGER,"
    " code INTEGER, status TEXT, version TEXT, checksum INTEGER, UNIQUE (setting, repeat));"
    "CREATE TABLE scores (trial INTEGER, position INTEGER, metric TEXT, value,"
    " PRIMARY KEY (trial, position)) WITHOUT ROWID;"
    "CREATE TABLE curves (trial INTEGER, type TEXT, name TEXT, x_label TEXT, y_label TEXT,"
    " first_x REAL, doubles BLOB);"
    "CREATE INDEX curves_by_trial ON curves (trial);"
    "CREATE TABLE candidates (cell INTEGER, candidate INTEGER, generation INTEGER, trials INTEGER,"
    " status TEXT, metric TEXT, score REAL, leader INTEGER, PRIMARY KEY (cell, candidate)) WITHOUT ROWID;"
    "CREATE TABLE choices (cell INTEGER, candidate INTEGER, position INTEGER, key TEXT, text TEXT,"
    " PRIMARY KEY (cell, candidate, position)) WITHOUT ROWID;"
    "CREATE TABLE best (spec TEXT);"
    "CREATE VIEW results AS SELECT cell, label, repeat, status, metric, value"
    " FROM cells JOIN trials USING (setting) LEFT JOIN scores USING (trial)"
    " WHERE repeat < (SELECT repeats FROM study);"
    "PRAGMA application_id = " OHP_QUOTED(APPLICATION) "; PRAGMA user_version = " OHP_QUOTED(FORMAT);

/* Format 1 stored only a metric's name, label and direction. The rest is what its release took from the names.
 * A reader works on a temporary copy, which hides the table in the file. */
static const char METRICS_OF_FORMAT_1[] =
    "CREATE TEMP TABLE metrics AS SELECT * FROM main.metrics;"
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

static void note_damage(ohp_database *database, const char *cause) {
    if (!failed(database))
        ohp_error_set(&database->failure, OHP_BAD_INPUT, NULL, "%s is damaged: %.200s", database->path, cause);
}

static void note(ohp_database *database, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || failed(database)) return;
    const char *cause = explain(database->handle, code);
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT)
        note_damage(database, cause);
    else
        ohp_error_set(&database->failure, code == SQLITE_NOMEM ? OHP_TOO_LARGE : OHP_FAILED, NULL, "%s: %s",
                      database->path, cause);
}

static void execute(ohp_database *database, const char *sql) {
    if (!failed(database)) note(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

static bool in_transaction(const ohp_database *database) { return !sqlite3_get_autocommit(database->handle); }

static void renew_lock(ohp_database *database) {
    if (!failed(database)) (void)ohp_folder_lock_renew(&database->lock, &database->failure);
}

/* A writer takes its lock first. If it has read already, SQLite fails at once instead of waiting for one. */
static void begin(ohp_database *database) {
    renew_lock(database);
    if (!failed(database) && !in_transaction(database))
        execute(database, database->writing ? "BEGIN IMMEDIATE" : "BEGIN");
}

ohp_status ohp_database_check(const ohp_database *database, ohp_error *error) {
    if (failed(database)) *error = database->failure;
    return database->failure.status;
}

static ohp_status check_format(ohp_database *database, ohp_error *error) {
    size_t application = ohp_column_size(ohp_sql(database, "PRAGMA application_id", ""), 0);
    size_t format = database->format = ohp_column_size(ohp_sql(database, "PRAGMA user_version", ""), 0);
    database->blank = !ohp_sql(database, "SELECT 1 FROM sqlite_master", "");
    if (application == APPLICATION && format == 1 && !database->writing) execute(database, METRICS_OF_FORMAT_1);
    OHP_TRY(ohp_database_check(database, error));
    if (database->blank || (application == APPLICATION && format <= FORMAT)) return OHP_OK;
    if (application != APPLICATION)
        return ohp_fail(error, OHP_BAD_INPUT, "%s was not written by Ohmpond", database->path);
    return ohp_fail(error, OHP_BAD_INPUT,
                    "%s has format %zu, from a newer Ohmpond; version " OHP_VERSION " reads formats up to %d",
                    database->path, format, FORMAT);
}

/* SQLite reads what is missing from the last page as zeros, and other damage as rows that are not there. */
static void check_integrity(ohp_database *database) {
    sqlite3_file *file = NULL;
    sqlite3_int64 bytes = 0;
    size_t page = ohp_column_size(ohp_sql(database, "PRAGMA page_size", ""), 0);
    note(database, sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file));
    if (failed(database)) return;
    note(database, file->pMethods->xFileSize(file, &bytes));
    if (page && (size_t)bytes % page) note_damage(database, "it was cut short");
    if (strcmp(ohp_column_text(ohp_sql(database, "PRAGMA main.integrity_check(1)", ""), 0), "ok") != 0)
        note_damage(database, "it fails SQLite's integrity check");
}

static void connect(ohp_database *database, const char *path, int mode, const char *vfs) {
    sqlite3_close(database->handle);
    note(database, sqlite3_open_v2(path, &database->handle, mode | SQLITE_OPEN_NOMUTEX, vfs));
}

/* A first read shows whether the file system has locks, and whether a crash left a transaction to
 * roll back. Rolling back, and reading without locks, are safe only while no run is writing: both
 * need the folder's lock. */
static void connect_safely(ohp_database *database, const char *path) {
    int mode = database->writing ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    connect(database, path, mode, NULL);
    if (failed(database)) return;
    errno = 0;
    if (sqlite3_exec(database->handle, "PRAGMA schema_version", NULL, NULL, NULL) == SQLITE_OK) return;
    bool lockless = errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP;
    if (!lockless && sqlite3_extended_errcode(database->handle) != SQLITE_READONLY_ROLLBACK) return;
    if (!database->writing && access(database->folder, W_OK) == 0) {
        if (ohp_folder_lock_take(&database->lock, database->folder, &database->failure)) return;
        mode = SQLITE_OPEN_READWRITE;
    }
    connect(database, path, mode, lockless ? "unix-none" : NULL);
}

ohp_status ohp_database_open(ohp_database *database, ohp_arena *arena, const char *folder, bool writing,
                             ohp_error *error) {
    if (!folder) {
        *database = (ohp_database){.folder = "", .path = "the results", .writing = true, .blank = true};
        connect(database, ":memory:", SQLITE_OPEN_READWRITE, NULL);
        return ohp_database_check(database, error);
    }
    const char *path = ohp_format(arena, "%s/" OHP_STORE_FILE, folder);
    const char *never_a_uri = ohp_format(arena, "%s%s", *path == '/' ? "" : "./", path);
    *database = (ohp_database){.folder = ohp_format(arena, "%s", folder), .path = path, .writing = writing};
    OHP_TRY(ohp_arena_check(arena, error));
    if (writing)
        OHP_TRY(ohp_folder_lock_take(&database->lock, database->folder, error));
    else if (access(path, R_OK) != 0)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno));
    connect_safely(database, never_a_uri);
    OHP_TRY(ohp_database_check(database, error));
    sqlite3_busy_timeout(database->handle, BUSY_TIMEOUT_MS);
    execute(database, "PRAGMA temp_store = MEMORY");
    OHP_TRY(check_format(database, error));
    if (!database->blank) check_integrity(database);
    return ohp_database_check(database, error);
}

/* A statement that stopped at a row still holds a lock. */
static void release_rows(ohp_database *database) {
    for (size_t i = 0; i < OHP_COUNT(database->prepared); i++) sqlite3_reset(database->prepared[i].statement);
}

void ohp_database_reset(ohp_database *database) {
    release_rows(database);
    begin(database);
    if (!database->blank) execute(database, DROP_SCHEMA);
    execute(database, SCHEMA);
    database->blank = false;
}

void ohp_database_forget_study(ohp_database *database) {
    begin(database);
    execute(database, "DELETE FROM study; DELETE FROM levels; DELETE FROM cells;"
                      "DELETE FROM candidates; DELETE FROM choices; DELETE FROM best");
}

ohp_status ohp_database_commit(ohp_database *database, ohp_error *error) {
    release_rows(database);
    renew_lock(database);
    if (in_transaction(database)) execute(database, "COMMIT");
    if (failed(database)) sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    return ohp_database_check(database, error);
}

void ohp_database_close(ohp_database *database) {
    for (size_t i = 0; i < OHP_COUNT(database->prepared); i++)
        sqlite3_finalize(database->prepared[i].statement);
    sqlite3_close(database->handle);
    ohp_folder_lock_release(&database->lock);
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
