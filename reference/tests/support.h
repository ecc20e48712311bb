/* cmocka, with the headers that it needs first. */
#ifndef REFERENCE_TESTS_SUPPORT_H
#define REFERENCE_TESTS_SUPPORT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "assay/assay.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Unlike cmocka's assertions, this tells analyzers that a failure does not return. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Equal, or both NaN. */
static inline bool same_value(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static inline void assert_same_at(double got, double expected, const char *file, int line) {
    require(same_value(got, expected), "%s:%d: got %.17g, expected %.17g", file, line, got,
            expected);
}
#define assert_same(got, expected) assert_same_at(got, expected, __FILE__, __LINE__)

static inline void assert_contains(const char *text, const char *part) {
    require(text && strstr(text, part), "'%s' is not in:\n%s", part, text ? text : "(null)");
}

/* The call must return false, and put `cause` in the assay_error named `error`. */
#define assert_fails(call, cause)                                                                  \
    do {                                                                                           \
        assert_false(call);                                                                        \
        assert_contains(error.message, cause);                                                     \
    } while (0)

/* A seeded stream for property tests. */
static inline uint64_t next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state ^ *state >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 16;
}

#endif
