/* The rounding schemes against gemmlowp, against their formulas in MPFR, and against their page. */
#include <float.h>
#include <stdio.h>

#include <mpfr.h>

#include "reference/tests/gemmlowp_shim.h"
#include "reference/tests/support.h"

/* Enough for any sum of two products of an int32_t and a binary32. */
#define EXACT_BITS 400

static mpfr_t value;
static mpfr_t other;

static int make_numbers(void **state) {
    (void)state;
    mpfr_inits2(EXACT_BITS, value, other, NULL);
    return 0;
}

static int free_numbers(void **state) {
    (void)state;
    mpfr_clears(value, other, NULL);
    mpfr_free_cache();
    return 0;
}

static void fl(mpfr_t x) {
    mpfr_set_flt(x, mpfr_get_flt(x, MPFR_RNDN), MPFR_RNDN);
}

static void rne(mpfr_t x) {
    mpfr_roundeven(x, x);
}

static void rna(mpfr_t x) {
    mpfr_round(x, x);
}

static void rnu(mpfr_t x) {
    mpfr_add_d(x, x, 0.5, MPFR_RNDN);
    mpfr_floor(x, x);
}

static void set_product(mpfr_t x, double a, double b) {
    mpfr_set_d(x, a, MPFR_RNDN);
    mpfr_mul_d(x, x, b, MPFR_RNDN);
}

static bool is_binary32(int32_t scheme) {
    return scheme == ASSAY_ROUND_FP32 || scheme == ASSAY_ROUND_FP32_AWAY ||
           scheme == ASSAY_ROUND_FP32_ZERO_FIRST;
}

/* The last rounding of `value`, and the zero point. */
static double finish(int32_t scheme, int32_t zero) {
    if (scheme == ASSAY_ROUND_FP32_ZERO_FIRST) {
        mpfr_add_si(value, value, zero, MPFR_RNDN);
        fl(value);
        rne(value);
    } else {
        (scheme == ASSAY_ROUND_FP32 ? rne : scheme == ASSAY_ROUND_RNDNU ? rnu : rna)(value);
        mpfr_add_si(value, value, zero, MPFR_RNDN);
    }
    return mpfr_get_d(value, MPFR_RNDN);
}

static double scale_form(int32_t scheme, int32_t a, assay_multiplier m, int32_t zero) {
    const double sigma = ldexp(m.multiplier, -31 - m.shift);
    if (is_binary32(scheme)) {
        set_product(value, (float)a, (float)sigma);
        fl(value);
    } else if (scheme == ASSAY_ROUND_DOUBLE) {
        set_product(value, a, m.shift < 0 ? sigma : m.multiplier * 0x1p-31);
        rnu(value);
        mpfr_div_2si(value, value, m.shift < 0 ? 0 : m.shift, MPFR_RNDN);
    } else {
        set_product(value, a, sigma);
    }
    return finish(scheme, zero);
}

static double add_form(int32_t scheme, int32_t a, double ratio_a, int32_t b, double ratio_b,
                       int32_t zero) {
    if (scheme == ASSAY_ROUND_QNNPACK_ADD) {
        const int k = 21 - ilogb(fmax(fabs(ratio_a), fabs(ratio_b)));
        ratio_a = ldexp(nearbyint(ldexp(ratio_a, k)), -k);
        ratio_b = ldexp(nearbyint(ldexp(ratio_b, k)), -k);
    }
    const bool narrow = is_binary32(scheme);
    set_product(value, narrow ? (double)(float)a : (double)a, ratio_a);
    set_product(other, narrow ? (double)(float)b : (double)b, ratio_b);
    if (narrow) {
        fl(value);
        fl(other);
    }
    mpfr_add(value, value, other, MPFR_RNDN);
    if (narrow) {
        fl(value);
    }
    return finish(scheme, zero);
}

static double quantize_form(int32_t scheme, double x, float scale, int32_t zero) {
    mpfr_set_d(value, x, MPFR_RNDN);
    mpfr_div_d(value, value, scale, MPFR_RNDN);
    fl(value);
    return finish(scheme, zero);
}

static int32_t between(uint64_t *seed, int32_t lowest, int32_t highest) {
    return (int32_t)(lowest +
                     (int64_t)(next_random(seed) % (uint64_t)((int64_t)highest - lowest + 1)));
}

/* Of any length, and sometimes at an end of the range. */
static int32_t any_integer(uint64_t *seed) {
    const int32_t bits = between(seed, 0, 33);
    const int32_t most = bits < 31 ? 1 << bits : INT32_MAX;
    return bits == 33 ? INT32_MIN : bits == 32 ? INT32_MAX : between(seed, -most, most);
}

/* From 2^30, with any number of significant bits: short ones make ties. */
static int32_t any_multiplier(uint64_t *seed) {
    const int32_t zeros = between(seed, 0, 30);
    return between(seed, 1 << 30, INT32_MAX) >> zeros << zeros;
}

static float any_ratio(uint64_t *seed, int32_t lowest, int32_t highest) {
    const int32_t significand = any_multiplier(seed) >> 7;
    return ldexpf((float)significand, between(seed, lowest, highest) - 23);
}

/* Beyond 2^52 every code saturates, so the last bits do not matter. */
static bool agree(double got, double expected) {
    return got == expected || (fabs(expected) > 0x1p52 && fabs(got / expected - 1) < 0x1p-50);
}

static void check_scale(int32_t a, assay_multiplier m, int32_t zero) {
    for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        const double got = assay_round_scale(scheme, a, m, zero);
        require(agree(got, scale_form(scheme, a, m, zero)), "%s: A=%d M=%d n=%d z=%d gives %.17g",
                assay_rounding_name(scheme), a, m.multiplier, m.shift, zero, got);
    }
    /* For a negative shift, gemmlowp's callers double the accumulator first. */
    const double doubled = ldexp(a, m.shift < 0 ? -m.shift : 0);
    if (m.shift <= 31 && doubled >= INT32_MIN && doubled <= INT32_MAX) {
        assert_same(assay_round_scale(ASSAY_ROUND_DOUBLE, a, m, 0),
                    gemmlowp_scale((int32_t)doubled, m.multiplier, m.shift < 0 ? 0 : m.shift));
    }
}

static void check_add(int32_t a, float ratio_a, int32_t b, float ratio_b, int32_t zero) {
    for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        const double got = assay_round_add(scheme, a, ratio_a, b, ratio_b, zero);
        require(agree(got, add_form(scheme, a, ratio_a, b, ratio_b, zero)),
                "%s: %d * %a + %d * %a, z=%d gives %.17g", assay_rounding_name(scheme), a, ratio_a,
                b, ratio_b, zero, got);
    }
}

TEST(the_scale_form_holds_around_ties_at_every_shift) {
    static const int32_t multipliers[] = {1 << 30, (1 << 30) + 1, 3 << 29, INT32_MAX};
    for (int32_t shift = -30; shift <= 62; shift++) {
        for (size_t i = 0; i < ASSAY_COUNT_OF(multipliers); i++) {
            const assay_multiplier m = {multipliers[i], shift};
            for (int32_t quarter = -14; quarter <= 14; quarter++) {
                const double near = quarter / 4.0 / assay_multiplier_value(m);
                for (int32_t step = -1; step <= 1; step++) {
                    check_scale((int32_t)fmin(fmax(near + step, INT32_MIN), INT32_MAX), m, step);
                }
            }
        }
    }
}

TEST(the_scale_form_holds_at_random) {
    uint64_t seed = 1;
    for (int32_t turn = 0; turn < 50000; turn++) {
        const int32_t a = any_integer(&seed);
        const int32_t multiplier = any_multiplier(&seed);
        const int32_t shift = between(&seed, -4, 33);
        check_scale(a, (assay_multiplier){multiplier, shift}, between(&seed, -128, 255));
    }
}

TEST(the_add_form_holds_at_ties_and_at_random) {
    uint64_t seed = 2;
    for (int32_t turn = 0; turn < 40000; turn++) {
        const int32_t a = turn % 2 ? any_integer(&seed) : between(&seed, -255, 255);
        const int32_t b = turn % 2 ? any_integer(&seed) : between(&seed, -255, 255);
        const float ratio_a = any_ratio(&seed, -8, 2);
        const float ratio_b = any_ratio(&seed, turn % 5 ? -8 : -149, 30 * (turn % 7 == 0));
        check_add(a, ratio_a, b, turn % 3 ? ratio_b : -ratio_b, between(&seed, -128, 255));
    }
}

TEST(the_add_form_keeps_bits_that_a_double_loses) {
    check_add(1, 0.5F, -1, FLT_TRUE_MIN, 0);
    check_add(-1, 0.5F, 1, FLT_TRUE_MIN, 0);
    /* Products of 55 bits that cancel, but for a tie or an odd integer. */
    for (int32_t gap = 1; gap < 9; gap++) {
        check_add(INT32_MAX, 0x1.fffffep22F, gap - INT32_MAX, 0x1.fffffep22F, 0);
        check_add(INT32_MAX, 0x1.fffffep23F, gap - INT32_MAX, 0x1.fffffep23F, 0);
        check_add(INT32_MAX, 0x1.fffff8p20F, INT32_MAX - gap, 0x1.fffff8p-1F, 0);
    }
    for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        assert_same(assay_round_add(scheme, 5, 0, 7, 0, 3), 3);
    }
    assert_same(assay_round_add(ASSAY_ROUND_PRECISE, -1, INFINITY, 1, 1, 0), -INFINITY);
}

TEST(the_quantize_form_holds_at_ties_and_at_random) {
    uint64_t seed = 3;
    for (int32_t turn = 0; turn < 30000; turn++) {
        const float scale = any_ratio(&seed, -100, 90);
        const float tie = (float)between(&seed, -600, 600) / 2 * scale;
        const float nearby[] = {tie, nextafterf(tie, INFINITY), nextafterf(tie, -INFINITY),
                                (float)any_integer(&seed) / 1024 * scale};
        const double x = nearby[turn % 4];
        const int32_t zero = between(&seed, -128, 255);
        for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
            const double got = assay_round_quantize(scheme, x, scale, zero);
            require(got == quantize_form(scheme, x, scale, zero), "%s: %a / %a, z=%d gives %.17g",
                    assay_rounding_name(scheme), x, scale, zero, got);
        }
    }
}

TEST(a_multiplier_equals_its_binary32) {
    uint64_t seed = 4;
    for (int32_t turn = 0; turn < 10000; turn++) {
        const float scale = any_ratio(&seed, -149, 127);
        assert_true(assay_multiplier_of(scale).multiplier >= 1 << 30);
        assert_same(assay_multiplier_value(assay_multiplier_of(scale)), scale);
    }
    static const float invalid[] = {0, -1, INFINITY, NAN};
    for (size_t i = 0; i < ASSAY_COUNT_OF(invalid); i++) {
        assert_int_equal(assay_multiplier_of(invalid[i]).multiplier, 0);
    }
}

TEST(schemes_have_names_and_other_values_have_none) {
    static const char *const doubles[] = {"double", "q31", "gemmlowp", "tflite", "acl"};
    for (size_t i = 0; i < ASSAY_COUNT_OF(doubles); i++) {
        assert_int_equal(assay_rounding_named(doubles[i]), ASSAY_ROUND_DOUBLE);
    }
    assert_int_equal(assay_rounding_named("single"), ASSAY_ROUND_RNDNU);
    assert_int_equal(assay_rounding_named("nearest"), -1);
    assert_int_equal(assay_rounding_named(NULL), -1);
    for (int32_t none = -1; none <= ASSAY_ROUNDING_COUNT; none += ASSAY_ROUNDING_COUNT + 1) {
        assert_null(assay_rounding_name(none));
        assert_same(assay_round_scale(none, 1, assay_multiplier_of(1), 0), NAN);
        assert_same(assay_round_add(none, 1, 1, 1, 1, 0), NAN);
        assert_same(assay_round_quantize(none, 1, 1, 0), NAN);
    }
}

/* The page has a table for each form, known by the heading of its first column. */
static const char form_headings[] = "Aax";

static double apply_form(char heading, int32_t scheme, const float *reals, const int32_t *whole) {
    if (heading == 'A') {
        return assay_round_scale(scheme, whole[0], assay_multiplier_of(reals[1]), whole[2]);
    }
    return heading == 'a'
               ? assay_round_add(scheme, whole[0], reals[1], whole[2], reals[3], whole[4])
               : assay_round_quantize(scheme, reals[0], reals[1], whole[2]);
}

static void check_heading(const char *line) {
    for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        char cell[64];
        snprintf(cell, sizeof cell, "`%s`", assay_rounding_name(scheme));
        assert_contains(line, cell);
        line = strstr(line, cell);
    }
}

static void check_row(char heading, const char *line) {
    float reals[16] = {0};
    int32_t whole[16] = {0};
    int32_t cells = 0;
    for (const char *bar = strchr(line, '|'); bar && bar[1] == ' ' && cells < 16;
         bar = strchr(bar + 1, '|')) {
        reals[cells] = strtof(bar + 1, NULL);
        whole[cells++] = (int32_t)strtol(bar + 1, NULL, 10);
    }
    const int32_t inputs = heading == 'a' ? 5 : 3;
    require(cells == inputs + ASSAY_ROUNDING_COUNT, "%d cells in %s", cells, line);
    bool differ = false;
    for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        const double got = apply_form(heading, scheme, reals, whole);
        require(got == whole[inputs + scheme], "%s gives %g in %s", assay_rounding_name(scheme),
                got, line);
        differ = differ || got != whole[inputs];
    }
    require(differ, "all schemes agree in %s", line);
}

TEST(the_tables_of_the_page_hold) {
    char line[4096];
    const char *root = getenv("ASSAY_SOURCE");
    snprintf(line, sizeof line, "%s/spec/assay/rounding.h", root ? root : ".");
    FILE *page = fopen(line, "r");
    require(page, "cannot open %s", line);
    int32_t rows[3] = {0};
    const char *form = NULL;
    while (fgets(line, sizeof line, page)) {
        if (strncmp(line, " * |", 4) != 0) {
            form = NULL;
        } else if (form && line[4] == ' ') {
            check_row(*form, line);
            rows[form - form_headings]++;
        } else if (strstr(line, "| z |")) {
            form = strchr(form_headings, line[5]);
            assert_non_null(form);
            check_heading(line);
        }
    }
    fclose(page);
    assert_true(rows[0] > 0 && rows[1] > 0 && rows[2] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scale_form_holds_around_ties_at_every_shift),
        cmocka_unit_test(the_scale_form_holds_at_random),
        cmocka_unit_test(the_add_form_holds_at_ties_and_at_random),
        cmocka_unit_test(the_add_form_keeps_bits_that_a_double_loses),
        cmocka_unit_test(the_quantize_form_holds_at_ties_and_at_random),
        cmocka_unit_test(a_multiplier_equals_its_binary32),
        cmocka_unit_test(schemes_have_names_and_other_values_have_none),
        cmocka_unit_test(the_tables_of_the_page_hold),
    };
    return cmocka_run_group_tests(tests, make_numbers, free_numbers);
}
