#include "io/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 wide;

enum { MOST_DIGITS = 19, MOST_FIVES = 27 }; /* that fit in 64 bits */

#define FOUR_POWERS(first) (first), (first)*5, (first)*25, (first)*125
static const uint64_t POWERS_OF_FIVE[MOST_FIVES + 1] = {FOUR_POWERS(1ULL),
                                                        FOUR_POWERS(625ULL),
                                                        FOUR_POWERS(390625ULL),
                                                        FOUR_POWERS(244140625ULL),
                                                        FOUR_POWERS(152587890625ULL),
                                                        FOUR_POWERS(95367431640625ULL),
                                                        FOUR_POWERS(59604644775390625ULL)};

static double power_of_two(int exponent) {
    union {
        uint64_t bits;
        double value;
    } power = {.bits = (uint64_t)(1023 + exponent) << 52};
    return power.value;
}

/* The double nearest to digits x 10^exponent = digits x 5^exponent x 2^exponent, with a single rounding. */
static inline double nearest_double(uint64_t digits, int exponent) {
    uint64_t fives = POWERS_OF_FIVE[abs(exponent)];
    if ((digits | fives) >> 53 == 0)
        return (exponent < 0 ? (double)digits / (double)fives : (double)digits * (double)fives) *
               power_of_two(exponent);
    if (exponent >= 0 || digits == 0) return (double)((wide)digits * fives) * power_of_two(exponent);
    /* The quotient has 62 or 63 bits, so its last one can stand for the remainder. */
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(fives);
    wide scaled = (wide)digits << shift;
    uint64_t quotient = (uint64_t)(scaled / fives);
    return (double)(int64_t)(quotient | (quotient * fives != (uint64_t)scaled)) *
           power_of_two(exponent - shift);
}

static inline const char *read_digits(const char *at, uint64_t *digits) {
    for (uint64_t digit; (digit = (unsigned char)*at - (uint64_t)'0') < 10; at++)
        *digits = *digits * 10 + digit;
    return at;
}

static const char *read_exponent(const char *at, long *exponent) {
    if (*at != 'e' && *at != 'E') return at;
    const char *end = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!ohp_is_digit(*end)) return at;
    long size = 0;
    for (; ohp_is_digit(*end); end++) size = size < 100000000 ? size * 10 + (*end - '0') : size;
    *exponent += at[1] == '-' ? -size : size;
    return end;
}

static const char *read_slowly(const char *text, const char *end, char mark, double *value) {
    char *copy = strndup(text, (size_t)(end - text));
    if (!copy) return NULL;
    char *point = strchr(copy, mark);
    if (point) *point = '.';
    *value = strtod(copy, NULL);
    free(copy);
    return isfinite(*value) ? end : NULL;
}

const char *ohp_decimal_read(const char *text, char mark, double *value) {
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    const char *point = read_digits(first, &digits);
    const char *end = *point == mark ? read_digits(point + 1, &digits) : point;
    long exponent = end > point ? point + 1 - end : 0, count = point - first - exponent;
    if (count == 0) return NULL;
    for (; count > MOST_DIGITS && (*first == '0' || *first == mark); first++) count -= *first == '0';
    end = read_exponent(end, &exponent);
    if (count > MOST_DIGITS || labs(exponent) > MOST_FIVES) return read_slowly(text, end, mark, value);
    double size = nearest_double(digits, (int)exponent);
    *value = *text == '-' ? -size : size;
    return end;
}

/* significand x 2^twos x 10^places, rounded to the nearest integer, and to the even one in a tie. */
static uint64_t nearest_integer(uint64_t significand, int twos, int places) {
    wide scaled = (wide)significand * POWERS_OF_FIVE[places];
    int shift = -twos - places;
    return (uint64_t)((scaled + ((wide)1 << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift);
}

static char *append(char *text, const char *from, int count) { return mempcpy(text, from, (size_t)count); }

/* Lays out digits x 10^-places as %g does. */
static char *write_digits(char *text, uint64_t digits, int places) {
    for (; places > 0 && digits % 10 == 0; places--) digits /= 10;
    char buffer[] = "000000000000000000000000", *end = buffer + sizeof buffer - 1, *first = end;
    for (; digits; digits /= 10) *--first = (char)('0' + digits % 10);
    int count = (int)(end - first), exponent = count - 1 - places;
    bool scientific = exponent < -4;
    if (scientific) places = count - 1;
    if (count <= places) count = places + 1;
    text = append(text, end - count, count - places);
    if (places) text = append(append(text, ".", 1), end - places, places);
    if (!scientific) return text;
    return append(text, (char[]){'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)}, 4);
}

static char *write_slowly(char *text, double value) {
    char digits[OHP_DECIMAL_SIZE];
    for (int precision = 15;; precision++) {
        int length = snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (precision == 17 || strtod(digits, NULL) == value) return append(text, digits, length);
    }
}

char *ohp_decimal_write(char *text, double value) {
    double size = fabs(value);
    if (size != 0 && !(size > 1e-10 && size < 1e14)) return write_slowly(text, value);
    if (signbit(value)) *text++ = '-';
    if (size == 0) return append(text, "0", 1);
    int twos = 0;
    uint64_t significand = (uint64_t)(frexp(size, &twos) * 0x1p53);
    /* The decimal exponent is floor(twos x log10(2)), or one less. */
    int exponent = twos * 1233 >> 12;
    exponent -= size < nearest_double(1, exponent);
    for (int places = 14 - exponent;; places++) {
        uint64_t digits = nearest_integer(significand, twos - 53, places);
        if (places == 16 - exponent || nearest_double(digits, -places) == size)
            return write_digits(text, digits, places);
    }
}
