/* The covering arrays, and that the suites' lines really have their combinations. */
#include <math.h>

#include "vectors/covering.h"
#include "vectors/data.h"
#include "vectors/suite.h"
#include "vectors/tests/support.h"

static const Levels factors[] = {{5, 7}, {1, 3}, {4, 4}, {2, 2}, {7, 8}, {3, 3}, {1, 1}, {2, 2}};
#define COUNT ((int32_t)G_N_ELEMENTS(factors))

/* Whether a row has the wanted levels, and a usual one wherever -1 is wanted. */
static bool has_row(const GArray *rows, const int32_t *wanted) {
    bool found = false;
    for (guint i = 0; !found && i < rows->len; i++) {
        const int32_t *levels = g_array_index(rows, CoveringRow, i).levels;
        found = true;
        for (int32_t f = 0; f < COUNT; f++) {
            found =
                found && (wanted[f] < 0 ? levels[f] < factors[f].usual : levels[f] == wanted[f]);
        }
    }
    return found;
}

/* Tries every way of choosing `left` more levels, from factor `first` on. */
// NOLINTNEXTLINE(misc-no-recursion): it is at most three deep.
static int32_t count_missing(const GArray *rows, int32_t *wanted, int32_t first, int32_t left,
                             bool optional) {
    int32_t missing = left == 0 && !has_row(rows, wanted);
    for (int32_t f = first; left > 0 && f < COUNT; f++) {
        for (wanted[f] = optional ? factors[f].all : factors[f].usual; wanted[f]-- > 0;) {
            missing += count_missing(rows, wanted, f + 1, left - 1, optional);
        }
    }
    return missing;
}

TEST(arrays_have_every_pair_and_on_request_every_usual_triple) {
    int32_t wanted[] = {-1, -1, -1, -1, -1, -1, -1, -1};
    for (uint64_t key = 0; key < 10; key++) {
        const CoveringGoal goal = {key, (int32_t)key % 3, {INT32_MAX, INT32_MAX, INT32_MAX}};
        g_autoptr(GArray) rows = covering_rows(factors, COUNT, &goal);
        assert_int_equal(count_missing(rows, wanted, 0, 2, true), 0);
        assert_int_equal(count_missing(rows, wanted, 0, 3, false) == 0, goal.triples > 0);
        assert_in_range(rows->len, 7 * 5, goal.triples ? 500 : 100);
    }
}

TEST(a_short_array_has_as_many_rows_as_asked) {
    g_autoptr(GArray) rows = covering_rows(factors, COUNT, &(CoveringGoal){0, 0, {9, 4, 1}});
    assert_int_equal(rows->len, 14);
}

static double parameter(const Case *c, const char *key, int32_t position) {
    return assay_field_value(assay_operator_field(c->traits.op, key), c->params, position);
}

#define UNIFORM_DATA (1 << 4)

/* Conditions that a kernel could branch on, read back from a parsed line. */
static uint32_t common_conditions(const Case *c) {
    const assay_tensor *out = &c->problem.out;
    const int64_t channels = out->shape[out->rank - 1];
    return (uint32_t)((c->problem.threads > 1) | (c->slots[0].misalign > 0) << 1 |
                      (isfinite(parameter(c, "clamp", 0)) != 0) << 2 |
                      (channels > 32 && channels % 8 != 0) << 3 |
                      (strcmp(data_kind_names()[c->data], "uniform") == 0) * UNIFORM_DATA);
}

static uint32_t window_conditions(const Case *c) {
    const assay_tensor *x = &c->problem.in[0];
    return common_conditions(c) |
           (uint32_t)((x->shape[0] > 1) << 5 | (parameter(c, "stride", 1) == 2) << 6 |
                      (x->shape[2] % 2 == 1) << 7 |
                      (parameter(c, "pad", 2) != parameter(c, "pad", 3)) << 8 |
                      (c->problem.out.shape[1] == 1) << 9);
}

static uint32_t matrix_conditions(const Case *c) {
    const int64_t *shape = c->problem.in[0].shape;
    return common_conditions(c) | (uint32_t)((shape[0] % 4 != 0) << 5 | (shape[1] > 512) << 6 |
                                             (c->problem.in[2].type != ASSAY_ABSENT) << 7 |
                                             (c->slots[1].misalign > 0) << 8);
}

/* Among the cases that need exactly `needs`, each `strength` of the conditions hold at once. */
static void assert_combined(Suite suite, const char *op, const char *signature, uint32_t needs,
                            int32_t strength) {
    const bool matrix = strcmp(op, "fully_connected") == 0;
    g_autoptr(GPtrArray) entries = entries_new();
    suite_generate(entries, suite, 0, assay_operator_named(op), signature);
    bool met[1 << 10] = {false};
    const uint32_t sets = 1U << (matrix ? 9 : 10);
    for (guint i = 0; i < entries->len; i++) {
        g_autoptr(Case) c = case_parse(((const Entry *)entries->pdata[i])->line, NULL);
        const uint32_t holding = matrix ? matrix_conditions(c) : window_conditions(c);
        for (uint32_t set = 0; c->problem.needs == needs && set < sets; set++) {
            met[set] = met[set] || (set & holding) == set;
        }
    }
    /* Uniform codes would all saturate at a wide scale. */
    met[UNIFORM_DATA] = met[UNIFORM_DATA] || needs == ASSAY_CAN_WIDE_SCALE;
    for (uint32_t set = 0; set < sets; set++) {
        require(met[set] || __builtin_popcount(set) != strength,
                "%s %s never has the conditions %#x with the capabilities %#x", op, signature, set,
                needs);
    }
}

TEST(mandatory_lines_combine_conditions) {
    static const char *const ops[] = {"conv2d", "depthwise_conv2d", "max_pool", "avg_pool",
                                      "fully_connected"};
    for (size_t i = 0; i < G_N_ELEMENTS(ops); i++) {
        assert_combined(SUITE_SMOKE, ops[i], "f32", 0, 2);
        assert_combined(SUITE_SMOKE, ops[i], "qu8", 0, 2);
        assert_combined(SUITE_FULL, ops[i], "bf16", 0, 2);
        assert_combined(SUITE_FULL, ops[i], "f32", 0, 3);
        assert_combined(SUITE_FULL, ops[i], "qs8", 0, 3);
    }
}

TEST(each_capability_alone_meets_each_condition) {
    static const uint32_t capabilities[] = {
        ASSAY_CAN_STRIDES,  ASSAY_CAN_NCHW,       ASSAY_CAN_DILATION,    ASSAY_CAN_GROUPS,
        ASSAY_CAN_WIDE_PAD, ASSAY_CAN_WIDE_SCALE, ASSAY_CAN_FIXED_POINT, ASSAY_CAN_PER_CHANNEL};
    for (size_t i = 0; i < G_N_ELEMENTS(capabilities); i++) {
        assert_combined(SUITE_FULL, "conv2d", "qs8", capabilities[i], 1);
    }
    assert_combined(SUITE_FULL, "conv2d", "f32", ASSAY_CAN_DILATION, 2);
    assert_combined(SUITE_FULL, "conv2d", "qu8", ASSAY_CAN_PER_CHANNEL, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_have_every_pair_and_on_request_every_usual_triple),
        cmocka_unit_test(a_short_array_has_as_many_rows_as_asked),
        cmocka_unit_test(mandatory_lines_combine_conditions),
        cmocka_unit_test(each_capability_alone_meets_each_condition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
