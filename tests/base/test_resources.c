#include "../io/files.h"
#include "io/output.h"

static void set_limit(const char *group, const char *name, const char *text) {
    assert_ok(ohp_make_folder(group, &error));
    put_bytes(ohp_format(&arena, "%s/%s", group, name), text, strlen(text));
}

static size_t limit_for(ohp_resource resource, const char *groups) {
    FILE *list = fmemopen((char *)groups, strlen(groups), "r");
    size_t limit = ohp_control_group_limit(list, ".", resource);
    fclose(list);
    return limit;
}

TEST(the_lowest_limit_above_a_job_holds) {
    set_limit("slurm/job/step", "memory.max", "max\n");
    set_limit("slurm/job", "memory.max", "2000\n");
    set_limit("slurm", "memory.max", "9000\n");
    set_limit("memory/job", "memory.limit_in_bytes", "3000\n");
    assert_int_equal(limit_for(OHP_BYTES, "0::/slurm/job/step\n"), 2000);
    assert_int_equal(limit_for(OHP_BYTES, "5:cpu:/slurm\n4:memory:/job\n0::/\n"), 3000);
    assert_int_equal(limit_for(OHP_BYTES, "0::/\n"), SIZE_MAX);
    set_limit(".", "memory.max", "1000\n");
    assert_int_equal(limit_for(OHP_BYTES, "0::/\n"), 1000);
}

TEST(a_quota_of_time_counts_as_cores) {
    set_limit("pod/box", "cpu.max", "max 100000\n");
    assert_int_equal(limit_for(OHP_CORES, "0::/pod/box\n"), SIZE_MAX);
    set_limit("pod", "cpu.max", "125000 50000\n");
    assert_int_equal(limit_for(OHP_CORES, "0::/pod/box\n"), 3);

    set_limit("cpu", "cpu.cfs_quota_us", "-1\n");
    set_limit("cpu", "cpu.cfs_period_us", "100000\n");
    set_limit("cpu/job", "cpu.cfs_quota_us", "20000\n");
    set_limit("cpu/job", "cpu.cfs_period_us", "100000\n");
    assert_int_equal(limit_for(OHP_CORES, "3:cpuset:/job\n2:cpuacct:/job\n1:cpu:/\n"), SIZE_MAX);
    assert_int_equal(limit_for(OHP_CORES, "4:cpuacct,cpu:/job/step\n"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_lowest_limit_above_a_job_holds),
                                       cmocka_unit_test(a_quota_of_time_counts_as_cores)};
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
