#include <stdlib.h>

#include "check.h"
#include "io/text.h"

static void assert_parses_as_strtod(const char *text) {
    double value = 0, expected = strtod(text, NULL);
    assert_true(ohp_parse_number(text, &value));
    if (value != expected || signbit(value) != signbit(expected))
        fail_msg("%s gave %a, not %a", text, value, expected);
}

static void assert_prints_as_printf(double value) {
    char expected[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(expected, sizeof expected, "%.*g", precision, value);
        if (strtod(expected, NULL) == value) break;
    }
    assert_string_equal(ohp_shortest(value).text, expected);
}

TEST(random_numbers_convert_as_in_the_c_library) {
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 100000; i++) {
        double value = (erand48(seed) - 0.5) * pow(10, erand48(seed) * 50 - 25);
        char text[80];
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", i % 23, value);
        assert_parses_as_strtod(text);
        assert_prints_as_printf(value);
        assert_prints_as_printf(strtod(text, NULL));
    }
}

TEST(ties_and_boundaries_convert_as_in_the_c_library) {
    const char *hard[] = {"9007199254740993",
                          "9007199254740995",
                          "4503599627370496.5",
                          "4503599627370497.5",
                          "4503599627370496.501",
                          "9999999999999999999",
                          "18446744073709551616",
                          "1e23",
                          "-0",
                          "0e-27",
                          "4.9e-324",
                          "1e-99999999999999999999",
                          "0.00000000000000000000001"};
    for (size_t i = 0; i < OHP_COUNT(hard); i++) assert_parses_as_strtod(hard[i]);
    for (int power = -60; power <= 60; power++)
        for (int base = 2; base <= 10; base += 8) {
            double value = pow(base, power);
            assert_prints_as_printf(value);
            assert_prints_as_printf(nextafter(value, 0));
            assert_prints_as_printf(nextafter(value, INFINITY));
        }
}

TEST(only_whole_finite_decimals_are_numbers) {
    const char *others[] = {"",   "-",   ".",    "e5",  "1e",  "1e+",   "1 ",
                            " 1", "1,5", "0x10", "nan", "inf", "1e999", "--1"};
    double value = 0;
    for (size_t i = 0; i < OHP_COUNT(others); i++) assert_false(ohp_parse_number(others[i], &value));
}

TEST(fields_are_quoted_and_never_formulas) {
    const char *cases[][2] = {
        {"plain", "plain"}, {"-1.5", "-1.5"}, {"a,\"b\"", "\"a,\"\"b\"\"\""}, {"=1+1", "\"'=1+1\""}};
    for (size_t i = 0; i < OHP_COUNT(cases); i++) {
        char text[32] = "";
        FILE *stream = fmemopen(text, sizeof text, "w");
        ohp_write_field(stream, cases[i][0]);
        fclose(stream);
        assert_string_equal(text, cases[i][1]);
    }
}

static const char *nearest(const char *typed) {
    const char *names[] = {"units", "spectral_radius", "leak_rate"};
    ohp_suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < OHP_COUNT(names); i++) ohp_suggest(&suggestion, names[i]);
    return suggestion.nearest;
}

TEST(the_nearest_name_is_suggested) {
    assert_string_equal(nearest("UNTIS"), "units");
    assert_string_equal(nearest("radius"), "spectral_radius");
    assert_string_equal(nearest("leakrate"), "leak_rate");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_numbers_convert_as_in_the_c_library),
        cmocka_unit_test(ties_and_boundaries_convert_as_in_the_c_library),
        cmocka_unit_test(only_whole_finite_decimals_are_numbers),
        cmocka_unit_test(fields_are_quoted_and_never_formulas),
        cmocka_unit_test(the_nearest_name_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
