/* lrn against MPFR, honest kernels and faulty ones. */
#include "vectors/tests/row_kernels.h"

#include <mpfr.h>

#define MOST_CELLS 121

typedef assay_normalization_params Params;

/* Lists the indices of the cells of a window that lie inside x, and returns how many there are. */
static int32_t list_cells(const Case *c, int64_t index, int64_t *cells) {
    const Params *params = c->problem.params;
    const int64_t *shape = c->problem.in[0].shape;
    const int32_t half = params->size / 2;
    const int32_t rows = params->region == ASSAY_LRN_IN_MAP_2D ? half : 0;
    const int32_t axis = params->region == ASSAY_LRN_CROSS_MAP ? 3 : 2;
    int64_t at[ASSAY_MAX_RANK] = {0};
    assay_tensor_coordinates(&c->problem.in[0], index, at);
    int32_t count = 0;
    for (int64_t v = MAX(-rows, -at[1]); v <= rows && at[1] + v < shape[1]; v++) {
        for (int64_t u = MAX(-half, -at[axis]); u <= half && at[axis] + u < shape[axis]; u++) {
            assert_true(count < MOST_CELLS);
            cells[count++] = index + v * shape[2] * shape[3] + u * (axis == 3 ? 1 : shape[3]);
        }
    }
    return count;
}

static int32_t divisor(const Params *params) {
    const int32_t rows = params->region == ASSAY_LRN_IN_MAP_2D ? params->size : 1;
    return params->scaled ? rows * params->size : 1;
}

static double by_mpfr(const Case *c, int64_t index) {
    const Params *params = c->problem.params;
    int64_t cells[MOST_CELLS];
    MPFR_DECL_INIT(y, 300);
    MPFR_DECL_INIT(term, 300);
    mpfr_set_zero(y, 1);
    for (int32_t i = list_cells(c, index, cells) - 1; i >= 0; i--) {
        mpfr_set_d(term, element(c, 0, cells[i]), MPFR_RNDN);
        mpfr_fma(y, term, term, y, MPFR_RNDN);
    }
    mpfr_mul_d(y, y, params->alpha, MPFR_RNDN);
    mpfr_div_si(y, y, divisor(params), MPFR_RNDN);
    mpfr_add_d(y, y, params->kappa, MPFR_RNDN);
    mpfr_set_d(term, params->beta, MPFR_RNDN);
    mpfr_pow(y, y, term, MPFR_RNDN);
    mpfr_d_div(y, element(c, 0, index), y, MPFR_RNDN);
    return mpfr_get_d(y, MPFR_RNDN);
}

TEST(values_are_those_of_mpfr) {
    assert_expected("lrn f32 x=1x1x2x515", by_mpfr);
    assert_expected("lrn f32 x=2x2x2x3 size=9 alpha=0.3 beta=0.75 kappa=1.5", by_mpfr);
    assert_expected("lrn f32 x=2x3x7x3 region=in_map_1d alpha=2 scaled=0 kappa=0", by_mpfr);
    assert_expected("lrn f16 x=2x6x7x2 region=in_map_2d size=3 alpha=1 beta=1.3", by_mpfr);
}

enum {
    POWER,
    EXP_OF_LOG,
    WHOLE_KAPPA,
    DIVIDES_BY_CELLS_INSIDE,
    DIVIDES_BY_SIZE,
    DROPS_LAST,
    COARSE_POWER
};

static void kernel(const Inputs *inputs, double *out) {
    const Params *params = inputs->c->problem.params;
    const int32_t style = inputs->style;
    for (int64_t i = 0; i < inputs->count; i++) {
        int64_t cells[MOST_CELLS];
        const int32_t count = list_cells(inputs->c, i, cells);
        float sum = 0;
        for (int32_t j = 0; j < count - (style == DROPS_LAST); j++) {
            sum += (float)inputs->in[0][cells[j]] * (float)inputs->in[0][cells[j]];
        }
        const int32_t share = style == DIVIDES_BY_CELLS_INSIDE && params->scaled ? count
                              : style == DIVIDES_BY_SIZE && params->scaled       ? params->size
                                                                                 : divisor(params);
        const float base = (style == WHOLE_KAPPA ? truncf(params->kappa) : params->kappa) +
                           params->alpha / (float)share * sum;
        const float x = (float)inputs->in[0][i] * (style == COARSE_POWER ? 1 + 0x1p-15F : 1);
        out[i] = style == EXP_OF_LOG ? x * expf(-params->beta * logf(base))
                                     : x / powf(base, params->beta);
    }
}

TEST(honest_kernels_pass_and_faulty_ones_fail) {
    for (int32_t style = POWER; style <= EXP_OF_LOG; style++) {
        assert_passes("lrn", "f32 f16 bf16", "core", kernel, style);
        assert_passes("lrn", "f32 f16 bf16", "strict", kernel, style);
    }
    assert_passes("lrn", "f32 f16", "core accumulator=f16", kernel, POWER);
    assert_caught("lrn", "f32", kernel, WHOLE_KAPPA, COARSE_POWER);
    assert_caught("lrn", "bf16", kernel, WHOLE_KAPPA, DROPS_LAST);
}

TEST(an_overflow_frees_only_its_own_windows) {
    const char *line = "lrn f32 x=1x1x1x4 x.values=2e19,1,1,1 size=3";
    assert_string_equal(interval_at(line, "core", 1).clause, "NUM-6");
    assert_int_equal(interval_at(line, "core", 2).rule, ASSAY_RULE_WITHIN);
}

TEST(invalid_windows_are_refused) {
    assert_refused("lrn f32 x=1x2x2x3 size=4", "size is odd, not 4");
    assert_refused("lrn f32 x=2x3", "has the 4 axes nhwc");
    assert_refused("lrn f32 x=1x2x2x3 region=all", "in_map_2d");
    assert_refused("lrn f32 x=1x2x2x3 kappa=-1", "kappa is from 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_those_of_mpfr),
        cmocka_unit_test(honest_kernels_pass_and_faulty_ones_fail),
        cmocka_unit_test(an_overflow_frees_only_its_own_windows),
        cmocka_unit_test(invalid_windows_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
