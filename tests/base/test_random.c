/* Random streams. */
#include <math.h>

#include "base/random.h"
#include "check.h"

TEST(normals_are_the_same_however_they_are_asked_for) {
    ohp_random singly = ohp_random_stream((ohp_seed){.seed = 1}, "test"), together = singly;
    double normals[40];
    for (size_t count = 0; count <= OHP_COUNT(normals); count++) {
        ohp_random_normals(&together, count, normals);
        for (size_t i = 0; i < count; i++) assert_true(normals[i] == ohp_random_normal(&singly));
        assert_true(ohp_random_word(&together) == ohp_random_word(&singly));
    }
}

/* Kolmogorov's bound on the distance from the true distribution, at the 0.1% level. */
TEST(normals_follow_the_normal_distribution) {
    enum { DRAWS = 100000 };
    static double normals[DRAWS];
    const double count = DRAWS;
    ohp_random random = ohp_random_stream((ohp_seed){.seed = 2}, "test");
    ohp_random_normals(&random, OHP_COUNT(normals), normals);
    for (int halves = -6; halves <= 6; halves++) {
        double below = 0, z = halves / 2.0;
        for (size_t i = 0; i < OHP_COUNT(normals); i++) below += normals[i] < z;
        assert_true(fabs(below / count - erfc(-z / sqrt(2)) / 2) < 1.95 / sqrt(count));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(normals_are_the_same_however_they_are_asked_for),
                                       cmocka_unit_test(normals_follow_the_normal_distribution)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
