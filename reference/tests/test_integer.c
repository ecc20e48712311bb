/* The integer helpers, with operands that the compiler cannot know. */
#include "reference/tests/support.h"

__extension__ typedef __int128 Wide;

static bool is_outside(Wide exact) {
    return exact < -((Wide)1 << 31) || exact >= (Wide)1 << 31;
}

static void check_pair(int64_t first, int64_t second) {
    if (is_outside(first) || is_outside(second)) {
        return;
    }
    const volatile int32_t x = (int32_t)first;
    const volatile int32_t y = (int32_t)second;
    require(assay_add_overflows(x, y) == is_outside((Wide)first + second), "%d + %d", x, y);
    require(assay_mul_overflows(x, y) == is_outside((Wide)first * second), "%d * %d", x, y);
}

TEST(overflow_tests_hold_around_every_power_of_two) {
    int64_t edges[32 * 6];
    for (int32_t i = 0; i < 32 * 6; i++) {
        edges[i] = ((INT64_C(1) << i / 6) + i % 3 - 1) * (i % 6 < 3 ? 1 : -1);
    }
    for (size_t i = 0; i < ASSAY_COUNT_OF(edges); i++) {
        for (size_t j = 0; j < ASSAY_COUNT_OF(edges); j++) {
            check_pair(edges[i], edges[j]);
        }
    }
}

TEST(overflow_tests_hold_for_random_pairs_and_at_each_boundary) {
    uint64_t stream = 1;
    for (int32_t turn = 0; turn < 200000; turn++) {
        const int64_t wide = (int64_t)(next_random(&stream) & UINT32_MAX) + INT32_MIN;
        const int64_t x = wide / (INT64_C(1) << turn % 32);
        check_pair(x, (int64_t)(next_random(&stream) & UINT32_MAX) + INT32_MIN);
        for (int32_t i = 0; i < 6; i++) {
            const int64_t end = i < 3 ? INT32_MIN : INT32_MAX;
            check_pair(x, end - x + i % 3 - 1);
            check_pair(x, end / (x ? x : 1) + i % 3 - 1);
        }
    }
}

TEST(min_and_max_hold_for_every_pair_of_bytes) {
    for (int32_t i = 0; i < 65536; i++) {
        const volatile int8_t x = (int8_t)(i / 256 - 128);
        const volatile int8_t y = (int8_t)(i % 256 - 128);
        assert_same(assay_min_s8(x, y), fmin(x, y));
        assert_same(assay_max_s8(x, y), fmax(x, y));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overflow_tests_hold_around_every_power_of_two),
        cmocka_unit_test(overflow_tests_hold_for_random_pairs_and_at_each_boundary),
        cmocka_unit_test(min_and_max_hold_for_every_pair_of_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
