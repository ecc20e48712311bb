/* The conversions against MPFR, on every 8- and 16-bit input. */
#include "reference/tests/unary.h"

static double x[MOST_VALUES];

static void set_out(assay_problem *problem, int32_t type, float scale, int32_t zero) {
    problem->out.type = type;
    problem->out.quantization = (assay_quantization){.scale = scale, .zero = zero};
}

static double saturate(int32_t type, double value) {
    return fmin(fmax(value, assay_format_of(type)->lowest), assay_format_of(type)->highest);
}

static bool is_only(const assay_interval *interval, double value) {
    return same_value(interval->expected, value) && same_value(interval->lo, value) &&
           same_value(interval->hi, value);
}

/* Rounds in place to an integer, with the tie rule of a scheme. */
static double nearest_integer(int32_t scheme, mpfr_ptr value) {
    if (scheme == ASSAY_ROUND_RNDNU) {
        mpfr_add_d(value, value, 0.5, MPFR_RNDD);
        mpfr_floor(value, value);
    } else if (scheme == ASSAY_ROUND_FP32 || scheme == ASSAY_ROUND_FP32_ZERO_FIRST) {
        mpfr_roundeven(value, value);
    } else {
        mpfr_round(value, value);
    }
    return mpfr_get_d(value, MPFR_RNDN);
}

static void check_cast_to_float(int32_t from, const FloatType *to) {
    const int64_t count = values_of(from, x);
    assay_problem problem = unary_problem("cast", NULL, from, x, count);
    problem.out.type = to->type;
    const assay_interval *core = unary_intervals(&problem, CORE);
    const assay_interval *strict = unary_intervals(&problem, STRICT(0));
    MPFR_DECL_INIT(value, PRECISION);
    for (int64_t i = 0; i < count; i++) {
        mpfr_set_d(value, x[i], MPFR_RNDN);
        const double once = nearest_float(to, value);
        mpfr_set_d(value, nearest_float(&float_types[0], value), MPFR_RNDN);
        const double twice = nearest_float(to, value);
        const bool right = isnan(once)
                               ? strict[i].rule == ASSAY_RULE_NAN
                               : strict[i].expected == once && strict[i].lo == fmin(once, twice) &&
                                     strict[i].hi == fmax(once, twice);
        const bool ordinary = isfinite(x[i]) && fabs(x[i]) >= 0x1p-14 && once == twice;
        require(right && assay_interval_accepts(&core[i], once) &&
                    (!ordinary || is_only(&core[i], once)),
                "%a to type %d is %a, not %a", x[i], to->type, once, strict[i].expected);
    }
}

/* The low bytes of an integer, read as a type. */
static double low_bits(int32_t type, int64_t whole) {
    const int32_t spare = 64 - 8 * assay_type_size(type);
    const uint64_t bits = (uint64_t)whole << spare;
    return type == ASSAY_U8 ? (double)(bits >> spare) : ldexp((double)(int64_t)bits, -spare);
}

static void check_cast_to_integer(int32_t from, int32_t to, int32_t overflow) {
    const int64_t count = values_of(from, x);
    const assay_conversion_params params = {.overflow = overflow};
    assay_problem problem = unary_problem("cast", &params, from, x, count);
    problem.out.type = to;
    const assay_interval *core = unary_intervals(&problem, CORE);
    const assay_interval *strict = unary_intervals(&problem, STRICT(0));
    MPFR_DECL_INIT(value, PRECISION);
    for (int64_t i = 0; i < count; i++) {
        mpfr_set_d(value, x[i], MPFR_RNDN);
        const int64_t whole = mpfr_get_sj(value, MPFR_RNDZ); /* it saturates, and takes NaN to 0 */
        const bool wraps = overflow == ASSAY_WRAP;
        const bool is_free = wraps && !mpfr_fits_sint_p(value, MPFR_RNDZ);
        const double y = wraps ? low_bits(to, whole) : saturate(to, (double)whole);
        require((is_free ? strict[i].rule == ASSAY_RULE_ANY : is_only(&strict[i], y)) &&
                    (is_free || !isfinite(x[i]) ? core[i].rule == ASSAY_RULE_ANY
                                                : is_only(&core[i], y)),
                "%a to type %d is %g, not %g", x[i], to, y, strict[i].expected);
    }
}

TEST(cast_matches_mpfr_between_all_types) {
    for (int32_t from = ASSAY_F32; from <= ASSAY_S32; from++) {
        for (int32_t to = ASSAY_F32; to <= ASSAY_S32; to++) {
            if (to != from && assay_type_is_float(to)) {
                check_cast_to_float(from, &float_types[to - ASSAY_F32]);
            } else if (to != from) {
                check_cast_to_integer(from, to, ASSAY_SATURATE);
                check_cast_to_integer(from, to, ASSAY_WRAP);
            }
        }
    }
}

static void check_quantize(int32_t from, int32_t to, int32_t scheme, float scale) {
    const int32_t zero = 37;
    const bool zero_first = scheme == ASSAY_ROUND_FP32_ZERO_FIRST;
    const int64_t count = values_of(from, x);
    assay_problem problem = unary_problem("quantize", NULL, from, x, count);
    set_out(&problem, to, scale, zero);
    const assay_interval *core = unary_intervals(&problem, CORE);
    const assay_interval *strict = unary_intervals(&problem, STRICT(scheme));
    MPFR_DECL_INIT(value, 24);
    for (int64_t i = 0; i < count; i++) {
        mpfr_set_d(value, isnan(x[i]) ? 0 : x[i], MPFR_RNDN);
        mpfr_div_d(value, value, scale, MPFR_RNDN);
        mpfr_add_si(value, value, zero_first ? zero : 0, MPFR_RNDN);
        const double code = saturate(to, nearest_integer(scheme, value) + (zero_first ? 0 : zero));
        const double real = saturate(to, x[i] / scale + zero);
        const bool tight = isfinite(x[i]) ? core[i].hi - real < 0.52 && real - core[i].lo < 0.52
                                          : core[i].rule == ASSAY_RULE_ANY;
        require(is_only(&strict[i], code) && assay_interval_accepts(&core[i], code) && tight,
                "%a by %s is %g, not %g", x[i], assay_rounding_name(scheme), code,
                strict[i].expected);
    }
}

TEST(quantize_matches_mpfr_in_each_scheme) {
    for (int32_t from = ASSAY_F32; from <= ASSAY_BF16; from++) {
        for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
            check_quantize(from, ASSAY_QU8 + scheme % 3, scheme, 0.25F);
            check_quantize(from, ASSAY_QU8 + (scheme + 1) % 3, scheme, 0.2F);
        }
    }
}

TEST(dequantize_matches_mpfr_with_a_scale_for_each_channel) {
    static float scales[MOST_VALUES];
    static int32_t zeros[MOST_VALUES];
    uint64_t seed = 5;
    for (size_t i = 0; i < MOST_VALUES; i++) {
        scales[i] = ldexpf((float)(next_random(&seed) % 0xffffff + 1), -20 - (int)(i % 24));
        zeros[i] = (int32_t)(i % 128);
    }
    MPFR_DECL_INIT(value, PRECISION);
    for (int32_t pair = 0; pair < 9; pair++) {
        const FloatType *to = &float_types[pair % 3];
        const int64_t count = values_of(ASSAY_QU8 + pair / 3, x);
        assay_problem problem = unary_problem("dequantize", NULL, ASSAY_QU8 + pair / 3, x, count);
        problem.in[0].quantization = (assay_quantization){1, 0, scales, zeros, 0};
        problem.out.type = to->type;
        const assay_interval *core = unary_intervals(&problem, CORE);
        const assay_interval *strict = unary_intervals(&problem, STRICT(0));
        for (int64_t i = 0; i < count; i++) {
            mpfr_set_d(value, x[i] - zeros[i], MPFR_RNDN);
            mpfr_mul_d(value, value, scales[i], MPFR_RNDN);
            assert_same(strict[i].expected, nearest_float(to, value));
            mpfr_set_d(value, nearest_float(&float_types[0], value), MPFR_RNDN);
            assert_true(assay_interval_accepts(&strict[i], nearest_float(to, value)));
            assert_true(core[i].lo <= strict[i].lo && strict[i].hi <= core[i].hi);
        }
    }
}

/* The scale form for an exact product. Only `double` rounds it in two steps. */
static double scaled(int32_t scheme, double centered, const assay_conversion_params *params) {
    MPFR_DECL_INIT(value, PRECISION);
    mpfr_set_d(value, centered, MPFR_RNDN);
    mpfr_mul_d(value, value, ldexp(params->multiplier, -31), MPFR_RNDN);
    if (scheme == ASSAY_ROUND_DOUBLE) {
        nearest_integer(ASSAY_ROUND_RNDNU, value);
    }
    mpfr_div_2si(value, value, params->shift, MPFR_RNDN);
    return nearest_integer(scheme, value);
}

static void check_requantize(int32_t from, int32_t to, int32_t scheme, bool fixed) {
    /* 5/32, which makes ties, and is exact as a ratio of scales. */
    const assay_conversion_params params = {.multiplier = 5 << 28, .shift = 2};
    const int32_t zero = from == ASSAY_S32 ? 0 : 21;
    const int64_t count = values_of(from, x);
    assay_problem problem = unary_problem("requantize", fixed ? &params : NULL, from, x, count);
    problem.in[0].quantization = (assay_quantization){.scale = fixed ? 1 : 5, .zero = zero};
    set_out(&problem, to, fixed ? 1 : 32, 9);
    const assay_interval *core = unary_intervals(&problem, CORE);
    const assay_interval *strict = unary_intervals(&problem, STRICT(scheme));
    for (int64_t i = 0; i < count; i++) {
        const double code = saturate(to, scaled(scheme, x[i] - zero, &params) + 9);
        require(is_only(&strict[i], code) && assay_interval_accepts(&core[i], code),
                "%g by %s is %g, not %g", x[i], assay_rounding_name(scheme), code,
                strict[i].expected);
    }
}

TEST(requantize_matches_mpfr) {
    static const int32_t schemes[] = {ASSAY_ROUND_PRECISE, ASSAY_ROUND_DOUBLE, ASSAY_ROUND_RNDNU,
                                      ASSAY_ROUND_FP32};
    for (int32_t from = ASSAY_S32; from <= ASSAY_QS16; from++) {
        for (int32_t turn = 0; turn < 12; turn++) {
            check_requantize(from, ASSAY_QU8 + turn % 3, schemes[turn % 4],
                             from == ASSAY_S32 || turn >= 6);
        }
    }
}

TEST(requantize_refuses_a_bad_multiplier) {
    static const struct {
        assay_conversion_params params;
        float scales[2];
        const char *message;
    } bad[] = {
        {{.shift = 3}, {1, 1}, "needs a multiplier"},
        {{.multiplier = 5}, {1, 1}, "from 2^30 to 2^31 - 1, not 5"},
        {{.multiplier = 1 << 30}, {2, 1}, "give one or the other"},
        {{.multiplier = 1 << 30}, {1, 2}, "give one or the other"},
    };
    for (size_t i = 0; i < ASSAY_COUNT_OF(bad); i++) {
        assay_problem problem = unary_problem("requantize", &bad[i].params, ASSAY_QU8, x, 1);
        problem.in[0].quantization.scale = bad[i].scales[0];
        set_out(&problem, ASSAY_QU8, bad[i].scales[1], 0);
        assay_error error;
        assert_false(assay_problem_complete(&problem, &error));
        assert_contains(error.message, bad[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cast_matches_mpfr_between_all_types),
        cmocka_unit_test(quantize_matches_mpfr_in_each_scheme),
        cmocka_unit_test(dequantize_matches_mpfr_with_a_scale_for_each_channel),
        cmocka_unit_test(requantize_matches_mpfr),
        cmocka_unit_test(requantize_refuses_a_bad_multiplier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
