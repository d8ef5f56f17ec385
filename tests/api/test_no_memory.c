/* Fails each allocation in turn. Every call must then fail with a message or succeed, and under the address
 * sanitizer leak nothing. */
#include <dlfcn.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static _Atomic long countdown = -1;
static bool in_libraries_too;
extern const char __executable_start, etext;

#define UNWATCHED __attribute__((no_sanitize("address", "thread")))
UNWATCHED static bool fails(const char *caller) {
    bool counts = in_libraries_too || (caller >= &__executable_start && caller < &etext);
    if (!counts || countdown < 0 || countdown-- > 0) return false;
    errno = ENOMEM;
    return true;
}

void __lsan_ignore_object(const void *memory) __attribute__((weak));

/* libzip 1.7 leaks 56 bytes of its own when memory runs out inside zip_close. */
UNWATCHED static void *excuse(void *memory, const void *caller) {
    Dl_info library;
    if (in_libraries_too && __lsan_ignore_object && dladdr(caller, &library) &&
        strstr(library.dli_fname, "libzip"))
        __lsan_ignore_object(memory);
    return memory;
}

#define WRAP(name, parameters, arguments)                                                                      \
    void *__libc_##name parameters;                                                                            \
    void *__interceptor_##name parameters __attribute__((weak));                                               \
    UNWATCHED __attribute__((visibility("default"), noinline)) void *name parameters {                         \
        if (fails(__builtin_return_address(0))) return NULL;                                                   \
        return excuse(__interceptor_##name ? __interceptor_##name arguments : __libc_##name arguments,         \
                      __builtin_return_address(0));                                                            \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))

/* In memory, as thousands of runs would wait on a disk. */
static char folder[] = "/dev/shm/ohmpond-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place) {
    (void)file, (void)type;
    return place->level ? remove(path) : 0;
}

typedef ohp_status job(const ohp_spec *spec, ohp_error *error);

static void fail_each_allocation(const char *yaml, job *work) {
    for (long failing = 0;; failing++) {
        ohp_error error = {0};
        ohp_spec *spec = NULL;
        countdown = failing;
        ohp_status status = ohp_spec_parse(yaml, &spec, &error);
        if (status == OHP_OK) status = work(spec, &error);
        bool reached = countdown < 0;
        countdown = -1;
        ohp_spec_free(spec);
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
        if (status != OHP_OK && (!reached || !*error.message))
            fail_msg("allocation %ld: %s", failing, error.message);
        if (reached) continue;
        assert_true(failing > 50);
        return;
    }
}

static ohp_status simulate(const ohp_spec *spec, ohp_error *error) {
    char *summary = NULL;
    ohp_status status = ohp_simulate(spec, &(ohp_simulation){.figures = folder}, &(ohp_options){1}, OHP_AS_TEXT,
                                     &summary, error);
    free(summary);
    return status;
}

static ohp_status run(const ohp_spec *spec, ohp_error *error) {
    ohp_results *results = NULL;
    ohp_status status = ohp_run(spec, folder, &(ohp_options){1}, &results, error);
    ohp_results_free(results);
    return status;
}

static ohp_model *fitted;

static ohp_status fit(const ohp_spec *spec, ohp_error *error) {
    enum { ROWS = 60 };
    double series[ROWS];
    for (size_t t = 0; t < ROWS; t++) series[t] = sin((double)t);
    ohp_samples samples = {.inputs = series, .input_count = 1, .lengths = &(size_t){ROWS}, .sequences = 1};
    ohp_model_free(fitted);
    return ohp_model_fit(spec, &samples, &(ohp_options){.threads = 1}, &fitted, error);
}

static ohp_status save_and_reload(const ohp_spec *spec, ohp_error *error) {
    (void)spec;
    ohp_model *loaded = NULL;
    double next[3];
    char *bytes = NULL;
    size_t size = 0;
    ohp_status status = ohp_model_to_bytes(fitted, &bytes, &size, error);
    if (status == OHP_OK)
        status = ohp_model_from_bytes(bytes, size, &(ohp_options){.threads = 1}, &loaded, error);
    if (status == OHP_OK) status = ohp_model_forecast(loaded, 3, NULL, next, NULL, NULL, error);
    free(bytes);
    ohp_model_free(loaded);
    return status;
}

#define PARTS                                                                                                  \
    "reservoir: {kind: composite, arrangement: recurrent, faults.dead_sensors: 1, parts: {"                    \
    "a: {units: 9, wobble: threshold, plasticity.rate: 0.01, weight_noise.sigma: 0.1, faults.drift: 0.01},"    \
    "b: {kind: circuit, units: 9, capacitance.edge: 1, echo.fraction: 0.5, substeps: 1, input_delay.taps: "    \
    "2}}}\n"

TEST(in_a_simulation) {
    fail_each_allocation(PARTS "source: {kind: sine, steps: 3}", simulate);
    fail_each_allocation("reservoir: {kind: circuit, network: nanowire, units: 60, device: switch, sense: "
                         "grid}\nsource: {kind: ramp, steps: 3}",
                         simulate);
}

/* The time goes as the square of the allocations, so the controls and the sweep have a study each. */
TEST(in_a_study) {
    fail_each_allocation("{reservoir: {kind: circuit, units: 5, substeps: 1}, readout.ridge: 1,"
                         " task: {kind: mackey_glass, washout: 0, train: 20, test: 5}}",
                         run);
    fail_each_allocation("{reservoir.units: 3, sweep: {reservoir.input_scaling: {from: 1, to: 3, step: 1}},"
                         " task: {kind: mackey_glass, mode: free_run, washout: 0, train: 20, test: 5}}",
                         run);
}

TEST(in_a_model) {
    fail_each_allocation(PARTS "readout.ridge: 1e-3\ntune: false", fit);
    fail_each_allocation("{}", save_and_reload);
    ohp_model_free(fitted);
}

/* Its links outgrow a stream's buffer. */
TEST(a_model_is_saved_whole_or_not_at_all) {
    double series[60];
    for (size_t t = 0; t < OHP_COUNT(series); t++) series[t] = sin((double)t);
    ohp_error error;
    ohp_spec *spec = NULL;
    ohp_model *model = NULL;
    char *whole = NULL, *bytes = NULL;
    size_t whole_size = 0, size = 0;
    assert_ok(ohp_spec_parse("{reservoir.units: 80, tune: false}", &spec, &error));
    assert_ok(ohp_model_fit(spec, &(ohp_samples){series, 1, .lengths = &(size_t){OHP_COUNT(series)}, 1},
                            &(ohp_options){1}, &model, &error));
    assert_ok(ohp_model_to_bytes(model, &whole, &whole_size, &error));
    in_libraries_too = true;
    for (long failing = 0, left = -1; left < 0; failing++) {
        countdown = failing;
        ohp_status status = ohp_model_to_bytes(model, &bytes, &size, &error);
        left = countdown, countdown = -1;
        if (status != OHP_OK) continue;
        assert_int_equal(size, whole_size);
        assert_memory_equal(bytes, whole, size);
        free(bytes);
    }
    in_libraries_too = false;
    free(whole), ohp_model_free(model), ohp_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(in_a_simulation), cmocka_unit_test(in_a_study),
                                       cmocka_unit_test(in_a_model),
                                       cmocka_unit_test(a_model_is_saved_whole_or_not_at_all)};
    int failed = !mkdtemp(folder) || cmocka_run_group_tests(tests, NULL, NULL);
    return remove(folder) || failed;
}
