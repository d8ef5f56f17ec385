#include <unistd.h>

#include "report/report.h"
#include "study/synthetic.h"

static void write_report(bench *b) {
    ohp_error error;
    assert_ok(ohp_report_write(load(b), b->folder, &error));
}

static const char *contents(bench *b, const char *name) {
    enum { ROOM = 1 << 18 };
    char *text = OHP_NEW(&b->arena, char, ROOM);
    FILE *file = fopen(in_folder(b, name), "r");
    if (!file) return "";
    assert_true(fread(text, 1, ROOM - 1, file) < ROOM - 1);
    fclose(file);
    return text;
}

static void start(bench *b, const char *units, size_t repeats, const char *spec) {
    ohp_error error;
    ohp_manifest manifest = study_of(b, units, repeats, "");
    manifest.spec = spec;
    assert_ok(reopen(b, manifest, &error));
}

TEST(trials_are_listed_in_the_study_s_order_whatever_the_order_of_arrival) {
    ohp_error error;
    bench *b = *state;
    ohp_score nmse = {{"nmse", "NMSE", OHP_LOWER}, NAN}, moved = {{"moved", "Moved"}, 0.5, &nmse};
    start(b, "12", 3, "");
    assert_ok(ohp_store_add(b->store, 1, 0, &(ohp_outcome){.scores = &moved}, &error));
    assert_ok(ohp_store_add(b->store, 0, 2, &(ohp_outcome){OHP_FAILED, "diverged, \"badly\""}, &error));
    assert_ok(add_trial(b, 0, 0, 0.1, &error));
    write_report(b);
    assert_string_equal(contents(b, "trials.csv"), "reservoir.units,repeat,status,nmse,moved\n"
                                                   "1,0,ok,0.1,\n"
                                                   "1,2,\"diverged, \"\"badly\"\"\",,\n"
                                                   "2,0,ok,,0.5\n");
    assert_non_null(strstr(contents(b, "report.html"), "Unfinished: 3 trials to go"));
}

TEST(a_cell_that_mostly_failed_does_not_win) {
    ohp_error error;
    bench *b = *state;
    start(b, "12", 3, "");
    assert_ok(add_trial(b, 0, 0, 0.1, &error));
    for (size_t r = 1; r < 3; r++) assert_ok(ohp_store_add(b->store, 0, r, &(ohp_outcome){OHP_FAILED}, &error));
    assert_int_equal(load(b)->findings.best, 0);
    for (size_t r = 0; r < 3; r++) assert_ok(add_trial(b, 1, r, 0.5, &error));
    write_report(b);
    assert_int_equal(b->results->findings.best, 1);
    assert_non_null(strstr(contents(b, "report.html"), "1 cell with a better mean"));
}

TEST(the_example_is_a_cell_that_has_a_prediction) {
    ohp_error error;
    bench *b = *state;
    start(b, "123456789", 2, "");
    for (size_t cell = 0; cell < 9; cell++) assert_ok(add_trial(b, cell, 1, 1.0 + cell, &error));
    assert_ok(ohp_store_add(b->store, 0, 0, &(ohp_outcome){OHP_FAILED}, &error));
    for (size_t cell = 1; cell < 9; cell++) assert_ok(add_trial(b, cell, 0, 1.0 + cell, &error));
    assert_int_equal(load(b)->findings.best, 0);
    assert_int_equal(b->results->featured[0], 1);
}

TEST(a_sum_with_an_empty_cell_has_no_value) {
    ohp_error error;
    bench *b = *state;
    start(b, "12", 2, "analysis: {cap: 1, sum: {over: reservoir.units}}");
    assert_ok(add_trial(b, 0, 0, 0.5, &error));
    assert_ok(add_trial(b, 0, 1, 7, &error));
    assert_true(isnan(load(b)->findings.sums.means->value));
    assert_ok(add_trial(b, 1, 1, 0.25, &error));
    assert_near(load(b)->findings.sums.means->value, 1, 0);
}

static void add_with_control(bench *b, size_t cell, size_t repeat, double value, bool skipped) {
    ohp_error error;
    ohp_score terms = {{"control_quadratic_skipped", "Terms", .control = "quadratic fit"}, 9999};
    ohp_score control = {{"control_quadratic", "NMSE of a fit", OHP_LOWER, .control = "quadratic fit"},
                         value,
                         skipped ? &terms : NULL};
    ohp_score nmse = {{"nmse", "NMSE", OHP_LOWER}, 0.5, &control};
    assert_ok(ohp_store_add(b->store, cell, repeat, &(ohp_outcome){.scores = &nmse}, &error));
}

TEST(a_control_that_diverged_counts_as_worst_but_one_that_was_skipped_does_not) {
    bench *b = *state;
    const double SOME[] = {0.25, NAN, 0.75};
    start(b, "123", 3, "");
    for (size_t r = 0; r < 3; r++) {
        add_with_control(b, 0, r, SOME[r], false);
        add_with_control(b, 1, r, NAN, false);
        add_with_control(b, 2, r, NAN, true);
    }
    write_report(b);
    const ohp_measure *control = ohp_results_measure(b->results, "control_quadratic");
    assert_true(control->estimates[0].mean == INFINITY && control->medians[1] == INFINITY);
    assert_near(control->medians[0], 0.75, 0);
    assert_int_equal(control->estimates[2].n, 0);
    assert_non_null(strstr(contents(b, "figures/controls-units-2.svg"), "3 failed"));
    assert_string_equal(contents(b, "figures/controls-units-3.svg"), "");
    start(b, "123", 3, "analysis: {cap: 2}");
    assert_near(ohp_results_mean(load(b), 0, "control_quadratic"), 1, 0);
}

TEST(a_study_without_trials_still_has_a_report) {
    start(*state, "12", 2, "analysis: {ratio: {key: reservoir.units}, compare: {between: reservoir.units}}");
    write_report(*state);
    assert_string_equal(contents(*state, "summary.csv"), "reservoir.units,succeeded,failed\n1,0,0\n2,0,0\n");
}

TEST(stale_files_go_and_the_user_s_stay) {
    ohp_error error;
    bench *b = *state;
    start(b, "123", 1, "analysis: {ratio: {key: reservoir.units}}");
    for (size_t cell = 0; cell < 3; cell++) assert_ok(add_trial(b, cell, 0, 1.0 + cell, &error));
    write_report(b);
    assert_string_equal(contents(b, "ratios.csv"), "reservoir.units,failed,ratio,ratio_low,ratio_high\n"
                                                   "1,0,1,,\n2,0,0.5,,\n3,0,0.3333333333333333,,\n");
    assert_int_equal(link(in_folder(b, "figures/nmse-ratio-by-units.svg"), in_folder(b, "figures/copy.svg")),
                     0);
    assert_int_equal(truncate(in_folder(b, "figures/nmse-by-units.svg"), 4), 0);
    start(b, "123", 1, "");
    write_report(b);
    assert_string_equal(contents(b, "ratios.csv"), "");
    assert_string_equal(contents(b, "figures/nmse-ratio-by-units.svg"), "");
    assert_string_not_equal(contents(b, "figures/copy.svg"), "");
    assert_string_equal(contents(b, "figures/nmse-by-units.svg"), "<svg");
    assert_non_null(strstr(contents(b, "figures/nmse-by-units-2.svg"), "</svg>"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(trials_are_listed_in_the_study_s_order_whatever_the_order_of_arrival),
        BENCH_TEST(a_cell_that_mostly_failed_does_not_win),
        BENCH_TEST(the_example_is_a_cell_that_has_a_prediction),
        BENCH_TEST(a_sum_with_an_empty_cell_has_no_value),
        BENCH_TEST(a_control_that_diverged_counts_as_worst_but_one_that_was_skipped_does_not),
        BENCH_TEST(a_study_without_trials_still_has_a_report),
        BENCH_TEST(stale_files_go_and_the_user_s_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
