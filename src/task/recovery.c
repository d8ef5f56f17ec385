#include "task/recovery.h"

#include <math.h>
#include <string.h>

#include "task/fault_monitor.h"
#include "task/metrics.h"

/* Only the scoring knows these periods. The monitor is never told of the fault. */
enum { BEFORE, DURING, AFTER, PERIODS };

struct ohp_recovery {
    const ohp_trials *trials;
    ohp_monitor monitor;
    double *weights; /* in use */
    ohp_learner refit;
    ohp_arena refit_arena;
    double *block;
    ohp_tally tallies[PERIODS];
    size_t period, healthy_steps, false_alarms, refits;
    double delay; /* NaN until the fault is detected */
};

static const ohp_readout *readout_of(const ohp_recovery *r) {
    return (const ohp_readout *)r->trials->readouts->kind;
}

ohp_status ohp_recovery_start(ohp_arena *arena, const ohp_trials *trials, const ohp_learner *learner,
                              ohp_recovery **recovery, ohp_error *error) {
    const ohp_problem *problem = trials->problem;
    const ohp_task_config *keys = trials->task->common;
    const ohp_qr *qr = learner->qr;
    size_t padded = ohp_padded_targets(qr), calibration = (size_t)keys->recovery.calibration;
    ohp_recovery *r = *recovery = OHP_NEW(arena, ohp_recovery, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    *r = (ohp_recovery){.trials = trials,
                        .weights = learner->weights,
                        .refit = *learner,
                        .block = OHP_NEW(arena, double, OHP_BLOCK_ROWS * qr->stride),
                        .delay = NAN};
    r->refit.weights = OHP_NEW(arena, double, qr->features *padded);
    r->refit.rows = calibration;
    for (size_t p = 0; p < PERIODS; p++) r->tallies[p] = ohp_tally_start(arena, padded);
    if (trials->structure->fault_step < problem->washout + problem->train)
        return ohp_blame(
            error, &keys->recovery.calibration,
            "the fault at step %zu would be learnt as healthy; set the reservoir's faults.at to %zu or later",
            trials->structure->fault_step, problem->washout + problem->train);
    size_t needed = ohp_monitor_fewest_rows(problem->input_count, trials->structure->features);
    if (ohp_min(calibration, problem->train) < needed)
        return ohp_blame(error, calibration < needed ? (const void *)&keys->recovery.calibration : &keys->train,
                         "watching %zu states takes at least %zu samples to learn", trials->structure->features,
                         needed);
    OHP_TRY(ohp_monitor_start(arena, &trials->structure->setup, problem->input_count,
                              trials->structure->features, ohp_max(calibration, problem->train), &r->monitor,
                              error));
    ohp_monitor_relearn(&r->monitor, problem->train);
    return OHP_OK;
}

static ohp_status raise_alarm(ohp_recovery *r, size_t step, ohp_error *error) {
    size_t fault = r->trials->structure->fault_step;
    r->false_alarms += step < fault;
    if (step >= fault && isnan(r->delay)) r->delay = (double)(step - fault);
    ohp_monitor_relearn(&r->monitor, r->refit.rows);
    ohp_arena_free(&r->refit_arena);
    r->refit.seen = 0;
    return readout_of(r)->start(&r->refit_arena, &r->refit, error);
}

static ohp_status calibrate(ohp_recovery *r, const double *row, const double *wanted, ohp_error *error) {
    ohp_learner *refit = &r->refit;
    const ohp_qr *qr = refit->qr;
    size_t rows = r->monitor.seen - refit->seen;
    ohp_lay_example(qr, row, wanted, r->block + (rows - 1) * qr->stride);
    if (rows < OHP_BLOCK_ROWS && refit->seen + rows < refit->rows) return OHP_OK;
    readout_of(r)->learn(refit, r->block, rows);
    refit->seen += rows;
    if (refit->seen < refit->rows) return OHP_OK;
    OHP_TRY(readout_of(r)->finish(refit, &(ohp_outcome){.arena = &r->refit_arena}, error));
    memcpy(r->weights, refit->weights, qr->features * ohp_padded_targets(qr) * sizeof *r->weights);
    r->refits++;
    if (!isnan(r->delay)) r->period = AFTER;
    return OHP_OK;
}

ohp_status ohp_recovery_see(ohp_recovery *r, size_t step, const double *row, const double *predicted,
                            const double *wanted, ohp_error *error) {
    const ohp_problem *problem = r->trials->problem;
    const ohp_structure *structure = r->trials->structure;
    bool armed = ohp_monitor_is_armed(&r->monitor);
    double evidence = ohp_monitor_see(&r->monitor, problem->inputs + step * problem->input_count,
                                      row + r->refit.qr->features - structure->features);
    if (!predicted) return OHP_OK;
    if (r->period == BEFORE && step >= structure->fault_step) r->period = DURING;
    ohp_tally_add(&r->tallies[r->period], r->refit.qr->kernels, predicted, wanted, 1);
    if (!armed) return calibrate(r, row, wanted, error);
    r->healthy_steps += r->period == BEFORE;
    return evidence > problem->keys.recovery.threshold ? raise_alarm(r, step, error) : OHP_OK;
}

static const ohp_metric DETECTED = {
    .name = "detected",
    .label = "Fault detected by the deadline",
    .better = OHP_HIGHER,
    .max = 1,
    .help = "With `recovery`: 1 if an alarm came within `deadline` of the fault, or else 0."};
static const ohp_metric DETECTION_DELAY = {.name = "detection_delay",
                                           .label = "Steps from the fault to the alarm",
                                           .better = OHP_LOWER,
                                           .max = INFINITY,
                                           .unit = "samples",
                                           .help = "The time from the fault to the first alarm."};
static const ohp_metric FALSE_ALARM_RATE = {.name = "false_alarm_rate",
                                            .label = "False alarms per healthy step",
                                            .better = OHP_LOWER,
                                            .max = 1,
                                            .help = "`false_alarms` over `healthy_steps`."};
static const ohp_metric NMSE_BEFORE = {.name = "nmse_before",
                                       .label = "NMSE before the fault",
                                       .better = OHP_LOWER,
                                       .max = INFINITY,
                                       .help = "The NMSE before the fault."};
static const ohp_metric NMSE_DURING = {.name = "nmse_during",
                                       .label = "NMSE from the fault to the refit",
                                       .better = OHP_LOWER,
                                       .max = INFINITY,
                                       .help = "The NMSE from the fault to the end of the refit."};
static const ohp_metric NMSE_AFTER = {.name = "nmse_after",
                                      .label = "NMSE after the refit",
                                      .better = OHP_LOWER,
                                      .max = INFINITY,
                                      .help = "The NMSE after the refit."};
static const ohp_metric RECOVERY_RATIO = {.name = "recovery_ratio",
                                          .label = "NMSE after over NMSE before",
                                          .better = OHP_LOWER,
                                          .max = INFINITY,
                                          .help = "`nmse_after` over `nmse_before`."};
static const ohp_metric FALSE_ALARMS = {.name = "false_alarms",
                                        .label = "False alarms",
                                        .better = OHP_LOWER,
                                        .max = INFINITY,
                                        .help = "Alarms before the fault."};
static const ohp_metric HEALTHY_STEPS = {.name = "healthy_steps",
                                         .label = "Healthy steps watched",
                                         .max = INFINITY,
                                         .help = "Test steps that were monitored before the fault."};
static const ohp_metric REFITS = {
    .name = "refits", .label = "Refits", .max = INFINITY, .help = "How often the readout was trained again."};

void ohp_recovery_score(const ohp_recovery *r, ohp_outcome *outcome) {
    const ohp_problem *problem = r->trials->problem;
    double nmse[PERIODS], healthy = (double)r->healthy_steps, alarms = (double)r->false_alarms;
    for (size_t p = 0; p < PERIODS; p++) nmse[p] = ohp_tally_mean_nmse(&r->tallies[p], problem->target_count);
    ohp_outcome_score(outcome, DETECTED,
                      r->period == BEFORE ? NAN
                                          : (double)(r->delay <= (double)problem->keys.recovery.deadline));
    ohp_outcome_score(outcome, DETECTION_DELAY, r->delay);
    ohp_outcome_score(outcome, FALSE_ALARM_RATE, healthy > 0 ? alarms / healthy : NAN);
    ohp_outcome_score(outcome, NMSE_BEFORE, nmse[BEFORE]);
    ohp_outcome_score(outcome, NMSE_DURING, nmse[DURING]);
    ohp_outcome_score(outcome, NMSE_AFTER, nmse[AFTER]);
    ohp_outcome_score(outcome, RECOVERY_RATIO, nmse[AFTER] / nmse[BEFORE]);
    ohp_outcome_score(outcome, FALSE_ALARMS, alarms);
    ohp_outcome_score(outcome, HEALTHY_STEPS, healthy);
    ohp_outcome_score(outcome, REFITS, (double)r->refits);
}

void ohp_recovery_end(ohp_recovery *recovery) {
    if (recovery) ohp_arena_free(&recovery->refit_arena);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(ohp_recovery_config, calibration), .type = OHP_INTEGER, .fallback = "0",
     .help = "Samples with targets to refit on after each alarm. With 0 nothing is watched.", .min = 0,
     .max = 1e9},
    {OHP_KEY(ohp_recovery_config, threshold), .type = OHP_REAL, .fallback = "50",
     .help = "The evidence that raises an alarm, as a log likelihood ratio. More is slower, with fewer false "
             "alarms.",
     .min = 0, .max = INFINITY, .flags = OHP_ABOVE_MIN, .needs = OHP_WORDS("calibration")},
    {OHP_KEY(ohp_recovery_config, deadline), .type = OHP_INTEGER, .fallback = "100",
     .help = "A fault counts as `detected` if the alarm comes within this.", .min = 0, .max = INFINITY,
     .unit = "samples", .needs = OHP_WORDS("calibration")},
    {0},
};

const ohp_kind ohp_recovery_kind = {
    .name = "recovery",
    .params = PARAMS,
    .size = sizeof(ohp_recovery_config),
    .metrics = OHP_METRICS(&DETECTED, &DETECTION_DELAY, &FALSE_ALARM_RATE, &NMSE_BEFORE, &NMSE_DURING,
                           &NMSE_AFTER, &RECOVERY_RATIO, &FALSE_ALARMS, &HEALTHY_STEPS, &REFITS)};
