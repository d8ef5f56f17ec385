/* Draws a chart into a string, checks what every chart must satisfy, and reads shapes back out of it. */
#pragma once

#include <stdlib.h>

#include "check.h"
#include "report/chart/canvas.h"

#define NUMBERS(...) ((const double[]){__VA_ARGS__})
#define NAMES(...) ((const char *const[]){__VA_ARGS__})

static inline void free_text(char **text) { free(*text); }

/* Declares `name` as what `write(stream, subject)` prints. */
#define CAPTURE(name, write, subject)                                                                          \
    __attribute__((cleanup(free_text))) char *(name) = NULL;                                                   \
    do {                                                                                                       \
        size_t length;                                                                                         \
        FILE *stream = open_memstream(&(name), &length);                                                       \
        write(stream, subject);                                                                                \
        assert_int_equal(fclose(stream), 0);                                                                   \
    } while (0)

#define PICTURE(name, draw, chart)                                                                             \
    CAPTURE(name, draw, chart);                                                                                \
    assert_sound(name)

static inline size_t occurrences(const char *text, const char *part) {
    size_t count = 0, length = strlen(part);
    for (; *text; text++) count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}

/* The number that follows the first `prefix`. */
static inline double number_after(const char *text, const char *prefix) {
    const char *found = strstr(text, prefix);
    return found ? strtod(found + strlen(prefix), NULL) : NAN;
}

/* The start of the first element that holds `part`. */
static inline const char *element_with(const char *svg, const char *part) {
    const char *found = strstr(svg, part);
    if (!found) fail_msg("no %s", part);
    while (found && *found != '<') found--;
    return found ? found : "";
}

/* Reads up to `most` points of a path element. */
static inline size_t path_points(const char *path, ohp_xy *points, size_t most) {
    size_t count = 0;
    for (char *cursor = (char *)path + strlen("<path d=\""); count < most && strchr("ML", *cursor); count++) {
        points[count].x = strtod(cursor + 1, &cursor);
        points[count].y = strtod(cursor, &cursor);
    }
    return count;
}

#define assert_point(point, at_x, at_y)                                                                        \
    do {                                                                                                       \
        assert_near((point).x, at_x, 0.11);                                                                    \
        assert_near((point).y, at_y, 0.11);                                                                    \
    } while (0)

static inline void assert_sound(const char *svg) {
    assert_int_equal(occurrences(svg, "<svg xmlns="), 1);
    assert_int_equal(occurrences(svg, " role=\"img\""), 1);
    assert_int_equal(occurrences(svg, "<title>"), 1);
    assert_int_equal(occurrences(svg, "<"), occurrences(svg, ">"));
    assert_int_equal(occurrences(svg, "<"), 2 * occurrences(svg, "</") + occurrences(svg, "/>"));
    const char *const banned[] = {"nan", "inf", " id=", "style", "class=", "width=\"-", "height=\"-"};
    for (size_t i = 0; i < OHP_COUNT(banned); i++) assert_int_equal(occurrences(svg, banned[i]), 0);
    assert_in_range(number_after(svg, " width=\""), 180, 2000);
    assert_in_range(number_after(svg, " height=\""), 180, 1000);
}
