/* Float elementwise operators against MPFR, honest kernels and faulty ones. */
#include <mpfr.h>

#include "vectors/tests/pairs.h"

#define FLOATS "f32 f16 bf16"
#define ALL "add sub mul div min max squared_diff power prelu pixelwise_mul bias_add"

static double by_mpfr(const Pair *p) {
    static const struct {
        const char *name;
        int (*apply)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    } rows[] = {{"add", mpfr_add},   {"bias_add", mpfr_add},     {"sub", mpfr_sub},
                {"mul", mpfr_mul},   {"div", mpfr_div},          {"power", mpfr_pow},
                {"prelu", mpfr_mul}, {"squared_diff", mpfr_sub}, {"pixelwise_mul", mpfr_mul}};
    MPFR_DECL_INIT(x, 128);
    MPFR_DECL_INIT(y, 128);
    mpfr_set_d(x, p->x, MPFR_RNDN);
    mpfr_set_d(y, is_op(p, "prelu") && p->x > 0 ? 1 : p->y, MPFR_RNDN);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (is_op(p, rows[i].name)) {
            rows[i].apply(x, x, y, MPFR_RNDN);
        }
    }
    if (is_op(p, "squared_diff")) {
        mpfr_sqr(x, x, MPFR_RNDN);
    }
    mpfr_mul_d(x, x, p->params->scale, MPFR_RNDN);
    return mpfr_get_d(x, MPFR_RNDN);
}

static float in_binary32(const Pair *p, float x, float y) {
    if (is_op(p, "min") || is_op(p, "max")) {
        return isnan(x) || isnan(y) ? NAN : is_op(p, "min") ? fminf(x, y) : fmaxf(x, y);
    }
    if (is_op(p, "add") || is_op(p, "bias_add")) {
        return x + y;
    }
    if (is_op(p, "sub") || is_op(p, "squared_diff")) {
        return (x - y) * (is_op(p, "sub") ? 1 : x - y);
    }
    if (is_op(p, "div") || is_op(p, "power")) {
        return is_op(p, "div") ? x / y : powf(x, y);
    }
    return is_op(p, "prelu") && x > 0 ? x : x * y * p->params->scale;
}

static double plain(const Pair *p) {
    return in_binary32(p, (float)p->x, (float)p->y);
}

static float flushed(const Pair *p, double value) {
    const bool tiny = fabs(value) < assay_format_of(p->problem->out.type)->min_normal;
    return (float)(tiny ? copysign(0, value) : value);
}

static double flushing(const Pair *p) {
    return flushed(p, in_binary32(p, flushed(p, p->x), flushed(p, p->y)));
}

static double in_binary16(const Pair *p) {
    const bool squares = is_op(p, "squared_diff");
    const double first = assay_round_to(ASSAY_F16, squares ? p->x - p->y : p->x * p->y);
    return first * (squares ? first : assay_round_to(ASSAY_F16, p->params->scale));
}

static double by_any_reciprocal(const Pair *p) {
    return (float)p->x * (1 / (float)p->y);
}

static double by_normal_reciprocal(const Pair *p) {
    return isnormal(1 / (float)p->y) ? by_any_reciprocal(p) : plain(p);
}

static double by_coarse_reciprocal(const Pair *p) {
    return (float)(p->x / p->y * (1 + 0x1p-21));
}

static double by_logarithm(const Pair *p) {
    return expf((float)p->y * logf((float)p->x));
}

static double by_guarded_logarithm(const Pair *p) {
    return p->x > 0 ? by_logarithm(p) : plain(p);
}

static double coarse_power(const Pair *p) {
    return (float)(pow(p->x, p->y) * (1 + 0x1p-18));
}

static double scaling_first(const Pair *p) {
    return flushed(p, (float)p->x * p->params->scale) * (float)p->y;
}

static double dividing_by_the_scale(const Pair *p) {
    const float product = (float)p->x * (float)p->y;
    return p->params->scale == 1.0F / 255 ? product / 255 : product * p->params->scale;
}

static double shifting_by_eight(const Pair *p) {
    return p->params->scale == 1.0F / 255 ? p->x * p->y / 256 : plain(p);
}

static double swapped(const Pair *p) {
    return in_binary32(p, (float)p->y, (float)p->x);
}

static double dropping_nan(const Pair *p) {
    return is_op(p, "min") ? fmin(p->x, p->y) : fmax(p->x, p->y);
}

static double expanded_square(const Pair *p) {
    const float x = (float)p->x;
    const float y = (float)p->y;
    return fabsf(x) < 2 && fabsf(y) < 2 ? x * x - 2 * x * y + y * y : plain(p);
}

static double greater_branch(const Pair *p) {
    return p->x > 0 ? p->x : fmax(p->x, plain(p));
}

static double sum_of_branches(const Pair *p) {
    return fmaxf((float)p->x, 0) + (float)p->y * fminf((float)p->x, 0);
}

TEST(the_expected_values_are_those_of_mpfr) {
    run_trial(&(Trial){"add sub mul div squared_diff power prelu pixelwise_mul bias_add", FLOATS,
                       "expected", by_mpfr},
              true);
}

TEST(honest_kernels_pass) {
    static const Trial trials[] = {
        {ALL, FLOATS, "strict", plain},
        {ALL, FLOATS, "core", flushing},
        {"squared_diff", "f16", "core accumulator=f16", in_binary16},
        {"pixelwise_mul", "f16", "core accumulator=f16", in_binary16},
        {"div", FLOATS, "core", by_normal_reciprocal},
        {"power", FLOATS, "core", by_guarded_logarithm},
        {"pixelwise_mul", "f32 bf16", "core", scaling_first},
        {"pixelwise_mul", FLOATS, "strict", dividing_by_the_scale},
        {"min max", FLOATS, "core", dropping_nan},
        {"prelu", FLOATS, "core", sum_of_branches},
    };
    RUN_TRIALS(trials, true)
}

TEST(faulty_kernels_fail) {
    static const Trial trials[] = {
        {ALL, FLOATS, "strict", flushing},
        {"sub div power prelu", FLOATS, "core", swapped},
        {"squared_diff", "f16", "core", in_binary16},
        {"squared_diff", "f32", "core", expanded_square},
        {"div", "f32", "strict", by_normal_reciprocal},
        {"div", "f32", "core", by_any_reciprocal},
        {"div", "f32", "core", by_coarse_reciprocal},
        {"power", FLOATS, "core", by_logarithm},
        {"power", "f32", "strict", by_guarded_logarithm},
        {"power", "f32", "core", coarse_power},
        {"pixelwise_mul", FLOATS, "core", shifting_by_eight},
        {"min max", FLOATS, "strict", dropping_nan},
        {"prelu", FLOATS, "core", greater_branch},
    };
    RUN_TRIALS(trials, false)
}

TEST(shapes_and_parameters_are_checked) {
    assert_refused("sub f32 x=2x3 y=2", "do not broadcast");
    assert_refused("div qu8 x=2 y=2", "has no signature qu8");
    assert_refused("bias_add f32 x=2x3 bias=1", "x has 3 channels, so bias has the shape 3, not 1");
    assert_refused("bias_add f32 x=2x3 bias=3x1", "not 3x1");
    assert_refused("bias_add f32 x=2x3x4 bias=4 block=4", "x has 8 channels");
    assert_refused("bias_add f32 x=2x4 bias=8 block=4",
                   "blocks x pixels x 4, but its shape is 2x4");
    assert_refused("bias_add f32 x=2x3x8 bias=8 block=4", "its shape is 2x3x8");
    assert_refused("bias_add f32 x=2x3x2 bias=4 block=2", "block is 4, or 0");
    assert_refused("pixelwise_mul f32 x=1 y=1 scale=-1", "scale is from 0 to 1");
    assert_refused("mul qs16 x=1 y=1 x.zero=32767 y.zero=-32768", "can overflow 32 bits");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_expected_values_are_those_of_mpfr),
        cmocka_unit_test(honest_kernels_pass),
        cmocka_unit_test(faulty_kernels_fail),
        cmocka_unit_test(shapes_and_parameters_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
