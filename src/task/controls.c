#include "task/controls.h"

#include <math.h>
#include <string.h>

enum { MOST_QUADRATIC_TERMS = 1500 }; /* 53 delayed inputs */

/* ---- A reservoir whose states are the delayed inputs, and perhaps their products in pairs ---- */

typedef struct {
    size_t taps, stride, inputs;
    bool quadratic;
} polynomial;

static size_t count_terms(const polynomial *p) {
    size_t n = p->taps * p->inputs;
    return p->quadratic ? n + n * (n + 1) / 2 : n;
}

static size_t span(const polynomial *p) { return (p->taps - 1) * p->stride + 1; }

/* A lone member. It keeps its terms, then a ring of past inputs. */
static ohp_status start(ohp_arena *arena, ohp_batch *batch, ohp_error *error) {
    const polynomial *p = batch->structure->own;
    batch->own = OHP_NEW(arena, double, count_terms(p) + span(p) * p->inputs);
    return ohp_arena_check(arena, error);
}

static ohp_status step(ohp_batch *batch, ohp_phase phase, const double **values, ohp_error *error) {
    (void)phase, (void)error;
    const polynomial *p = batch->structure->own;
    size_t n = p->taps * p->inputs, bytes = p->inputs * sizeof(double);
    double *terms = batch->own, *ring = terms + count_terms(p), *product = terms + n;
    memcpy(ring + batch->step % span(p) * p->inputs, batch->input, bytes);
    for (size_t tap = 0; tap < p->taps; tap++)
        memcpy(terms + tap * p->inputs, ring + (batch->step + span(p) - tap * p->stride) % span(p) * p->inputs,
               bytes);
    for (size_t i = 0; p->quadratic && i < n; i++)
        for (size_t j = i; j < n; j++) *product++ = terms[i] * terms[j];
    *values = terms;
    return OHP_OK;
}

static const ohp_reservoir_kind POLYNOMIAL = {{"polynomial"}, .start = start, .step = step};

/* ---- The controls ---- */

typedef struct {
    const char *name, *label;
} control;

static const control LINEAR = {"control_linear", "a linear fit"},
                     QUADRATIC = {"control_quadratic", "a quadratic fit"},
                     FROZEN = {"control_frozen", "frozen devices"};

/* NaN if the control failed. */
static double value_of(const ohp_outcome *outcome, const char *name) {
    for (const ohp_score *score = outcome->scores; score; score = score->next)
        if (strcmp(score->metric.name, name) == 0) return score->value;
    return NAN;
}

/* The headline, and for a free run also the correlation distance, by which those are usually judged. */
static void copy_scores(const control *c, const ohp_outcome *from, bool free_run, ohp_outcome *to) {
    bool headline = true;
    for (const ohp_score *score = to->scores; score; score = score->next) {
        ohp_metric metric = score->metric;
        if (headline ? metric.better == OHP_NEITHER
                     : !free_run || strcmp(metric.name, "correlation_distance") != 0)
            continue;
        ohp_outcome_score(
            to,
            (ohp_metric){headline ? c->name : ohp_format(to->arena, "%s_%s", c->name, metric.name),
                         ohp_format(to->arena, "%s with %s", metric.label, c->label), metric.better},
            value_of(from, metric.name));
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
        copy_scores(&FROZEN, &copy->outcomes[m], trials->problem->free_run, &trials->outcomes[m]);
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

static ohp_status add_fit(const ohp_trials *trials, const ohp_trials *copy, const control *c,
                          ohp_error *error) {
    static const ohp_reservoir_config PLAIN = {.leak_rate = 1};
    const ohp_structure *real = trials->structure;
    polynomial p = {real->taps, real->tap_stride, trials->problem->input_count, c == &QUADRATIC};
    ohp_structure line = {&POLYNOMIAL, real->site,      count_terms(&p),       .own = &p,
                          .taps = 1,   .tap_stride = 1, .fault_step = SIZE_MAX};
    line.site.inputs = p.inputs;
    ohp_problem problem = *copy->problem;
    problem.keys.recovery.calibration = 0; /* it has no parts that could fail */
    bool skipped = p.quadratic && line.features > MOST_QUADRATIC_TERMS;
    for (size_t m = 0; m < trials->count; m++) {
        ohp_trials fit = {&line,
                          &problem,
                          trials->task,
                          1,
                          {{&POLYNOMIAL.kind, &p, &PLAIN}},
                          {trials->readouts[m]},
                          copy->outcomes + m};
        if (!skipped && first_alike(trials, m) == m) OHP_TRY(attempt(&fit, error));
        copy_scores(c, &copy->outcomes[first_alike(trials, m)], problem.free_run, &trials->outcomes[m]);
        if (skipped && trials->outcomes[m].scores)
            ohp_outcome_score(
                &trials->outcomes[m],
                (ohp_metric){"control_quadratic_skipped", "Terms of the quadratic fit, too many to try"},
                (double)line.features);
    }
    return OHP_OK;
}

static ohp_status add_control(const ohp_trials *trials, const control *c, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_outcome outcomes[OHP_MOST_LANES];
    for (size_t m = 0; m < OHP_MOST_LANES; m++) outcomes[m] = (ohp_outcome){.arena = &scratch};
    ohp_problem problem = *trials->problem;
    problem.keys.controls = false;
    ohp_trials copy = *trials;
    copy.problem = &problem;
    copy.outcomes = outcomes;
    copy.keep_examples = false;
    OHP_TRY(c == &FROZEN ? add_frozen(trials, &copy, error) : add_fit(trials, &copy, c, error));
    return ohp_arena_check(&scratch, error);
}

ohp_status ohp_add_controls(const ohp_trials *trials, ohp_error *error) {
    OHP_TRY(add_control(trials, &LINEAR, error));
    OHP_TRY(add_control(trials, &QUADRATIC, error));
    return add_control(trials, &FROZEN, error);
}
