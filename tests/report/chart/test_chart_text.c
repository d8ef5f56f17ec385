#include "picture.h"

static void assert_escaped(const char *text, const char *expected) {
    CAPTURE(escaped, ohp_write_escaped, text);
    assert_string_equal(escaped, expected);
}

TEST(markup_stays_text) {
    assert_escaped("<a href=\"x\">R&D's</a>", "&lt;a href=&quot;x&quot;&gt;R&amp;D&#39;s&lt;/a&gt;");
    assert_escaped("µΩ 抵抗 𝛼", "µΩ 抵抗 𝛼");
    assert_escaped(NULL, "");
}

TEST(what_xml_forbids_is_replaced) {
    assert_escaped("a\nb\tc\x01\x7F\xC2\x85.", "a b c   .");
    assert_escaped("5 \xB5m", "5 \uFFFDm");       /* Latin-1 */
    assert_escaped("\xE2\x82", "\uFFFD\uFFFD");   /* cut short */
    assert_escaped("\xC0\xBC", "\uFFFD");         /* overlong */
    assert_escaped("\xED\xA0\x80", "\uFFFD");     /* a surrogate */
    assert_escaped("\xEF\xBF\xBF", "\uFFFD");     /* U+FFFF */
    assert_escaped("\xF4\x90\x80\x80", "\uFFFD"); /* beyond Unicode */
}

static void paint_at_origin(ohp_canvas *canvas, const void *label) {
    ohp_paint_label(canvas, (ohp_xy){0, 0}, *(const ohp_label *)label);
}

static void draw_label(FILE *stream, const ohp_label *label) {
    ohp_render(stream, NULL, "Label", (ohp_xy){200, 200}, paint_at_origin, label);
}

TEST(labels_wrap_between_words_but_not_inside_numbers) {
    ohp_label label = {"reservoir.leak_rate 0.125", .room = 72, .wraps = 3};
    PICTURE(svg, draw_label, &label);
    assert_int_equal(
        occurrences(svg, ">reservoir.<") + occurrences(svg, ">leak_rate<") + occurrences(svg, ">0.125<"), 3);
}

TEST(a_long_label_loses_its_middle_in_whole_characters) {
    ohp_label label = {"αβγδεζηθικλμνξοπρστυφχψω", .room = 72};
    PICTURE(svg, draw_label, &label);
    assert_int_equal(occurrences(svg, ">αβγ…χψω<"), 1);
}

TEST(the_page_grows_to_hold_a_label) {
    ohp_label label = {"0123456789", .alignment = OHP_FLUSH_RIGHT};
    PICTURE(svg, draw_label, &label);
    assert_near(number_after(svg, "translate("), 10 + 76.3,
                1.5); /* the margin, and ten digits of DejaVu Sans */
    assert_int_equal(occurrences(svg, "<title>Label</title>"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_stays_text),
        cmocka_unit_test(what_xml_forbids_is_replaced),
        cmocka_unit_test(labels_wrap_between_words_but_not_inside_numbers),
        cmocka_unit_test(a_long_label_loses_its_middle_in_whole_characters),
        cmocka_unit_test(the_page_grows_to_hold_a_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
