#include "files.h"
#include "io/table_source.h"

/* The names, then each row's numeric columns: "t|v: 1 2, 3 4". Or the message, if it is refused. */
static const char *reading_of(const char *text) {
    const ohp_table *table = NULL;
    const double *numbers = NULL;
    ohp_columns columns;
    if (ohp_table_read(&arena, put(text), NULL, &table, &error) ||
        ohp_table_select(&arena, table, NULL, &columns, &error) ||
        ohp_table_numbers(&arena, table, &columns, table->rows, &numbers, &error))
        return error.message;
    const char *reading = "";
    for (size_t i = 0; table->names && i < table->columns; i++)
        reading = ohp_format(&arena, "%s%s%s", reading, table->names[i], i + 1 < table->columns ? "|" : ": ");
    for (size_t i = 0; i < table->rows * columns.count; i++)
        reading = ohp_format(&arena, "%s%s%.10g", reading,
                             !i                  ? ""
                             : i % columns.count ? " "
                                                 : ", ",
                             numbers[i]);
    return reading;
}

#define assert_reads(text, expected) assert_string_equal(reading_of(text), expected)
#define assert_says(text, words) assert_refused(reading_of(text) == error.message, words)

TEST(every_form_gives_the_clean_result) {
    const char *forms[] = {
        "t,v\n1,0.5\n2,-1.25\n",
        "t,v\r\n1,0.5\r\n2,-1.25",
        "t,v\r1,0.5\r2,-1.25\r",
        "\xEF\xBB\xBFt,v\n1,.5\n+2.,-125E-2\n",
        "t;v\n1;0,5\n2;-1,25\n",
        "t;v\n1;0.5\n2;-1.25\n",
        "t\tv\n1\t0,5\n2\t-1,25\n",
        "  t    v \n  1  0.5 \n  2 -1.25 \n",
        "t v\n1 0,5\n2 -1,25\n",
        "t , v\n1 , 0.5\n2 , -1.25\n",
        "t,\tv\n1,\t0.5\n2,\t-1.25\n",
        "\"t\",\"v\"\n\"1\",\"0.5\"\n\"\",\"\"\n\"2\",\" -1.25 \"",
        "t,v\n1,\"0,5\"\n2,\"-1,25\"\n",
        "\"t\" \"v\"\n\"1\"  \"0.5\"\n2 \"-1.25\"\n",
        "t,v,\n1,0.5,\n2,-1.25,\n",
        "t,v\n1,0.5,,\n2,-1.25\n",
        "\n\nt,v\n\n1,0.5\n,\n  \n2,-1.25\n\n\n",
        "# one\n% two\nt,v\n1,0.5\n# 7,8\n2,-1.25\n// end\n",
        "# made by savetxt\n# t v\n1 0.5\n2 -1.25\n",
        "Run 7 of 2024\n2024-03-01\nRate,1000\nt,v\n1,0.5\n2,-1.25\n",
        "Results,\n,\nt,v\n1,0.5\n2,-1.25\n",
        "Operator: A, B\nt,v\n1,0.5\n2,-1.25\n",
        "sep=;\nt;v\n1;0,5\n2;-1,25\n",
        "t,v\n(s),[V]\n1,0.5\n2,-1.25\n",
        "t,v\n-,-\n1,0.5\n2,-1.25\n",
        "t v\n--- ---\n1 0.5\n2 -1.25\n",
        "t,v,Comment\nms,uA\n1,0.5\n2,-1.25\n",
        "t,v\ns,mV\n1,0.5\n2,-1.25\n",
        "t,v\nSecond,A/cm^2\n1,0.5\n2,-1.25\n",
        "Model,M5\nCoupling,DC\nSource,CH1\nt,v\n1,0.5\n2,-1.25\n",
        "Model,M5\nCoupling,DC\n\nt,v\nms,Volts\n1,0.5\n2,-1.25\n",
        "Probe,M5,Waveform\nt,v\n1,0.5\n2,-1.25\n",
        "2\nt,v\n1,0.5\n2,-1.25\n",
        "Rate,1,2\nGain,2,2\nBits,8,8\nHold,0,0\nt,v\n1,0.5\n2,-1.25\n",
        "t,v,Start,Step\ns,V,0.1,0.2\n1,0.5\n2,-1.25\n",
        "t,v\n1,0.5\n2,-1.25\n\nEnd of run\nSource: bench 2\n",
    };
    for (size_t i = 0; i < OHP_COUNT(forms); i++) assert_reads(forms[i], "t|v: 1 0.5, 2 -1.25");
}

TEST(a_header_is_optional) {
    assert_reads("7", "7");
    assert_reads("86 \r\n 141 \r\n", "86, 141");
    assert_reads("1,2,3\n4,5,6\n", "1 2 3, 4 5 6");
    assert_reads("0,1\n1,0\n", "0 1, 1 0");
    assert_reads("Weights of run 3\n0.5,1\n2,3\n", "0.5 1, 2 3");
    assert_reads("sep=,\n0.5,1\n", "0.5 1");
    assert_reads("a,1.5\nb,2\n", "1.5, 2");
    assert_reads("Laser run 3\nlevel\n1\n2\n", "level: 1, 2");
}

TEST(names_may_hold_digits_units_and_quotes) {
    assert_reads("8_V[V]\n1\n", "8_V[V]: 1");
    assert_reads("Time (s) Level [V]\n1 2\n", "Time (s)|Level [V]: 1 2");
    assert_reads("\"a,\"\"b\"\"\",\"c\nd\"\n1,2\n", "a,\"b\"|c\nd: 1 2");
    assert_reads("time,1,2\n0,0.5,0.25\n", "time|1|2: 0 0.5 0.25");
    assert_reads(",0,1\n0,0.5,0.25\n", "|0|1: 0 0.5 0.25");
    assert_reads("\"3\",\"1\"\n5,6\n", "3|1: 5 6");
    assert_reads("a,b,c\n1,2,\n3,4,\n", "a|b|c: 1 2, 3 4");
}

TEST(text_dates_and_gaps_in_other_columns_do_no_harm) {
    assert_reads("d,v,note,i\n2024-03-01 12:00,1,5\" pipe,nan\n2024-03-02 12:00,2,\"a,\nb\",\n",
                 "d|v|note|i: 1, 2");
    assert_reads("2024-03-01;1,5;7;ok\n2024-03-02;2,5;8;ok\n", "1.5 7, 2.5 8");
    assert_reads("01.03.2024;1,5\n02.03.2024;2\n", "1.5, 2");
    assert_reads("2024-03-01 1,5\n2024-03-02 2,5\n", "1.5, 2.5");
    assert_reads("when,v\nweek 1,5\nweek 2,6\n", "when|v: 5, 6");
    assert_string_equal(ohp_table_cell(&arena, load("t.csv"), 1, 0), "week 2");
}

TEST(a_decimal_comma_needs_evidence) {
    assert_reads("x\n1,234\n0,5\n", "x: 1.234, 0.5");
    assert_reads("x;y\n1,234;2\n", "x|y: 1.234 2");
    assert_reads("x\ty\n1,234\t2,5\n", "x|y: 1.234 2.5");
    assert_reads("x,y\n1,234\n2,345\n", "x|y: 1 234, 2 345");
    assert_says("x\n999\n1,234\n", "t.csv:3: column x: \"1,234\" could have a decimal mark or a thousands");
    assert_says("1,5\n2,25\n", "t.csv:1: \"1,5\" could be one number or several: add a header");
    assert_says("x,y\n\"1,234\",2.5\n", "t.csv:2: column x: \"1,234\" could");
    assert_says("x;y\n1.234;2,5\n", "t.csv:2: column x: \"1.234\" could");
}

TEST(formatted_numbers_are_reported_not_skipped) {
    assert_says("x;y\n1.234,5;2\n", "t.csv:2: column x: \"1.234,5\" is not a number: write it in ASCII digits");
    assert_says("x\n1,234.5\n2,345.5\n", "t.csv:2: column x: \"1,234.5\"");
    assert_says("x\ty\n1 234\t2\n", "\"1 234\"");
    assert_says("x,y\n12%,2\n", "\"12%\"");
    assert_says("x,y\n$5,2\n", "\"$5\"");
}

TEST(a_damaged_first_row_is_never_dropped) {
    assert_says("1.5x\n2\n3\n", "t.csv:1: column 1: \"1.5x\"");
    assert_says("O.5\n2\n3\n", "t.csv:1: column 1: \"O.5\"");
    assert_says("NaN\n2\n3\n", "t.csv:1: column 1: \"NaN\" is not a finite number");
    assert_says("#DIV/0!,1.5\n2,3\n", "t.csv:1: column 1: \"#DIV/0!\"");
    assert_says("1.5,oops\n2.5,3\n", "t.csv:1: column 2: \"oops\"");
    assert_says("oops,1.5\n2.5,3\n", "t.csv:1: \"oops,1.5\" could be a header or a damaged row");
    assert_says("oops\n2.5,3\n", "t.csv:1: \"oops\"");
    assert_says("1.5\n2.5,3\n4.5,5\n", "t.csv:1: this row has 1 cell,");
    assert_says("2024-03-01,oops\n2024-03-02,1\n", "t.csv:1: column 2: \"oops\"");
    assert_says("NaN,oops\n1.5,2\n", "t.csv:1: column 1: \"NaN\"");
    assert_says("v\noops\n2\n3\n", "t.csv:2: column v: \"oops\"");
    assert_says("t,v\noops,oops\n1,2\n3,4\n", "t.csv:2: column t: \"oops\"");
    assert_says("t,v\noops\n1,2\n", "t.csv:2: this row has 1 cell,");
    assert_says("0,1,2\n0.5,0.5,0.5\n0.5,0.5,0.5\n", "could be column numbers or data");
}

TEST(a_broken_table_is_refused_with_its_line) {
    assert_says("a,b\r\n1,2\r\n\r\n3\r\n4,5\r\n", "t.csv:4: this row has 1 cell, but the table has 2 columns");
    assert_says("a,b\r1,2\r3,4,5\r", "t.csv:3: this row has 3 cells");
    assert_says("a b\n1 2 3\n4 5 6\n", "t.csv:1: \"a b\" has 2 cells, but line 2 has 3");
    assert_says("a,b\n1,2\n3,\"4\n5,6\n", "t.csv:3: a quoted field is not closed");
    assert_says("a,b\n1,2\n3,\n", "t.csv:3: column b: the cell is empty");
    assert_says("a\n1\n\"\"\n2\n", "t.csv:3: column a: the cell is empty");
    assert_says("a,b\n1,2\na,b\n3,4\n", "t.csv:3: column a: \"a\"");
    assert_says("a\n1\n1e999\n", "t.csv:3: column a: \"1e999\"");
    assert_says("d,v\n2024-03-01,1\nTotal,1\n", "t.csv:3: column d: \"Total\" marks a summary");
    assert_says("", "t.csv: has no rows of numbers");
    assert_says("a,b\n", "t.csv: has no rows of numbers");
    const ohp_table *table = NULL;
    assert_refused(ohp_table_read(&arena, "absent", NULL, &table, &error), "absent: cannot read: No such file");
    assert_refused(ohp_table_read(&arena, "*.absent", NULL, &table, &error), "*.absent: there is no file");
}

TEST(an_instrument_s_table_is_found) {
    assert_reads("t,v,Comment\n1,0.5,lamp on\n2,1\n3,2\n", "t|v: 1 0.5, 2 1, 3 2");
    assert_reads("Samples\t2\t2\t\nKind\tTime\tTime\t\nEnd\t\t\t\nX\ta\tb\tComment\n\t0,5\t1\n\t1,5\t2\n",
                 "X|a|b: 0.5 1, 1.5 2");
    assert_reads("Setup, Left, 0\nSetup, Top, 1\nSize, 2, 2\nStep, 1, 1\nName, V, I\nRow, 1, 2\nRow, 3, 4\n",
                 "Name|V|I: 1 2, 3 4");
    assert_reads("x-axis,1,2\nsecond,Volt,Volt\n0.1,0.5,0.25\n", "x-axis|1|2: 0.1 0.5 0.25");
    assert_reads("Source,CH1,,0.1,5.5,\nUnits,V,,0.2,6.5,\n,,,0.3,7.5,\n,,,0.4,8.5,\n,,,0.5,9.5,\n",
                 "0.1 5.5, 0.2 6.5, 0.3 7.5, 0.4 8.5, 0.5 9.5");
    assert_reads("Run 1, Monday, lab\nV,A\n1.5,2\n", "V|A: 1.5 2");
    assert_reads("Run 1, Monday, lab\nx\n1,5\n2,25\n", "x: 1.5, 2.25");
}

TEST(damage_among_settings_tags_and_notes_is_reported) {
    assert_says("Rate,1\nGain,2\nt,v\noops,oops\n1,2\n3,4\n", "t.csv:4: column t: \"oops\"");
    assert_says("t,v\noops,oops\noops,oops\n1,2\n3,4\n5,6\n", "t.csv:2: column t: \"oops\"");
    assert_says("Rate 1\nt v\nread failed\n1 2\n3 4\n", "t.csv:3: column t: \"read\"");
    assert_says("t,v\ns,V\noops,2\n1,2\n3,4\n", "t.csv:3: column t: \"oops\"");
    assert_says("t,v,Comment\n1,2\n3\n5,6\n7,8\n", "t.csv:3: this row has 1 cell");
    assert_says("t,v,Comment\n1,2\n3,4,5\n5,6\n7,8\n", "t.csv:3: this row has 3 cells");
    assert_says("Size, 2, 2\nName, V, I\nRow, x, y\nRow, 1, 2\nRow, 3, 4\n", "t.csv:3: column V: \"x\"");
    assert_says("id,y\na,1\nid,y\nb,1\nb,2\n", "t.csv:3: column y: \"y\"");
    assert_says("id,y\na,1\na,2\nfoo,bar\nb,1\nb,2\n", "t.csv:4: column y: \"bar\"");
    assert_says("t,v\n1,2\n3,4\n\noops,6\n", "t.csv:5: column t: \"oops\"");
    assert_says("t,v\n1,2\n3,4\noops\n", "t.csv:4: this row has 1 cell");
    assert_says("a,b,c\n1,2,3\n4,5,6\nt,v\n1,2\n3,4\n", "t.csv:4: this row has 2 cells");
}

TEST(a_path_may_give_the_lines) {
    put("a,b,c\n1,2,3\n4,5,6\nt,v\n7,8\n9,x\nEnd\n");
    assert_int_equal(load("t.csv:1-3")->rows, 2);
    assert_near(load("t.csv:4-5")->values[1], 8, 0);
    assert_refused(ohp_table_numbers(&arena, load("t.csv:4-6"), NULL, 2, &(const double *){0}, &error),
                   "t.csv:6: column v");
    const ohp_table *table = NULL;
    assert_refused(ohp_table_read(&arena, "t.csv:4", NULL, &table, &error), "t.csv:7: this row has 1 cell");
    assert_refused(ohp_table_read(&arena, "t.csv:40-", NULL, &table, &error), "has no rows of numbers");
    assert_refused(ohp_table_read(&arena, "t.csv:4-2", NULL, &table, &error), "the last line comes before");
    assert_near(load(put_bytes("t.csv:4", "5\n", 2))->values[0], 5, 0);
}

TEST(other_encodings_must_be_named) {
    const ohp_table *table = NULL;
    assert_says("# probe\nI (\xB5V)\n1\n",
                "t.csv:2: this is not UTF-8 text: name its encoding with --encoding");
    assert_ok(ohp_table_read(&arena, "t.csv", "latin1", &table, &error));
    assert_string_equal(table->names[0], "I (\xC2\xB5V)");
    put_bytes("t.csv", "v\0\n\0\x37\0", 6);
    assert_refused(ohp_table_read(&arena, "t.csv", NULL, &table, &error), "--encoding");
    assert_ok(ohp_table_read(&arena, "t.csv", "utf-16le", &table, &error));
    assert_near(table->values[0], 7, 0);
    assert_refused(ohp_table_read(&arena, "t.csv", "runes", &table, &error), "unknown --encoding \"runes\"");
}

TEST(standard_input_may_be_a_long_pipe) {
    FILE *pipe = popen("seq 50000", "r");
    dup2(fileno(pipe), STDIN_FILENO);
    const ohp_table *table = load("-");
    pclose(pipe);
    assert_int_equal(table->rows, 50000);
    for (size_t i = 0; i < table->rows; i++) assert_near(table->values[i], i + 1.0, 0);
}

TEST(the_checksum_follows_names_and_values_but_not_form) {
    assert_true(load(put("d,v\n2024-01-01,1\n"))->checksum != load(put("d,v\n2024-01-02,1\n"))->checksum);
    uint64_t checksum = load(put("a,b\n1.5,2\n"))->checksum;
    assert_true(load(put("a;b\r\n1,50;2\r\n"))->checksum == checksum);
    assert_true(load(put("a,c\n1.5,2\n"))->checksum != checksum);
    assert_true(load(put("a,b\n-1.5,-2\n"))->checksum != checksum);
}

TEST(only_the_cells_asked_for_must_be_numbers) {
    const ohp_table *table = load(put("a,b,c\n1,x,2\n3,4,5\n6,7,\n"));
    ohp_columns columns = {2, (size_t[]){2, 0}};
    const double *numbers = NULL, expected[] = {2, 1, 5, 3};
    assert_ok(ohp_table_numbers(&arena, table, &columns, 2, &numbers, &error));
    assert_memory_equal(numbers, expected, sizeof expected);
    assert_refused(ohp_table_numbers(&arena, table, NULL, 1, &numbers, &error), "t.csv:2: column b: \"x\"");
    assert_refused(ohp_table_numbers(&arena, table, &columns, 4, &numbers, &error),
                   "has 3 rows, but 4 are needed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_clean_result),
        cmocka_unit_test(a_header_is_optional),
        cmocka_unit_test(names_may_hold_digits_units_and_quotes),
        cmocka_unit_test(text_dates_and_gaps_in_other_columns_do_no_harm),
        cmocka_unit_test(a_decimal_comma_needs_evidence),
        cmocka_unit_test(formatted_numbers_are_reported_not_skipped),
        cmocka_unit_test(a_damaged_first_row_is_never_dropped),
        cmocka_unit_test(a_broken_table_is_refused_with_its_line),
        cmocka_unit_test(an_instrument_s_table_is_found),
        cmocka_unit_test(damage_among_settings_tags_and_notes_is_reported),
        cmocka_unit_test(a_path_may_give_the_lines),
        cmocka_unit_test(other_encodings_must_be_named),
        cmocka_unit_test(standard_input_may_be_a_long_pipe),
        cmocka_unit_test(the_checksum_follows_names_and_values_but_not_form),
        cmocka_unit_test(only_the_cells_asked_for_must_be_numbers),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
