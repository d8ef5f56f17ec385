#include <float.h>

#include "picture.h"
#include "report/chart/guides.h"

static ohp_scale scale_over(bool log, double a, double b) {
    ohp_data_range range = {.axis.log = log};
    ohp_data_range_add(&range, a);
    ohp_data_range_add(&range, b);
    return ohp_scale_fit(&range, 0);
}

static void print_labels(FILE *stream, ohp_scale scale) {
    ohp_ticks ticks = ohp_scale_ticks(&scale, 8);
    for (size_t i = 0; i < ticks.count; i++) {
        const ohp_numeral *numeral = &ticks.at[i].numeral;
        if (*numeral->text)
            fprintf(stream, "%s%s%s%s", ftell(stream) ? " " : "", numeral->text, *numeral->exponent ? "^" : "",
                    numeral->exponent);
    }
}

static void assert_labels(bool log, double low, double high, const char *expected) {
    CAPTURE(labels, print_labels, scale_over(log, low, high));
    assert_string_equal(labels, expected);
}

TEST(linear_ticks_are_round) {
    assert_labels(false, -0.3, 0.3, "−0.3 −0.2 −0.1 0.0 0.1 0.2 0.3");
    assert_labels(false, 1, 3, "1 2 3");
    assert_labels(false, 0, 20000, "0 5000 10000 15000 20000");
    assert_labels(false, 0, 2e-300, "0 0.5×10^−300 1.0×10^−300 1.5×10^−300 2.0×10^−300");
    assert_labels(false, 5, 5, "4.6 4.8 5.0 5.2 5.4");
    assert_labels(false, 0, 0, "−1.0 −0.5 0.0 0.5 1.0");
}

TEST(logarithmic_ticks_suit_the_span) {
    assert_labels(true, 1e-300, 1e300, "10^−300 10^−200 10^−100 10^0 10^100 10^200 10^300");
    assert_labels(true, 0.01, 100, "0.01 0.1 1 10 100");
    assert_labels(true, 1e-7, 1e-6, "10^−7 2×10^−7 5×10^−7 10^−6");
    assert_labels(true, 0.7, 1.1, "0.7 0.8 0.9 1.0 1.1");
}

static void assert_usable(bool log, double a, double b) {
    ohp_scale scale = scale_over(log, a, b);
    assert_near(ohp_scale_place(&scale, a), 0.5, 0.5);
    assert_near(ohp_scale_place(&scale, b), 0.5, 0.5);
    ohp_ticks ticks = ohp_scale_ticks(&scale, 8);
    const ohp_tick *previous = NULL;
    size_t labelled = 0;
    for (const ohp_tick *tick = ticks.at; tick < ticks.at + ticks.count; tick++) {
        if (!*tick->numeral.text) continue;
        assert_true(!previous || (tick->place > previous->place &&
                                  memcmp(&tick->numeral, &previous->numeral, sizeof tick->numeral) != 0));
        previous = tick;
        labelled++;
    }
    if (labelled < 2 || labelled > 10) fail_msg("%zu labels from %.17g to %.17g", labelled, a, b);
}

TEST(every_magnitude_and_span_gets_distinct_labels) {
    const double ratios[] = {1, 1 + DBL_EPSILON, 1 + 1e-11, 1 + 1e-6, 1.3, 6, 7, 90, 1100, 1e7};
    for (int exponent = -300; exponent <= 300; exponent++)
        for (size_t i = 0; i < OHP_COUNT(ratios); i++) {
            double value = (1 + abs(exponent) % 7 * 1.3) * pow(10, exponent);
            assert_usable(true, value, value * ratios[i]);
            assert_usable(false, value, value * ratios[i]);
            assert_usable(false, -value, value * ratios[i]);
        }
    assert_usable(false, -DBL_MAX, DBL_MAX);
    assert_usable(false, DBL_MAX, DBL_MAX);
    assert_usable(false, 0, DBL_TRUE_MIN);
    assert_usable(true, DBL_TRUE_MIN, DBL_MAX);
}

TEST(numerals_drop_needless_digits) {
    assert_string_equal(ohp_numeral_of(0.012345, 3).text, "0.0123");
    assert_string_equal(ohp_numeral_of(-2.5, 3).text, "−2.5");
    assert_string_equal(ohp_numeral_of(9.9999, 3).text, "10");
    assert_string_equal(ohp_numeral_of(1.234e-9, 2).text, "1.2×10");
    assert_string_equal(ohp_numeral_of(1.234e-9, 2).exponent, "−9");
}

TEST(a_diverging_map_is_even_about_its_centre) {
    ohp_colour_scale ratios = {{.log = true}, .diverging = true, .centre = 1};
    ohp_colour_map above = ohp_colour_map_fit(&ratios, NUMBERS(2, 4), 2);
    ohp_colour_map both = ohp_colour_map_fit(&ratios, NUMBERS(0.5, 4), 2);
    assert_int_equal(ohp_colour_at(&above, 0), 0xF5F3F0);
    assert_int_equal(ohp_colour_at(&both, ohp_scale_place(&both.scale, 1)), 0xF5F3F0);
    assert_int_equal(ohp_colour_at(&both, 0), 0x6BA7D2); /* half way to the darkest blue */
    assert_int_equal(ohp_colour_at(&both, 1), 0x7F1412);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_ticks_are_round),
        cmocka_unit_test(logarithmic_ticks_suit_the_span),
        cmocka_unit_test(every_magnitude_and_span_gets_distinct_labels),
        cmocka_unit_test(numerals_drop_needless_digits),
        cmocka_unit_test(a_diverging_map_is_even_about_its_centre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
