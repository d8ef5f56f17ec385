#include "model/file.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "io/json.h"
#include "io/numpy/npz.h"
#include "io/table.h"
#include "model/migrate.h"
#include "model/settings.h"

/* Saves or loads an array whose number of rows is known only from the file. Loading allocates it. */
static ohp_status archive_sized(ohp_arena *arena, const ohp_archive *archive, const char *name, size_t *rows,
                                size_t columns, double **values, ohp_error *error) {
    const ohp_array *array = NULL;
    if (archive->loading) OHP_TRY(ohp_archive_find(archive, name, columns, &array, error));
    if (array) *values = OHP_NEW(arena, double, (*rows = array->rows) * columns);
    OHP_TRY(ohp_arena_check(arena, error));
    return ohp_archive_matrix(archive, name, *values, *rows, columns, columns, error);
}

static ohp_status check_above(const double *values, size_t count, double bound, const char *how,
                              ohp_error *error) {
    for (size_t i = 0; i < count; i++)
        if (values[i] <= bound) return ohp_damaged_model(how, error);
    return OHP_OK;
}

static ohp_status archive_signals(const ohp_archive *archive, ohp_signals *s, ohp_error *error) {
    OHP_TRY(ohp_archive_values(archive, "mean", s->mean, NULL, s->inputs + s->targets, error));
    OHP_TRY(ohp_archive_values(archive, "deviation", s->deviation, NULL, s->inputs + s->targets, error));
    OHP_TRY(ohp_archive_values(archive, "target_ranges", s->ranges, NULL, s->targets, error));
    OHP_TRY(check_above(s->deviation, s->inputs + s->targets, 0, "a deviation is not positive", error));
    OHP_TRY(check_above(s->ranges, s->targets, 0, "a target's range is not positive", error));
    return ohp_archive_indices(archive, "target_sources", s->sources, s->targets, s->inputs + 1, error);
}

static ohp_status archive_state(const ohp_archive *archive, ohp_model *m, ohp_error *error) {
    ohp_archive state = ohp_archive_within(archive, "state");
    size_t targets = m->signals.targets, scales = m->series_scales ? m->signals.inputs + targets : 0;
    OHP_TRY(ohp_archive_matrix(&state, "pending", m->pending, m->horizon, targets, targets, error));
    OHP_TRY(ohp_archive_matrix(&state, "series_scales", (double *)m->series_scales, scales, 2, 2, error));
    return ohp_trainer_archive(&m->trainer, &state, error);
}

static ohp_status archive_learning(const ohp_archive *archive, ohp_model *m, ohp_error *error) {
    ohp_archive readout = ohp_archive_within(archive, "readout");
    OHP_TRY(ohp_archive_matrix(&readout, "weights", m->learner->weights, m->trainer.qr.features,
                               m->trainer.qr.targets, ohp_padded_targets(&m->trainer.qr), error));
    if (m->forecast_ridge > 0)
        OHP_TRY(ohp_archive_matrix(&readout, "forecast_weights", m->forecast_weights, m->trainer.qr.features,
                                   m->trainer.qr.targets, ohp_padded_targets(&m->trainer.qr), error));
    if (m->forecast_ridge > 0 || !ohp_setting(m->tree, "warm_up"))
        OHP_TRY(
            ohp_archive_values(archive, "target_lows", m->signals.lows, NULL, m->trainer.qr.targets, error));
    OHP_TRY(ohp_archive_count(&readout, "examples", &m->learner->seen, error));
    OHP_TRY(archive_sized(&m->arena, archive, "margins", &m->leads, m->trainer.qr.targets, &m->margins, error));
    if (!m->leads) return ohp_damaged_model("it has no margins", error);
    OHP_TRY(check_above(m->margins, m->leads * m->trainer.qr.targets, -DBL_TRUE_MIN, "a margin is negative",
                        error));
    OHP_TRY(ohp_archive_matrix(archive, "long_run", (double *)m->long_run, m->signals.targets, 2, 2, error));
    if (json_object_get(m->about, "series"))
        OHP_TRY(archive_sized(&m->arena, archive, "recent_inputs", &m->recent_rows, m->signals.inputs,
                              &m->recent, error));
    if (!m->trainer.readout->archive) return OHP_OK;
    if (archive->loading) OHP_TRY(m->trainer.readout->start(&m->arena, m->learner, error));
    return m->trainer.readout->archive(m->learner, &readout, error);
}

/* The tables that the spec names travel as arrays "table.KEY", with their headers in the JSON. */
typedef struct {
    ohp_archive archive;
    json_t *headers;
} table_archive;

static const ohp_table *pack_table(void *context, const ohp_node *scalar, const char *path) {
    const table_archive *t = context;
    const ohp_table *table = scalar->table;
    double *values = table ? ohp_archive_add(&t->archive, path, table->rows, table->columns) : NULL;
    if (!values) return NULL;
    memcpy(values, table->values, table->rows * table->columns * sizeof *values);
    json_t *names = json_array();
    for (size_t i = 0; table->names && i < table->columns; i++)
        json_array_append_new(names, json_string(table->names[i]));
    json_object_set_new(t->headers, path, names);
    return NULL;
}

static const ohp_table *unpack_table(void *context, const ohp_node *scalar, const char *path) {
    const table_archive *t = context;
    ohp_arena *arena = t->archive.arena;
    const char *name = ohp_format(arena, "table.%s", path);
    const ohp_array *array = *t->archive.arrays;
    while (array && strcmp(array->name, name) != 0) array = array->next;
    if (!array || !array->rows || !array->columns) return NULL;
    const json_t *header = json_object_get(t->headers, path);
    const char **names = json_array_size(header) ? OHP_NEW(arena, const char *, array->columns) : NULL;
    for (size_t i = 0; names && i < array->columns; i++) {
        const char *text = json_string_value(json_array_get(header, i));
        names[i] = text ? text : "";
    }
    return OHP_KEEP(arena, (ohp_table){.path = scalar->text,
                                       .rows = array->rows,
                                       .columns = array->columns,
                                       .names = names,
                                       .values = array->values});
}

/* The model's settings with every default written out, so that a later change of default cannot alter it. */
static ohp_status resolve(ohp_arena *arena, const ohp_model *m, const ohp_node **tree, ohp_error *error) {
    const ohp_node *given = ohp_with_number(arena, m->tree, "horizon", (double)m->horizon);
    ohp_model_tunables(arena, m, &given);
    ohp_binder *binder = ohp_binder_create(arena, NULL);
    ohp_binding binding;
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_bind(binder, given, "", &ohp_model_kind, &binding, error));
    return ohp_binding_resolve(arena, binder, &binding, tree, error);
}

static void free_text(char **text) { free(*text); }

ohp_status ohp_print_model(FILE *stream, const void *model, ohp_error *error) {
    OHP_SCRATCH(scratch);
    __attribute__((cleanup(free_text))) char *json = NULL;
    const char *yaml = NULL;
    ohp_model *m = (ohp_model *)model; /* saving changes nothing */
    ohp_array *arrays = NULL;
    ohp_archive archive = {.arena = &scratch, .arrays = &arrays};
    const ohp_node *tree = NULL;
    OHP_TRY(resolve(&scratch, m, &tree, error));
    ohp_json_begin();
    json_auto_t *about = json_copy(m->about), *headers = json_object();
    OHP_TRY(ohp_archive_count(&archive, "format_version", &(size_t){OHP_MODEL_FORMAT}, error));
    OHP_TRY(archive_signals(&archive, &m->signals, error));
    OHP_TRY(archive_learning(&archive, m, error));
    OHP_TRY(archive_state(&archive, m, error));
    ohp_settings_copy(&scratch, tree, pack_table,
                      &(table_archive){.archive = ohp_archive_within(&archive, "table"), .headers = headers});
    OHP_TRY(ohp_arena_check(&scratch, error));
    ohp_array **end = &arrays;
    while (*end) end = &(*end)->next;
    *end = m->built;
    OHP_TRY(ohp_yaml_text(&scratch, tree, false, &yaml, error));
    if (!json_object_set(about, "headers", headers)) json = json_dumps(about, JSON_INDENT(1));
    if (!json) return ohp_out_of_memory(error);
    OHP_TRY(ohp_json_end(error));
    return ohp_npz_print(stream,
                         &(ohp_npz){.arrays = arrays,
                                    .notes = &(ohp_note){.name = "spec",
                                                         .text = yaml,
                                                         .next = &(ohp_note){.name = "about", .text = json}}},
                         error);
}

static ohp_status read_version(const ohp_archive *archive, size_t *version, ohp_error *error) {
    if (ohp_archive_count(archive, "format_version", version, error) || !*version)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "this is not an Ohmpond model, or it is damaged: it has no format_version");
    if (*version <= OHP_MODEL_FORMAT) return OHP_OK;
    return ohp_fail(
        error, OHP_BAD_INPUT,
        "the model has format version %zu, which is newer than the version %d that Ohmpond " OHP_VERSION
        " reads; upgrade Ohmpond",
        *version, OHP_MODEL_FORMAT);
}

static ohp_status load_signals(const ohp_archive *archive, ohp_signals *signals, ohp_error *error) {
    const ohp_array *all = NULL, *targets = NULL;
    OHP_TRY(ohp_archive_find(archive, "mean", 1, &all, error));
    OHP_TRY(ohp_archive_find(archive, "target_sources", 1, &targets, error));
    if (!targets->rows || all->rows <= targets->rows)
        return ohp_damaged_model("it has no inputs or no targets", error);
    OHP_TRY(ohp_signals_start(archive->arena, all->rows - targets->rows, targets->rows, signals, error));
    return archive_signals(archive, signals, error);
}

/* Copies the reservoir's arrays into the model, so that it can be saved again once the file's are freed. */
static ohp_status keep_structure(ohp_model *m, const ohp_array *arrays, ohp_error *error) {
    m->built = NULL;
    for (const ohp_array *a = arrays; a; a = a->next) {
        if (strncmp(a->name, OHP_STRUCTURE_PREFIX, strlen(OHP_STRUCTURE_PREFIX)) != 0) continue;
        double *values = ohp_archive_add(&(ohp_archive){.arena = &m->arena, .arrays = &m->built}, a->name,
                                         a->rows, a->columns);
        if (values) memcpy(values, a->values, a->rows * a->columns * sizeof *values);
    }
    return ohp_arena_check(&m->arena, error);
}

static bool names_each(const json_t *about, const char *role, size_t count) {
    return json_array_size(json_object_get(json_object_get(about, "summary"), role)) == count;
}

ohp_status ohp_parse_model(const void *bytes, size_t size, const ohp_options *options, ohp_model **model,
                           ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_npz npz;
    ohp_signals signals;
    ohp_archive archive = {.arena = &scratch, .arrays = &npz.arrays, .loading = true};
    OHP_TRY(ohp_npz_parse(&scratch, bytes, size, &npz, error));
    size_t version = 0;
    OHP_TRY(read_version(&archive, &version, error));
    OHP_TRY(load_signals(&archive, &signals, error));
    const char *yaml = ohp_npz_note(&npz, "spec"), *json = ohp_npz_note(&npz, "about");
    ohp_json_begin();
    json_auto_t *about = json ? json_loads(json, 0, NULL) : NULL;
    OHP_TRY(ohp_json_end(error));
    if (!yaml || !json_is_object(json_object_get(about, "summary")))
        return ohp_damaged_model("its spec or its summary is missing", error);
    if (!names_each(about, "inputs", signals.inputs) || !names_each(about, "targets", signals.targets))
        return ohp_damaged_model("its summary does not name each input and target", error);
    ohp_model_plan plan = {.signals = &signals, .progress = {.options = options}, .saved = npz.arrays};
    OHP_TRY(ohp_yaml_parse(&scratch, yaml, "its spec", NULL, true, &plan.tree, error));
    OHP_TRY(ohp_migrate_model(version, signals.targets, &archive, &plan.tree, error));
    plan.tree =
        ohp_settings_copy(&scratch, plan.tree, unpack_table,
                          &(table_archive){.archive = archive, .headers = json_object_get(about, "headers")});
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(ohp_model_create(&plan, model, error));
    (*model)->about = json_incref(about);
    (*model)->progress = (ohp_job_progress){0};
    OHP_TRY(keep_structure(*model, npz.arrays, error));
    OHP_TRY(archive_learning(&archive, *model, error));
    return archive_state(&archive, *model, error);
}
