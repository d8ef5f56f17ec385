/* The calls on arrays, through the public header. */
#include <stdlib.h>

#include "check.h"

enum { ROWS = 300, LATER = 150, UNITS = 3 };

static void fill(double *series) {
    for (size_t t = 0; t < ROWS + LATER + 1; t++) series[t] = sin((double)t / 4) * cos((double)t / 9.3);
}

static ohp_model *fit(const char *yaml, const ohp_samples *samples) {
    ohp_error error;
    ohp_spec *spec = NULL;
    ohp_model *model = NULL;
    assert_ok(ohp_spec_parse(yaml, &spec, &error));
    assert_ok(ohp_model_fit(spec, samples, &(ohp_options){1}, &model, &error));
    ohp_spec_free(spec);
    return model;
}

static ohp_model *fit_series(const char *yaml, const double *series, size_t rows) {
    return fit(yaml, &(ohp_samples){series, 1, .lengths = &rows, 1});
}

static ohp_model *reload(const ohp_model *model) {
    ohp_error error;
    ohp_model *copy = NULL;
    char *bytes = NULL, *again = NULL;
    size_t size = 0, second_size = 0;
    assert_ok(ohp_model_to_bytes(model, &bytes, &size, &error));
    assert_ok(ohp_model_from_bytes(bytes, size, &(ohp_options){1}, &copy, &error));
    assert_ok(ohp_model_to_bytes(copy, &again, &second_size, &error));
    assert_int_equal(size, second_size);
    assert_memory_equal(bytes, again, size);
    free(bytes);
    free(again);
    return copy;
}

TEST(a_reloaded_model_continues_with_the_same_bits_one_step_at_a_time) {
    static const char *const SPECS[] = {
        "{reservoir: {units: 20}, horizon: 3}",
        "{reservoir: {units: 300}, readout: {ridge: 0.01}}",
        "{reservoir: {units: 20, weight_noise: {sigma: 0.01, fraction: 0.1}, input_noise: {sigma: 0.01}}, "
        "readout: lms}",
        "{reservoir: {units: 20, input_delay: {taps: 3}, sensing: {noise: 0.01}}, feedback: {scaling: 0.1}, "
        "readout: pinv}",
        "{reservoir: {kind: nvar, stride: 2, leak_rate: 0.5}, tune: false}",
        "{reservoir: {kind: circuit, units: 20}, tune: false}",
        "{reservoir: {kind: circuit, units: 20, device: switch}, tune: false}",
        "{reservoir: {kind: composite, parts: {a: {kind: esn, units: 10}, b: {kind: circuit, units: 20}}}, "
        "tune: false}",
        "{reservoir: {kind: composite, parts: {a: {kind: composite, parts: {b: nvar}}}}, tune: false}",
    };
    ohp_error error;
    double series[ROWS + LATER + 1], whole[LATER], stepped[LATER];
    fill(series);
    for (size_t i = 0; i < OHP_COUNT(SPECS); i++) {
        ohp_model *model = fit_series(SPECS[i], series, ROWS), *copy = reload(model);
        assert_ok(ohp_model_forecast(model, 3, NULL, whole, NULL, NULL, &error));
        assert_ok(ohp_model_forecast(copy, 3, NULL, stepped, NULL, NULL, &error));
        assert_memory_equal(whole, stepped, 3 * sizeof *whole);
        for (size_t pass = 0; pass < 2; pass++) {
            assert_ok(ohp_model_predict(model, series + ROWS, LATER, whole, NULL, &error));
            for (size_t t = 0; t < LATER; t++)
                assert_ok(ohp_model_predict(copy, series + ROWS + t, 1, stepped + t, NULL, &error));
            assert_memory_equal(whole, stepped, sizeof whole);
            ohp_model_reset(model);
            ohp_model_reset(copy);
        }
        ohp_model_free(model);
        ohp_model_free(copy);
    }
}

TEST(learning_in_parts_equals_learning_at_once) {
    const char *yaml = "{reservoir: {units: 20}, readout: {kind: rls, ridge: 0.01, forgetting: 0.999}, scale: "
                       "false, washout: 10}";
    ohp_error error;
    double series[ROWS + LATER + 1], at_once[LATER], in_parts[LATER];
    fill(series);
    ohp_model *whole = fit(yaml, &(ohp_samples){series, 1, series + 1, 1, &(size_t){ROWS}, 1});
    ohp_model *first = fit(yaml, &(ohp_samples){series, 1, series + 1, 1, &(size_t){50}, 1}),
              *parts = reload(first);
    assert_ok(ohp_model_partial_fit(parts, series + 50, series + 51, 1, NULL, &error));
    assert_ok(ohp_model_partial_fit(parts, series + 51, series + 52, ROWS - 51, NULL, &error));
    assert_ok(ohp_model_predict(whole, series + ROWS, LATER, at_once, NULL, &error));
    assert_ok(ohp_model_predict(parts, series + ROWS, LATER, in_parts, NULL, &error));
    for (size_t t = 0; t < LATER; t++) assert_near(in_parts[t], at_once[t], 1e-10);
    ohp_model *offline = fit_series("{reservoir: {units: 5}, tune: false}", series, ROWS);
    assert_refused(ohp_model_partial_fit(offline, series, series, 1, NULL, &error), "readout.kind=rls");
    ohp_model_free(whole), ohp_model_free(first), ohp_model_free(parts), ohp_model_free(offline);
}

TEST(arrays_stand_in_for_files) {
    ohp_error error;
    ohp_spec *spec = NULL;
    ohp_model *model = NULL;
    double series[ROWS + LATER + 1], states[2 * UNITS], links[] = {0, 1, 0.5, 1, 2, -0.25},
                                                        fed[UNITS] = {1, 0, 2};
    fill(series);
    assert_ok(ohp_spec_parse("{scale: false}", &spec, &error));
    assert_ok(ohp_spec_set_array(spec, "reservoir.weights", links, 2, 3,
                                 (const char *[]){"from", "to", "weight"}, &error));
    assert_ok(ohp_spec_set_array(spec, "reservoir.input_weights", fed, UNITS, 1, NULL, &error));
    ohp_samples samples = {series, 1, .lengths = &(size_t){ROWS}, 1};
    assert_ok(ohp_model_fit(spec, &samples, NULL, &model, &error));
    ohp_model *copy = reload(model);
    ohp_model_free(model);
    assert_ok(ohp_spec_set_array(spec, "reservoir.units", fed, 1, 1, NULL, &error));
    assert_refused(ohp_model_fit(spec, &samples, NULL, &model, &error), "takes no array");
    ohp_spec_free(spec);
    ohp_model_reset(copy);
    assert_int_equal(ohp_model_features(copy), UNITS);
    assert_ok(ohp_model_transform(copy, (double[]){0.3, 0.1}, 2, states, NULL, &error));
    assert_near(states[UNITS + 1], tanh(0.5 * tanh(0.3)), 1e-15);
    assert_near(states[UNITS + 2], tanh(0.2), 1e-15);
    assert_refused(ohp_model_predict(copy, (double[]){0, NAN}, 2, states, NULL, &error), "row 2, column 1");
    ohp_model_free(copy);
}

TEST(whole_sequences_are_classified) {
    enum { SEQUENCES = 20, LENGTH = 15 };
    ohp_error error;
    double inputs[SEQUENCES * LENGTH], targets[SEQUENCES * 2] = {0}, scores[SEQUENCES * 2];
    size_t lengths[SEQUENCES];
    for (size_t q = 0; q < SEQUENCES; q++) {
        lengths[q] = LENGTH;
        targets[2 * q + q % 2] = 1;
        for (size_t t = 0; t < LENGTH; t++)
            inputs[q * LENGTH + t] = sin((double)q + (double)t * (q % 2 ? 0.5 : 2));
    }
    ohp_model *model = fit("{pooling: mean, reservoir: {units: 20}}",
                           &(ohp_samples){inputs, 1, targets, 2, lengths, SEQUENCES});
    assert_ok(ohp_model_classify(model, inputs, lengths, SEQUENCES, scores, NULL, &error));
    for (size_t q = 0; q < SEQUENCES; q++) assert_true(scores[2 * q + q % 2] > scores[2 * q + 1 - q % 2]);
    assert_refused(ohp_model_forecast(model, 1, inputs, scores, NULL, NULL, &error), "cannot forecast");
    ohp_model_free(model);
}

static bool stop_at_fifth_call(void *calls, size_t done, size_t total) {
    assert_true(done <= total);
    return ++*(int *)calls < 5;
}

TEST(a_fit_can_be_cancelled) {
    ohp_error error;
    ohp_model *model = NULL;
    double series[ROWS + LATER + 1];
    fill(series);
    ohp_options options = {1, NULL, stop_at_fifth_call, &(int){0}};
    assert_int_equal(
        ohp_model_fit(NULL, &(ohp_samples){series, 1, .lengths = &(size_t){ROWS}, 1}, &options, &model, &error),
        OHP_CANCELLED);
    assert_null(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reloaded_model_continues_with_the_same_bits_one_step_at_a_time),
        cmocka_unit_test(learning_in_parts_equals_learning_at_once),
        cmocka_unit_test(arrays_stand_in_for_files),
        cmocka_unit_test(whole_sequences_are_classified),
        cmocka_unit_test(a_fit_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
