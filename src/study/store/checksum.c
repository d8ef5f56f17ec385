/* SQLite notices damage to its own structures, but not to a value. So each trial has a checksum of its status
 * code, its scores and its curves. */
#include <math.h>

#include "base/checksum.h"
#include "study/store/store.h"

static uint64_t add_score(uint64_t sum, const char *metric, double value) {
    sum = ohp_checksum_text(sum, metric);
    return isnan(value) ? sum : ohp_checksum_words(sum, &value, 1); /* a NaN's bits are not stored */
}

uint64_t ohp_outcome_checksum(const ohp_outcome *outcome) {
    uint64_t sum = outcome->status;
    if (outcome->status != OHP_OK) return sum;
    for (const ohp_score *score = outcome->scores; score; score = score->next)
        sum = add_score(sum, score->metric.name, score->value);
    for (const ohp_curve *curve = outcome->curves; curve; curve = curve->next)
        sum = ohp_checksum_words(sum, curve->values, curve->points * ohp_curve_series(curve));
    return sum;
}

ohp_status ohp_check_checksums(ohp_database *database, ohp_error *error) {
    if (database->format < 2) return OHP_OK;
    OHP_EACH_ROW(row, database, "SELECT trial, code, checksum FROM trials", "") {
        size_t trial = ohp_column_size(row, 0);
        uint64_t sum = ohp_column_size(row, 1);
        OHP_EACH_ROW(score, database, "SELECT metric, value FROM scores WHERE trial = ? ORDER BY position", "i",
                     trial) {
            sum = add_score(sum, ohp_column_text(score, 0), ohp_column_real(score, 1));
        }
        OHP_EACH_ROW(curve, database, "SELECT doubles FROM curves WHERE trial = ? ORDER BY rowid", "i", trial) {
            const void *values = sqlite3_column_blob(curve, 0);
            if (!values && sqlite3_errcode(database->handle) == SQLITE_NOMEM) return ohp_out_of_memory(error);
            sum = ohp_checksum_words(sum, values,
                                     values ? (size_t)sqlite3_column_bytes(curve, 0) / sizeof(double) : 0);
        }
        OHP_TRY(ohp_database_check(database, error));
        if (sum != ohp_column_size(row, 2))
            return ohp_fail(error, OHP_BAD_INPUT, "%s is damaged: trial %zu does not match its checksum",
                            database->path, trial);
    }
    return ohp_database_check(database, error);
}
