#include "task/controls.h"

#include <math.h>
#include <string.h>

#include "task/metrics.h"

enum { MOST_QUADRATIC_TERMS = 1500 }; /* 53 delayed inputs */

/* ---- A reservoir whose states are the delayed inputs, and perhaps their products in pairs ---- */

/* `quadratic` points at a bool. */
static ohp_status build(ohp_arena *arena, const void *quadratic, ohp_structure *structure, ohp_error *error) {
    (void)arena, (void)error;
    size_t n = structure->inputs;
    structure->features = *(const bool *)quadratic ? n + n * (n + 1) / 2 : n;
    return OHP_OK;
}

static ohp_status start(ohp_arena *arena, ohp_batch *batch, ohp_error *error) {
    batch->own = OHP_NEW(arena, double, batch->structure->features);
    return ohp_arena_check(arena, error);
}

/* Of a lone member. */
static ohp_status step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error) {
    (void)phase, (void)error;
    size_t n = batch->structure->inputs;
    double *terms = batch->own, *product = terms + n;
    memcpy(terms, batch->input, n * sizeof *terms);
    for (size_t i = 0; batch->structure->features > n && i < n; i++)
        for (size_t j = i; j < n; j++) *product++ = terms[i] * terms[j];
    *values = terms;
    return OHP_OK;
}

static const ohp_reservoir_kind POLYNOMIAL = {{"polynomial"}, build, start, step};

/* ---- The controls ---- */

const ohp_metric ohp_linear_control = {
    .name = "control_linear",
    .label = "* with a linear fit",
    .control = "linear fit",
    .help = "For a circuit: the task's first metric for a linear fit on the delayed inputs. A free run adds "
            "`control_linear_correlation_distance`."};
const ohp_metric ohp_quadratic_control = {.name = "control_quadratic",
                                          .label = "* with a quadratic fit",
                                          .control = "quadratic fit",
                                          .help = "The same, with the products of those inputs in pairs."};
const ohp_metric ohp_frozen_control = {.name = "control_frozen",
                                       .label = "* with frozen devices",
                                       .control = "frozen devices",
                                       .help = "The same for the circuit with its devices held still."};
const ohp_metric ohp_quadratic_skipped = {.name = "control_quadratic_skipped",
                                          .label = "Terms of the quadratic fit, too many to try",
                                          .max = INFINITY,
                                          .control = "quadratic fit",
                                          .help = "The size of a quadratic fit that was too large to try."};

/* NaN if the control failed. */
static double value_of(const ohp_outcome *outcome, const char *name) {
    for (const ohp_score *score = outcome->scores; score; score = score->next)
        if (strcmp(score->metric.name, name) == 0) return score->value;
    return NAN;
}

/* The headline, and for a free run also the correlation distance, by which those are usually judged. */
static void copy_scores(const ohp_metric *c, const ohp_outcome *from, bool free_run, ohp_outcome *to) {
    bool headline = true;
    for (const ohp_score *score = to->scores; score; score = score->next) {
        ohp_metric metric = score->metric;
        if (headline ? metric.better == OHP_NEITHER
                     : !free_run || strcmp(metric.name, ohp_correlation_distance.name) != 0)
            continue;
        ohp_outcome_score(to, ohp_control_of(to->arena, *c, metric, headline), value_of(from, metric.name));
        headline = false;
    }
}

static ohp_trials lone_member(const ohp_trials *trials, size_t m) {
    return (ohp_trials){trials->structure,       trials->problem,       trials->task,        1,
                        {trials->reservoirs[m]}, {trials->readouts[m]}, trials->outcomes + m};
}

/* A control that fails has no scores. If one member fails its batch, the others must not share its fate. */
static ohp_status attempt(const ohp_trials *trials, ohp_error *error) {
    ohp_status status = ohp_train_and_test(trials, error);
    for (size_t m = 0; status == OHP_FAILED && m < trials->count; m++) {
        ohp_trials alone = lone_member(trials, m);
        *alone.outcomes = (ohp_outcome){.arena = alone.outcomes->arena};
        if (trials->count > 1) OHP_TRY(attempt(&alone, error));
    }
    return status == OHP_FAILED ? OHP_OK : status;
}

static ohp_status add_frozen(const ohp_trials *trials, const ohp_trials *copy, ohp_error *error) {
    ohp_structure frozen = *trials->structure;
    frozen.site.frozen = true;
    ohp_trials held = *copy;
    held.structure = &frozen;
    OHP_TRY(attempt(&held, error));
    for (size_t m = 0; m < trials->count; m++)
        copy_scores(&ohp_frozen_control, &copy->outcomes[m], trials->problem->free_run, &trials->outcomes[m]);
    return OHP_OK;
}

/* The first member with the same readout. A fit on the inputs depends on nothing else. */
static size_t first_alike(const ohp_trials *trials, size_t m) {
    size_t first = 0;
    while (first < m && memcmp(trials->readouts[first].config, trials->readouts[m].config,
                               trials->readouts->kind->size) != 0)
        first++;
    return first;
}

static ohp_status add_fit(const ohp_trials *trials, const ohp_trials *copy, const ohp_metric *c,
                          ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_structure *real = trials->structure;
    bool quadratic = c == &ohp_quadratic_control;
    ohp_reservoir_config flawless = {1, .input_delay = {(long)real->taps, (long)real->tap_stride},
                                     .sensing.bits = OHP_UNSET};
    ohp_choice reservoir = {&POLYNOMIAL.kind, &quadratic, &flawless};
    ohp_structure line;
    OHP_TRY(ohp_structure_build(&scratch, &reservoir, &real->site, &line, error));
    ohp_problem problem = *copy->problem;
    problem.keys.recovery.calibration = 0; /* it has no parts that could fail */
    bool skipped = quadratic && line.features > MOST_QUADRATIC_TERMS;
    for (size_t m = 0; m < trials->count; m++) {
        ohp_trials fit = {
            &line, &problem, trials->task, 1, {reservoir}, {trials->readouts[m]}, copy->outcomes + m};
        if (!skipped && first_alike(trials, m) == m) OHP_TRY(attempt(&fit, error));
        copy_scores(c, &copy->outcomes[first_alike(trials, m)], problem.free_run, &trials->outcomes[m]);
        if (skipped && trials->outcomes[m].scores)
            ohp_outcome_score(&trials->outcomes[m], ohp_quadratic_skipped, (double)line.features);
    }
    return OHP_OK;
}

static ohp_status add_control(const ohp_trials *trials, const ohp_metric *c, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_outcome outcomes[OHP_MOST_LANES];
    for (size_t m = 0; m < OHP_MOST_LANES; m++) outcomes[m] = (ohp_outcome){.arena = &scratch};
    ohp_problem problem = *trials->problem;
    problem.keys.controls = false;
    ohp_trials copy = *trials;
    copy.problem = &problem;
    copy.outcomes = outcomes;
    copy.keep_examples = false;
    OHP_TRY(c == &ohp_frozen_control ? add_frozen(trials, &copy, error) : add_fit(trials, &copy, c, error));
    return ohp_arena_check(&scratch, error);
}

ohp_status ohp_add_controls(const ohp_trials *trials, ohp_error *error) {
    OHP_TRY(add_control(trials, &ohp_linear_control, error));
    OHP_TRY(add_control(trials, &ohp_quadratic_control, error));
    return add_control(trials, &ohp_frozen_control, error);
}
