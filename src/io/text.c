#include "io/text.h"

#include <ctype.h>
#include <string.h>

#include "io/csv/cursor.h"
#include "io/decimal.h"

ohp_digits ohp_shortest(double value) {
    ohp_digits digits;
    _Static_assert(sizeof digits.text >= OHP_DECIMAL_SIZE, "room for any double");
    *ohp_decimal_write(digits.text, value) = '\0';
    return digits;
}

bool ohp_parse_number(const char *text, double *value) {
    const char *end = ohp_decimal_read(text, '.', value);
    return end && !*end;
}

void ohp_write_field(FILE *stream, const char *text) {
    double number = 0;
    bool formula = *text && strchr("=+-@\t\r", *text) && !ohp_parse_number(text, &number);
    if (!formula && !ohp_comment(text) && !strpbrk(text, ",;\t\"\r\n")) {
        fputs(text, stream);
        return;
    }
    fputs(formula ? "\"'" : "\"", stream);
    for (; *text; text++) {
        if (*text == '"') fputc('"', stream);
        fputc(*text, stream);
    }
    fputc('"', stream);
}

/* Levenshtein distance, ignoring case, over the first LONGEST characters. */
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    size_t row[LONGEST + 1], rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    for (size_t j = 0; j <= LONGEST; j++) row[j] = j;
    for (size_t i = 0; i < rows; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < columns; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            row[j + 1] = ohp_min(replaced, ohp_min(row[j], row[j + 1]) + 1);
        }
    }
    return row[columns];
}

void ohp_suggest(ohp_suggestion *suggestion, const char *candidate) {
    /* A part of a name, such as "radius", is as good a lead as one slip of the finger. */
    bool part = strlen(suggestion->typed) > 2 && strcasestr(candidate, suggestion->typed);
    size_t distance = ohp_min(edit_distance(suggestion->typed, candidate), part ? 1 : SIZE_MAX);
    if (suggestion->nearest && distance >= suggestion->distance) return;
    suggestion->nearest = candidate;
    suggestion->distance = distance;
}

bool ohp_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
