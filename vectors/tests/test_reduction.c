/* The reductions against MPFR, honest kernels and faulty ones. */
#include "vectors/tests/row_kernels.h"

#include <mpfr.h>

/* The output that an element of x goes to. */
static int64_t output_of(const Case *c, int64_t index) {
    const assay_tensor *out = &c->problem.out;
    int64_t at[ASSAY_MAX_RANK] = {0};
    int64_t output = 0;
    assay_tensor_coordinates(&c->problem.in[0], index, at);
    for (int32_t axis = 0; axis < out->rank; axis++) {
        output = output * out->shape[axis] + at[axis] % out->shape[axis];
    }
    return output;
}

static bool is(const Case *c, const char *op) {
    return strcmp(c->problem.op, op) == 0;
}

static double by_mpfr(const Case *c, int64_t index) {
    MPFR_DECL_INIT(sum, 400);
    mpfr_set_zero(sum, 1);
    for (int64_t i = 0; i < assay_tensor_count(&c->problem.in[0]); i++) {
        if (output_of(c, i) == index) {
            mpfr_add_d(sum, sum, element(c, 0, i), MPFR_RNDN);
        }
    }
    mpfr_div_si(sum, sum, is(c, "reduce_mean") ? c->traits.terms : 1, MPFR_RNDN);
    return mpfr_get_d(sum, MPFR_RNDN);
}

TEST(values_are_those_of_mpfr) {
    assert_expected("reduce_sum f32 x=3x2000 axes=-1", by_mpfr);
    assert_expected("reduce_sum f32 x=3x300 axes=0", by_mpfr);
    assert_expected("reduce_sum bf16 x=3x4x5", by_mpfr);
    assert_expected("reduce_sum s32 x=4x9 axes=1 x.range=-200000000,200000000", by_mpfr);
    assert_expected("reduce_mean f32 x=2x3x4x2x3x5 axes=4,0,-4", by_mpfr);
    assert_expected("reduce_mean f16 x=7x3x9 axes=0,2", by_mpfr);
}

enum {
    FORWARD,
    BACKWARD,
    DROPS_LAST,
    STARTS_FROM_ZERO, /* in a maximum */
    NARROW,           /* a 16-bit accumulator */
    TRUNCATING
};

static double combine(const Inputs *inputs, double total, double x) {
    const bool is_float = assay_type_is_float(inputs->c->type);
    if (is(inputs->c, "reduce_max")) {
        return isnan(x) || x > total ? x : total;
    }
    if (inputs->style == NARROW) {
        return assay_round_to(is_float ? ASSAY_F16 : ASSAY_S16, total + x);
    }
    return assay_round_to(is_float ? ASSAY_F32 : ASSAY_S32, total + x);
}

static double finish(const Inputs *inputs, double total) {
    const Case *c = inputs->c;
    const float size = is(c, "reduce_mean") ? (float)c->traits.terms : 1;
    if (!assay_type_is_quantized(c->type)) {
        return size == 1 ? total : (float)total * (1 / size);
    }
    const assay_quantization *q = &c->problem.out.quantization;
    const float codes = (float)total * (c->problem.in[0].quantization.scale / (q->scale * size));
    return (double)(inputs->style == TRUNCATING ? truncf(codes) : rintf(codes)) + q->zero;
}

static void kernel(const Inputs *inputs, double *out) {
    const Case *c = inputs->c;
    const int64_t outputs = assay_tensor_count(&c->problem.out);
    for (int64_t i = 0; i < outputs; i++) {
        out[i] = is(c, "reduce_max") && inputs->style != STARTS_FROM_ZERO ? -INFINITY : 0;
    }
    for (int64_t step = 0; step < inputs->count - (inputs->style == DROPS_LAST); step++) {
        const int64_t i = inputs->style == BACKWARD ? inputs->count - 1 - step : step;
        double *total = &out[output_of(c, i)];
        *total = combine(inputs, *total, inputs->in[0][i] - assay_tensor_zero(c->problem.in, 0));
    }
    for (int64_t i = 0; i < outputs; i++) {
        out[i] = finish(inputs, out[i]);
    }
}

TEST(honest_kernels_pass) {
    static const char *const ops[] = {"reduce_sum", "reduce_mean", "reduce_max"};
    for (size_t i = 0; i < G_N_ELEMENTS(ops); i++) {
        const char *signatures = assay_operator_named(ops[i])->signatures;
        assert_passes(ops[i], signatures, "core", kernel, FORWARD);
        assert_passes(ops[i], signatures, "strict rounding=fp32", kernel, BACKWARD);
    }
    assert_passes("reduce_sum", "f16", "core accumulator=f16", kernel, NARROW);
}

TEST(faulty_kernels_fail) {
    static const char *const types[] = {"f32", "f16", "bf16", "qu8", "qs8"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        const int32_t last = types[i][0] == 'q' ? TRUNCATING : NARROW;
        assert_caught("reduce_max", types[i], kernel, DROPS_LAST, STARTS_FROM_ZERO);
        assert_caught("reduce_sum", types[i], kernel, DROPS_LAST, DROPS_LAST);
        assert_caught("reduce_sum", types[i], kernel, NARROW, last);
        assert_caught("reduce_mean", types[i], kernel, DROPS_LAST, DROPS_LAST);
        assert_caught("reduce_mean", types[i], kernel, NARROW, last);
    }
    assert_caught("reduce_sum", "s32", kernel, NARROW, NARROW);
    assert_caught("reduce_max", "s32", kernel, DROPS_LAST, STARTS_FROM_ZERO);
}

static void assert_reduces(const char *keys, const char *shape, uint32_t needs) {
    g_autoptr(Case) c = loaded_case("%s", keys);
    assert_string_equal(shape_text(&c->problem.out).text, shape);
    assert_int_equal(c->traits.needs, needs);
    assert_int_equal(c->traits.terms * assay_tensor_count(&c->problem.out),
                     assay_tensor_count(&c->problem.in[0]));
}

TEST(axes_give_the_shape_and_the_capabilities) {
    assert_reduces("reduce_sum f32 x=5", "1", 0);
    assert_reduces("reduce_sum f32 x=2x3x4", "1x1x1", ASSAY_CAN_OUTER_AXIS);
    assert_reduces("reduce_sum f32 x=2x3x4 axes=-1", "2x3x1", 0);
    assert_reduces("reduce_sum f32 x=2x3x4 axes=2,-3", "1x3x1", ASSAY_CAN_OUTER_AXIS);
    assert_reduces("reduce_max qu8 x=2x3 axes=1 out.scale=2", "2x1", ASSAY_CAN_RESCALE);
    assert_reduces("reduce_mean qu8 x=2x3 axes=1 out.scale=2", "2x1", 0);
    assert_reduces("reduce_sum qu8 x=2x3 axes=1 out.scale=512", "2x1", ASSAY_CAN_WIDE_SCALE);
    assert_refused("reduce_sum f32 x=2x3 axes=2", "has the axes -2 to 1, not 2");
    assert_refused("reduce_max f32 x=2x3 axes=1,-1", "axis 1 is given twice");
    assert_refused("reduce_mean f32 x=2x3 axes=0,0,0,0,0,0,0", "up to 6");
    assert_refused("reduce_mean s32 x=2x3", "no signature s32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_those_of_mpfr),
        cmocka_unit_test(honest_kernels_pass),
        cmocka_unit_test(faulty_kernels_fail),
        cmocka_unit_test(axes_give_the_shape_and_the_capabilities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
