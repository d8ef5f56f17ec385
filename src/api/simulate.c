#include "api/call.h"
#include "api/reservoir.h"
#include "io/text.h"
#include "io/time/detect.h"
#include "io/writer.h"
#include "report/figures/simulation.h"
#include "report/report.h"
#include "reservoir/circuit/solver.h"
#include "reservoir/circuit/spice.h"
#include "task/source.h"

enum { BLOCK_VALUES = 1 << 15 };

typedef struct {
    ohp_reservoir *reservoir;
    const double *inputs;
    size_t steps;
    ohp_writer states, devices;
    ohp_run_plots *plots;
} simulation;

static void discard(simulation *s) {
    ohp_output_discard(&s->states.output);
    ohp_output_discard(&s->devices.output);
    ohp_reservoir_free(s->reservoir);
}

static void leave_out_times(const ohp_table *table, ohp_columns *columns) {
    size_t kept = 0;
    for (size_t i = 0; i < columns->count; i++)
        if (!ohp_is_named_time(table, columns->index[i])) columns->index[kept++] = columns->index[i];
    if (kept) columns->count = kept;
}

static ohp_status prepare(const ohp_spec *spec, const char *data, const ohp_options *options, simulation *s,
                          ohp_error *error) {
    OHP_TRY(ohp_reservoir_bind(spec, options, &s->reservoir, error));
    ohp_arena *arena = &s->reservoir->arena;
    const ohp_choice *source = &((const ohp_study_config *)s->reservoir->binding.config)->source;
    ohp_columns columns = {1};
    if (data) {
        const ohp_table *table = NULL;
        OHP_TRY(ohp_table_read(arena, data, ohp_encoding(options), &table, error));
        OHP_TRY(ohp_table_select(arena, table, &(ohp_list){0}, &columns, error));
        leave_out_times(table, &columns);
        OHP_TRY(ohp_table_numbers(arena, table, &columns, s->steps = table->rows, &s->inputs, error));
    } else {
        if (!source->kind)
            return ohp_fail(
                error, OHP_BAD_INPUT,
                "nothing drives the reservoir: give --data FILE, or a waveform such as source.kind=sine");
        OHP_TRY(ohp_source_generate(arena, source, &s->inputs, &s->steps, error));
    }
    s->reservoir->watch.total = s->steps;
    return ohp_reservoir_build(s->reservoir, columns.count, error);
}

/* Adds the file, line and key to a failure, where it blames one. */
static ohp_status locate(const simulation *s, ohp_status status, ohp_error *error) {
    return status != OHP_OK && s->reservoir ? ohp_binding_locate(&s->reservoir->binding, error) : status;
}

static ohp_status open_outputs(const ohp_simulation *files, simulation *s, ohp_error *error) {
    ohp_reservoir *r = s->reservoir;
    const ohp_structure *structure = &r->structure;
    if (files->devices && structure->kind != &ohp_circuit_kind)
        return ohp_fail(error, OHP_BAD_INPUT, "only a circuit has device states to write");
    for (const char *const *other = OHP_WORDS(".npy", ".json", ".tsv"); files->network && *other; other++)
        if (ohp_has_extension(files->network, *other))
            return ohp_fail(error, OHP_BAD_INPUT, "%s: a network is written only as CSV", files->network);
    size_t devices = files->devices ? ohp_circuit_solver(&r->batch)->bank.devices : 0;
    const char **names = OHP_NEW(&r->arena, const char *, structure->features + devices),
               **device_names = names + structure->features;
    for (size_t f = 0; names && f < structure->features; f++)
        names[f] = structure->kind->name_feature(&r->arena, structure, f);
    for (size_t e = 0; names && e < devices; e++) device_names[e] = ohp_format(&r->arena, "device%zu", e);
    OHP_TRY(ohp_arena_check(&r->arena, error));
    if (files->states)
        OHP_TRY(ohp_writer_open(&s->states, files->states, s->steps, structure->features, names, error));
    if (files->devices)
        OHP_TRY(ohp_writer_open(&s->devices, files->devices, s->steps, devices, device_names, error));
    if (!files->figures) return OHP_OK;
    OHP_TRY(ohp_make_folder(files->figures, error));
    return ohp_run_plots_start(&r->arena, &r->batch, s->inputs, s->steps, names, &s->plots, error);
}

static ohp_status drive(const ohp_simulation *files, simulation *s, ohp_error *error) {
    ohp_reservoir *r = s->reservoir;
    size_t features = r->structure.features,
           most = files->devices || files->figures ? 1 : BLOCK_VALUES / features + 1;
    double *states = OHP_NEW(&r->arena, double, most *features),
           *devices = OHP_NEW(&r->arena, double, s->devices.columns);
    OHP_TRY(ohp_arena_check(&r->arena, error));
    for (size_t first = 0; first < s->steps; r->watch.done = first += most) {
        size_t rows = ohp_min(most, s->steps - first);
        OHP_TRY(ohp_reservoir_advance(r, s->inputs + first * r->structure.site.inputs, rows, states, error));
        if (files->states) OHP_TRY(ohp_writer_append(&s->states, states, rows, error));
        if (files->devices) ohp_bank_show(&ohp_circuit_solver(&r->batch)->bank, devices);
        if (files->devices) OHP_TRY(ohp_writer_append(&s->devices, devices, 1, error));
        if (files->figures) ohp_run_plots_record(s->plots, first, states);
    }
    return OHP_OK;
}

static ohp_status print_links(FILE *stream, const void *subject, ohp_error *error) {
    (void)error;
    const ohp_batch *batch = subject;
    batch->structure->kind->print_links(stream, batch);
    return OHP_OK;
}

static ohp_status simulate(const ohp_spec *spec, const ohp_simulation *files, const ohp_options *options,
                           simulation *s, ohp_error *error) {
    OHP_TRY(prepare(spec, files->data, options, s, error));
    OHP_TRY(open_outputs(files, s, error));
    OHP_TRY(drive(files, s, error));
    if (files->network) OHP_TRY(ohp_print_to_file(print_links, &s->reservoir->batch, files->network, error));
    if (files->figures) OHP_TRY(ohp_run_plots_draw(s->plots, files->figures, error));
    if (files->devices) OHP_TRY(ohp_output_commit(&s->devices.output, error));
    return files->states ? ohp_output_commit(&s->states.output, error) : OHP_OK;
}

ohp_status ohp_simulate(const ohp_spec *spec, const ohp_simulation *files, const ohp_options *options,
                        ohp_style style, char **summary, ohp_error *error) {
    OHP_PUBLIC_CALL;
    __attribute__((cleanup(discard))) simulation s = {0};
    *summary = NULL;
    OHP_TRY(locate(&s, simulate(spec, files, options, &s, error), error));
    return ohp_describe_simulation(&s.reservoir->batch, style, summary, error);
}

static ohp_status print_netlist(FILE *stream, const void *subject, ohp_error *error) {
    const simulation *s = subject;
    return ohp_print_spice(stream, &s->reservoir->batch, s->inputs, s->steps, error);
}

ohp_status ohp_export_spice(const ohp_spec *spec, const char *data, const char *path,
                            const ohp_options *options, ohp_error *error) {
    OHP_PUBLIC_CALL;
    __attribute__((cleanup(discard))) simulation s = {0};
    OHP_TRY(locate(&s, prepare(spec, data, options, &s, error), error));
    return locate(&s, ohp_print_to_file(print_netlist, &s, path, error), error);
}
