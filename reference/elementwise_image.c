/* The formulas and bounds of pixelwise_mul, magnitude and phase. */
#include <stdlib.h>

#include "reference/elementwise.h"

#define ONE_IN_255 (1.0F / 255)
#define PI 3.14159265358979323846

/* pixelwise_mul */

static int64_t divide_rounded(int64_t dividend, int64_t divisor, int32_t round) {
    if (round == ASSAY_PIXELWISE_AUTO || round == ASSAY_PIXELWISE_TRUNC) {
        return dividend / divisor;
    }
    const int64_t below = dividend / divisor - (dividend % divisor < 0);
    const int64_t twice_rest = 2 * (dividend - below * divisor);
    const bool tie_goes_up = round == ASSAY_PIXELWISE_HALF_UP || below % 2 != 0;
    return below + (twice_rest > divisor || (twice_rest == divisor && tie_goes_up));
}

/* A product of 32 bits times a binary32, whose multiplier has 24 significant bits. Beyond the limits
 * of the shift, every result is 0, or 0 or saturated. */
static int64_t multiply_rounded(int64_t product, assay_multiplier factor, int32_t round) {
    const int32_t shift = (int32_t)limit(24 + factor.shift, 0, 60);
    return divide_rounded(product * (factor.multiplier >> 7), INT64_C(1) << shift, round);
}

static Interval pixelwise_integers(const assay_oracle *oracle, int64_t x, int64_t y) {
    const assay_elementwise_params *p = &oracle->params.elementwise;
    const int64_t rounded = p->scale == ONE_IN_255
                                ? divide_rounded(x * y, 255, p->round)
                                : multiply_rounded(x * y, assay_multiplier_of(p->scale), p->round);
    return settle_integer(oracle, rounded, "ELT-22");
}
ON_INTEGERS(pixelwise_integers)

static Interval pixelwise_floats(const assay_oracle *oracle, double x, double y) {
    const double scale = oracle->params.elementwise.scale;
    const assay_format *accumulator = &oracle->accumulator;
    const double value = x * y * scale;
    if (scale == 1) {
        return one_operation(oracle, value, "ELT-23");
    }
    if (isfinite(x * y) && fabs(x * y) > accumulator->highest) {
        return anything(value, "NUM-6");
    }
    const bool scales_exactly = scale == binade(scale) && fabs(value) >= accumulator->min_normal;
    const double error =
        gamma_of(3, accumulator->unit + 0x1p-53) * fabs(value) + 2 * subnormal_rounding(oracle);
    Interval real =
        scales_exactly ? one_operation(oracle, value, "ELT-23") : around(value, error, "ELT-23");
    const double least_scaled = lesser(fabs(x), fabs(y)) * scale;
    if (!oracle->strict && least_scaled != 0 && least_scaled < accumulator->min_normal) {
        const double lost = subnormal_rounding(oracle) * greater(fabs(x), fabs(y));
        admit(&real, around(value, error + lost, NULL));
        admit(&real, exactly(0, NULL));
    }
    return real;
}
BINARY(pixelwise_floats)

static Interval scaled_codes(const assay_oracle *oracle, double a, double b) {
    const Rescale rescale = product_rescale(&oracle->problem, oracle->params.elementwise.scale);
    return settle_scaled(oracle, a * b, 0, rescale, "ELT-24");
}
BINARY(scaled_codes)

static Interval rounded_codes(const assay_oracle *oracle, double a, double b) {
    const assay_elementwise_params *p = &oracle->params.elementwise;
    const Rescale rescale = product_rescale(&oracle->problem, p->scale);
    const double steps = (double)multiply_rounded((int64_t)a * (int64_t)b, rescale.fixed, p->round);
    const Interval settled = settle_code(oracle, steps + oracle->problem.out.quantization.zero,
                                         exactly(steps, "ELT-24"), 0);
    return exactly(settled.expected, settled.clause);
}
BINARY(rounded_codes)

static void each_pixelwise_codes(const assay_oracle *oracle, const double *a, const double *b,
                                 int64_t count, Intervals *intervals) {
    const bool declared = oracle->params.elementwise.round == ASSAY_PIXELWISE_AUTO;
    (declared ? each_scaled_codes : each_rounded_codes)(oracle, a, b, count, intervals);
}

static assay_quantization pixelwise_span(const assay_problem *problem) {
    return assay_product_span(problem, elementwise_params(problem)->scale);
}

static uint32_t pixelwise_needs(const assay_problem *problem) {
    const float scale = elementwise_params(problem)->scale;
    const bool usual = scale == ONE_IN_255 || (scale == binade(scale) && scale >= 0x1p-15);
    return (usual ? 0 : ASSAY_CAN_WIDE_SCALE) | assay_product_needs(problem, scale);
}

const Binary assay_binary_pixelwise_mul = {each_pixelwise_floats,   each_pixelwise_codes,
                                           each_pixelwise_integers, pixelwise_span,
                                           pixelwise_needs,         true};

/* magnitude */

/* The r with r^2 - r < square <= r^2 + r. The root in double is less than one away from it. */
static uint64_t nearest_root(uint64_t square) {
    const uint64_t root = (uint64_t)sqrt((double)square);
    return root + (square > root * root + root);
}

static Interval magnitude(const assay_oracle *oracle, int64_t x, int64_t y) {
    const double highest = oracle->output.highest;
    if (oracle->params.elementwise.norm == ASSAY_MAGNITUDE_L1) {
        return exactly(lesser((double)(llabs(x) + llabs(y)), highest), "ELT-25");
    }
    const uint64_t square = (uint64_t)(x * x) + (uint64_t)(y * y);
    Interval interval = exactly(lesser((double)nearest_root(square), highest), "ELT-26");
    if (!oracle->strict) {
        const double root = sqrt((double)square);
        const double reach = 0.5 + FLOAT_EVALUATION * root;
        interval.lo = lesser(ceil(root - reach) + 0.0, highest);
        interval.hi = lesser(floor(root + reach), highest);
    }
    return interval;
}
ON_INTEGERS(magnitude)

const Binary assay_binary_magnitude = {.of_integers = each_magnitude};

/* phase */

static double signed_step(double degrees) {
    const double step = floor(degrees * 256 / 360 + 0.5);
    return step < 0 ? step + 256 : step;
}

static bool is_whole_eighths(double x, double y) {
    return (x == 0) | (y == 0) | (fabs(x) == fabs(y));
}

static double degrees_of(double x, double y) {
    const double computed = atan2(y, x) * 180 / PI;
    return is_whole_eighths(x, y) ? rint(computed) : computed;
}

static double phase_error(const assay_oracle *oracle, double x, double y) {
    return pick(oracle->strict, is_whole_eighths(x, y) ? 0 : 0x1p-12, 0.1);
}

static Interval signed_phase(const assay_oracle *oracle, double x, double y) {
    const double degrees = degrees_of(x, y);
    const double error = phase_error(oracle, x, y);
    const double lo = signed_step(degrees - error);
    const double hi = signed_step(degrees + error);
    return (Interval){signed_step(degrees), lo, hi, "ELT-27",
                      lo > hi ? ASSAY_RULE_WRAPS : ASSAY_RULE_WITHIN};
}
BINARY(signed_phase)

static Interval unsigned_phase(const assay_oracle *oracle, double x, double y) {
    const double degrees = degrees_of(x, y);
    const double error = phase_error(oracle, x, y);
    const double folded = degrees < 0 ? degrees + 180 : degrees;
    const double lo = greater(floor(folded - error), 0);
    const double hi = lesser(floor(folded + error + pick(oracle->strict, 0, 0.5)), 180);
    return (Interval){floor(folded), lo, hi, "ELT-28", ASSAY_RULE_WITHIN};
}
BINARY(unsigned_phase)

static void each_phase(const assay_oracle *oracle, const double *x, const double *y, int64_t count,
                       Intervals *intervals) {
    const bool is_signed = oracle->params.elementwise.range == ASSAY_PHASE_SIGNED;
    (is_signed ? each_signed_phase : each_unsigned_phase)(oracle, x, y, count, intervals);
}

const Binary assay_binary_phase = {.of_integers = each_phase};
