#include "picture.h"

/* A chart on which one unit is one pixel, up from y = 280. */
static ohp_box_chart in_pixels(const ohp_box *box) {
    return (ohp_box_chart){.y.high = OHP_PLOT_HEIGHT, .boxes = box, .count = 1};
}

TEST(a_box_has_interpolated_quartiles_and_whiskers_short_of_outliers) {
    ohp_box box = {"esn", "1 failed", 7, NUMBERS(250, 40, NAN, 10, 80, 20, 60)};
    ohp_box_chart chart = in_pixels(&box);
    PICTURE(svg, ohp_draw_boxes, &chart);
    assert_int_equal(occurrences(svg, "<rect x=\"90\" y=\"205\" width=\"60\" height=\"50\""), 1); /* 25 to 75 */
    assert_int_equal(occurrences(svg, "\"M90.0 230.0L150.0 230.0\""), 1);                         /* 50 */
    assert_int_equal(occurrences(svg, "\"M120.0 270.0L120.0 200.0\""), 1);                        /* 10 to 80 */
    assert_int_equal(occurrences(svg, "<circle"), 6);
    assert_true(number_after(element_with(svg, ">1 failed<"), " y=\"") >
                number_after(element_with(svg, ">esn<"), " y=\""));
}

TEST(the_median_is_right_across_signs_and_magnitudes) {
    ohp_box box = {.count = 5, .values = NUMBERS(1.7e308, -3, -1.7e308, 0, -5)};
    ohp_box_chart chart = {.y = {.low = -7, .high = 7}, .boxes = &box, .count = 1};
    PICTURE(svg, ohp_draw_boxes, &chart);
    assert_int_equal(occurrences(svg, "\"M90.0 200.0L150.0 200.0\""), 1);
    assert_int_equal(occurrences(svg, "Z\" fill=\"#0072b2\""), 2); /* arrowheads */
}

TEST(infinite_values_count_towards_the_median) {
    ohp_box boxes[] = {{.count = 5, .values = NUMBERS(INFINITY, 1, 10, 100, INFINITY)},
                       {.count = 5, .values = NUMBERS(-INFINITY, 100, 1000, 5000, -INFINITY)}};
    for (size_t i = 0; i < OHP_COUNT(boxes); i++) {
        ohp_box_chart chart = {.y = {.log = true, 1, 10000}, .boxes = &boxes[i], .count = 1};
        PICTURE(svg, ohp_draw_boxes, &chart);
        assert_int_equal(occurrences(svg, "\"M90.0 140.0L150.0 140.0\""), 1);
        assert_int_equal(occurrences(svg, "Z\" fill=\"#0072b2\""), 2);
    }
}

TEST(a_sample_of_many_points_keeps_the_outlier) {
    static double values[10000];
    for (size_t i = 0; i < OHP_COUNT(values); i++) values[i] = 100 + 10 * sin((double)i);
    values[7777] = 273;
    ohp_box box = {.count = OHP_COUNT(values), .values = values};
    ohp_box_chart chart = in_pixels(&box);
    PICTURE(svg, ohp_draw_boxes, &chart);
    assert_in_range(occurrences(svg, "<circle"), 250, 330);
    assert_int_equal(occurrences(svg, "cy=\"7.0\""), 1);
}

TEST(every_box_keeps_its_name_and_note_even_without_values) {
    ohp_box boxes[30];
    for (size_t i = 0; i < OHP_COUNT(boxes); i++) boxes[i] = (ohp_box){"memristor", "all failed"};
    ohp_box_chart chart = {.y.log = true, .boxes = boxes, .count = OHP_COUNT(boxes)};
    PICTURE(svg, ohp_draw_boxes, &chart);
    assert_int_equal(occurrences(svg, ">memristor<"), 30);
    assert_int_equal(occurrences(svg, ">all failed<"), 30);
    assert_int_equal(occurrences(svg, ">no data<"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_has_interpolated_quartiles_and_whiskers_short_of_outliers),
        cmocka_unit_test(the_median_is_right_across_signs_and_magnitudes),
        cmocka_unit_test(infinite_values_count_towards_the_median),
        cmocka_unit_test(a_sample_of_many_points_keeps_the_outlier),
        cmocka_unit_test(every_box_keeps_its_name_and_note_even_without_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
