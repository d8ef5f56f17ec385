#include "io/units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Whether the text is one of some words, which are written with a space after each. */
static bool is_among(const char *text, size_t length, const char *words,
                     int (*compare)(const char *, const char *, size_t)) {
    for (size_t own = 0; *words; words += own + 1)
        if ((own = strcspn(words, " ")) == length && compare(text, words, length) == 0) return true;
    return false;
}

static bool is_base_unit(const char *text, size_t length) {
    static const char SYMBOLS[] = "s V A S F H W J C K N T Hz Pa m g l L h eV Wh bar mol dB dBm \u03A9 \u2126 "
                                  "% \u00B0 \u00B0C \u00B0F a.u. au ",
                      NAMES[] = "second sec minute min hour day volt amp ampere ohm siemens farad watt kelvin "
                                "hertz metre meter deg degc degree celsius rad ppm rpm percent count sample "
                                "sequence utc yyyy-mm-dd hh:mm:ss ";
    bool plural = length > 3 && tolower((unsigned char)text[length - 1]) == 's';
    return is_among(text, length, SYMBOLS, strncmp) || is_among(text, length, NAMES, strncasecmp) ||
           (plural && is_among(text, length - 1, NAMES, strncasecmp));
}

/* A unit with any SI prefix and any power: "cm^2". */
static bool is_factor(const char *text, size_t length) {
    const char *power = memchr(text, '^', length);
    if (power) length = (size_t)(power - text);
    for (size_t prefix = 0; prefix < ohp_min(length, 3); prefix++)
        if ((!prefix || is_among(text, prefix, "f p n u \u00B5 \u03BC m c h k M G ", strncmp)) &&
            is_base_unit(text + prefix, length - prefix))
            return true;
    return false;
}

bool ohp_is_unit(const char *text, size_t length) {
    if (length && (*text == '(' || *text == '[')) return true;
    const char *slash = memchr(text, '/', length);
    size_t above = slash ? (size_t)(slash - text) : length;
    return is_factor(text, above) && (!slash || is_factor(slash + 1, length - above - 1));
}

size_t ohp_length_without_unit(const char *name) {
    size_t length = strlen(name);
    char last = length ? name[length - 1] : '\0';
    const char *unit = last == ']' ? strrchr(name, '[') : last == ')' ? strchr(name, '(') : strstr(name, " / ");
    if (unit) length = (size_t)(unit - name);
    while (length && isspace((unsigned char)name[length - 1])) length--;
    return length;
}

double ohp_seconds_in(const char *text) {
    static const struct {
        const char *words;
        double seconds;
    } UNITS[] = {{.words = "s sec secs second seconds Second Seconds ", .seconds = 1},
                 {.words = "ms msec millis milliseconds ", .seconds = 1e-3},
                 {.words = "us \u00B5s \u03BCs micros microseconds ", .seconds = 1e-6},
                 {.words = "ns nanoseconds ", .seconds = 1e-9},
                 {.words = "ps ", .seconds = 1e-12},
                 {.words = "min minutes ", .seconds = 60},
                 {.words = "h hr hours ", .seconds = 3600}};
    size_t end = strlen(text);
    if (end && strchr(")]", text[end - 1])) end--;
    size_t start = end;
    while (start && !strchr("([_/ ", text[start - 1])) start--;
    for (size_t i = 0; i < OHP_COUNT(UNITS); i++)
        if (is_among(text + start, end - start, UNITS[i].words, strncmp)) return UNITS[i].seconds;
    return NAN;
}
