/* cmocka, and the assertions that the C tests share. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/arena.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Both expect an ohp_error called `error` in scope. */
#define assert_ok(call)                                                                                        \
    do {                                                                                                       \
        if ((call) != OHP_OK) fail_msg("%s", error.message);                                                   \
    } while (0)

#define assert_refused(call, words)                                                                            \
    do {                                                                                                       \
        assert_int_not_equal(call, OHP_OK);                                                                    \
        if (!strstr(error.message, words)) fail_msg("\"%s\" lacks \"%s\"", error.message, words);              \
    } while (0)

#define assert_near(actual, expected, tolerance)                                                               \
    do {                                                                                                       \
        double got = (actual), wanted = (expected);                                                            \
        if (!(fabs(got - wanted) <= (tolerance))) fail_msg("%.17g is not %.17g", got, wanted);                 \
    } while (0)
