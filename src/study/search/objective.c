#include "study/search/cell_search.h"

#include <math.h>

#include "base/sort.h"
#include "io/text.h"
#include "study/analysis/statistics.h"

ohp_status ohp_objective_read(ohp_arena *arena, ohp_database *database, const ohp_entry *entry,
                              const char *metric, ohp_objective *objective, ohp_error *error) {
    double *costs = OHP_NEW(arena, double, entry->repeats), sign = 1;
    OHP_TRY(ohp_arena_check(arena, error));
    *objective = (ohp_objective){.metric = ""};
    ohp_suggestion suggestion = {.typed = metric ? metric : ""};
    for (size_t r = 0; r < entry->repeats; r++) costs[r] = NAN;
    OHP_EACH_ROW(row, database,
                 "SELECT repeat, code, status, metric, value, better = 'lower' FROM settings"
                 " JOIN trials USING (setting) LEFT JOIN scores USING (trial) LEFT JOIN metrics USING (metric)"
                 " WHERE text = ? AND repeat >= 0 AND repeat < ? AND (code OR better NOT NULL) ORDER BY "
                 "repeat, position",
                 "ti", entry->binding.setting, entry->repeats) {
        size_t code = ohp_column_size(row, 1);
        double *cost = &costs[ohp_column_size(row, 0)];
        if (code && !objective->failure.status)
            ohp_error_set(&objective->failure, code == OHP_BAD_INPUT ? OHP_BAD_INPUT : OHP_FAILED, NULL, "%s",
                          ohp_column_text(row, 2));
        if (code || !isnan(*cost)) continue;
        const char *name = ohp_column_copy(arena, row, 3);
        ohp_suggest(&suggestion, name);
        if (metric && strcmp(name, metric) != 0) continue;
        objective->metric = name;
        sign = ohp_column_size(row, 5) ? 1 : -1;
        *cost = isnan(ohp_column_real(row, 4)) ? INFINITY : sign * ohp_column_real(row, 4);
    }
    for (size_t r = 0; r < entry->repeats; r++)
        if (isnan(costs[r])) costs[r] = INFINITY;
    objective->cost = ohp_median(costs, entry->repeats);
    objective->score = objective->cost < INFINITY ? sign * objective->cost : NAN;
    objective->nearest = suggestion.nearest;
    OHP_TRY(ohp_database_check(database, error));
    return ohp_arena_check(arena, error);
}
