/* Stepping allocates nothing, and a long series needs no more memory than a short one. The allocator is wrapped
 * to count, which the sanitizers do not allow. */
#include <stdlib.h>

#include "check.h"
#include "study/plan/study.h"
#include "task/task.h"

static _Atomic size_t allocations, requested;

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size),
    *__libc_realloc(void *old, size_t size);

static size_t note(size_t size) {
    allocations++;
    requested += size;
    return size;
}

#pragma GCC visibility push(default)
void *malloc(size_t size) { return __libc_malloc(note(size)); }
void *calloc(size_t count, size_t size) { return __libc_calloc(1, note(count * size)); }
void *realloc(void *old, size_t size) { return __libc_realloc(old, note(size)); }
#pragma GCC visibility pop
#endif

static const char *const RESERVOIRS[] = {
    "{units: 9000, weight_scale: 0.3, weight_noise: {sigma: 0.1, fraction: 0.01}, state_noise: {sigma: 0.1}}",
    "{topology: feedforward, propagation: one_hop, wobble: threshold, faults: {at: 9, cut_links: 3, drift: "
    "0.1}}",
    "{kind: circuit, units: 300, sense: grid, input_delay: {taps: 3}, sensing: {noise: 0.1, bits: 4, range: "
    "[0, 1]}}",
    "{kind: circuit, device: switch, sense: currents, drive: {mode: current}}",
    "{kind: composite, arrangement: recurrent, parts: {a: esn, b: {kind: circuit, units: 20, capacitance: "
    "{edge: 1}}}}",
};

TEST(stepping_allocates_nothing) {
    enum { STEPS = 20 };
    if (!allocations) skip();
    ohp_error error;
    double inputs[STEPS];
    for (size_t t = 0; t < STEPS; t++) inputs[t] = sin((double)t);
    for (size_t i = 0; i < OHP_COUNT(RESERVOIRS); i++) {
        OHP_SCRATCH(arena);
        ohp_spec *spec = NULL;
        ohp_reservoir *reservoir = NULL;
        assert_ok(ohp_spec_parse(ohp_format(&arena, "reservoir: %s", RESERVOIRS[i]), &spec, &error));
        assert_ok(ohp_reservoir_create(spec, 1, &(ohp_options){2}, &reservoir, &error));
        ohp_spec_free(spec);
        double *states = OHP_NEW(&arena, double, STEPS *ohp_reservoir_features(reservoir));
        size_t before = allocations;
        assert_ok(ohp_reservoir_advance(reservoir, inputs, STEPS, states, &error));
        assert_int_equal(allocations, before);
        ohp_reservoir_free(reservoir);
    }
}

/* All the bytes that training and testing ask for, beyond the series itself. */
static size_t bytes_to_learn(const char *reservoir, size_t steps) {
    OHP_SCRATCH(arena);
    ohp_error error;
    ohp_spec *spec = NULL;
    ohp_study study;
    const char *format =
        "{reservoir: %s, readout: {ridge: 1e-6}, task: {kind: mackey_glass, train: %zu, test: %zu}}";
    assert_ok(ohp_spec_parse(ohp_format(&arena, format, reservoir, steps / 2, steps / 2), &spec, &error));
    assert_ok(ohp_study_plan(&arena, spec, NULL, &study, &error));
    const ohp_study_config *c = study.cells->config;
    const ohp_task *task = (const ohp_task *)c->task.kind;
    ohp_problem problem;
    ohp_structure structure;
    ohp_outcome outcome = {.arena = &arena};
    assert_ok(task->pose(&arena, &c->task, (ohp_seed){1}, &problem, &error));
    size_t before = requested;
    assert_ok(ohp_structure_build(&arena, &c->reservoir,
                                  &(ohp_setup){.inputs = 1, .kernels = ohp_kernels_available(0)}, &structure,
                                  &error));
    assert_ok(task->run(
        &(ohp_trials){&structure, &problem, &c->task, 1, {c->reservoir}, {c->readout}, &outcome}, &error));
    assert_true(outcome.scores && outcome.scores->value < 0.1);
    ohp_spec_free(spec);
    return requested - before;
}

TEST(a_million_steps_need_no_more_memory_than_a_hundred_thousand) {
    if (!allocations) skip();
    const char *reservoirs[] = {"{units: 10}", "{kind: circuit, units: 5, substeps: 1}"};
    for (size_t i = 0; i < OHP_COUNT(reservoirs); i++)
        assert_true(bytes_to_learn(reservoirs[i], 100000) >= bytes_to_learn(reservoirs[i], 1000000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stepping_allocates_nothing),
        cmocka_unit_test(a_million_steps_need_no_more_memory_than_a_hundred_thousand)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
