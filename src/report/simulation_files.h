/* The files that one simulated run writes. */
#pragma once

#include "io/writer.h"
#include "report/figures/simulation.h"

typedef struct {
    const ohp_simulation *files;
    const ohp_batch *batch; /* it has one member */
    size_t block;           /* the most steps to take before they are recorded */
    double *states;         /* room for that many */
    double *device_states;
    ohp_writer state_writer, device_writer;
    ohp_run_plots *plots;
} ohp_run_report;

ohp_status ohp_run_report_open(ohp_arena *arena, const ohp_simulation *files, const ohp_batch *batch,
                               const double *inputs, size_t steps, ohp_run_report *report, ohp_error *error);
/* Writes the rows of report->states, which the batch has just made from step `first` on. */
ohp_status ohp_run_report_record(ohp_run_report *report, size_t first, size_t rows, ohp_error *error);
ohp_status ohp_run_report_commit(ohp_run_report *report, ohp_error *error);
/* Drops any file that was not committed. */
void ohp_run_report_discard(ohp_run_report *report);
