#include "study/run/metric_check.h"

#include <stdlib.h>
#include <string.h>

#include "io/text.h"

/* A setting with its numeric values taken out, which is its shape. */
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

static int by_shape(const void *a, const void *b, void *shapes) {
    const char *const *texts = shapes;
    return strcmp(texts[*(const size_t *)a], texts[*(const size_t *)b]);
}

static ohp_status number_shapes(ohp_metric_check *check, const ohp_entry *entries, size_t count,
                                ohp_error *error) {
    OHP_SCRATCH(scratch);
    const char **shapes = OHP_NEW(&scratch, const char *, count);
    size_t *order = OHP_NEW(&scratch, size_t, count);
    for (size_t i = 0; order && i < count; i++) {
        shapes[i] = shape_of(&scratch, entries[i].binding.setting);
        order[i] = i;
    }
    OHP_TRY(ohp_arena_check(&scratch, error));
    qsort_r(order, count, sizeof *order, by_shape, shapes);
    for (size_t i = 0; i < count; i++) {
        check->untried += i == 0 || by_shape(&order[i - 1], &order[i], shapes) != 0;
        check->shapes[order[i]] = check->untried - 1;
    }
    return OHP_OK;
}

ohp_status ohp_metric_check_start(ohp_arena *arena, ohp_store *store, const ohp_entry *entries, size_t count,
                                  ohp_metric_check *check, ohp_error *error) {
    *check = (ohp_metric_check){0};
    if (!count || entries->validating) return OHP_OK;
    const char *metric = ((const ohp_study_config *)entries->binding.config)->analysis.metric;
    if (!metric || ohp_sql(ohp_store_database(store), "SELECT 1 FROM metrics WHERE metric = ?", "t", metric))
        return OHP_OK;
    *check = (ohp_metric_check){.metric = metric,
                                .study = &entries->binding,
                                .shapes = OHP_NEW(arena, size_t, count),
                                .succeeded = OHP_NEW(arena, bool, count)};
    OHP_TRY(ohp_arena_check(arena, error));
    return number_shapes(check, entries, count, error);
}

ohp_status ohp_metric_check_add(ohp_metric_check *check, size_t index, const ohp_outcome *outcome,
                                ohp_error *error) {
    if (!check->metric || outcome->status != OHP_OK || !outcome->scores) return OHP_OK;
    ohp_suggestion suggestion = {.typed = check->metric};
    for (const ohp_score *score = outcome->scores; score; score = score->next) {
        ohp_suggest(&suggestion, score->metric.name);
        if (strcmp(score->metric.name, suggestion.typed) == 0) check->metric = NULL;
    }
    bool *succeeded = &check->succeeded[check->shapes[index]];
    if (!check->metric || *succeeded) return OHP_OK;
    *succeeded = true;
    if (--check->untried) return OHP_OK;
    (void)ohp_blame(error, &((const ohp_study_config *)check->study->config)->analysis.metric,
                    "no trial measures `%s`; did you mean `%s`? The finished trials are kept", suggestion.typed,
                    suggestion.nearest);
    return ohp_binding_locate(check->study, error);
}
