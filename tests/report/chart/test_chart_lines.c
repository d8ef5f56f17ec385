#include "picture.h"

#define CURVE "fill=\"none\" stroke=\"#0072b2\""

/* A chart on which one unit is one pixel. */
static ohp_line_chart in_pixels(const ohp_series *series) {
    return (ohp_line_chart){.x.high = OHP_PLOT_WIDTH, .y.high = OHP_PLOT_HEIGHT, .series = series, .count = 1};
}

TEST(a_line_is_cut_where_it_leaves_the_range) {
    ohp_series series = {.points = 4, .y = NUMBERS(80, 480, 80, -1e300), .x_step = 100};
    ohp_line_chart chart = in_pixels(&series);
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_int_equal(occurrences(svg, "\"M0.0 200.0L50.0 0.0M150.0 0.0L200.0 200.0L200.0 280.0\""), 1);
}

TEST(missing_values_leave_gaps_and_lone_points_show) {
    ohp_series series = {.points = 5,
                         .y = NUMBERS(10, 0, 20, 0, NAN, 0, 30, 0, INFINITY),
                         .stride = 2,
                         .first_x = 5,
                         .x_step = 10};
    ohp_line_chart chart = in_pixels(&series);
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_int_equal(occurrences(svg, "\"M5.0 270.0L15.0 260.0\""), 1);
    assert_int_equal(occurrences(svg, "<circle"), 1);
    assert_int_equal(occurrences(svg, "<circle cx=\"35.0\" cy=\"250.0\""), 1);
}

TEST(a_band_is_cut_like_its_line) {
    ohp_series series = {
        .points = 2, .y = NUMBERS(50, 50), .low = NUMBERS(40, 30), .high = NUMBERS(80, 480), .x_step = 100};
    ohp_line_chart chart = in_pixels(&series);
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_int_equal(occurrences(svg, "\"M0.0 200.0L50.0 0.0L100.0 0.0L100.0 250.0L0.0 240.0Z\""), 1);
}

TEST(a_band_through_zero_reaches_the_bottom_of_a_logarithmic_axis) {
    ohp_series series = {.points = 2, .y = NUMBERS(5, 5), .low = NUMBERS(-1, 1e-30), .high = NUMBERS(10, 10)};
    ohp_line_chart chart = {.y.log = true, .series = &series, .count = 1};
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_true(occurrences(element_with(svg, "fill-opacity"), " 280.0Z"));
    assert_int_equal(occurrences(svg, "<tspan"), 0);
}

TEST(a_million_points_stay_small_and_keep_their_peaks) {
    enum { POINTS = 1000000 };
    static double y[POINTS];
    static ohp_xy drawn[4000];
    for (size_t i = 0; i < POINTS; i++) y[i] = 140 + 20 * sin((double)i);
    y[250001] = 270;
    y[250002] = 5;
    ohp_series series = {.points = POINTS, .y = y, .x_step = 400.0 / POINTS};
    ohp_line_chart chart = in_pixels(&series);
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_in_range(strlen(svg), 0, 50000);
    size_t count = path_points(element_with(svg, CURVE), drawn, OHP_COUNT(drawn)), peak = 0;
    while (peak < count - 2 && drawn[peak].y > 100) peak++;
    assert_point(drawn[peak], 100, 10);
    assert_point(drawn[peak + 1], 100, 275);
}

TEST(a_loop_traced_many_times_stays_small_and_keeps_a_late_excursion) {
    enum { POINTS = 200000 };
    static double x[POINTS], y[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        x[i] = 220 + 200 * sin(0.05 * i);
        y[i] = 140 + 100 * sin(0.1 * i);
    }
    x[POINTS - 9] = 123;
    y[POINTS - 9] = 277;
    ohp_series series = {.points = POINTS, .x = x, .y = y};
    ohp_line_chart chart = in_pixels(&series);
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_in_range(strlen(svg), 0, 60000);
    assert_int_equal(occurrences(svg, "L123.0 3.0"), 1);
}

TEST(zero_axes_bring_the_origin_into_view) {
    ohp_series series = {.points = 2, .x = NUMBERS(1, 2), .y = NUMBERS(-1, -2)};
    ohp_line_chart chart = {.series = &series, .count = 1, .zero_axes = true};
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_int_equal(occurrences(svg, "\"M16.3 0.0L16.3 280.0\" fill=\"none\" stroke=\"#999999\""), 1);
    assert_int_equal(occurrences(svg, "\"M0.0 10.4L440.0 10.4\" fill=\"none\" stroke=\"#999999\""), 1);
}

TEST(categories_have_names_and_error_bars) {
    ohp_series series = {.points = 2, .y = NUMBERS(50, 60), .low = NUMBERS(40, 50), .high = NUMBERS(60, 70)};
    ohp_line_chart chart = in_pixels(&series);
    chart.categories = (ohp_categories){2, NAMES("cycle", "a<b")};
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_near(number_after(element_with(svg, ">a&lt;b<"), "x=\""), 330, 0);
    assert_int_equal(occurrences(svg, "\"M110.0 240.0L110.0 220.0"), 1);
}

TEST(many_series_take_dashes_and_a_legend_clear_of_the_plot) {
    ohp_series series[7];
    const double y[] = {1, 2};
    for (size_t i = 0; i < OHP_COUNT(series); i++) series[i] = (ohp_series){"name", 2, .y = y};
    ohp_line_chart chart = {.series = series, .count = OHP_COUNT(series)};
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_int_equal(occurrences(svg, ">name<"), 7);
    assert_int_equal(occurrences(svg, "dasharray"), 2); /* the seventh line, and its sample */
    assert_in_range(number_after(element_with(svg, ">name<"), "x=\""), OHP_PLOT_WIDTH + 30,
                    number_after(svg, " width=\"") - number_after(svg, "translate(") - 35);
}

TEST(an_empty_chart_says_so) {
    ohp_line_chart chart = {"</svg> & \"so\"\non"};
    PICTURE(svg, ohp_draw_lines, &chart);
    assert_int_equal(occurrences(svg, ">no data<"), 1);
    assert_int_equal(occurrences(svg, "<title>&lt;/svg&gt; &amp; &quot;so&quot; on</title>"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_cut_where_it_leaves_the_range),
        cmocka_unit_test(missing_values_leave_gaps_and_lone_points_show),
        cmocka_unit_test(a_band_is_cut_like_its_line),
        cmocka_unit_test(a_band_through_zero_reaches_the_bottom_of_a_logarithmic_axis),
        cmocka_unit_test(a_million_points_stay_small_and_keep_their_peaks),
        cmocka_unit_test(a_loop_traced_many_times_stays_small_and_keeps_a_late_excursion),
        cmocka_unit_test(zero_axes_bring_the_origin_into_view),
        cmocka_unit_test(categories_have_names_and_error_bars),
        cmocka_unit_test(many_series_take_dashes_and_a_legend_clear_of_the_plot),
        cmocka_unit_test(an_empty_chart_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
