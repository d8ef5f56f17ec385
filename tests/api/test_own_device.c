#include "check.h"

static void conductance(size_t count, const double *const *keys, const double *x, double *g) {
    for (size_t i = 0; i < count; i++) g[i] = keys[0][i] * (1 + x[i]);
}

static void rate(size_t count, const double *const *keys, const double *x, const double *v, double *dx) {
    for (size_t i = 0; i < count; i++) dx[i] = (v[i] * v[i] - x[i]) / keys[1][i];
}

static const ohp_device_key KEYS[] = {{"g_cold", 0.01, 0, 1}, {"tau", 1, 1e-6, 1e6}};
static const ohp_device HEATER = {"heater", KEYS, 2, 0, 100, 0, conductance, rate};

static ohp_status build(const char *assignment, ohp_spec **spec, ohp_reservoir **chip, ohp_error *error) {
    OHP_TRY(ohp_spec_parse("reservoir: {kind: circuit, network: {kind: grid, rows: 1, columns: 3}, sense: "
                           "terminals, device: threshold}",
                           spec, error));
    OHP_TRY(ohp_spec_set_device(*spec, "reservoir.device", &HEATER, error));
    OHP_TRY(ohp_spec_set(*spec, assignment, error));
    return ohp_reservoir_create(*spec, 1, NULL, chip, error);
}

TEST(it_follows_its_closed_form) {
    ohp_error error;
    ohp_spec *spec = NULL;
    ohp_reservoir *chip = NULL;
    double volts[] = {4, 4, 4}, amps[3][2] = {0};
    assert_ok(build("reservoir.device.tau=0.2", &spec, &chip, &error));
    assert_ok(ohp_reservoir_advance(chip, volts, 3, amps[0], &error));
    for (size_t t = 0; t < 3; t++)
        assert_near(amps[t][0], 2 * 0.01 * (1 + 4 * (1 - exp(-0.5 * (double)(t + 1)))), 1e-5);
    ohp_reservoir_free(chip);
    ohp_spec_free(spec);
}

TEST(its_keys_are_checked_like_any_other) {
    const char *cases[][2] = {{"reservoir.device.g_cold=2", "out of range (0 to 1)"},
                              {"reservoir.device.g_colt=1", "is reservoir.device.g_cold"}};
    for (size_t i = 0; i < OHP_COUNT(cases); i++) {
        ohp_error error;
        ohp_spec *spec = NULL;
        ohp_reservoir *chip = NULL;
        assert_refused(build(cases[i][0], &spec, &chip, &error), cases[i][1]);
        ohp_spec_free(spec);
    }
}

TEST(a_model_refuses_it_even_under_a_built_in_name) {
    ohp_error error;
    ohp_spec *spec = NULL;
    ohp_model *model = NULL;
    ohp_device namesake = HEATER;
    namesake.name = "threshold";
    ohp_samples samples = {(double[]){1, 3, 2, 5, 4, 1, 2, 4}, 1, .lengths = &(size_t){8}, 1};
    assert_ok(ohp_spec_parse("reservoir: {kind: circuit, units: 20}", &spec, &error));
    assert_ok(ohp_spec_set_device(spec, "reservoir.device", &namesake, &error));
    assert_refused(ohp_model_fit(spec, &samples, NULL, &model, &error), "cannot hold `threshold`");
    ohp_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_follows_its_closed_form),
                                       cmocka_unit_test(its_keys_are_checked_like_any_other),
                                       cmocka_unit_test(a_model_refuses_it_even_under_a_built_in_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
