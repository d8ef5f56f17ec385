/* Trains and tests a batch. States stream through in blocks, so memory does not grow with the series. */
#include <string.h>

#include "base/denormals.h"
#include "task/controls.h"
#include "task/free_run_loss.h"
#include "task/metrics.h"
#include "task/recovery.h"

typedef struct {
    ohp_learner learner;
    ohp_outcome chosen;    /* what the readout reports, which is listed after the scores */
    ohp_tally tally, ends; /* of every test row, and of the last row of each run `ahead` */
    ohp_recovery *recovery;
    double *rows;    /* a block of [1, input, state] */
    double *fed;     /* in a free run, the next input */
    double *example; /* predicted, then true */
} member;

typedef struct {
    const ohp_trials *trials;
    const ohp_problem *problem;
    const ohp_readout *readout;
    ohp_structure structure;
    ohp_batch batch;
    ohp_qr qr;
    size_t seen_inputs, padded, example_points;
    double *block, *predicted, *wanted; /* scratch that the members share */
    member members[OHP_MOST_LANES];
} lesson;

static ohp_status start_member(ohp_arena *arena, lesson *s, size_t m, ohp_error *error) {
    size_t features = s->qr.features;
    member *own = &s->members[m];
    *own = (member){{&s->qr, s->trials->readouts[m].config, s->problem->train, 0,
                     OHP_NEW(arena, double, features * s->padded), s->trials->structure->site.watch},
                    {.arena = arena},
                    ohp_tally_start(arena, s->padded),
                    ohp_tally_start(arena, s->padded),
                    NULL,
                    OHP_NEW(arena, double, OHP_BLOCK_ROWS *features),
                    OHP_NEW(arena, double, s->padded),
                    OHP_NEW(arena, double, 2 * s->example_points)};
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < OHP_BLOCK_ROWS; i++) own->rows[i * features] = 1;
    own->ends.whole = &own->tally;
    if (s->problem->keys.recovery.calibration)
        OHP_TRY(ohp_recovery_start(arena, s->trials, &own->learner, &own->recovery, error));
    return s->readout->start(arena, &own->learner, error);
}

static ohp_status start(ohp_arena *arena, const ohp_trials *trials, lesson *s, ohp_error *error) {
    const ohp_problem *problem = trials->problem;
    const ohp_site *site = &trials->structure->site;
    *s = (lesson){trials, problem, (const ohp_readout *)trials->readouts->kind};
    s->seen_inputs =
        ((const ohp_readout_config *)trials->readouts->common)->include_input ? problem->input_count : 0;
    s->example_points = ohp_example_points(trials);
    OHP_TRY(ohp_qr_start(arena, site->kernels->dense, site->pool,
                         1 + s->seen_inputs + trials->structure->features, problem->target_count, &s->qr,
                         error));
    s->padded = ohp_padded_targets(&s->qr);
    s->block = OHP_NEW(arena, double, OHP_BLOCK_ROWS * s->qr.stride);
    s->predicted = OHP_NEW(arena, double, OHP_BLOCK_ROWS * s->padded);
    s->wanted = OHP_NEW(arena, double, OHP_BLOCK_ROWS * s->padded);
    for (size_t m = 0; m < trials->count; m++) OHP_TRY(start_member(arena, s, m, error));
    s->structure = *trials->structure;
    s->structure.site.averages_devices = problem->keys.controls;
    return ohp_batch_start(arena, &s->structure, trials->reservoirs, trials->count, &s->batch, error);
}

/* Fills each member's rows from input row `first` on, or from its own last prediction. */
static ohp_status observe(lesson *s, size_t first, size_t rows, ohp_phase phase, bool fed_back,
                          ohp_error *error) {
    size_t features = s->qr.features;
    ohp_stretch stretch = {rows, phase, .state_stride = features};
    for (size_t m = 0; m < s->trials->count; m++) {
        member *own = &s->members[m];
        stretch.inputs[m] = fed_back ? own->fed : s->problem->inputs + first * s->problem->input_count;
        stretch.states[m] = first < s->problem->washout ? NULL : own->rows + 1 + s->seen_inputs;
        for (size_t i = 0; stretch.states[m] && s->seen_inputs && i < rows; i++)
            memcpy(own->rows + i * features + 1, stretch.inputs[m] + i * s->seen_inputs,
                   s->seen_inputs * sizeof(double));
    }
    return ohp_batch_advance(&s->batch, &stretch, error);
}

static void fetch_targets(lesson *s, size_t first, size_t rows) {
    for (size_t i = 0; i < rows; i++) ohp_problem_targets(s->problem, first + i, s->wanted + i * s->padded);
}

/* Of the rows just observed, whose targets are in `wanted`. */
static ohp_status learn(lesson *s, member *own, size_t first, size_t rows, ohp_error *error) {
    for (size_t i = 0; i < rows; i++) {
        const double *row = own->rows + i * s->qr.features;
        ohp_lay_example(&s->qr, row, s->wanted + i * s->padded, s->block + i * s->qr.stride);
        if (own->recovery) OHP_TRY(ohp_recovery_see(own->recovery, first + i, row, NULL, NULL, error));
    }
    s->readout->learn(&own->learner, s->block, rows);
    own->learner.seen += rows;
    return OHP_OK;
}

static ohp_status train(lesson *s, ohp_error *error) {
    size_t end = s->problem->washout + s->problem->train;
    for (size_t first = s->problem->washout; first < end; first += OHP_BLOCK_ROWS) {
        size_t rows = ohp_min(OHP_BLOCK_ROWS, end - first);
        OHP_TRY(observe(s, first, rows, OHP_TRAINING, false, error));
        fetch_targets(s, first, rows);
        for (size_t m = 0; m < s->trials->count; m++) OHP_TRY(learn(s, &s->members[m], first, rows, error));
    }
    return OHP_OK;
}

static ohp_status finish_training(lesson *s, size_t m, ohp_error *error) {
    member *own = &s->members[m];
    ohp_rehearsal rehearsal = {s->trials, m, &s->qr};
    own->learner.judge = s->problem->free_run ? ohp_rehearse : NULL;
    own->learner.judging = &rehearsal;
    ohp_status status = s->readout->finish(&own->learner, &own->chosen, error);
    own->learner.judging = NULL;
    ohp_arena_free(&rehearsal.arena);
    ohp_arena_free(&rehearsal.twin_arena);
    return ohp_note_failure(status, &s->trials->outcomes[m], error);
}

static void predict(lesson *s, member *own, size_t rows) {
    const ohp_qr *qr = &s->qr;
    size_t done = own->tally.rows;
    ohp_apply_weights(qr, own->learner.weights, own->rows, qr->features, rows, s->predicted);
    ohp_tally_add(&own->tally, qr->kernels, s->predicted, s->wanted, rows);
    memcpy(own->fed, s->predicted, s->padded * sizeof *own->fed);
    for (size_t i = 0; i < rows && done + i < s->example_points; i++) {
        own->example[done + i] = s->problem->mean + s->problem->deviation * s->predicted[i * s->padded];
        own->example[s->example_points + done + i] =
            s->problem->mean + s->problem->deviation * s->wanted[i * s->padded];
    }
}

/* Follows up a prediction that was made a row at a time. */
static ohp_status review(lesson *s, size_t m, size_t row, bool ends_a_run, ohp_error *error) {
    member *own = &s->members[m];
    ohp_outcome *outcome = &s->trials->outcomes[m];
    if (ends_a_run) ohp_tally_add(&own->ends, s->qr.kernels, s->predicted, s->wanted, 1);
    /* A lost run is fed zeros, as step control would crawl through a huge input. */
    if (ohp_tally_check(&own->tally, s->problem, error)) memset(own->fed, 0, s->padded * sizeof *own->fed);
    if (!own->recovery || outcome->status != OHP_OK) return OHP_OK;
    return ohp_note_failure(ohp_recovery_see(own->recovery, row, own->rows, s->predicted, s->wanted, error),
                            outcome, error);
}

/* A free run starts from a true sample, and sees no later one. There is one, from the last training target, or
 * with `ahead` one after each stretch of `resync` true samples. */
static ohp_status test(lesson *s, ohp_error *error) {
    const ohp_problem *problem = s->problem;
    size_t ahead = (size_t)problem->keys.ahead, forced = ahead ? (size_t)problem->keys.resync : 0,
           cycle = ahead ? forced + ahead : problem->test,
           most = problem->free_run || s->members->recovery ? 1 : OHP_BLOCK_ROWS;
    for (size_t done = 0; done < problem->test; done += most) {
        size_t first = problem->washout + problem->train + done, rows = ohp_min(most, problem->test - done);
        OHP_TRY(observe(s, first, rows, OHP_TESTING, problem->free_run && done % cycle > forced, error));
        fetch_targets(s, first, rows);
        for (size_t m = 0; m < s->trials->count; m++) {
            predict(s, &s->members[m], rows);
            if (most == 1) OHP_TRY(review(s, m, first, done % cycle == cycle - 1, error));
        }
    }
    return OHP_OK;
}

static void score(const lesson *s, size_t m, ohp_outcome *outcome) {
    const member *own = &s->members[m];
    ((const ohp_task *)s->trials->task->kind)
        ->score(s->trials, s->problem->keys.ahead ? &own->ends : &own->tally, outcome);
    if (own->recovery) ohp_recovery_score(own->recovery, outcome);
    if (s->example_points) ohp_keep_example(s->problem, own->example, s->example_points, outcome);
}

static void add_details(const lesson *s, size_t m, ohp_outcome *outcome) {
    for (const ohp_score *chosen = s->members[m].chosen.scores; chosen; chosen = chosen->next)
        ohp_outcome_score(outcome, chosen->metric, chosen->value);
    ohp_batch_report(&s->batch, m, outcome);
}

static void end(lesson *s) {
    for (size_t m = 0; m < OHP_MOST_LANES; m++) ohp_recovery_end(s->members[m].recovery);
}

ohp_status ohp_train_and_test(const ohp_trials *trials, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    OHP_SCRATCH(arena);
    __attribute__((cleanup(end))) lesson s;
    OHP_TRY(start(&arena, trials, &s, error));
    if (s.problem->washout) OHP_TRY(observe(&s, 0, s.problem->washout, OHP_TRAINING, false, error));
    OHP_TRY(train(&s, error));
    for (size_t m = 0; m < trials->count; m++) OHP_TRY(finish_training(&s, m, error));
    OHP_TRY(test(&s, error));
    for (size_t m = 0; m < trials->count; m++) {
        ohp_outcome *outcome = &trials->outcomes[m];
        if (outcome->status == OHP_OK)
            OHP_TRY(ohp_note_failure(ohp_tally_check(&s.members[m].tally, s.problem, error), outcome, error));
        if (outcome->status == OHP_OK) score(&s, m, outcome);
    }
    if (trials->structure->has_devices && s.problem->keys.controls)
        OHP_TRY(ohp_add_controls(trials, &s.batch, error));
    for (size_t m = 0; m < trials->count; m++)
        if (trials->outcomes[m].status == OHP_OK) add_details(&s, m, &trials->outcomes[m]);
    return ohp_arena_check(&arena, error);
}
