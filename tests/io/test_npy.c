#include "files.h"

/* Assembles a file from NumPy's description of the format. */
static const char *put_npy(int version, const char *type, const char *order, const char *shape,
                           const void *data, size_t size) {
    const char *header =
        ohp_format(&arena, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }  \n", type, order, shape);
    FILE *file = fopen("a.npy", "w");
    fprintf(file, "\x93NUMPY%c%c%c%c", version, 0, (int)strlen(header), 0);
    if (version > 1) fprintf(file, "%c%c", 0, 0);
    fputs(header, file);
    fwrite(data, 1, size, file);
    fclose(file);
    return "a.npy";
}

TEST(every_type_is_read_in_either_byte_order) {
    const struct {
        const char *type, *bytes;
        double value;
    } cases[] = {{"'<f8'", "\0\0\0\0\0\0\xF8\xBF", -1.5},
                 {"'>f8'", "\xBF\xF8\0\0\0\0\0\0", -1.5},
                 {"'<f4'", "\0\0\x20\x41", 10},
                 {"'>f4'", "\x41\x20\0\0", 10},
                 {"'|i1'", "\xFE", -2},
                 {"'|u1'", "\xFE", 254},
                 {"'>i2'", "\xFF\0", -256},
                 {"'<u2'", "\0\xFF", 65280},
                 {"'<i4'", "\0\0\0\x80", -0x1p31},
                 {"'>u4'", "\x80\0\0\0", 0x1p31},
                 {"'<i8'", "\xFD\xFF\xFF\xFF\xFF\xFF\xFF\xFF", -3},
                 {"'>u8'", "\x80\0\0\0\0\0\0\0", 0x1p63},
                 {"'|b1'", "\1", 1}};
    for (size_t i = 0; i < OHP_COUNT(cases); i++) {
        size_t size = (size_t)(cases[i].type[3] - '0');
        const ohp_table *table =
            load(put_npy(1 + (int)i % 3, cases[i].type, "False", "(1,)", cases[i].bytes, size));
        assert_near(table->values[0], cases[i].value, 0);
    }
}

TEST(both_orders_give_rows_of_time) {
    const double expected[] = {1, 2, 3, 4, 5, 6};
    assert_memory_equal(load(put_npy(1, "'|u1'", "False", "(2, 3)", "\1\2\3\4\5\6", 6))->values, expected,
                        sizeof expected);
    const ohp_table *table = load(put_npy(1, "'|u1'", "True", "(2, 3)", "\1\4\2\5\3\6", 6));
    assert_memory_equal(table->values, expected, sizeof expected);
    assert_true(table->rows == 2 && table->columns == 3 && !table->names);
    table = load(put_npy(1, "'|u1'", "False", "(3,)", "\1\2\3", 3));
    assert_true(table->rows == 3 && table->columns == 1);
}

TEST(a_nan_is_located_by_row_and_column) {
    const ohp_table *table = load(put_npy(1, "'>f4'", "False", "(1, 2)", "\0\0\0\0\x7F\xC0\0\0", 8));
    const double *numbers = NULL;
    assert_refused(ohp_table_numbers(&arena, table, NULL, 1, &numbers, &error),
                   "a.npy: row 1, column 2: \"nan\"");
}

static ohp_status try_reading(const char *path) {
    const ohp_table *table = NULL;
    return ohp_table_read(&arena, path, NULL, &table, &error);
}

TEST(odd_files_are_refused) {
    assert_refused(try_reading(put_npy(4, "'|u1'", "False", "(1,)", "a", 1)), "a.npy: this is .npy version 4");
    assert_refused(try_reading(put_npy(1, "'<c16'", "False", "(1,)", "a", 1)), "type is <c16");
    assert_refused(try_reading(put_npy(1, "'|O'", "False", "(1,)", "a", 1)), "type is |O");
    assert_refused(try_reading(put_npy(1, "[('a', '|u1')]", "False", "(1,)", "a", 1)), "type is records");
    assert_refused(try_reading(put_npy(1, "'|u1'", "False", "(1, 1, 1)", "a", 1)), "3 dimensions");
    assert_refused(try_reading(put_npy(1, "'|u1'", "False", "(-1,)", "a", 1)), "damaged");
    assert_refused(try_reading(put_npy(1, "'|u1'", "False", "(0, 3)", "", 0)), "empty");
    assert_refused(try_reading(put_npy(1, "'|u1'", "False", "(1,)", "ab", 2)), "goes on after");
    assert_refused(try_reading(put_npy(1, "'|u1'", "False", "(4294967296, 4294967296)", "", 0)), "truncated");
    assert_refused(try_reading(put_bytes("a.npy", "1,2\n", 4)), "not a .npy file");
}

TEST(a_file_cut_anywhere_is_refused) {
    const char *whole = contents(put_npy(2, "'<u2'", "False", "(2,)", "abcd", 4));
    for (size_t size = 6; size < 12 + strlen(whole + 12); size++)
        assert_refused(try_reading(put_bytes("a.npy", whole, size)), "truncated");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_read_in_either_byte_order),
        cmocka_unit_test(both_orders_give_rows_of_time),
        cmocka_unit_test(a_nan_is_located_by_row_and_column),
        cmocka_unit_test(odd_files_are_refused),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
