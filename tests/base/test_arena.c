#include "check.h"

TEST(memory_is_zeroed_and_on_a_cache_line) {
    OHP_SCRATCH(arena);
    for (size_t count = 1; count < 40; count++) {
        double *values = OHP_NEW(&arena, double, count);
        assert_int_equal((uintptr_t)values % 64, 0);
        assert_true(values[0] == 0 && values[count - 1] == 0);
    }
}

TEST(a_size_past_memory_is_refused_and_remembered) {
    OHP_SCRATCH(arena);
    ohp_error error;
    assert_null(OHP_NEW(&arena, double, SIZE_MAX / 4));
    assert_string_equal(ohp_format(&arena, "%d", 1), "");
    assert_refused(ohp_arena_check(&arena, &error), "does not fit in memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_is_zeroed_and_on_a_cache_line),
                                       cmocka_unit_test(a_size_past_memory_is_refused_and_remembered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
