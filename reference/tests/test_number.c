/* The number formats, against MPFR. */
#include "reference/tests/support.h"

#include <mpfr.h>

typedef struct {
    int32_t type;
    int fraction_bits;
    int bias;
} Layout;

static const Layout halves[] = {{ASSAY_F16, 10, 15}, {ASSAY_BF16, 7, 127}};

static double decode(const Layout *layout, uint16_t bits) {
    const int exponent = (bits & 0x7fff) >> layout->fraction_bits;
    const int fraction = bits & ((1 << layout->fraction_bits) - 1);
    const double sign = bits >> 15 ? -1 : 1;
    if (exponent == 2 * layout->bias + 1) {
        return fraction ? NAN : sign * INFINITY;
    }
    const int significand = fraction + (exponent ? 1 << layout->fraction_bits : 0);
    return sign *
           ldexp(significand, (exponent ? exponent : 1) - layout->bias - layout->fraction_bits);
}

static double round_by_mpfr(const Layout *layout, double value) {
    mpfr_t number;
    mpfr_init2(number, layout->fraction_bits + 1);
    mpfr_set_emin(2 - layout->bias - layout->fraction_bits);
    mpfr_set_emax(layout->bias + 1);
    mpfr_subnormalize(number, mpfr_set_d(number, value, MPFR_RNDN), MPFR_RNDN);
    const double rounded = mpfr_get_d(number, MPFR_RNDN);
    mpfr_clear(number);
    return rounded;
}

TEST(every_half_precision_pattern_loads_and_stores) {
    for (uint32_t i = 0; i < 2 << 16; i++) {
        const Layout *layout = &halves[i >> 16];
        const uint16_t bits = (uint16_t)i;
        uint16_t stored;
        double value;
        assay_load(layout->type, &bits, 0, 1, &value);
        assert_same(value, decode(layout, bits));
        assay_store(layout->type, &stored, 0, 1, &value);
        assert_true(isnan(value) ? isnan(decode(layout, stored)) : stored == bits);
    }
}

TEST(every_midpoint_and_its_neighbours_round_as_mpfr_does) {
    for (uint32_t i = 0; i < 2 << 16; i++) {
        const Layout *layout = &halves[i >> 16];
        const double value = decode(layout, (uint16_t)i);
        const double midpoint = value + copysign(assay_ulp(layout->type, value), value) / 2;
        const double probes[] = {midpoint, nextafter(midpoint, 0),
                                 nextafter(midpoint, 2 * midpoint), 3 * value};
        for (size_t k = 0; k < ASSAY_COUNT_OF(probes); k++) {
            assert_same(assay_round_to(layout->type, probes[k]), round_by_mpfr(layout, probes[k]));
        }
    }
}

TEST(integers_round_to_even_and_saturate_at_any_address) {
    for (int32_t type = ASSAY_U8; type < ASSAY_TYPE_COUNT; type++) {
        const assay_format *format = assay_format_of(type);
        const double values[] = {-INFINITY, 1e30, NAN, 2.5, 3.5};
        const double expected[] = {format->lowest, format->highest, 0, 2, 4};
        char bytes[40];
        double loaded[5];
        assay_store(type, bytes + 1, 7, 5, values);
        assay_load(type, bytes + 1, 7, 5, loaded);
        assert_memory_equal(loaded, expected, sizeof expected);
        assert_same(format->highest - format->lowest + 1, ldexp(1, 8 * assay_type_size(type)));
        assert_same(assay_ulp(type, 1000), 1);
    }
}

TEST(a_value_that_is_no_type_is_harmless) {
    double value = 5;
    assay_load(99, NULL, 0, 1, &value);
    assay_store(-1, NULL, 0, 1, &value);
    assert_same(value, 5);
    assert_string_equal(assay_format_of(99)->name, "absent");
    assert_int_equal(assay_type_named("f64"), ASSAY_ABSENT);
    assert_int_equal(assay_type_named(NULL), ASSAY_ABSENT);
    assert_int_equal(assay_type_named("qs16"), ASSAY_QS16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_precision_pattern_loads_and_stores),
        cmocka_unit_test(every_midpoint_and_its_neighbours_round_as_mpfr_does),
        cmocka_unit_test(integers_round_to_even_and_saturate_at_any_address),
        cmocka_unit_test(a_value_that_is_no_type_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
