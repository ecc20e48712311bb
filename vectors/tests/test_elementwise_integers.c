/* Integer elementwise operators against MPFR, honest kernels and faulty ones. */
#include <mpfr.h>

#include "vectors/tests/pairs.h"

#define MIXES "u8 s16 u8,u8->s16 u8,s16->s16 s16,u8->s16"
#define SIGNED_MIXES "s16 u8,s16->s16 s16,u8->s16"

/* 128 bits hold every integer result exactly. */
#define EXACT(name, value)                                                                         \
    MPFR_DECL_INIT(name, 128);                                                                     \
    mpfr_set_d(name, value, MPFR_RNDN)

static double fitted(const Pair *p, mpfr_ptr result) {
    const assay_format *format = assay_format_of(p->problem->out.type);
    EXACT(lo, rint((double)p->params->clamp[0]));
    EXACT(hi, rint((double)p->params->clamp[1]));
    mpfr_max(result, result, lo, MPFR_RNDN);
    mpfr_min(result, result, hi, MPFR_RNDN);
    if (p->params->overflow == ASSAY_SATURATE) {
        return fmin(fmax(mpfr_get_d(result, MPFR_RNDN), format->lowest), format->highest);
    }
    const double modulus = format->highest - format->lowest + 1;
    EXACT(divisor, modulus);
    mpfr_fmod(result, result, divisor, MPFR_RNDN);
    const double rest = mpfr_get_d(result, MPFR_RNDN);
    return rest + (rest < format->lowest ? modulus : rest > format->highest ? -modulus : 0);
}

static double arithmetic(const Pair *p) {
    EXACT(result, p->x);
    if (is_op(p, "mul") || is_op(p, "prelu")) {
        mpfr_mul_d(result, result, is_op(p, "prelu") && p->x > 0 ? 1 : p->y, MPFR_RNDN);
    } else {
        mpfr_add_d(result, result, is_op(p, "add") ? p->y : -p->y, MPFR_RNDN);
    }
    if (is_op(p, "squared_diff")) {
        mpfr_sqr(result, result, MPFR_RNDN);
    }
    return fitted(p, result);
}

static double fitted_double(const Pair *p, double value) {
    EXACT(result, value);
    return fitted(p, result);
}

static double selection(const Pair *p) {
    return fitted_double(p, is_op(p, "min") ? fmin(p->x, p->y) : fmax(p->x, p->y));
}

static double pixelwise(const Pair *p) {
    EXACT(result, p->x * p->y);
    if (p->params->scale == 1.0F / 255) {
        mpfr_div_ui(result, result, 255, MPFR_RNDN);
    } else {
        mpfr_mul_d(result, result, p->params->scale, MPFR_RNDN);
    }
    if (p->params->round == ASSAY_PIXELWISE_HALF_UP) {
        mpfr_add_d(result, result, 0.5, MPFR_RNDN);
        mpfr_floor(result, result);
    } else {
        mpfr_rint(result, result,
                  p->params->round == ASSAY_PIXELWISE_HALF_EVEN ? MPFR_RNDN : MPFR_RNDZ);
    }
    return fitted(p, result);
}

static double overflows(const Pair *p) {
    int32_t result;
    return is_op(p, "add_overflows")
               ? __builtin_add_overflow((int32_t)p->x, (int32_t)p->y, &result)
               : __builtin_mul_overflow((int32_t)p->x, (int32_t)p->y, &result);
}

static double with_length(const Pair *p, double length) {
    const bool l1 = p->params->norm == ASSAY_MAGNITUDE_L1;
    return fitted_double(p, l1 ? fabs(p->x) + fabs(p->y) : length);
}

static double magnitude(const Pair *p) {
    EXACT(x, p->x);
    EXACT(y, p->y);
    mpfr_hypot(x, x, y, MPFR_RNDN);
    mpfr_round(x, x);
    return with_length(p, mpfr_get_d(x, MPFR_RNDN));
}

/* `bias` is added to an unsigned angle before it is rounded down. */
static double with_angle(const Pair *p, double degrees, double bias) {
    if (p->params->range == ASSAY_PHASE_UNSIGNED) {
        return floor(degrees + (degrees < 0 ? 180 : 0) + bias);
    }
    return (double)(lround((degrees + (degrees < 0 ? 360 : 0)) / 360 * 256) % 256);
}

static double phase(const Pair *p) {
    EXACT(x, p->x);
    EXACT(y, p->y);
    mpfr_atan2(y, y, x, MPFR_RNDN);
    mpfr_const_pi(x, MPFR_RNDN);
    mpfr_div(y, y, x, MPFR_RNDN);
    mpfr_mul_ui(y, y, 180, MPFR_RNDN);
    return with_angle(p, mpfr_get_d(y, MPFR_RNDN), 0);
}

static float root_in_binary32(const Pair *p) {
    return sqrtf((float)p->x * (float)p->x + (float)p->y * (float)p->y);
}

static double magnitude_in_binary32(const Pair *p) {
    return with_length(p, floor(root_in_binary32(p) + 0.5));
}

static double truncated_magnitude(const Pair *p) {
    return with_length(p, floorf(root_in_binary32(p)));
}

static double narrow_squares(const Pair *p) {
    const uint32_t x = (uint32_t)(int32_t)p->x;
    const uint32_t y = (uint32_t)(int32_t)p->y;
    return with_length(p, round(sqrt(x * x + y * y)));
}

static double phase_in_binary32(const Pair *p) {
    return with_angle(p, atan2f((float)p->y, (float)p->x) / (float)G_PI * 180, 0);
}

static double by_polynomial(const Pair *p, double linear, double square) {
    const double larger = fmax(fabs(p->x), fabs(p->y));
    const double u = larger == 0 ? 0 : fmin(fabs(p->x), fabs(p->y)) / larger;
    const double octant = 45 * u + u * (1 - u) * (linear + square * u) * 180 / G_PI;
    const double quadrant = fabs(p->y) > fabs(p->x) ? 90 - octant : octant;
    return with_angle(p, copysign(p->x < 0 ? 180 - quadrant : quadrant, p->y), 0.5);
}

static double cubic_phase(const Pair *p) {
    return by_polynomial(p, 0.2447, 0.0663);
}

static double quadratic_phase(const Pair *p) {
    return by_polynomial(p, 0.273, 0);
}

static double saturated_turn(const Pair *p) {
    const double step = phase(p);
    return p->params->range == ASSAY_PHASE_SIGNED && step == 0 && p->y < 0 ? 255 : step;
}

static double other_overflow(const Pair *p) {
    assay_elementwise_params params = *p->params;
    params.overflow = !params.overflow;
    return arithmetic(&(Pair){p->problem, &params, p->x, p->y});
}

static double product_in_double(const Pair *p) {
    return fitted_double(p, p->x * p->y);
}

static double selection_in_binary32(const Pair *p) {
    return selection(&(Pair){p->problem, p->params, (float)p->x, (float)p->y});
}

static double inexact_255(const Pair *p) {
    const bool truncates = p->params->round == ASSAY_PIXELWISE_TRUNC;
    return truncates ? fitted_double(p, trunc(p->x * p->y * p->params->scale)) : pixelwise(p);
}

static double arithmetic_shift(const Pair *p) {
    const bool shifts = p->params->round == ASSAY_PIXELWISE_TRUNC && p->params->scale != 1.0F / 255;
    return shifts ? fitted_double(p, floor(p->x * p->y * p->params->scale)) : pixelwise(p);
}

static double always_half_up(const Pair *p) {
    assay_elementwise_params params = *p->params;
    params.round = MIN(params.round, ASSAY_PIXELWISE_HALF_UP);
    return pixelwise(&(Pair){p->problem, &params, p->x, p->y});
}

static double missing_the_lowest_pair(const Pair *p) {
    return p->x == INT32_MIN && p->y == (is_op(p, "add_overflows") ? INT32_MIN : -1) ? 0
                                                                                     : overflows(p);
}

TEST(the_expected_values_are_those_of_mpfr) {
    static const Trial trials[] = {
        {"add sub mul", MIXES " s32", "expected", arithmetic},
        {"squared_diff prelu", "u8 s16 s32", "expected", arithmetic},
        {"min max", "u8 s8 s16 s32", "expected", selection},
        {"pixelwise_mul", MIXES, "expected", pixelwise},
        {"add_overflows mul_overflows", NULL, "expected", overflows},
        {"magnitude", NULL, "expected", magnitude},
        {"phase", NULL, "expected", phase},
    };
    RUN_TRIALS(trials, true)
}

TEST(honest_kernels_pass) {
    static const Trial trials[] = {
        {"magnitude", NULL, "core", magnitude_in_binary32},
        {"phase", NULL, "strict", phase_in_binary32},
        {"phase", NULL, "core", cubic_phase},
    };
    RUN_TRIALS(trials, true)
}

TEST(faulty_kernels_fail) {
    static const Trial trials[] = {
        {"add sub mul squared_diff", "u8 s16 s32", "core", other_overflow},
        {"mul", "s32", "core", product_in_double},
        {"min max", "s32", "core", selection_in_binary32},
        {"pixelwise_mul", "s16", "core", inexact_255},
        {"pixelwise_mul", SIGNED_MIXES, "core", arithmetic_shift},
        {"pixelwise_mul", MIXES, "core", always_half_up},
        {"add_overflows mul_overflows", NULL, "core", missing_the_lowest_pair},
        {"magnitude", NULL, "core", truncated_magnitude},
        {"magnitude", "s32", "core", narrow_squares},
        {"magnitude", NULL, "strict", magnitude_in_binary32},
        {"phase", NULL, "strict", cubic_phase},
        {"phase", NULL, "core", quadratic_phase},
        {"phase", NULL, "core", saturated_turn},
    };
    RUN_TRIALS(trials, false)
}

TEST(a_clamp_comes_before_wrapping_and_each_cites_its_clause) {
    const char *line =
        "add u8 x=3 x.values=0,100,250 y=1 y.values=100 clamp=102.5,300 overflow=wrap";
    const double values[] = {102, 200, 44};
    const char *const cited[] = {"ELT-6", "ELT-5", "ELT-5"};
    for (int64_t i = 0; i < 3; i++) {
        assert_same(interval_at(line, "core", i).expected, values[i]);
        assert_string_equal(interval_at(line, "core", i).clause, cited[i]);
    }
}

TEST(the_smallest_scales_give_zero) {
    const char *const lines[] = {
        "pixelwise_mul s16 x=1 y=1 data=lowest scale=0 round=half_up",
        "pixelwise_mul s16 x=1 x.values=-32768 y=1 y.values=32767 scale=1e-40 round=half_up"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        assert_same(interval_at(lines[i], "core", 0).expected, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_expected_values_are_those_of_mpfr),
        cmocka_unit_test(honest_kernels_pass),
        cmocka_unit_test(faulty_kernels_fail),
        cmocka_unit_test(a_clamp_comes_before_wrapping_and_each_cites_its_clause),
        cmocka_unit_test(the_smallest_scales_give_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
