/* Asking the oracle about operators with one input, and rounding with MPFR. */
#ifndef REFERENCE_TESTS_UNARY_H
#define REFERENCE_TESTS_UNARY_H

#include "reference/tests/support.h"

#include <mpfr.h>

#define MOST_VALUES 65536
#define PRECISION 160

/* A problem over `count` values, in a buffer that the next call reuses. */
static inline assay_problem unary_problem(const char *op, const void *params, int32_t type,
                                          const double *values, int64_t count) {
    static uint32_t elements[MOST_VALUES];
    assay_problem problem = {.op = op, .params = params};
    assert_true(assay_tensor_init(&problem.in[0], type, 1, &count, elements, NULL));
    assert_true(assay_tensor_write(&problem.in[0], 0, count, values, NULL));
    return problem;
}

/* Completes `out` and returns its intervals, in a buffer for each level. */
static inline const assay_interval *unary_intervals(assay_problem *problem, assay_policy policy) {
    static assay_interval intervals[2][MOST_VALUES];
    assay_error error;
    require(assay_problem_complete(problem, &error), "%s", error.message);
    assay_oracle *oracle = assay_oracle_new(problem, &policy, &error);
    require(oracle && assay_oracle_evaluate(oracle, 0, assay_tensor_count(&problem->out),
                                            intervals[policy.level], &error),
            "%s", error.message);
    assay_oracle_free(oracle);
    return intervals[policy.level];
}

#define CORE ((assay_policy){.level = ASSAY_CORE})
#define STRICT(scheme)                                                                             \
    ((assay_policy){.level = ASSAY_STRICT, .declarations = {.rounding = (scheme)}})

typedef struct {
    int32_t type;
    int digits;
    int least_exponent; /* of a normal number */
    int most_exponent;
} FloatType;

static const FloatType float_types[] = {
    {ASSAY_F32, 24, -126, 127}, {ASSAY_F16, 11, -14, 15}, {ASSAY_BF16, 8, -126, 127}};

/* The value of a bit pattern, from the definition of the format. */
static inline double decode(const FloatType *type, uint32_t bits) {
    const uint32_t one = UINT32_C(1) << (type->digits - 1);
    const uint32_t top = 2 * (uint32_t)type->most_exponent + 1;
    const uint32_t fraction = bits % one;
    const uint32_t field = bits / one % (top + 1);
    const int exponent = type->least_exponent + (field ? (int)field - 1 : 0) - type->digits + 1;
    const double special = fraction ? NAN : INFINITY;
    const double magnitude = field == top ? special : ldexp(fraction + (field ? one : 0), exponent);
    return bits / one > top ? -magnitude : magnitude;
}

/* The nearest value of a float type, with its subnormals and its overflow. */
static inline double nearest_float(const FloatType *type, mpfr_srcptr value) {
    const mpfr_exp_t least = mpfr_get_emin();
    const mpfr_exp_t most = mpfr_get_emax();
    mpfr_t rounded;
    mpfr_init2(rounded, type->digits);
    const int direction = mpfr_set(rounded, value, MPFR_RNDN);
    mpfr_set_emin(type->least_exponent - type->digits + 2);
    mpfr_set_emax(type->most_exponent + 1);
    mpfr_subnormalize(rounded, mpfr_check_range(rounded, direction, MPFR_RNDN), MPFR_RNDN);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    const double result = mpfr_get_d(rounded, MPFR_RNDN);
    mpfr_clear(rounded);
    return result;
}

/* Every value of an 8- or 16-bit type, or 32-bit ones from each binade. Returns how many. */
static inline int64_t values_of(int32_t type, double *values) {
    const int64_t count = assay_type_size(type) == 1 ? 256 : MOST_VALUES;
    uint64_t state = 1;
    for (int64_t i = 0; i < count; i++) {
        /* Low bits of all zeros, all ones or a lone one reach the ties and their neighbours. */
        const uint32_t tails[] = {0, 0xffff, 0x8000, 0x1000, 0x1001, (uint16_t)next_random(&state)};
        const uint32_t word = (uint32_t)i << 16 | tails[next_random(&state) % 6];
        if (assay_type_is_float(type)) {
            values[i] =
                decode(&float_types[type - ASSAY_F32], type == ASSAY_F32 ? word : (uint32_t)i);
        } else if (type == ASSAY_S32) {
            values[i] = floor(ldexp(word - 0x1p31, -(int)(i % 31)));
        } else {
            values[i] = assay_format_of(type)->lowest + (double)i;
        }
    }
    return count;
}

#endif
