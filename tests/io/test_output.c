#include <sys/stat.h>

#include "files.h"
#include "io/output.h"

static ohp_status print_text(FILE *stream, const void *text, ohp_error *failure) {
    fputs(text, stream);
    return strcmp(text, "half") == 0 ? ohp_fail(failure, OHP_FAILED, "gave up") : OHP_OK;
}

TEST(a_failed_write_leaves_the_previous_file_and_nothing_else) {
    assert_ok(ohp_make_folder("a/b", &error));
    assert_ok(ohp_print_to_file(print_text, "old", "a/b/file", &error));
    assert_refused(ohp_print_to_file(print_text, "half", "a/b/file", &error), "gave up");
    assert_string_equal(contents("a/b/file"), "old");
    assert_true(remove("a/b/file") == 0 && rmdir("a/b") == 0);
}

TEST(a_replaced_file_keeps_its_permissions_and_links) {
    assert_true(chmod(put("old"), 0640) == 0 && symlink("t.csv", "link") == 0);
    assert_ok(ohp_print_to_file(print_text, "new", "link", &error));
    assert_string_equal(contents("t.csv"), "new");
    struct stat file;
    stat("t.csv", &file);
    assert_int_equal(file.st_mode & 0777, 0640);
}

TEST(two_writers_of_one_path_do_not_mix) {
    ohp_output slow;
    assert_ok(ohp_output_open(&slow, "both", &error));
    fputs("slow", slow.stream);
    assert_ok(ohp_print_to_file(print_text, "the quick one", "both", &error));
    assert_ok(ohp_output_commit(&slow, &error));
    assert_string_equal(contents("both"), "slow");
}

TEST(a_wrong_path_is_bad_input) {
    assert_refused(ohp_print_to_file(print_text, "", "absent/file", &error), "absent/file: cannot write");
    assert_int_equal(error.status, OHP_BAD_INPUT);
    assert_int_equal(ohp_print_to_file(print_text, "", ".", &error), OHP_BAD_INPUT);
    assert_int_equal(ohp_make_folder(put(""), &error), OHP_BAD_INPUT);
    assert_ok(ohp_make_folder(".", &error));
}

TEST(a_string_is_whole_or_absent) {
    char *text = NULL;
    assert_ok(ohp_print_to_string(print_text, "whole", &text, &error));
    assert_string_equal(text, "whole");
    free(text);
    assert_refused(ohp_print_to_string(print_text, "half", &text, &error), "gave up");
    assert_null(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_write_leaves_the_previous_file_and_nothing_else),
        cmocka_unit_test(a_replaced_file_keeps_its_permissions_and_links),
        cmocka_unit_test(two_writers_of_one_path_do_not_mix),
        cmocka_unit_test(a_wrong_path_is_bad_input),
        cmocka_unit_test(a_string_is_whole_or_absent),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
