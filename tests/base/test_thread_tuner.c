/* The tuner, on a clock that the test moves. */
#include "base/thread_tuner.h"
#include "check.h"

static double clock_reading;
static double now(void) { return clock_reading; }

/* The mean time of a job that takes 1 / parts, and `handover` for each part but the first. */
static double run(ohp_thread_tuner *tuner, double handover) {
    enum { JOBS = 100000 };
    double began = clock_reading;
    for (size_t job = 0; job < JOBS; job++) {
        size_t parts = ohp_thread_tuner_begin(tuner, now);
        assert_in_range(parts, 1, ohp_max(1, tuner->most));
        clock_reading += 1 / (double)parts + handover * (double)(parts - 1);
        ohp_thread_tuner_end(tuner, now);
    }
    return (clock_reading - began) / JOBS;
}

TEST(it_comes_near_the_best_time_and_follows_a_change) {
    ohp_thread_tuner tuner = ohp_thread_tuner_start(64);
    assert_near(run(&tuner, 1.0 / 64), 15.0 / 64, 0.01); /* at 8 parts */
    assert_near(run(&tuner, 0), 1.0 / 64, 0.01);
    tuner = ohp_thread_tuner_start(2);
    assert_near(run(&tuner, 1), 1, 0.01);
    assert_near(run(&tuner, 0.1), 0.6, 0.02);
}

TEST(with_no_choice_it_gives_one_part) {
    for (size_t most = 0; most < 2; most++) {
        ohp_thread_tuner tuner = ohp_thread_tuner_start(most);
        assert_near(run(&tuner, 1), 1, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_comes_near_the_best_time_and_follows_a_change),
                                       cmocka_unit_test(with_no_choice_it_gives_one_part)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
