/* Exact conversion between doubles and decimal digits. Everyday magnitudes take 128-bit integer arithmetic,
 * which is many times faster than strtod and printf; the rest are left to those two. */
#pragma once

#include "base/common.h"

enum { OHP_DECIMAL_SIZE = 32 };

static inline bool ohp_is_digit(char c) { return c >= '0' && c <= '9'; }

/* Reads the number that starts `text`, with `mark` as its decimal mark, and returns its end. Returns NULL if
 * there is none, or if it overflows. */
const char *ohp_decimal_read(const char *text, char mark, double *value);
/* Writes what the first of %.15g, %.16g and %.17g to read back as `value` would, and returns its end. `text`
 * has room for OHP_DECIMAL_SIZE bytes, and is not terminated. */
char *ohp_decimal_write(char *text, double value);
