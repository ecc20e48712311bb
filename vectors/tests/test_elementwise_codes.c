/* Quantized elementwise operators against honest kernels and faulty ones. */
#include <mpfr.h>

#include "vectors/tests/pairs.h"

#define CODES "qu8 qs8 qs16"
#define ALL "add sub mul min max squared_diff prelu pixelwise_mul"

/* The codes less their zero points, and the scales. */
typedef struct {
    float a;
    float b;
    float x;
    float y;
    float out;
} Terms;

static Terms terms_of(const Pair *p) {
    const assay_quantization *x = &p->problem->in[0].quantization;
    const assay_quantization *y = &p->problem->in[1].quantization;
    return (Terms){(float)(p->x - x->zero), (float)(p->y - y->zero), x->scale, y->scale,
                   p->problem->out.quantization.scale};
}

static float sigma_of(const Pair *p, Terms t) {
    return t.x * t.y * p->params->scale / t.out;
}

/* Adds the zero point to `steps`, which an explicit `round` replaces. */
static double code_of(const Pair *p, double steps) {
    if (p->params->round != ASSAY_PIXELWISE_AUTO) {
        const Terms t = terms_of(p);
        MPFR_DECL_INIT(exact, 128);
        mpfr_set_d(exact, (double)t.a * t.b, MPFR_RNDN);
        mpfr_mul_d(exact, exact, sigma_of(p, t), MPFR_RNDN);
        const bool half_up = p->params->round == ASSAY_PIXELWISE_HALF_UP;
        const bool truncates = p->params->round == ASSAY_PIXELWISE_TRUNC;
        mpfr_add_d(exact, exact, half_up ? 0.5 : 0, MPFR_RNDN);
        steps = (double)mpfr_get_si(exact, half_up ? MPFR_RNDD : truncates ? MPFR_RNDZ : MPFR_RNDN);
    }
    return steps + p->problem->out.quantization.zero;
}

static float of_reals(const Pair *p, float x, float y) {
    if (is_op(p, "add") || is_op(p, "sub")) {
        return is_op(p, "add") ? x + y : x - y;
    }
    if (is_op(p, "min") || is_op(p, "max")) {
        return is_op(p, "min") ? fminf(x, y) : fmaxf(x, y);
    }
    if (is_op(p, "squared_diff")) {
        return (x - y) * (x - y);
    }
    return is_op(p, "prelu") && x > 0 ? x : x * y * p->params->scale;
}

static float dequantized_steps(const Pair *p) {
    const Terms t = terms_of(p);
    return of_reals(p, t.a * t.x, t.b * t.y) * (1 / t.out);
}

static double dequantizing(const Pair *p) {
    return code_of(p, roundf(dequantized_steps(p)));
}

static double truncating(const Pair *p) {
    return code_of(p, truncf(dequantized_steps(p)));
}

static double slightly_biased(const Pair *p) {
    return code_of(p, floorf(dequantized_steps(p) + 0.375F));
}

static double ignoring_round(const Pair *p) {
    return (double)roundf(dequantized_steps(p)) + p->problem->out.quantization.zero;
}

/* The scheme `fp32`, as the clauses spell it out. */
static double by_multipliers(const Pair *p) {
    const Terms t = terms_of(p);
    if (is_op(p, "squared_diff")) {
        return code_of(p, rintf(of_reals(p, t.a * t.x, t.b * t.y) / t.out));
    }
    if (strstr(p->problem->op, "mul") || (is_op(p, "prelu") && t.a <= 0)) {
        return code_of(p, rintf(t.a * t.b * sigma_of(p, t)));
    }
    return code_of(p, rintf(of_reals(p, t.a * (t.x / t.out), t.b * (t.y / t.out))));
}

static double comparing_codes(const Pair *p) {
    const Terms t = terms_of(p);
    const bool takes_x = is_op(p, "min") == (p->x < p->y);
    return code_of(p, roundf((takes_x ? t.a * t.x : t.b * t.y) / t.out));
}

TEST(honest_kernels_pass) {
    static const Trial trials[] = {
        {ALL, CODES, "core", dequantizing},
        {ALL, CODES, "strict rounding=fp32", by_multipliers},
    };
    RUN_TRIALS(trials, true)
}

TEST(faulty_kernels_fail) {
    static const Trial trials[] = {
        {ALL, CODES, "core", truncating},
        {"add sub mul squared_diff", CODES, "core", slightly_biased},
        {ALL, CODES, "strict rounding=fp32_away", by_multipliers},
        {"min max", CODES, "core", comparing_codes},
        {"pixelwise_mul", CODES, "core", ignoring_round},
    };
    RUN_TRIALS(trials, false)
}

static uint32_t needs_of(const char *line) {
    g_autoptr(Case) c = loaded_case("%s", line);
    return c->problem.needs;
}

TEST(unusual_scales_need_capabilities) {
    assert_int_equal(needs_of("max qu8 x=1 y=1 x.zero=9 y.zero=9"), 0);
    assert_int_equal(needs_of("max qu8 x=1 y=1 x.zero=9 out.scale=1 out.zero=9"),
                     ASSAY_CAN_RESCALE);
    assert_int_equal(needs_of("min qu8 x=1 y=1 out.scale=2"), ASSAY_CAN_RESCALE);
    assert_int_equal(needs_of("sub qs8 x=1 y=1 y.scale=0.001 out.scale=1"), ASSAY_CAN_WIDE_SCALE);
    assert_int_equal(needs_of("prelu qs8 x=1 y=1 out.scale=512"), ASSAY_CAN_WIDE_SCALE);
    assert_int_equal(needs_of("pixelwise_mul qs16 x=1 y=1 scale=1/255"), 0);
    assert_int_equal(needs_of("pixelwise_mul u8 x=1 y=1 scale=0x1p-15"), 0);
    assert_int_equal(needs_of("pixelwise_mul u8 x=1 y=1 scale=0x1p-16"), ASSAY_CAN_WIDE_SCALE);
    assert_int_equal(needs_of("pixelwise_mul f32 x=1 y=1 scale=0.3"), ASSAY_CAN_WIDE_SCALE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(honest_kernels_pass),
        cmocka_unit_test(faulty_kernels_fail),
        cmocka_unit_test(unusual_scales_need_capabilities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
