#include "report/simulation_files.h"

#include "io/text.h"
#include "reservoir/circuit/solver.h"

enum { BLOCK_VALUES = 1 << 15 };

ohp_status ohp_run_report_open(ohp_arena *arena, const ohp_simulation *files, const ohp_batch *batch,
                               const double *inputs, size_t steps, ohp_run_report *report, ohp_error *error) {
    const ohp_structure *structure = batch->structure;
    if (files->devices && structure->kind != &ohp_circuit_kind)
        return ohp_fail(error, OHP_BAD_INPUT, "only a circuit has device states to write");
    for (const char *const *other = OHP_WORDS(".npy", ".json", ".tsv"); files->network && *other; other++)
        if (ohp_has_extension(files->network, *other))
            return ohp_fail(error, OHP_BAD_INPUT, "%s: a network is written only as CSV", files->network);
    size_t features = structure->features,
           devices = files->devices ? ohp_circuit_solver(batch)->bank.devices : 0,
           block = files->devices || files->figures ? 1 : BLOCK_VALUES / features + 1;
    *report = (ohp_run_report){.files = files,
                               .batch = batch,
                               .block = block,
                               .states = OHP_NEW(arena, double, block *features),
                               .device_states = OHP_NEW(arena, double, devices)};
    const char **names = OHP_NEW(arena, const char *, features),
               **device_names = OHP_NEW(arena, const char *, devices);
    for (size_t f = 0; names && f < features; f++)
        names[f] = structure->kind->name_feature(arena, structure, f);
    for (size_t e = 0; device_names && e < devices; e++) device_names[e] = ohp_format(arena, "device%zu", e);
    OHP_TRY(ohp_arena_check(arena, error));
    if (files->states)
        OHP_TRY(ohp_writer_open(&report->state_writer, files->states, steps, 0, features, names, error));
    if (files->devices)
        OHP_TRY(
            ohp_writer_open(&report->device_writer, files->devices, steps, 0, devices, device_names, error));
    if (!files->figures) return OHP_OK;
    OHP_TRY(ohp_make_folder(files->figures, error));
    return ohp_run_plots_start(arena, batch, inputs, steps, names, &report->plots, error);
}

ohp_status ohp_run_report_record(ohp_run_report *report, size_t first, size_t rows, ohp_error *error) {
    if (report->files->states) OHP_TRY(ohp_writer_append(&report->state_writer, report->states, rows, error));
    if (report->files->figures) ohp_run_plots_record(report->plots, first, report->states);
    if (!report->files->devices) return OHP_OK;
    ohp_bank_show(&ohp_circuit_solver(report->batch)->bank, report->device_states);
    return ohp_writer_append(&report->device_writer, report->device_states, 1, error);
}

static ohp_status print_links(FILE *stream, const void *subject, ohp_error *error) {
    (void)error;
    const ohp_batch *batch = subject;
    batch->structure->kind->print_links(stream, batch);
    return OHP_OK;
}

ohp_status ohp_run_report_commit(ohp_run_report *report, ohp_error *error) {
    const ohp_simulation *files = report->files;
    if (files->network) OHP_TRY(ohp_print_to_file(print_links, report->batch, files->network, error));
    if (files->figures) OHP_TRY(ohp_run_plots_draw(report->plots, files->figures, error));
    if (files->devices) OHP_TRY(ohp_output_commit(&report->device_writer.output, error));
    return files->states ? ohp_output_commit(&report->state_writer.output, error) : OHP_OK;
}

void ohp_run_report_discard(ohp_run_report *report) {
    ohp_output_discard(&report->state_writer.output);
    ohp_output_discard(&report->device_writer.output);
}
