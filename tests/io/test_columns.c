#include "files.h"

static const char *const RECORDING = "Time (s),8_V[V],8_I[A],9_V[V],\"2\",x,X\n0,1,nan,3,4,5,6\n";

/* The picked columns' numbers, one digit each, or the message. */
static const char *picked(const char *text, const char *const *patterns) {
    ohp_list list = {.texts = patterns};
    while (patterns[list.count]) list.count++;
    ohp_columns columns;
    if (ohp_table_select(&arena, load(put(text)), &list, &columns, &error)) return error.message;
    char *digits = ohp_alloc(&arena, columns.count + 1, 1);
    for (size_t i = 0; i < columns.count; i++) digits[i] = (char)('1' + columns.index[i]);
    return digits;
}

#define assert_picks(expected, ...) assert_string_equal(picked(RECORDING, OHP_WORDS(__VA_ARGS__)), expected)

TEST(names_match_in_any_case_and_without_units) {
    assert_picks("421", "9_v", "8_V[V]", "TIME");
    assert_picks("76", "X", "x");
    assert_int_equal(ohp_table_find(load("t.csv"), "time (S)"), 0);
    assert_int_equal(ohp_table_find(load("t.csv"), "tim"), OHP_UNSET);
}

TEST(a_star_is_the_only_wildcard) {
    assert_picks("24", "*_V[V]");
    assert_picks("243", "*_v", "8*");
    assert_picks("t.csv: has no column \"?_I[A]\"; did you mean \"8_I[A]\"?", "?_I[A]");
    assert_string_equal(picked("1 2 3\n", OHP_WORDS("*")), "123");
    assert_string_equal(picked("V_I,V*I\n1,2\n", OHP_WORDS("V*I")), "2");
}

TEST(a_number_counts_from_one_unless_it_is_a_name) {
    assert_picks("157", "1", "2", "7");
    assert_picks("t.csv: has no column 0; its columns are numbered from 1 to 7", "0");
    assert_picks("t.csv: has no column 8; its columns are numbered from 1 to 7", "8");
}

TEST(spaces_around_a_pattern_are_dropped) {
    ohp_list list = ohp_split_patterns(&arena, " a b , c");
    assert_int_equal(list.count, 2);
    assert_string_equal(list.texts[0], "a b");
    assert_string_equal(list.texts[1], "c");
}

TEST(no_pattern_picks_the_numeric_columns) { assert_picks("124567", NULL); }

TEST(an_unclear_name_is_refused) {
    assert_string_equal(picked("V (a),V (b)\n1,2\n", OHP_WORDS("v")),
                        "t.csv: \"v\" could be column 1 (V (a)) or 2 (V (b)); give its number");
    assert_string_equal(picked("1 2\n", OHP_WORDS("v")),
                        "t.csv: has no header, so no column \"v\"; give a number from 1 to 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_match_in_any_case_and_without_units),
        cmocka_unit_test(a_star_is_the_only_wildcard),
        cmocka_unit_test(a_number_counts_from_one_unless_it_is_a_name),
        cmocka_unit_test(spaces_around_a_pattern_are_dropped),
        cmocka_unit_test(no_pattern_picks_the_numeric_columns),
        cmocka_unit_test(an_unclear_name_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
