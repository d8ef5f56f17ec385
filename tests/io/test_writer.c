#include <float.h>

#include "files.h"
#include "io/writer.h"

static const char *written(const char *path, const char *const *names, const double *values, size_t rows) {
    ohp_writer writer;
    assert_ok(ohp_writer_open(&writer, path, rows, 0, 2, names, &error));
    assert_ok(ohp_writer_append(&writer, values, 1, &error));
    assert_ok(ohp_writer_append(&writer, values + 2, rows - 1, &error));
    assert_ok(ohp_output_commit(&writer.output, &error));
    return path;
}

TEST(the_extension_picks_the_format) {
    const double values[] = {0.1, -2, 1e-7, 300};
    assert_string_equal(contents(written("a.csv", OHP_WORDS("a,b", "7"), values, 2)),
                        "\"a,b\",\"7\"\n0.1,-2\n1e-07,300\n");
    assert_string_equal(contents(written("a.TSV", NULL, values, 2)), "x1\tx2\n0.1\t-2\n1e-07\t300\n");
    const char *file = contents(written("a.npy", NULL, values, 2));
    const char header[] = "\x93NUMPY\1\0v\0{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2), }  ";
    assert_memory_equal(file, header, sizeof header - 1);
    assert_int_equal(file[127], '\n');
    assert_memory_equal(file + 128, values, sizeof values);
}

TEST(every_format_reads_back_the_same_bits) {
    enum { ROWS = 3000 };
    static double values[2 * ROWS] = {-0.0, DBL_MAX, -DBL_MIN, DBL_TRUE_MIN};
    for (int i = 4; i < 2 * ROWS; i++) values[i] = sin(i) * pow(10, i % 60 - 30);
    for (const char *const *path = OHP_WORDS("a.csv", "a.tsv", "a.npy"); *path; path++) {
        const ohp_table *table = load(written(*path, OHP_WORDS("1", "0"), values, ROWS));
        assert_int_equal(table->rows, ROWS);
        assert_memory_equal(table->values, values, sizeof values);
    }
}

TEST(a_full_disk_fails_at_once) {
    if (access("/dev/full", W_OK)) skip();
    static const double zeros[20000];
    ohp_writer writer;
    assert_ok(ohp_writer_open(&writer, "/dev/full", OHP_COUNT(zeros), 0, 1, NULL, &error));
    assert_refused(ohp_writer_append(&writer, zeros, OHP_COUNT(zeros), &error), "No space left");
    ohp_output_discard(&writer.output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_extension_picks_the_format),
        cmocka_unit_test(every_format_reads_back_the_same_bits),
        cmocka_unit_test(a_full_disk_fails_at_once),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
