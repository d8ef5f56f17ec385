#include "picture.h"

static const double x[] = {0, 2e-6, 2e-6}, y[] = {0, 0, 1e-6}, volts[] = {1, 0.5, 0};
static const size_t from[] = {0, 1, 2}, to[] = {1, 2, 0};
static const ohp_network_chart triangle = {
    .nodes = 3, .x = x, .y = y, .node_values = volts, .edges = 3, .from = from, .to = to};

TEST(nodes_keep_their_proportions_and_show_their_values) {
    ohp_network_chart chart = triangle;
    PICTURE(svg, ohp_draw_network, &chart);
    assert_int_equal(occurrences(svg, "cx=\"14.0\" cy=\"214.0\" r=\"7.0\" fill=\"#fde725\""), 1);
    assert_int_equal(occurrences(svg, "cx=\"414.0\" cy=\"214.0\" r=\"7.0\" fill=\"#21918c\""), 1);
    assert_int_equal(occurrences(svg, "cx=\"414.0\" cy=\"14.0\" r=\"7.0\" fill=\"#440154\""), 1);
}

TEST(stronger_edges_are_wider_and_on_top_over_any_span) {
    ohp_network_chart chart = triangle;
    chart.edge_values = NUMBERS(-1, 1e-2, 1e-200);
    PICTURE(svg, ohp_draw_network, &chart);
    const char *strong = element_with(svg, "M14.0 214.0L414.0 214.0"),
               *weak = element_with(svg, "M414.0 214.0L414.0 14.0");
    const char *faint = element_with(svg, "M414.0 14.0L14.0 214.0");
    assert_true(faint < weak && weak < strong);
    assert_near(number_after(strong, "stroke-width=\""), 4.3, 0);
    assert_near(number_after(weak, "stroke-width=\""), 2, 0);
    assert_near(number_after(faint, "stroke-width=\""), 0.86, 0);
    assert_int_equal(occurrences(svg, ">≤ 10<tspan") + occurrences(svg, ">0.001<"), 2);
}

TEST(only_the_electrodes_that_exist_are_in_the_legend) {
    ohp_network_chart chart = triangle;
    chart.inputs = (ohp_node_set){1, &from[0]};
    chart.grounds = (ohp_node_set){1, &from[2]};
    PICTURE(svg, ohp_draw_network, &chart);
    assert_int_equal(occurrences(svg, "fill=\"#fde725\" stroke=\"#d55e00\""), 1);
    assert_int_equal(occurrences(svg, "fill=\"#440154\" stroke=\"#000000\""), 1);
    assert_int_equal(occurrences(svg, ">input<") + occurrences(svg, ">ground<"), 2);
    assert_int_equal(occurrences(svg, ">sensed<"), 0);
}

TEST(odd_positions_still_give_a_picture) {
    const struct {
        const double *positions;
        size_t nodes, drawn;
    } cases[] = {
        {NULL, 3, 3}, {NUMBERS(1, 1, 1), 3, 3}, {NUMBERS(-1.7e308, NAN, 1.7e308), 3, 2}, {x, 1, 1}, {x, 0, 0}};
    for (size_t i = 0; i < OHP_COUNT(cases); i++) {
        ohp_network_chart chart = triangle;
        chart.x = chart.y = cases[i].positions;
        chart.nodes = cases[i].nodes;
        chart.edge_values = NUMBERS(0, NAN, 0);
        PICTURE(svg, ohp_draw_network, &chart);
        assert_int_equal(occurrences(svg, "<circle"), cases[i].drawn);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_keep_their_proportions_and_show_their_values),
        cmocka_unit_test(stronger_edges_are_wider_and_on_top_over_any_span),
        cmocka_unit_test(only_the_electrodes_that_exist_are_in_the_legend),
        cmocka_unit_test(odd_positions_still_give_a_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
