#include "reservoir/table_input.h"

#include <math.h>
#include <string.h>

static const double AGREEMENT = 0.01;

/* Times with no unit may be in milliseconds and so on, or may just count the rows. */
static bool agrees(const ohp_dataset *data, double step, double dt) {
    double ratio = dt / step;
    if (!data->unit_is_stated && ratio < 1) ratio /= pow(1000, round(log10(ratio) / 3));
    return fabs(ratio - 1) < AGREEMENT || (!data->unit_is_stated && step == 1);
}

static ohp_status adopt_dt(const ohp_dataset *data, bool must_agree, const double *given, double *dt,
                           ohp_error *error) {
    double step = 0;
    if (!isnan(*given) && !(must_agree && data->times)) return OHP_OK;
    OHP_TRY(ohp_dataset_step(data, &step, error));
    if (isnan(*given)) *dt = step;
    if (agrees(data, step, *dt)) return OHP_OK;
    return ohp_blame(
        error, given,
        "this is %g s, but the rows of %s are %g s apart; leave it out, or give `time: none` beside the file",
        *given, data->table->path, step);
}

ohp_status ohp_adopt_step(ohp_arena *arena, const ohp_dataset *data, bool must_agree, ohp_choice *reservoir,
                          ohp_error *error) {
    if (isnan(data->time_unit) || data->rows < 2) return OHP_OK;
    const char *given = reservoir->config;
    char *copy = ohp_copy(arena, given, 1, reservoir->kind->size);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_EACH_PARAM(param, reservoir->kind) {
        void *field = copy + param->offset;
        if (strcmp(param->name, "dt") == 0) {
            OHP_TRY(adopt_dt(data, must_agree, (const void *)(given + param->offset), field, error));
            if (isnan(*(const double *)(const void *)(given + param->offset))) reservoir->config = copy;
        } else if (param->type == OHP_KIND && param->flags & OHP_LIST) {
            ohp_parts *parts = field;
            parts->choices = ohp_copy(arena, parts->choices, parts->count, sizeof *parts->choices);
            OHP_TRY(ohp_arena_check(arena, error));
            for (size_t i = 0; i < parts->count; i++)
                OHP_TRY(ohp_adopt_step(arena, data, must_agree, &parts->choices[i], error));
            reservoir->config = copy;
        }
    }
    return OHP_OK;
}

ohp_status ohp_read_drive(ohp_arena *arena, const ohp_simulation *files, const char *encoding, ohp_drive *drive,
                          ohp_choice *reservoir, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_table *table = NULL;
    ohp_list inputs = ohp_split_patterns(&scratch, files->input);
    ohp_roles roles = {
        .inputs = &inputs, .time = files->time, .time_format = files->time_format, .is_recording = true};
    ohp_dataset data;
    ohp_columns columns;
    ohp_missing policy;
    double *values = NULL;
    OHP_TRY(ohp_missing_policy(files->fill, &policy, error));
    OHP_TRY(ohp_table_read(&scratch, files->data, encoding, &table, error));
    OHP_TRY(ohp_dataset_open(&scratch, table, &roles, &data, error));
    OHP_TRY(ohp_dataset_select(&scratch, &data, &inputs, &columns, error));
    OHP_TRY(ohp_dataset_values(arena, &data, &columns, data.rows, policy, &values, NULL, error));
    *drive = (ohp_drive){.values = values, .steps = data.rows, .channels = columns.count};
    return data.clock.style == OHP_AS_NUMBER ? ohp_adopt_step(arena, &data, false, reservoir, error) : OHP_OK;
}
