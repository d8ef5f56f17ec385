#include "task/controls.h"

#include <math.h>
#include <string.h>

#include "reservoir/nvar.h"
#include "task/metrics.h"

/* A fit costs the square of its terms. The quadratic one may have as many as the circuit has states, but at
 * least those of 24 values and at most those of 53. */
enum { USUAL_QUADRATIC_TERMS = 324, MOST_QUADRATIC_TERMS = 1500 };
enum { HELD_OUT_SHARE = 5, FEWEST_HELD_OUT = 10 };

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
const ohp_metric ohp_frozen_control = {
    .name = "control_frozen",
    .label = "* with frozen devices",
    .control = "frozen devices",
    .help = "The same for the circuit with its devices held at their mean conductances."};
const ohp_metric ohp_quadratic_skipped = {.name = "control_quadratic_skipped",
                                          .label = "Terms of the quadratic fit, too many to try",
                                          .max = INFINITY,
                                          .control = "quadratic fit",
                                          .help = "The size of a quadratic fit that was too large to try."};
const ohp_metric ohp_linear_taps = {.name = "linear_fit_taps",
                                    .label = "Taps of the linear fit",
                                    .min = 1,
                                    .max = INFINITY,
                                    .secondary = true,
                                    .help = "How many samples of each input the linear control chose to see."};
const ohp_metric ohp_quadratic_taps = {.name = "quadratic_fit_taps",
                                       .label = "Taps of the quadratic fit",
                                       .min = 1,
                                       .max = INFINITY,
                                       .secondary = true,
                                       .help = "The same for the quadratic control."};

/* Adds the control `c`'s scores to an outcome: the main metric, and for a free run also the correlation
 * distance, by which free runs are usually judged. */
static void copy_scores(const ohp_metric *c, const ohp_outcome *from, bool free_run, ohp_outcome *to) {
    bool headline = true;
    for (const ohp_score *score = to->scores; score; score = score->next) {
        ohp_metric metric = score->metric;
        if (headline ? metric.better == OHP_NEITHER
                     : !free_run || strcmp(metric.name, ohp_correlation_distance.name) != 0)
            continue;
        ohp_outcome_score(to, ohp_control_of(to->arena, *c, metric, headline),
                          ohp_score_named(from, metric.name));
        headline = false;
    }
}

/* A control that fails has no scores. If a batch fails, each member is run again alone. */
static ohp_status attempt(const ohp_trials *trials, ohp_error *error) {
    ohp_status status = ohp_train_and_test(trials, error);
    for (size_t m = 0; status == OHP_FAILED && m < trials->count; m++) {
        ohp_trials alone = ohp_lone_member(trials, m);
        *alone.outcomes = (ohp_outcome){.arena = alone.outcomes->arena};
        if (trials->count > 1) OHP_TRY(attempt(&alone, error));
    }
    return status == OHP_FAILED ? OHP_OK : status;
}

/* ---- Frozen devices ---- */

static ohp_status add_frozen(const ohp_trials *trials, const ohp_trials *copy, const ohp_batch *live,
                             ohp_error *error) {
    ohp_structure structure = *trials->structure;
    structure.setup.frozen_from = live;
    ohp_trials frozen = *copy;
    frozen.structure = &structure;
    OHP_TRY(attempt(&frozen, error));
    for (size_t m = 0; m < trials->count; m++)
        copy_scores(&ohp_frozen_control, &copy->outcomes[m], trials->problem->free_run, &trials->outcomes[m]);
    return OHP_OK;
}

/* ---- Fits on the delayed inputs ---- */

/* Runs a lone member's readout on `line` in place of the circuit. It trains only on rows where the
 * line is full. */
static ohp_status fit(const ohp_trials *member, ohp_problem problem, const ohp_nvar_config *line,
                      ohp_error *error) {
    OHP_SCRATCH(scratch);
    static const ohp_reservoir_config FLAWLESS = {
        .leak_rate = 1, .input_delay = {.taps = 1, .stride = 1}, .sensing.bits = OHP_UNSET};
    size_t oldest = (size_t)((line->delays - 1) * line->stride);
    size_t unfilled = ohp_min(oldest - ohp_min(oldest, problem.washout), problem.train / 2);
    problem.washout += unfilled;
    problem.train -= unfilled;
    problem.keys.recovery.calibration = 0; /* it has no parts that could fail */
    ohp_structure structure;
    ohp_trials trial = *member;
    trial.structure = &structure;
    trial.problem = &problem;
    trial.reservoirs[0] = (ohp_choice){.kind = &ohp_nvar.kind, .config = line, .common = &FLAWLESS};
    *trial.outcomes = (ohp_outcome){.arena = trial.outcomes->arena};
    OHP_TRY(ohp_structure_build(&scratch, trial.reservoirs, &member->structure->setup, &structure, error));
    return attempt(&trial, error);
}

/* The same problem, cut off where training ends, and tested on the end of the training stretch. */
static ohp_problem validation_problem(ohp_problem problem) {
    size_t held_out = problem.train / HELD_OUT_SHARE, ahead = (size_t)problem.keys.ahead;
    bool one_run = problem.free_run && (!ahead || held_out < ahead + (size_t)problem.keys.resync);
    problem.test = one_run ? ohp_min(held_out, ahead ? ahead : problem.test) : held_out;
    problem.train -= problem.test;
    if (one_run) problem.keys.ahead = 0;
    return problem;
}

/* The headline, signed so that lower is better. A failure is the worst. */
static double loss_of(const ohp_outcome *outcome) {
    for (const ohp_score *score = outcome->scores; score; score = score->next)
        if (score->metric.better != OHP_NEITHER && !isnan(score->value))
            return ohp_as_loss(&score->metric, score->value);
    return INFINITY;
}

static double terms(const ohp_structure *circuit, long delays, long degree) {
    return ohp_nvar_terms(circuit->setup.inputs * (size_t)delays, degree);
}

/* As many delayed values as the circuit has sensed states, if the rows and the cost allow. */
static long longest_line(const ohp_structure *circuit, const ohp_problem *problem, long degree) {
    size_t inputs = circuit->setup.inputs;
    long delays = (long)ohp_min((circuit->features + inputs - 1) / inputs, problem->train / 2);
    double most = ohp_clamp((double)circuit->features, USUAL_QUADRATIC_TERMS, MOST_QUADRATIC_TERMS);
    while (degree > 1 && delays > 1 && terms(circuit, delays, degree) > most) delays--;
    return delays;
}

/* Tries the circuit's own delay line, then lines of consecutive samples, each 2/3 as long as the last. */
static ohp_status choose_line(const ohp_trials *member, long degree, ohp_nvar_config *best, ohp_error *error) {
    const ohp_structure *circuit = member->structure;
    ohp_problem validation = validation_problem(*member->problem);
    long next = longest_line(circuit, member->problem, degree);
    ohp_nvar_config own = {.delays = (long)circuit->taps,
                           .stride = circuit->taps > 1 ? (long)circuit->tap_stride : 1,
                           .degree = degree};
    if (degree > 1 && terms(circuit, own.delays, degree) > MOST_QUADRATIC_TERMS)
        own = (ohp_nvar_config){.delays = next, .stride = 1, .degree = degree};
    *best = own;
    if (member->problem->train / HELD_OUT_SHARE < FEWEST_HELD_OUT) return OHP_OK;
    OHP_TRY(fit(member, validation, &own, error));
    for (double least = loss_of(member->outcomes); next > 0; next = next * 2 / 3) {
        ohp_nvar_config line = {.delays = next, .stride = 1, .degree = degree};
        if (own.stride == 1 && own.delays == next) continue;
        OHP_TRY(fit(member, validation, &line, error));
        if (loss_of(member->outcomes) < least) least = loss_of(member->outcomes), *best = line;
    }
    return OHP_OK;
}

/* The first member with the same readout keys. The two share their fits on the inputs, which
 * ignore the circuit. */
static size_t first_alike(const ohp_trials *trials, size_t m) {
    size_t first = 0;
    while (first < m && memcmp(trials->readouts[first].config, trials->readouts[m].config,
                               trials->readouts->kind->size) != 0)
        first++;
    return first;
}

static ohp_status add_fit(const ohp_trials *trials, const ohp_trials *copy, long degree, ohp_error *error) {
    double fewest_terms = terms(trials->structure, 1, degree);
    bool quadratic = degree == 2, skipped = quadratic && fewest_terms > MOST_QUADRATIC_TERMS;
    ohp_nvar_config lines[OHP_MOST_LANES] = {0};
    for (size_t m = 0; m < trials->count; m++) {
        size_t first = first_alike(trials, m);
        ohp_trials member = ohp_lone_member(copy, m);
        ohp_outcome *outcome = &trials->outcomes[m];
        if (!skipped && first == m) {
            OHP_TRY(choose_line(&member, degree, &lines[m], error));
            OHP_TRY(fit(&member, *member.problem, &lines[m], error));
        }
        if (!outcome->scores) continue;
        copy_scores(quadratic ? &ohp_quadratic_control : &ohp_linear_control, &copy->outcomes[first],
                    trials->problem->free_run, outcome);
        if (skipped)
            ohp_outcome_score(outcome, ohp_quadratic_skipped, fewest_terms);
        else
            ohp_outcome_score(outcome, quadratic ? ohp_quadratic_taps : ohp_linear_taps,
                              (double)lines[first].delays);
    }
    return OHP_OK;
}

/* ---- All three ---- */

/* The same trials, with empty outcomes of their own. */
static const ohp_trials *emptied(ohp_trials *copy, ohp_arena *arena) {
    for (size_t m = 0; m < copy->count; m++) copy->outcomes[m] = (ohp_outcome){.arena = arena};
    return copy;
}

ohp_status ohp_add_controls(const ohp_trials *trials, const ohp_batch *live, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_outcome outcomes[OHP_MOST_LANES];
    ohp_problem problem = *trials->problem;
    problem.keys.controls = false;
    ohp_trials copy = *trials;
    copy.problem = &problem;
    copy.outcomes = outcomes;
    copy.keep_examples = false;
    for (long degree = 1; degree <= 2; degree++)
        OHP_TRY(add_fit(trials, emptied(&copy, &scratch), degree, error));
    OHP_TRY(add_frozen(trials, emptied(&copy, &scratch), live, error));
    return ohp_arena_check(&scratch, error);
}
