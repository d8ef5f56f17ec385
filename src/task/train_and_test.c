/* Trains a batch of trials on a problem's training stretch, and scores it on the test stretch. */
#include <string.h>

#include "base/denormals.h"
#include "task/controls.h"
#include "task/free_run_loss.h"
#include "task/metrics.h"
#include "task/recovery.h"

typedef struct {
    ohp_outcome chosen;    /* what the readout reports, which is listed after the scores */
    ohp_tally tally, ends; /* of every test row, and of the last row of each run `ahead` */
    ohp_recovery *recovery;
    double *example; /* predicted, then true */
} member;

typedef struct {
    const ohp_trials *trials;
    const ohp_problem *problem;
    ohp_structure structure;
    ohp_examples examples;
    ohp_trainer trainer;
    size_t example_points;
    double *fed[OHP_MOST_LANES]; /* in a free run, each member's next input */
    member members[OHP_MOST_LANES];
} experiment;

static ohp_status start_member(ohp_arena *arena, experiment *e, size_t m, size_t examples, ohp_error *error) {
    size_t padded = e->trainer.padded;
    member *own = &e->members[m];
    ohp_learner *learner = &e->trainer.learners[m];
    *own = (member){.chosen = {.arena = arena},
                    .tally = ohp_tally_start(arena, padded),
                    .ends = ohp_tally_start(arena, padded),
                    .example = OHP_NEW(arena, double, 2 * e->example_points)};
    e->fed[m] = OHP_NEW(arena, double, padded);
    OHP_TRY(ohp_arena_check(arena, error));
    own->ends.whole = &own->tally;
    learner->rows = examples;
    if (e->problem->keys.recovery.calibration)
        OHP_TRY(ohp_recovery_start(arena, e->trials, learner, &own->recovery, error));
    return e->trainer.readout->start(arena, learner, error);
}

static ohp_status start(ohp_arena *arena, const ohp_trials *trials, experiment *e, ohp_error *error) {
    const ohp_problem *problem = trials->problem;
    *e = (experiment){.trials = trials,
                      .problem = problem,
                      .structure = *trials->structure,
                      .examples = ohp_problem_examples(problem),
                      .example_points = ohp_example_points(trials)};
    e->structure.setup.averages_devices = problem->keys.controls;
    ohp_trainer_config config = {.structure = &e->structure,
                                 .count = trials->count,
                                 .reservoirs = trials->reservoirs,
                                 .readouts = trials->readouts,
                                 .inputs = problem->input_count,
                                 .targets = problem->target_count};
    OHP_TRY(ohp_trainer_start(arena, arena, &config, &e->trainer, error));
    size_t examples = problem->has_missing_targets ? ohp_examples_count(&e->examples) : problem->train;
    for (size_t m = 0; m < trials->count; m++) OHP_TRY(start_member(arena, e, m, examples, error));
    return OHP_OK;
}

/* ---- Training ---- */

/* A monitor for faults learns the healthy reservoir from the training rows. */
static ohp_status show_to_monitors(void *context, size_t first, size_t count, size_t place, ohp_error *error) {
    const experiment *e = context;
    for (size_t m = 0; first >= e->problem->washout && m < e->trials->count; m++)
        for (size_t i = 0; i < count; i++)
            OHP_TRY(ohp_recovery_see(e->members[m].recovery, first + i,
                                     e->trainer.rows[m] + (place + i) * e->trainer.qr.stride, NULL, NULL,
                                     error));
    return OHP_OK;
}

static ohp_status finish_training(experiment *e, size_t m, ohp_error *error) {
    ohp_learner *learner = &e->trainer.learners[m];
    ohp_free_runs runs = {.problem = e->problem, .member = e->trainer.config};
    runs.member.structure = e->trials->structure;
    runs.member.count = 1;
    runs.member.reservoirs += m;
    runs.member.readouts += m;
    learner->loss = e->problem->free_run ? ohp_free_run_loss : NULL;
    learner->loss_context = &runs;
    ohp_status status = e->trainer.readout->finish(learner, &e->members[m].chosen, error);
    learner->loss_context = NULL;
    ohp_arena_free(&runs.arena);
    ohp_arena_free(&runs.state_arena);
    return ohp_note_failure(status, &e->trials->outcomes[m], error);
}

static ohp_status train(experiment *e, ohp_error *error) {
    ohp_row_listener monitors = {.see = show_to_monitors, .context = e};
    OHP_TRY(ohp_trainer_learn(&e->trainer, &e->examples, 0, e->examples.rows,
                              e->members->recovery ? &monitors : NULL, error));
    for (size_t m = 0; m < e->trials->count; m++) OHP_TRY(finish_training(e, m, error));
    return OHP_OK;
}

/* ---- Testing ---- */

static void predict(experiment *e, size_t m, size_t rows) {
    ohp_trainer_predict(&e->trainer, m, rows);
    memcpy(e->fed[m], e->trainer.outputs, e->trainer.padded * sizeof(double));
}

static void add_to_tally(experiment *e, member *own, size_t rows) {
    const ohp_trainer *t = &e->trainer;
    size_t done = own->tally.rows;
    ohp_tally_add(&own->tally, t->qr.kernels, t->outputs, t->wanted, rows);
    for (size_t i = 0; i < rows && done + i < e->example_points; i++) {
        own->example[done + i] = e->problem->mean + e->problem->deviation * t->outputs[i * t->padded];
        own->example[e->example_points + done + i] =
            e->problem->mean + e->problem->deviation * t->wanted[i * t->padded];
    }
}

/* After a prediction of a single row: tallies the end of a run, stops a diverged one, and looks for faults. */
static ohp_status follow_up(experiment *e, size_t m, size_t row, bool ends_a_run, ohp_error *error) {
    const ohp_trainer *t = &e->trainer;
    member *own = &e->members[m];
    ohp_outcome *outcome = &e->trials->outcomes[m];
    if (ends_a_run) ohp_tally_add(&own->ends, t->qr.kernels, t->outputs, t->wanted, 1);
    /* A run that has diverged is fed zeros, as step control would crawl through a huge input. */
    if (ohp_tally_check(&own->tally, e->problem, error)) memset(e->fed[m], 0, t->padded * sizeof(double));
    if (!own->recovery || outcome->status != OHP_OK) return OHP_OK;
    return ohp_note_failure(ohp_recovery_see(own->recovery, row, t->rows[m], t->outputs, t->wanted, error),
                            outcome, error);
}

/* A free run starts from a true sample, and sees no later one. There is one, from the last training target, or
 * with `ahead` one after each stretch of `resync` true samples. A row whose target is missing is not scored. */
static ohp_status test(experiment *e, ohp_error *error) {
    const ohp_problem *problem = e->problem;
    size_t ahead = (size_t)problem->keys.ahead, forced = ahead ? (size_t)problem->keys.resync : 0,
           cycle = ahead ? forced + ahead : problem->test,
           most =
               problem->free_run || problem->has_missing_targets || e->members->recovery ? 1 : OHP_BLOCK_ROWS;
    for (size_t done = 0; done < problem->test; done += most) {
        size_t first = problem->washout + problem->train + done, rows = ohp_min(most, problem->test - done);
        ohp_steps steps = {.steps = rows,
                           .phase = OHP_TESTING,
                           .inputs = problem->inputs + first * problem->input_count,
                           .own_inputs = problem->free_run && done % cycle > forced ? e->fed : NULL};
        OHP_TRY(ohp_trainer_observe(&e->trainer, &steps, error));
        ohp_examples_fetch(&e->examples, first, rows, e->trainer.wanted, e->trainer.padded);
        for (size_t m = 0; m < e->trials->count; m++) {
            predict(e, m, rows);
            if (!ohp_is_example(&e->examples, first)) continue;
            add_to_tally(e, &e->members[m], rows);
            if (most == 1) OHP_TRY(follow_up(e, m, first, done % cycle == cycle - 1, error));
        }
    }
    return OHP_OK;
}

static void score(const experiment *e, size_t m, ohp_outcome *outcome) {
    const member *own = &e->members[m];
    size_t points = ohp_min(e->example_points, own->tally.rows);
    ((const ohp_task *)e->trials->task->kind)
        ->score(e->trials, e->problem->keys.ahead ? &own->ends : &own->tally, outcome);
    if (own->recovery) ohp_recovery_score(own->recovery, outcome);
    memmove(own->example + points, own->example + e->example_points, points * sizeof *own->example);
    if (points) ohp_keep_example(e->problem, own->example, points, outcome);
}

static void add_details(const experiment *e, size_t m, ohp_outcome *outcome) {
    for (const ohp_score *chosen = e->members[m].chosen.scores; chosen; chosen = chosen->next)
        ohp_outcome_score(outcome, chosen->metric, chosen->value);
    ohp_batch_report(&e->trainer.state->batch, m, outcome);
}

static void end(experiment *e) {
    for (size_t m = 0; m < OHP_MOST_LANES; m++) ohp_recovery_end(e->members[m].recovery);
}

ohp_status ohp_train_and_test(const ohp_trials *trials, ohp_error *error) {
    OHP_FLUSH_DENORMALS;
    OHP_SCRATCH(arena);
    __attribute__((cleanup(end))) experiment e;
    OHP_TRY(start(&arena, trials, &e, error));
    OHP_TRY(train(&e, error));
    OHP_TRY(test(&e, error));
    for (size_t m = 0; m < trials->count; m++) {
        ohp_outcome *outcome = &trials->outcomes[m];
        if (outcome->status == OHP_OK)
            OHP_TRY(ohp_note_failure(ohp_tally_check(&e.members[m].tally, e.problem, error), outcome, error));
        if (outcome->status == OHP_OK) score(&e, m, outcome);
    }
    if (trials->structure->has_devices && e.problem->keys.controls)
        OHP_TRY(ohp_add_controls(trials, &e.trainer.state->batch, error));
    for (size_t m = 0; m < trials->count; m++)
        if (trials->outcomes[m].status == OHP_OK) add_details(&e, m, &trials->outcomes[m]);
    return ohp_arena_check(&arena, error);
}
