/* A resolved tree binds to the same config, even after the defaults have changed. */
#include <stdlib.h>
#include <unistd.h>

#include "check.h"
#include "study/plan/study.h"

/* Binds YAML, refusing unused keys, and returns the resolved tree as YAML. */
static const char *resolve(ohp_arena *arena, const ohp_kind *kind, const char *yaml, ohp_binding *binding) {
    ohp_error error;
    const ohp_node *tree = NULL, *resolved = NULL;
    ohp_binder *binder = ohp_binder_create(arena, NULL);
    assert_ok(ohp_yaml_parse(arena, yaml, "spec", "", true, &tree, &error));
    assert_ok(ohp_bind(binder, tree, "", kind, binding, &error));
    assert_ok(ohp_binder_finish(binder, tree, &error));
    assert_ok(ohp_binding_resolve(arena, binder, binding, &resolved, &error));
    assert_ok(ohp_yaml_text(arena, resolved, false, &yaml, &error));
    return yaml;
}

static const char *round_trip(ohp_arena *arena, const char *yaml) {
    ohp_binding given, again;
    const char *resolved = resolve(arena, &ohp_study_kind, yaml, &given);
    assert_string_equal(resolve(arena, &ohp_study_kind, resolved, &again), resolved);
    assert_string_equal(again.setting, given.setting);
    return resolved;
}

TEST(specs_of_every_shape_round_trip) {
    const char *const SPECS[] = {
        "{}",
        "{readout: pinv, task: narma, reservoir: {topology: cycle, weight_noise: {sigma: 0.1}}}",
        "{reservoir: circuit, source: {kind: sine, steps: 9}}",
        "{reservoir: {kind: circuit, substeps: 2, device: switch, input_delay: {taps: 2}}}",
        "{reservoir: {kind: composite, parts: {a: esn, b: {kind: circuit}, c: {}}}}",
    };
    OHP_SCRATCH(arena);
    for (size_t i = 0; i < OHP_COUNT(SPECS); i++) {
        const char *resolved = round_trip(&arena, SPECS[i]);
        assert_non_null(strstr(resolved, "seed: 1\n"));
        assert_non_null(strstr(resolved, " taps: "));
    }
}

TEST(a_key_that_a_column_replaces_gets_no_default) {
    OHP_SCRATCH(arena);
    char path[] = "/tmp/ohmpond-edges-XXXXXX";
    int file = mkstemp(path);
    dprintf(file, "from,to,beta\n0,1,2\n1,2,3\n");
    close(file);
    const char *resolved = round_trip(
        &arena,
        ohp_format(&arena, "reservoir: {kind: circuit, network: {kind: edges, file: %s}, device: threshold}",
                   path));
    remove(path);
    assert_non_null(strstr(resolved, " alpha: "));
    assert_null(strstr(resolved, " beta: "));
}

typedef struct {
    double gain, width, tolerance;
    long taps, steps;
    ohp_list range;
} filter;

#define FILTER(gain_, width_, tolerance_, range_)                                                              \
    (const ohp_kind) {                                                                                         \
        .name = "filter", .size = sizeof(filter), .params = (const ohp_param[]) {                              \
            {OHP_KEY(filter, gain), OHP_REAL, gain_}, {OHP_KEY(filter, taps), OHP_INTEGER},                    \
                {OHP_KEY(filter, width), OHP_REAL, width_, .needs = OHP_WORDS("taps")},                        \
                {OHP_KEY(filter, steps), OHP_INTEGER},                                                         \
                {OHP_KEY(filter, tolerance), OHP_REAL, tolerance_, .unless = "steps"},                         \
                {OHP_KEY(filter, range), OHP_REAL, range_, .flags = OHP_LIST}, {                               \
                0                                                                                              \
            }                                                                                                  \
        }                                                                                                      \
    }

TEST(old_defaults_outlast_new_ones) {
    OHP_SCRATCH(arena);
    ohp_kind old = FILTER("1", "2", "3", "[4, 5]"), new = FILTER("6", "7", "8", "[9]");
    ohp_binding binding;
    assert_string_equal(resolve(&arena, &old, "steps: 1", &binding), "gain: 1\nsteps: 1\nrange: [4, 5]");
    resolve(&arena, &new, resolve(&arena, &old, "taps: 1", &binding), &binding);
    const filter *f = binding.config;
    assert_true(f->gain == 1 && f->width == 2 && f->tolerance == 3 && f->range.numbers[1] == 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(specs_of_every_shape_round_trip),
        cmocka_unit_test(a_key_that_a_column_replaces_gets_no_default),
        cmocka_unit_test(old_defaults_outlast_new_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
