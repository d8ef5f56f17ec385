#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "study/synthetic.h"

static void assert_done(bench *b, const char *expected) {
    ohp_error error;
    bool done[32];
    char found[33] = "";
    assert_ok(ohp_store_done(b->store, done, &error));
    for (size_t i = 0; expected[i]; i++) found[i] = done[i] ? 'x' : '.';
    assert_string_equal(found, expected);
}

static void add_failure(bench *b, size_t cell, size_t repeat, ohp_status status, const char *cause) {
    ohp_error error;
    assert_ok(ohp_store_add(b->store, cell, repeat, &(ohp_outcome){status, cause}, &error));
}

static void start(bench *b, const char *units, size_t repeats) {
    ohp_error error;
    assert_ok(reopen(b, study_of(b, units, repeats, "seed: 1\n"), &error));
}

static void fill(bench *b, const char *units, size_t repeats) {
    ohp_error error;
    start(b, units, repeats);
    for (size_t cell = 0; units[cell]; cell++)
        for (size_t r = 0; r < repeats; r++) assert_ok(add_trial(b, cell, r, units[cell] - '0' + r, &error));
    assert_ok(ohp_store_commit(b->store, &error));
}

static void execute(bench *b, const char *sql) {
    sqlite3 *database = NULL;
    assert_int_equal(sqlite3_open(in_folder(b, "results.sqlite"), &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
}

TEST(scores_come_back_bit_for_bit) {
    ohp_error error;
    const double VALUES[] = {0.1, -0.0, 5e-324, 1.7976931348623157e308, INFINITY, 3, NAN};
    start(*state, "1", OHP_COUNT(VALUES));
    for (size_t r = OHP_COUNT(VALUES); r-- > 0;) assert_ok(add_trial(*state, 0, r, VALUES[r], &error));
    const double *raw = ohp_results_measure(load(*state), "nmse")->raw;
    assert_memory_equal(raw, VALUES, 6 * sizeof(double));
    assert_true(isnan(raw[6]));
}

TEST(profiles_and_scores_are_averaged_over_repeats) {
    fill(*state, "25", 3);
    const ohp_results *results = load(*state);
    assert_int_equal(ohp_results_cells(results), 2);
    assert_near(ohp_results_mean(results, 1, "nmse"), 6, 0);
    assert_true(isnan(ohp_results_mean(results, 2, "nmse")) && isnan(ohp_results_mean(results, 0, "other")));
    assert_int_equal(results->cells[1].profiles->points, 200);
    assert_near(results->cells[1].profiles->values[199], 205, 0);
    assert_null(ohp_results_total_failure(results));
}

TEST(a_wider_study_keeps_its_trials_and_a_narrower_one_loses_none) {
    fill(*state, "12", 2);
    start(*state, "321", 3);
    assert_done(*state, "...xx.xx.");
    start(*state, "2", 1);
    assert_int_equal(load(*state)->succeeded, 1);
    start(*state, "12", 2);
    assert_done(*state, "xxxx");
}

TEST(cells_with_one_setting_share_trials) {
    ohp_error error;
    start(*state, "11", 1);
    assert_ok(add_trial(*state, 0, 0, 0.5, &error));
    assert_done(*state, "xx");
    assert_ok(add_trial(*state, 1, 0, 0.5, &error));
    assert_near(ohp_results_mean(load(*state), 1, "nmse"), 0.5, 0);
}

TEST(another_study_is_refused_with_the_difference) {
    ohp_error error;
    bench *b = *state;
    fill(b, "12", 1);
    assert_refused(reopen(b, study_of(b, "12", 1, "seed: 2\n"), &error),
                   "(reservoir.units=1) has `seed: 1` where this one has `seed: 2`; choose another folder");
    assert_refused(reopen(b, study_of(b, "34", 1, "seed: 1\n"), &error), "has `reservoir.units: 3`");
    ohp_manifest half_changed = study_of(b, "12", 1, "seed: 1\n");
    half_changed.settings[1] = "reservoir.units: 2\n";
    assert_refused(reopen(b, half_changed, &error), "`seed: 1` where this one has the default");
    assert_int_equal(load(b)->succeeded, 2);
}

TEST(changed_defaults_are_refused_with_the_difference) {
    ohp_error error;
    bench *b = *state;
    fill(b, "12", 1);
    ohp_manifest changed = study_of(b, "12", 2, "seed: 1\n");
    changed.defaults[1] = "reservoir.leak_rate: 0.5\n";
    assert_refused(reopen(b, changed, &error),
                   "`reservoir.leak_rate: 1` where this program has `reservoir.leak_rate: 0.5`");
    assert_int_equal(load(b)->layout.repeats, 1);
}

TEST(a_store_without_a_success_is_replaced) {
    ohp_error error;
    start(*state, "1", 2);
    add_failure(*state, 0, 1, OHP_FAILED, "diverged");
    add_failure(*state, 0, 0, OHP_BAD_INPUT, "no cycle");
    const ohp_error *failure = ohp_results_total_failure(load(*state));
    assert_int_equal(failure->status, OHP_BAD_INPUT);
    assert_string_equal(failure->message, "no cycle");
    assert_ok(reopen(*state, study_of(*state, "7", 2, "seed: 9\n"), &error));
    assert_done(*state, "..");
}

TEST(what_did_not_fit_in_memory_is_tried_again) {
    ohp_error error;
    fill(*state, "1", 1);
    start(*state, "1", 3);
    add_failure(*state, 0, 1, OHP_TOO_LARGE, "too large");
    add_failure(*state, 0, 2, OHP_FAILED, "diverged");
    assert_done(*state, "x.x");
    assert_ok(add_trial(*state, 0, 1, 2, &error));
    assert_near(ohp_results_mean(load(*state), 0, "nmse"), 1.5, 0);
}

TEST(a_store_may_be_in_memory) {
    ohp_error error;
    bench *b = *state;
    ohp_manifest manifest = study_of(b, "12", 1, "");
    assert_ok(ohp_store_open(NULL, &manifest, &b->store, &error));
    assert_ok(add_trial(b, 1, 0, 0.5, &error));
    assert_ok(ohp_results_read(ohp_store_database(b->store), &b->results, &error));
    assert_near(ohp_results_mean(b->results, 1, "nmse"), 0.5, 0);
}

TEST(two_runs_cannot_share_a_folder) {
    ohp_error error;
    bench *b = *state;
    ohp_store *second = NULL;
    ohp_manifest manifest = study_of(b, "1", 1, "");
    assert_ok(reopen(b, manifest, &error));
    assert_refused(ohp_store_open(b->folder, &manifest, &second, &error), "in use by another run");
}

TEST(files_of_others_are_left_alone) {
    ohp_error error;
    bench *b = *state;
    fclose(fopen(in_folder(b, "trials.csv"), "w"));
    assert_refused(reopen(b, study_of(b, "1", 1, ""), &error), "trials.csv");
    assert_int_not_equal(access(in_folder(b, "results.sqlite"), F_OK), 0);
    execute(b, "CREATE TABLE theirs (x)");
    assert_refused(reopen(b, study_of(b, "1", 1, ""), &error), "not written by Ohmpond");
}

TEST(a_newer_or_damaged_store_is_refused) {
    ohp_error error;
    bench *b = *state;
    fill(b, "12", 1);
    execute(b, "DELETE FROM cells WHERE cell = 1");
    assert_refused(ohp_results_load(b->folder, &b->results, &error), "damaged");
    execute(b, "PRAGMA user_version = 3");
    assert_refused(ohp_results_load(b->folder, &b->results, &error), "format 3, from a newer Ohmpond");
    assert_refused(reopen(b, study_of(b, "12", 1, "seed: 1\n"), &error), "newer");
}

enum { MANY = 3000 };

static void assert_whole_trials(bench *b) {
    const ohp_results *results = load(b);
    for (size_t r = 0; r < MANY; r++)
        if (results->statuses[r]) assert_near(results->measures[0].raw[r], r, 0);
    if (results->succeeded)
        assert_near(results->cells[0].profiles->values[0], ohp_results_mean(results, 0, "nmse"), 1e-9);
}

static ohp_status add_many(bench *b, ohp_error *error) {
    for (size_t r = 0; r < MANY; r++) {
        OHP_TRY(add_trial(b, 0, r, r, error));
        if (r % 20 == 19) OHP_TRY(ohp_store_commit(b->store, error));
    }
    return OHP_OK;
}

TEST(a_kill_at_any_moment_leaves_whole_trials) {
    ohp_error error;
    bench *b = *state;
    for (unsigned delay = 50; delay < 100000; delay += delay / 3) {
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0) _exit(reopen(b, study_of(b, "1", MANY, "seed: 1\n"), &error) || add_many(b, &error));
        usleep(delay);
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        start(b, "1", MANY);
        assert_whole_trials(b);
        ohp_store_close(b->store);
        b->store = NULL;
        remove(in_folder(b, "results.sqlite"));
    }
}

TEST(a_failed_write_leaves_a_store_that_resumes) {
    ohp_error error;
    bench *b = *state;
    struct rlimit before;
    start(b, "1", MANY);
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 500000, .rlim_max = before.rlim_max});
    ohp_status status = add_many(b, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_refused(status, "results.sqlite: File too large");
    start(b, "1", MANY);
    assert_whole_trials(b);
    assert_in_range(b->results->succeeded, 100, 300);
    assert_ok(add_many(b, &error));
    assert_int_equal(load(b)->succeeded, MANY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(scores_come_back_bit_for_bit),
        BENCH_TEST(profiles_and_scores_are_averaged_over_repeats),
        BENCH_TEST(a_wider_study_keeps_its_trials_and_a_narrower_one_loses_none),
        BENCH_TEST(cells_with_one_setting_share_trials),
        BENCH_TEST(another_study_is_refused_with_the_difference),
        BENCH_TEST(changed_defaults_are_refused_with_the_difference),
        BENCH_TEST(a_store_without_a_success_is_replaced),
        BENCH_TEST(what_did_not_fit_in_memory_is_tried_again),
        BENCH_TEST(a_store_may_be_in_memory),
        BENCH_TEST(two_runs_cannot_share_a_folder),
        BENCH_TEST(files_of_others_are_left_alone),
        BENCH_TEST(a_newer_or_damaged_store_is_refused),
        BENCH_TEST(a_kill_at_any_moment_leaves_whole_trials),
        BENCH_TEST(a_failed_write_leaves_a_store_that_resumes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
