#include "picture.h"

static const double values[] = {0, 1, 2, NAN};
static const char *const names[] = {"a", "b"};
static const ohp_heat_map small = {.columns = {2, names}, .rows = {2, names}, .values = values};

#define CELL(x, y, fill) "<rect x=\"" #x "\" y=\"" #y "\" width=\"90\" height=\"90\" fill=\"" fill "\""

TEST(cells_rise_from_the_bottom_left_in_viridis) {
    ohp_heat_map map = small;
    map.best = &values[1];
    PICTURE(svg, ohp_draw_heat_map, &map);
    assert_int_equal(occurrences(svg, CELL(0, 90, "#440154")), 1);
    assert_int_equal(occurrences(svg, CELL(90, 90, "#21918c")), 1);
    assert_int_equal(occurrences(svg, CELL(0, 0, "#fde725")), 1);
    assert_int_equal(occurrences(svg, CELL(90, 0, "#e4e4e4")), 1);
    assert_int_equal(occurrences(svg, CELL(90, 90, "none") " stroke=\"#000000\""), 1);
    assert_int_equal(occurrences(svg, ">best<") + occurrences(svg, ">no value<"), 2);
}

TEST(a_fixed_logarithmic_range_sets_the_colours) {
    ohp_heat_map map = small;
    map.colours.axis = (ohp_chart_axis){.log = true, .low = 2.0 / 3, .high = 1.5};
    PICTURE(svg, ohp_draw_heat_map, &map);
    assert_int_equal(occurrences(svg, CELL(0, 90, "#e4e4e4")), 1);
    assert_int_equal(occurrences(svg, CELL(90, 90, "#21918c")), 1);
    assert_int_equal(occurrences(svg, CELL(0, 0, "#fde725")), 1);
    assert_int_equal(occurrences(svg, "fill=\"#fde725\" stroke="), 1); /* the bar's pointed end */
}

TEST(a_large_map_thins_its_labels_and_merges_its_cells) {
    enum { SIDE = 500 };
    static const double zeros[SIDE * SIDE];
    const char *many[SIDE];
    for (size_t i = 0; i < SIDE; i++) many[i] = "0.25";
    ohp_heat_map map = {.columns = {SIDE, many}, .rows = {SIDE, many}, .values = zeros};
    PICTURE(svg, ohp_draw_heat_map, &map);
    assert_int_equal(occurrences(svg, ">0.25<"), 20);
    assert_in_range(occurrences(svg, "<rect"), 10000, 17000);
}

TEST(an_empty_map_says_so) {
    PICTURE(svg, ohp_draw_heat_map, &(ohp_heat_map){0});
    assert_int_equal(occurrences(svg, ">no data<"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_rise_from_the_bottom_left_in_viridis),
        cmocka_unit_test(a_fixed_logarithmic_range_sets_the_colours),
        cmocka_unit_test(a_large_map_thins_its_labels_and_merges_its_cells),
        cmocka_unit_test(an_empty_map_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
