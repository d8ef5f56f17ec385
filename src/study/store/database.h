/* A connection to a folder's results.sqlite. The first failure is remembered and later statements do nothing,
 * so a run of statements needs one check. */
#pragma once

#include <sqlite3.h>

#include "study/store/folder_lock.h"

#define OHP_STORE_FILE "results.sqlite"

typedef struct {
    sqlite3 *handle;
    const char *folder, *path;
    ohp_folder_lock lock;
    bool writing;
    bool blank;    /* new, or its creation was cut short */
    size_t format; /* as it was opened; 0 if blank */
    ohp_error failure;
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[64];
} ohp_database; /* {0} is closed */

/* Refuses a file that is damaged, or is no store. A writer locks the folder and creates the file. A NULL
 * folder gives a blank database in memory. A transaction begins with the first statement, and with the first
 * after each commit. Close it even after a failure. */
ohp_status ohp_database_open(ohp_database *database, ohp_arena *arena, const char *folder, bool writing,
                             ohp_error *error);
/* Gives the file the tables of the current format, without any trials. */
void ohp_database_reset(ohp_database *database);
/* Empties the tables that each run fills afresh. The trials stay. */
void ohp_database_forget_study(ohp_database *database);
ohp_status ohp_database_check(const ohp_database *database, ohp_error *error);
/* Keeps the whole transaction, or none of it if any statement failed. */
ohp_status ohp_database_commit(ohp_database *database, ohp_error *error);
void ohp_database_close(ohp_database *database);

/* Runs a statement and returns its first row, or NULL. `sql` is a literal, and is prepared once. `types` has a
 * letter per argument: i for size_t, r for double, t for text, b for doubles and then their count. */
sqlite3_stmt *ohp_sql(ohp_database *database, const char *sql, const char *types, ...);
sqlite3_stmt *ohp_sql_next(ohp_database *database, sqlite3_stmt *row);
#define OHP_EACH_ROW(row, database, ...)                                                                       \
    for (sqlite3_stmt * (row) = ohp_sql(database, __VA_ARGS__); (row); (row) = ohp_sql_next(database, row))

/* A NULL row or value reads as 0, NaN or "". Text lasts until the next row. */
size_t ohp_column_size(sqlite3_stmt *row, int column);
double ohp_column_real(sqlite3_stmt *row, int column);
const char *ohp_column_text(sqlite3_stmt *row, int column);
const char *ohp_column_copy(ohp_arena *arena, sqlite3_stmt *row, int column);
