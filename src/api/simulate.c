/* `simulate` and `export spice`. */
#include "api/call.h"
#include "api/reservoir.h"
#include "report/report.h"
#include "report/simulation_files.h"
#include "reservoir/circuit/circuit.h"
#include "reservoir/table_input.h"
#include "task/source.h"

typedef struct {
    ohp_reservoir *reservoir;
    ohp_drive drive;
    ohp_run_report report;
} simulation;

static void discard(simulation *s) {
    ohp_run_report_discard(&s->report);
    ohp_reservoir_free(s->reservoir);
}

static ohp_status prepare(const ohp_spec *spec, const ohp_simulation *files, const ohp_options *options,
                          simulation *s, ohp_error *error) {
    OHP_TRY(ohp_reservoir_bind(spec, options, &s->reservoir, error));
    ohp_reservoir *r = s->reservoir;
    const ohp_choice *source = &((const ohp_study_config *)r->binding.config)->source;
    s->drive.channels = 1;
    if (files->data)
        OHP_TRY(ohp_read_drive(&r->arena, files, ohp_encoding(options), &s->drive, &r->choice, error));
    else if (files->input || files->time || files->time_format || files->fill)
        return ohp_fail(error, OHP_BAD_INPUT, "--input, --time, --time-format and --fill need --data FILE");
    else if (source->kind)
        OHP_TRY(ohp_source_generate(&r->arena, source, &s->drive.values, &s->drive.steps, error));
    else
        return ohp_fail(
            error, OHP_BAD_INPUT,
            "nothing drives the reservoir: give --data FILE, or a waveform such as source.kind=sine");
    r->progress.total = s->drive.steps;
    return ohp_reservoir_build(r, s->drive.channels, error);
}

/* Adds the file, line and key to a failure, where it blames one. */
static ohp_status locate(const simulation *s, ohp_status status, ohp_error *error) {
    return status != OHP_OK && s->reservoir ? ohp_binding_locate(&s->reservoir->binding, error) : status;
}

static ohp_status run(const ohp_simulation *files, simulation *s, ohp_error *error) {
    ohp_reservoir *r = s->reservoir;
    const ohp_drive *drive = &s->drive;
    ohp_run_report *report = &s->report;
    OHP_TRY(ohp_run_report_open(&r->arena, files, &r->batch, drive->values, drive->steps, report, error));
    for (size_t first = 0; first < drive->steps; r->progress.done = first += report->block) {
        size_t rows = ohp_min(report->block, drive->steps - first);
        OHP_TRY(ohp_reservoir_advance(r, drive->values + first * drive->channels, rows, report->states, error));
        OHP_TRY(ohp_run_report_record(report, first, rows, error));
    }
    return ohp_run_report_commit(report, error);
}

ohp_status ohp_simulate(const ohp_spec *spec, const ohp_simulation *files, const ohp_options *options,
                        ohp_style style, char **summary, ohp_error *error) {
    OHP_PUBLIC_CALL;
    __attribute__((cleanup(discard))) simulation s = {0};
    *summary = NULL;
    OHP_TRY(locate(&s, prepare(spec, files, options, &s, error), error));
    OHP_TRY(locate(&s, run(files, &s, error), error));
    return ohp_describe_simulation(&s.reservoir->batch, style, summary, error);
}

static ohp_status print_netlist(FILE *stream, const void *subject, ohp_error *error) {
    const simulation *s = subject;
    return ohp_print_spice(stream, &s->reservoir->batch, s->drive.values, s->drive.steps, error);
}

ohp_status ohp_export_netlist(const ohp_spec *spec, const ohp_simulation *files, const char *path,
                              const ohp_options *options, ohp_error *error) {
    OHP_PUBLIC_CALL;
    __attribute__((cleanup(discard))) simulation s = {0};
    OHP_TRY(locate(&s, prepare(spec, files, options, &s, error), error));
    return locate(&s, ohp_print_to_file(print_netlist, &s, path, error), error);
}

ohp_status ohp_export_spice(const ohp_spec *spec, const char *data, const char *path,
                            const ohp_options *options, ohp_error *error) {
    return ohp_export_netlist(spec, &(ohp_simulation){.data = data}, path, options, error);
}
