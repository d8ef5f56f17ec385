#include "study/lookout.h"

#include <string.h>

#include "io/text.h"

static const char *shape_of(ohp_arena *arena, const char *setting) {
    char *shape = OHP_NEW(arena, char, strlen(setting) + 1), *end = shape;
    while (shape && *setting) {
        size_t line = strcspn(setting, "\n"), key = strcspn(setting, " \n");
        bool number = key + strspn(setting + key, " 0123456789+-.e") == line;
        end = mempcpy(end, setting, number ? key : line);
        setting += line + (setting[line] != '\0');
    }
    return shape;
}

ohp_status ohp_lookout_post(ohp_arena *arena, ohp_store *store, const ohp_entry *entries, size_t count,
                            ohp_lookout *lookout, ohp_error *error) {
    *lookout = (ohp_lookout){0};
    if (!count || entries->validating) return OHP_OK;
    const char *metric = ((const ohp_study_config *)entries->binding.config)->analysis.metric;
    if (!metric || ohp_sql(ohp_store_database(store), "SELECT 1 FROM metrics WHERE metric = ?", "t", metric))
        return OHP_OK;
    *lookout = (ohp_lookout){metric, OHP_NEW(arena, const char *, count), count, count, &entries->binding};
    for (size_t i = 0; lookout->shapes && i < count; i++)
        lookout->shapes[i] = shape_of(arena, entries[i].binding.setting);
    return ohp_arena_check(arena, error);
}

ohp_status ohp_lookout_see(ohp_lookout *lookout, size_t index, const ohp_outcome *outcome, ohp_error *error) {
    if (!lookout->metric || outcome->status != OHP_OK || !outcome->scores) return OHP_OK;
    ohp_suggestion suggestion = {lookout->metric};
    for (const ohp_score *score = outcome->scores; score; score = score->next) {
        ohp_suggest(&suggestion, score->metric.name);
        if (strcmp(score->metric.name, suggestion.typed) == 0) lookout->metric = NULL;
    }
    const char *shape = lookout->shapes[index];
    if (!lookout->metric || !shape) return OHP_OK;
    for (size_t i = 0; i < lookout->count; i++) {
        if (!lookout->shapes[i] || strcmp(lookout->shapes[i], shape) != 0) continue;
        lookout->shapes[i] = NULL;
        lookout->silent--;
    }
    if (lookout->silent) return OHP_OK;
    (void)ohp_blame(error, &((const ohp_study_config *)lookout->study->config)->analysis.metric,
                    "no trial measures `%s`; did you mean `%s`? The finished trials are kept", suggestion.typed,
                    suggestion.nearest);
    return ohp_binding_locate(lookout->study, error);
}
