/* Formulas for the table's rows. Each is right but for one cause. */
#ifndef FAULTS_FORMULAS_H
#define FAULTS_FORMULAS_H

#include <math.h>

#include "conformance/faults/work.h"

/* Defines a function of x and y, of which it may use either. */
#define FORMULA(name, expression)                                                                  \
    static inline double name(double x, double y) {                                                \
        (void)x;                                                                                   \
        (void)y;                                                                                   \
        return (expression);                                                                       \
    }

static inline double single(double value) {
    return assay_round_to(ASSAY_F32, value);
}

static inline double half(double value) {
    return assay_round_to(ASSAY_F16, value);
}

/* The power of two is shifted into the exponent's field with no check of its range. */
static inline double unchecked_exp(double x) {
    const double n = rint(x / M_LN2);
    if (!(fabs(n) < 0x1p31)) {
        return exp(x);
    }
    const uint32_t bits = (uint32_t)((int64_t)n + 127) << 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return power * exp(x - n * M_LN2);
}

FORMULA(constant, y)
FORMULA(at_least, x < y ? y : x)
FORMULA(at_most, x > y ? y : x)
FORMULA(to_single, single(x))
FORMULA(leading_24_bits, x == 0 ? 0 : x - fmod(x, ldexp(1, ilogb(x) - 23)))
FORMULA(as_unsigned_byte, x < 0 ? x + 256 : x)
FORMULA(low_16_bits, wrapped(x, 16))

FORMULA(truncated, trunc(x))
FORMULA(floored, floor(x))
FORMULA(half_added_then_truncated, trunc(x + 0.5))
FORMULA(rounded_twice, round(round(x * 4) / 4))
FORMULA(bfloat_ties_away, x *(1 + 0x1p-30))

FORMULA(logistic_unchecked, 1 / (1 + unchecked_exp(-x)))
/* A Newton step on the estimate 0 multiplies it by infinity. */
FORMULA(logistic_refined, isinf(single(exp(-x))) ? NAN : 1 / (1 + exp(-x)))
FORMULA(tanh_in_half, (half(exp(2 * x)) - 1) / (half(exp(2 * x)) + 1))
FORMULA(tanh_cancelling, 1 - single(2 / single(single(exp(2 * x)) + 1)))
FORMULA(soft_relu_direct, log1p(single(exp(x))))
FORMULA(gelu_by_tanh, x *(1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2)
FORMULA(log_of_fields, isinf(x) ? 128 * M_LN2 : log(x))
FORMULA(sqrt_by_rsqrt, x *(1 / sqrt(x)))
FORMULA(div_by_reciprocal, x *(fabs(1 / y) < 0x1p-126 ? 0 : 1 / y))
FORMULA(power_by_log, exp(log(x) * y))
FORMULA(max_by_comparing, x > y ? x : y)
FORMULA(max_as_signed, wrapped(x, 8) > wrapped(y, 8) ? x : y)
FORMULA(l1_by_abs, wrapped(fabs(x), 16) + wrapped(fabs(y), 16))
FORMULA(l2_in_32_bits, sqrt(fmax(0, wrapped(x *x + y * y, 32))))
FORMULA(sub_by_negating, x + wrapped(-y, 32))
FORMULA(overflows_by_magnitude, fabs(x *y) > INT32_MAX)

/* The powers of a softmax, from an element x and its row's maximum y. */
FORMULA(power_unchecked, x - y < -87 ? unchecked_exp(x - y) : exp(x - y))
FORMULA(power_unshifted, fabs(y) > 80 ? single(exp(x)) : exp(x - y))
FORMULA(power_from_zero, y < -80 ? single(exp(x)) : exp(x - y))
FORMULA(power_of_masked, isinf(x) ? NAN : exp(x - y))

#endif
