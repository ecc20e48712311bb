/* softmax and log_softmax against MPFR, honest kernels and faulty ones. */
#include "vectors/tests/row_kernels.h"

#include <mpfr.h>

#define FLOATS "f32 f16 bf16"

typedef struct {
    int64_t length;
    int64_t step;
    float beta;
    bool is_log;
} Rows;

static Rows rows_of(const Case *c) {
    const assay_normalization_params *params = c->problem.params;
    const assay_tensor *x = &c->problem.in[0];
    const int32_t axis = (params->axis + x->rank) % x->rank;
    return (Rows){x->shape[axis], x->strides[axis] / assay_type_size(x->type), params->beta,
                  c->problem.op[0] == 'l'};
}

static int64_t row_start(const Rows *rows, int64_t index) {
    return index - index / rows->step % rows->length * rows->step;
}

static double by_mpfr(const Case *c, int64_t index) {
    const Rows rows = rows_of(c);
    MPFR_DECL_INIT(sum, 600);
    MPFR_DECL_INIT(term, 600);
    mpfr_set_zero(sum, 1);
    for (int64_t j = 0; j < rows.length; j++) {
        mpfr_set_d(term, element(c, 0, row_start(&rows, index) + j * rows.step), MPFR_RNDN);
        mpfr_sub_d(term, term, element(c, 0, index), MPFR_RNDN);
        mpfr_mul_d(term, term, rows.beta, MPFR_RNDN);
        mpfr_exp(term, term, MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    mpfr_ui_div(sum, 1, sum, MPFR_RNDN);
    if (rows.is_log) {
        mpfr_log(sum, sum, MPFR_RNDN);
    }
    return mpfr_get_d(sum, MPFR_RNDN);
}

TEST(values_are_those_of_mpfr) {
    assert_expected("softmax f32 x=5x19", by_mpfr);
    assert_expected("softmax f32 x=2x3x300 axis=1 beta=0.3 x.range=-200,200", by_mpfr);
    assert_expected("softmax bf16 x=7x3x2 axis=-3", by_mpfr);
    assert_expected("log_softmax f32 x=40x3 x.range=-60,60", by_mpfr);
    assert_expected("log_softmax f32 x=9x11 axis=0 beta=1.7 data=offset", by_mpfr);
}

enum {
    PLAIN,
    SCALES_FIRST, /* by beta log4(e), which cannot overflow, and then takes powers of 4 */
    STREAMING,    /* rescales its sum whenever the maximum rises */
    NO_MAXIMUM,
    MAXIMUM_FROM_ZERO,
    DROPS_LAST,
    IGNORES_BETA,
    COARSE_EXPONENTIAL,
    WRAPPING_EXPONENTIAL,
    LOG_OF_SOFTMAX
};

static float exponential(int32_t style, float d) {
    if (style == WRAPPING_EXPONENTIAL && d < -89) {
        return expf(d + 177.4F);
    }
    return style == SCALES_FIRST         ? exp2f(2 * d)
           : style == COARSE_EXPONENTIAL ? (float)assay_round_to(ASSAY_F16, expf(d))
                                         : expf(d);
}

static void float_row(const Rows *rows, int32_t style, const double *x, double *y) {
    const float beta = style == IGNORES_BETA ? 1 : rows->beta;
    const float before = style == SCALES_FIRST ? beta * (float)(M_LOG2E / 2) : 1;
    const float after = style == SCALES_FIRST ? 1 : beta;
    const int64_t end = rows->length * rows->step;
    float top = style == NO_MAXIMUM || style == MAXIMUM_FROM_ZERO ? 0 : -INFINITY;
    float sum = 0;
    for (int64_t i = 0; style != NO_MAXIMUM && i < end; i += rows->step) {
        const float t = (float)x[i] * before;
        const float higher = fmaxf(top, t);
        sum = sum * expf((top - higher) * after) + expf((t - higher) * after);
        top = higher;
    }
    if (style != STREAMING) {
        sum = 0;
        for (int64_t i = end - rows->step * (style == DROPS_LAST ? 2 : 1); i >= 0;
             i -= rows->step) {
            sum += exponential(style, ((float)x[i] * before - top) * after);
        }
    }
    for (int64_t i = 0; i < end; i += rows->step) {
        const float d = ((float)x[i] * before - top) * after;
        const float share = exponential(style, d) * (1 / sum);
        y[i] = !rows->is_log ? share
               : style == LOG_OF_SOFTMAX
                   ? logf(share)
                   : d * (style == SCALES_FIRST ? (float)(2 * M_LN2) : 1) - logf(sum);
    }
}

static void float_kernel(const Inputs *inputs, double *out) {
    const Rows rows = rows_of(inputs->c);
    for (int64_t i = 0; i < inputs->count; i++) {
        if (row_start(&rows, i) == i) {
            float_row(&rows, inputs->style, inputs->in[0] + i, out + i);
        }
    }
}

TEST(honest_float_kernels_pass) {
    for (int32_t style = PLAIN; style <= STREAMING; style++) {
        assert_passes("softmax", FLOATS, "core", float_kernel, style);
        assert_passes("log_softmax", FLOATS, "core", float_kernel, style);
    }
    assert_passes("softmax", FLOATS, "core accumulator=f16", float_kernel, PLAIN);
    assert_passes("log_softmax", FLOATS, "core accumulator=bf16", float_kernel, PLAIN);
    assert_passes("softmax", FLOATS, "strict", float_kernel, PLAIN);
    assert_passes("log_softmax", FLOATS, "strict", float_kernel, PLAIN);
}

TEST(faulty_float_kernels_fail) {
    assert_caught("softmax", "f32", float_kernel, NO_MAXIMUM, WRAPPING_EXPONENTIAL);
    assert_caught("softmax", "bf16", float_kernel, NO_MAXIMUM, IGNORES_BETA);
    assert_caught("log_softmax", "f32", float_kernel, NO_MAXIMUM, LOG_OF_SOFTMAX);
}

/* `strict` has no such term when beta is 1, so it shows what `core` would be without one. */
TEST(scaling_first_needs_the_term_in_beta_x) {
    const char *line = "softmax f32 x=20x16 data=offset";
    assert_int_equal(count_wrong(line, "core", float_kernel, SCALES_FIRST, true), 0);
    assert_true(count_wrong(line, "strict", float_kernel, SCALES_FIRST, false) > 200);
}

TEST(exponentials_are_never_excused) {
    const char *line = "softmax f32 x=3 x.values=3e38,3e38,-3e38";
    const assay_interval tied = interval_at(line, "core", 0);
    assert_true(tied.rule == ASSAY_RULE_WITHIN && tied.lo >= 0 && tied.hi < 1.00001);
    assert_true(interval_at(line, "core", 2).hi < 1e-36);
    assert_true(interval_at("softmax f32 x=2 x.values=-3e38,1 beta=2", "core", 1).lo > 0.9999);
    assert_int_equal(
        count_wrong("softmax f32 x=2 x.values=89,90", "core", float_kernel, NO_MAXIMUM, false), 2);
    assert_string_equal(interval_at("softmax f32 x=2 x.values=3e38,1 beta=2", "core", 1).clause,
                        "NUM-6");
}

enum {
    IN_FLOAT,
    FIXED_STEP,  /* exponentials in steps of 2^-19 */
    SHARED_WORD, /* a table whose step lets a whole row fit 32 bits */
    TRUNCATING,
    BYTE_TABLE
};

static void code_kernel(const Inputs *inputs, double *out) {
    const Rows rows = rows_of(inputs->c);
    const assay_quantization *q = &inputs->c->problem.out.quantization;
    const float scale = inputs->c->problem.in[0].quantization.scale * rows.beta;
    const double steps[] = {[FIXED_STEP] = 0x1p19,
                            [SHARED_WORD] = fmin(0x1p32 / (double)rows.length, 0x1p23) - 1,
                            [BYTE_TABLE] = 255};
    const double table = steps[inputs->style];
    for (int64_t first = 0; first < inputs->count; first++) {
        const int64_t end = row_start(&rows, first) == first ? first + rows.length * rows.step : 0;
        double top = -INFINITY;
        double sum = 0;
        for (int64_t i = first; i < end; i += rows.step) {
            top = fmax(top, inputs->in[0][i]);
        }
        for (int64_t i = first; i < end; i += rows.step) {
            const float e = expf((float)(inputs->in[0][i] - top) * scale);
            out[i] = table > 0 ? rint(e * table) : e;
            sum = table > 0 ? sum + out[i] : (float)(sum + out[i]);
        }
        for (int64_t i = first; i < end; i += rows.step) {
            const double codes = (float)(out[i] / sum) / q->scale;
            out[i] = floor(codes + (inputs->style == TRUNCATING ? 0 : 0.5)) + q->zero;
        }
    }
}

TEST(quantized_kernels_pass_unless_they_are_coarse) {
    assert_passes("softmax", "qu8 qs8", "strict", code_kernel, IN_FLOAT);
    assert_passes("softmax", "qu8 qs8", "core", code_kernel, SHARED_WORD);
    assert_int_equal(
        count_wrong("softmax qs8 x=200x1000 x.scale=0.2", "core", code_kernel, FIXED_STEP, true),
        0);
    assert_caught("softmax", "qu8", code_kernel, TRUNCATING, BYTE_TABLE);
}

/* Each row is a few peaks over a floor whose exponentials the table rounds to 0. */
TEST(a_table_passes_at_3000_elements_and_fails_at_30000) {
    const char *medium = "softmax qu8 x=100x3000 x.scale=0.0584 data=sparse";
    assert_int_equal(count_wrong(medium, "core", code_kernel, SHARED_WORD, true), 0);
    assert_true(count_wrong(medium, "strict", code_kernel, SHARED_WORD, false) > 0);
    const char *longest = "softmax qu8 x=8x30000 x.scale=0.06 data=sparse";
    assert_int_equal(count_wrong(longest, "core", code_kernel, IN_FLOAT, true), 0);
    assert_true(count_wrong(longest, "core", code_kernel, SHARED_WORD, false) > 0);
}

TEST(axes_and_capabilities) {
    assert_refused("softmax f32 x=2x3 axis=2", "has the axes -2 to 1, not 2");
    assert_refused("log_softmax f32 x=2x3 axis=-3", "has the axes -2 to 1, not -3");
    assert_refused("softmax f32 x=2x3 beta=0", "beta is from");
    g_autoptr(Case) usual = loaded_case("softmax qs8 x=2x3 axis=1 out.scale=1/256 out.zero=-128");
    g_autoptr(Case) other = loaded_case("softmax qs8 x=2x3 axis=0 beta=2 out.zero=0");
    assert_int_equal(usual->traits.needs, 0);
    assert_int_equal(other->traits.needs,
                     ASSAY_CAN_OUTER_AXIS | ASSAY_CAN_COEFFICIENTS | ASSAY_CAN_RESCALE);
    assert_int_equal(other->traits.terms, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_those_of_mpfr),
        cmocka_unit_test(honest_float_kernels_pass),
        cmocka_unit_test(faulty_float_kernels_fail),
        cmocka_unit_test(scaling_first_needs_the_term_in_beta_x),
        cmocka_unit_test(exponentials_are_never_excused),
        cmocka_unit_test(quantized_kernels_pass_unless_they_are_coarse),
        cmocka_unit_test(a_table_passes_at_3000_elements_and_fails_at_30000),
        cmocka_unit_test(axes_and_capabilities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
