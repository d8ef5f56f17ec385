#include "base/sort.h"
#include "check.h"
#include "study/analysis/statistics.h"

/* The tails are mpmath's, at 50 digits. */
TEST(tails_keep_their_relative_accuracy) {
    const double T[][3] = {
        {0.001, 1, 0.99936338043983888},        {2, 3.5, 0.12613852257591353},
        {1.7, 1000000.0, 0.089131236490348769}, {40, 59, 1.8920861918463971e-44},
        {1000000.0, 9, 5.0917940740265651e-51},
    };
    const double F[][4] = {
        {6.62, 23, 216, 3.3261017042750057e-15},
        {0.2, 4, 10, 0.93265104778699507},
        {1.1, 323, 19116, 0.10653225958380114},
        {300, 5, 400, 6.9201472559152428e-133},
    };
    for (size_t i = 0; i < OHP_COUNT(T); i++) assert_near(ohp_t_tail(-T[i][0], T[i][1]) / T[i][2], 1, 1e-11);
    for (size_t i = 0; i < OHP_COUNT(F); i++)
        assert_near(ohp_f_tail(F[i][0], F[i][1], F[i][2]) / F[i][3], 1, 1e-11);
    assert_near(ohp_t_tail(0, 5), 1, 0);
    assert_near(ohp_t_tail(INFINITY, 5), 0, 0);
    assert_true(isnan(ohp_t_tail(NAN, 5)) && isnan(ohp_f_tail(1, 0, 5)));
}

TEST(quantiles_match_their_closed_forms) {
    const double LEVELS[] = {0.5, 0.95, 0.999999};
    for (size_t i = 0; i < OHP_COUNT(LEVELS); i++) {
        double level = LEVELS[i];
        ohp_confidence confidence = {.level = level};
        assert_near(ohp_t_quantile(&confidence, 1) * tan(M_PI / 2 * (1 - level)), 1, 1e-12);
        assert_near(ohp_t_quantile(&confidence, 2) * sqrt((1 - level) * (1 + level) / 2) / level, 1, 1e-12);
    }
}

TEST(samples_skip_missing_values) {
    double values[] = {4, NAN, 1, 2, 9}, same[] = {0.1, 0.1, 0.1};
    ohp_confidence confidence = {.level = 0.95};
    ohp_estimate estimate = ohp_estimate_mean(values, 5, &confidence);
    assert_int_equal(estimate.n, 4);
    assert_near(estimate.mean, 4, 0);
    assert_near(estimate.high, 4 + 3.182446305284263 * sqrt(38.0 / 3) / 2, 1e-11);
    assert_true(isnan(ohp_estimate_mean(values + 1, 1, &confidence).mean));
    assert_true(isnan(ohp_estimate_mean(values, 2, &confidence).low));
    assert_near(ohp_median(values, 5), 3, 0);
    assert_near(ohp_estimate_mean(same, 3, &confidence).mean, 0.1, 0);
    assert_near(ohp_estimate_mean(same, 3, &confidence).sd, 0, 0);
}

/* Student's own example of 1908: extra hours of sleep under two drugs. */
TEST(tests_give_the_textbook_values) {
    const double A[] = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2};
    const double B[] = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    ohp_confidence confidence = {.level = 0.95};
    ohp_comparison student = ohp_t_test(OHP_STUDENT, A, B, 10, &confidence);
    ohp_comparison welch = ohp_t_test(OHP_WELCH, A, B, 10, &confidence);
    ohp_comparison paired = ohp_t_test(OHP_PAIRED, A, B, 10, &confidence);
    assert_near(student.p, 0.07919, 1e-5);
    assert_near(welch.df, 17.776, 1e-3);
    assert_near(welch.low, -3.3654832, 1e-7);
    assert_near(paired.t, -4.0621, 1e-4);
    assert_near(paired.p, 0.002833, 1e-6);
    ohp_estimate groups[] = {ohp_estimate_mean(A, 10, &confidence), {0}, ohp_estimate_mean(B, 10, &confidence)};
    assert_near(ohp_one_way_anova(groups, 3).f, student.t * student.t, 1e-13);
    assert_near(ohp_one_way_anova(groups, 3).p, student.p, 1e-13);
}

TEST(samples_without_spread_differ_surely_or_cannot_be_told_apart) {
    const double ONES[] = {1, 1}, TWOS[] = {2, 2}, NONE[] = {NAN, NAN};
    ohp_confidence confidence = {.level = 0.95};
    for (ohp_test test = OHP_STUDENT; test <= OHP_PAIRED; test++) {
        assert_near(ohp_t_test(test, ONES, TWOS, 2, &confidence).p, 0, 0);
        assert_true(isnan(ohp_t_test(test, ONES, ONES, 2, &confidence).p));
        assert_true(isnan(ohp_t_test(test, ONES, NONE, 2, &confidence).p));
    }
}

TEST(holm_steps_down_and_skips_undefined_tests) {
    ohp_comparison tests[] = {{.p = 0.04}, {.p = NAN}, {.p = 0.01}, {.p = 0.03}, {.p = 0.6}}, *order[5];
    ohp_holm(tests, 5, order);
    assert_near(tests[2].p_holm, 0.04, 1e-15);
    assert_near(tests[3].p_holm, 0.09, 1e-15);
    assert_near(tests[0].p_holm, 0.09, 1e-15);
    assert_near(tests[4].p_holm, 0.6, 1e-15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tails_keep_their_relative_accuracy),
        cmocka_unit_test(quantiles_match_their_closed_forms),
        cmocka_unit_test(samples_skip_missing_values),
        cmocka_unit_test(tests_give_the_textbook_values),
        cmocka_unit_test(samples_without_spread_differ_surely_or_cannot_be_told_apart),
        cmocka_unit_test(holm_steps_down_and_skips_undefined_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
