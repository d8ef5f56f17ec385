#include "../io/files.h"
#include "io/output.h"

static void set_limit(const char *group, const char *name, const char *text) {
    assert_ok(ohp_make_folder(group, &error));
    put_bytes(ohp_format(&arena, "%s/%s", group, name), text, strlen(text));
}

static size_t limit_for(const char *groups) {
    FILE *list = fmemopen((char *)groups, strlen(groups), "r");
    size_t limit = ohp_control_group_limit(list, ".");
    fclose(list);
    return limit;
}

TEST(the_lowest_limit_above_a_job_holds) {
    set_limit("slurm/job/step", "memory.max", "max\n");
    set_limit("slurm/job", "memory.max", "2000\n");
    set_limit("slurm", "memory.max", "9000\n");
    set_limit("memory/job", "memory.limit_in_bytes", "3000\n");
    assert_int_equal(limit_for("0::/slurm/job/step\n"), 2000);
    assert_int_equal(limit_for("5:cpu:/slurm\n4:memory:/job\n0::/\n"), 3000);
    assert_int_equal(limit_for("0::/\n"), SIZE_MAX);
    set_limit(".", "memory.max", "1000\n");
    assert_int_equal(limit_for("0::/\n"), 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_lowest_limit_above_a_job_holds)};
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
