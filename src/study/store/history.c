#include "study/store/history.h"

#include <string.h>

void ohp_history_add(ohp_database *database, const ohp_candidate *c) {
    ohp_sql(database, "INSERT INTO candidates VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "iiiittri", c->cell, c->number,
            c->generation, c->trials, c->status, c->metric, c->score, c->leader);
    size_t position = 0;
    for (const ohp_choice_made *choice = c->choices; choice; choice = choice->next)
        ohp_sql(database, "INSERT INTO choices VALUES (?, ?, ?, ?, ?)", "iiitt", c->cell, c->number, position++,
                choice->key, choice->text);
}

void ohp_history_close(ohp_database *database, const char *best) {
    ohp_sql(database, "INSERT INTO best VALUES (?)", "t", best);
}

static void read_choices(ohp_arena *arena, ohp_database *database, ohp_candidate *c) {
    OHP_EACH_ROW(row, database,
                 "SELECT key, text FROM choices WHERE cell = ? AND candidate = ? ORDER BY position DESC", "ii",
                 c->cell, c->number) {
        ohp_choice_made choice = {
            .key = ohp_column_copy(arena, row, 0), .text = ohp_column_copy(arena, row, 1), .next = c->choices};
        c->choices = OHP_KEEP(arena, choice);
    }
}

ohp_status ohp_history_read(ohp_arena *arena, ohp_database *database, size_t cells, ohp_history *history,
                            ohp_error *error) {
    sqlite3_stmt *best = ohp_sql(database, "SELECT spec FROM best", "");
    size_t count = ohp_column_size(ohp_sql(database, "SELECT count(*) FROM candidates", ""), 0);
    *history = (ohp_history){.count = 0,
                             .candidates = OHP_NEW(arena, ohp_candidate, count),
                             .best = best ? ohp_column_copy(arena, best, 0) : NULL};
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_EACH_ROW(row, database, "SELECT * FROM candidates ORDER BY cell, candidate", "") {
        ohp_candidate *c = &history->candidates[history->count++];
        *c = (ohp_candidate){.cell = ohp_column_size(row, 0),
                             .number = ohp_column_size(row, 1),
                             .generation = ohp_column_size(row, 2),
                             .trials = ohp_column_size(row, 3),
                             .status = ohp_column_copy(arena, row, 4),
                             .metric = ohp_column_copy(arena, row, 5),
                             .score = ohp_column_real(row, 6),
                             .leader = ohp_column_size(row, 7)};
        size_t expected = history->count > 1 && c[-1].cell == c->cell ? c[-1].number + 1 : 0;
        if (c->cell >= cells || c->number != expected || c->leader > c->number)
            return ohp_fail(error, OHP_BAD_INPUT, "%s is damaged: its search has gaps", database->path);
        read_choices(arena, database, c);
    }
    OHP_TRY(ohp_database_check(database, error));
    return ohp_arena_check(arena, error);
}

const ohp_candidate *ohp_history_cell_end(const ohp_history *history, const ohp_candidate *candidate) {
    const ohp_candidate *end = candidate;
    while (end < history->candidates + history->count && end->cell == candidate->cell) end++;
    return end;
}

const char *ohp_candidate_choice(const ohp_candidate *candidate, const char *key) {
    for (const ohp_choice_made *choice = candidate->choices; choice; choice = choice->next)
        if (strcmp(choice->key, key) == 0) return choice->text;
    return NULL;
}
