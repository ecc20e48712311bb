/* The formulas and bounds of the arithmetic operators of two elements. */
#include <float.h>

#include "reference/elementwise.h"

/* The extremes of `value` must lie at those of the inputs, or at 0. */
static assay_quantization span(const assay_problem *problem, double (*value)(double x, double y),
                               double factor) {
    double a[2];
    double b[2];
    assay_code_range(&problem->in[0], a);
    assay_code_range(&problem->in[1], b);
    Interval all = exactly(0, NULL);
    for (int32_t corner = 0; corner < 4; corner++) {
        const double x = a[corner / 2] * scale_of(problem, 0);
        const double y = b[corner % 2] * scale_of(problem, 1);
        admit(&all, exactly(value(x, y) * factor, NULL));
    }
    return assay_spanning(problem->out.type, all.lo, all.hi);
}

/* The real magnitudes of two codes and their zero points, which a float evaluation scales. */
static double scaled_magnitudes(const assay_problem *problem, double a, double b) {
    const assay_quantization *x = &problem->in[0].quantization;
    const assay_quantization *y = &problem->in[1].quantization;
    return x->scale * (fabs(a) + fabs((double)x->zero)) +
           y->scale * (fabs(b) + fabs((double)y->zero));
}

/* One input's code, taken to the output by the scale form. */
static Interval rescaled(const assay_oracle *oracle, int32_t side, double code,
                         const char *clause) {
    const assay_tensor *input = &oracle->problem.in[side];
    const Rescale rescale = rescale_between(input, &oracle->problem.out, true);
    return settle_scaled(oracle, code, fabs((double)input->quantization.zero), rescale, clause);
}

static uint32_t ratio_needs(const assay_problem *problem, int32_t side) {
    const bool quantized = assay_type_is_quantized(problem->out.type);
    return quantized ? wide_scale_need(scale_of(problem, side) / problem->out.quantization.scale,
                                       0x1p-8, 0x1p7)
                     : 0;
}

static double accumulator_ulp(const assay_oracle *oracle, double value) {
    return float_ulp(&oracle->accumulator, value);
}

/* The result for inputs outside the function's domain. */
static Interval undefined(const assay_oracle *oracle, const char *clause) {
    return oracle->strict ? exactly(NAN, clause) : anything(NAN, clause);
}

static Interval keeping_sign(Interval interval) {
    if (copysign(1, interval.expected) < 0) {
        interval.hi = lesser(interval.hi, 0);
    } else {
        interval.lo = greater(interval.lo, 0);
    }
    return interval;
}

/* add and sub */

static double sum(double x, double y) {
    return x + y;
}

static double difference(double x, double y) {
    return x - y;
}

static Interval add_floats(const assay_oracle *oracle, double x, double y) {
    return one_operation(oracle, sum(x, y), "NUM-1");
}
BINARY(add_floats)

static Interval sub_floats(const assay_oracle *oracle, double x, double y) {
    return one_operation(oracle, difference(x, y), "NUM-1");
}
BINARY(sub_floats)

static Interval sum_of_codes(const assay_oracle *oracle, double a, double b, const char *clause) {
    const assay_quantization *out = &oracle->problem.out.quantization;
    const double ratio_a = (double)scale_of(&oracle->problem, 0) / out->scale;
    const double ratio_b = (double)scale_of(&oracle->problem, 1) / out->scale;
    const double code =
        add_form(&oracle->scheme, (int32_t)a, (float)pick(ratio_a < FLT_MAX, ratio_a, FLT_MAX),
                 (int32_t)b, (float)pick(ratio_b < FLT_MAX, ratio_b, FLT_MAX), out->zero);
    const double fixed_point = 0x1p-21 * greater(ratio_a, ratio_b) * (fabs(a) + fabs(b) + 8);
    return settle_code(oracle, code, around(a * ratio_a + b * ratio_b, fixed_point, clause),
                       scaled_magnitudes(&oracle->problem, a, b) / out->scale);
}

static Interval add_codes(const assay_oracle *oracle, double a, double b) {
    return sum_of_codes(oracle, a, b, "ELT-3");
}
BINARY(add_codes)

static Interval sub_codes(const assay_oracle *oracle, double a, double b) {
    return sum_of_codes(oracle, a, -b, "ELT-7");
}
BINARY(sub_codes)

static Interval add_integers(const assay_oracle *oracle, int64_t x, int64_t y) {
    return settle_integer(oracle, x + y, "ELT-5");
}
ON_INTEGERS(add_integers)

static Interval sub_integers(const assay_oracle *oracle, int64_t x, int64_t y) {
    return settle_integer(oracle, x - y, "ELT-5");
}
ON_INTEGERS(sub_integers)

static assay_quantization add_span(const assay_problem *problem) {
    return span(problem, sum, 1);
}

static assay_quantization sub_span(const assay_problem *problem) {
    return span(problem, difference, 1);
}

static uint32_t sum_needs(const assay_problem *problem) {
    return ratio_needs(problem, 0) | ratio_needs(problem, 1);
}

const Binary assay_binary_add = {each_add_floats, each_add_codes, each_add_integers,
                                 add_span,        sum_needs,      false};
const Binary assay_binary_sub = {each_sub_floats, each_sub_codes, each_sub_integers,
                                 sub_span,        sum_needs,      false};

/* mul */

static double product(double x, double y) {
    return x * y;
}

uint32_t assay_product_needs(const assay_problem *problem, float factor) {
    const bool quantized = assay_type_is_quantized(problem->out.type);
    return quantized ? wide_scale_need(product_sigma(problem, factor), 0x1p-16, 1) : 0;
}

assay_quantization assay_product_span(const assay_problem *problem, float factor) {
    return span(problem, product, factor);
}

static Interval mul_floats(const assay_oracle *oracle, double x, double y) {
    return one_operation(oracle, product(x, y), "NUM-1");
}
BINARY(mul_floats)

static Interval mul_codes(const assay_oracle *oracle, double a, double b) {
    const Rescale rescale = product_rescale(&oracle->problem, 1);
    return settle_scaled(oracle, a * b, 0, rescale, "ELT-4");
}
BINARY(mul_codes)

static Interval mul_integers(const assay_oracle *oracle, int64_t x, int64_t y) {
    return settle_integer(oracle, x * y, "ELT-5");
}
ON_INTEGERS(mul_integers)

static assay_quantization mul_span(const assay_problem *problem) {
    return assay_product_span(problem, 1);
}

static uint32_t mul_needs(const assay_problem *problem) {
    return assay_product_needs(problem, 1);
}

const Binary assay_binary_mul = {each_mul_floats, each_mul_codes, each_mul_integers,
                                 mul_span,        mul_needs,      true};

/* div */

static Interval div_floats(const assay_oracle *oracle, double x, double y) {
    const double quotient = x / y;
    if (y == 0) {
        return isnan(quotient) ? undefined(oracle, "ELT-9") : exactly(quotient, "ELT-9");
    }
    return oracle->strict ? one_operation(oracle, quotient, "ELT-8")
                          : around(quotient, 2.5 * accumulator_ulp(oracle, quotient), "ELT-8");
}
BINARY(div_floats)

const Binary assay_binary_div = {.of_floats = each_div_floats};

/* min and max */

static double minimum(double x, double y) {
    return isnan(y) ? y : lesser(x, y);
}

static double maximum(double x, double y) {
    return isnan(y) ? y : greater(x, y);
}

static Interval min_floats(const assay_oracle *oracle, double x, double y) {
    (void)oracle;
    return exactly(minimum(x, y), "ELT-10");
}
BINARY(min_floats)

static Interval max_floats(const assay_oracle *oracle, double x, double y) {
    (void)oracle;
    return exactly(maximum(x, y), "ELT-10");
}
BINARY(max_floats)

static ASSAY_INLINE Interval select_code(const assay_oracle *oracle,
                                         double (*select)(double x, double y), double a, double b) {
    const Interval x = rescaled(oracle, 0, a, "ELT-11");
    const Interval y = rescaled(oracle, 1, b, "ELT-11");
    Interval selected = select(x.expected, y.expected) == x.expected ? x : y;
    selected.lo = select(x.lo, y.lo);
    selected.hi = select(x.hi, y.hi);
    return selected;
}

static Interval min_codes(const assay_oracle *oracle, double a, double b) {
    return select_code(oracle, minimum, a, b);
}
BINARY(min_codes)

static Interval max_codes(const assay_oracle *oracle, double a, double b) {
    return select_code(oracle, maximum, a, b);
}
BINARY(max_codes)

static Interval min_integers(const assay_oracle *oracle, int64_t x, int64_t y) {
    const bool bytes = oracle->problem.out.type == ASSAY_S8;
    const int64_t least = bytes ? assay_min_s8((int8_t)x, (int8_t)y) : y < x ? y : x;
    return settle_integer(oracle, least, "ELT-10");
}
ON_INTEGERS(min_integers)

static Interval max_integers(const assay_oracle *oracle, int64_t x, int64_t y) {
    const bool bytes = oracle->problem.out.type == ASSAY_S8;
    const int64_t most = bytes ? assay_max_s8((int8_t)x, (int8_t)y) : y > x ? y : x;
    return settle_integer(oracle, most, "ELT-10");
}
ON_INTEGERS(max_integers)

static assay_quantization selection_span(const assay_problem *problem,
                                         double (*select)(double x, double y)) {
    const assay_quantization usual = problem->in[0].quantization;
    return assay_rescale_need(&problem->in[1], usual) ? span(problem, select, 1) : usual;
}

static assay_quantization min_span(const assay_problem *problem) {
    return selection_span(problem, minimum);
}

static assay_quantization max_span(const assay_problem *problem) {
    return selection_span(problem, maximum);
}

static uint32_t select_needs(const assay_problem *problem) {
    const assay_quantization usual = problem->in[0].quantization;
    return assay_rescale_need(&problem->in[1], usual) | assay_rescale_need(&problem->out, usual);
}

const Binary assay_binary_min = {each_min_floats, each_min_codes, each_min_integers,
                                 min_span,        select_needs,   false};
const Binary assay_binary_max = {each_max_floats, each_max_codes, each_max_integers,
                                 max_span,        select_needs,   false};

/* squared_diff */

static double squared_difference(double x, double y) {
    return (x - y) * (x - y);
}

static Interval squared_diff_floats(const assay_oracle *oracle, double x, double y) {
    const double square = squared_difference(x, y);
    /* The second unit is for the reference's own arithmetic, in double. */
    const double relative = gamma_of(3, oracle->accumulator.unit + 0x1p-53);
    return keeping_sign(around(square, relative * square + subnormal_rounding(oracle), "ELT-12"));
}
BINARY(squared_diff_floats)

static Interval squared_diff_codes(const assay_oracle *oracle, double a, double b) {
    const assay_quantization *out = &oracle->problem.out.quantization;
    const double x = a * scale_of(&oracle->problem, 0);
    const double y = b * scale_of(&oracle->problem, 1);
    const float rounded = (float)x - (float)y;
    const double code = quantize_form(&oracle->scheme, rounded * rounded, out->scale, out->zero);
    const Interval distance = keeping_sign(around(
        fabs(x - y), FLOAT_EVALUATION * scaled_magnitudes(&oracle->problem, a, b), "ELT-13"));
    Interval steps = distance;
    steps.lo *= distance.lo / out->scale;
    steps.hi *= distance.hi / out->scale;
    return settle_code(oracle, code, steps, 0);
}
BINARY(squared_diff_codes)

static Interval squared_diff_integers(const assay_oracle *oracle, int64_t x, int64_t y) {
    const uint64_t distance = (uint64_t)(x > y ? x - y : y - x);
    const uint64_t square = distance * distance;
    /* A square can pass INT64_MAX. Up there, only its low bits and its being too large matter. */
    const uint64_t held = square > INT64_MAX ? (square & UINT32_MAX) | UINT64_C(1) << 62 : square;
    return settle_integer(oracle, (int64_t)held, "ELT-5");
}
ON_INTEGERS(squared_diff_integers)

static assay_quantization squared_diff_span(const assay_problem *problem) {
    return span(problem, squared_difference, 1);
}

const Binary assay_binary_squared_diff = {each_squared_diff_floats,
                                          each_squared_diff_codes,
                                          each_squared_diff_integers,
                                          squared_diff_span,
                                          NULL,
                                          false};

/* power */

static Interval power_floats(const assay_oracle *oracle, double x, double y) {
    const double power = pow(x, y);
    if (isnan(power)) {
        return undefined(oracle, "ELT-15");
    }
    if (x == 0 || !isfinite(x) || !isfinite(y)) {
        return exactly(power, "ELT-15");
    }
    const double ulps = oracle->strict ? 4 : 16;
    const double eps = 2 * oracle->accumulator.unit;
    const double relative = LIBM_ERROR + (oracle->strict ? 0 : 4 * eps * fabs(y * log_of(fabs(x))));
    return keeping_sign(around(power,
                               ulps * accumulator_ulp(oracle, power) + relative * fabs(power),
                               x < 0 ? "ELT-15" : "ELT-14"));
}
BINARY(power_floats)

const Binary assay_binary_power = {.of_floats = each_power_floats};

/* prelu */

static double prelu(double x, double y) {
    return x > 0 ? x : x * y;
}

static Interval prelu_floats(const assay_oracle *oracle, double x, double y) {
    if (x == 0 && !isfinite(y)) {
        return anything(prelu(x, y), "ELT-16");
    }
    return x > 0 ? exactly(x, "ELT-16") : one_operation(oracle, prelu(x, y), "ELT-16");
}
BINARY(prelu_floats)

static Interval prelu_codes(const assay_oracle *oracle, double a, double b) {
    return a > 0 ? rescaled(oracle, 0, a, "ELT-17") : mul_codes(oracle, a, b);
}
BINARY(prelu_codes)

static Interval prelu_integers(const assay_oracle *oracle, int64_t x, int64_t y) {
    return settle_integer(oracle, x > 0 ? x : x * y, "ELT-5");
}
ON_INTEGERS(prelu_integers)

static assay_quantization prelu_span(const assay_problem *problem) {
    return span(problem, prelu, 1);
}

static uint32_t prelu_needs(const assay_problem *problem) {
    return ratio_needs(problem, 0) | mul_needs(problem);
}

const Binary assay_binary_prelu = {each_prelu_floats, each_prelu_codes, each_prelu_integers,
                                   prelu_span,        prelu_needs,      true};

/* add_overflows and mul_overflows */

static Interval add_overflows(const assay_oracle *oracle, int64_t x, int64_t y) {
    (void)oracle;
    return exactly(assay_add_overflows((int32_t)x, (int32_t)y) ? 1.0 : 0.0, "ELT-20");
}
ON_INTEGERS(add_overflows)

static Interval mul_overflows(const assay_oracle *oracle, int64_t x, int64_t y) {
    (void)oracle;
    return exactly(assay_mul_overflows((int32_t)x, (int32_t)y) ? 1.0 : 0.0, "ELT-20");
}
ON_INTEGERS(mul_overflows)

const Binary assay_binary_add_overflows = {.of_integers = each_add_overflows};
const Binary assay_binary_mul_overflows = {.of_integers = each_mul_overflows};
