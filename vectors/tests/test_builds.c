/* The tuned builds of the reference against the portable one, and many threads against one. */
#include "assay/rounding.h"
#include "reference/builds.h"
#include "vectors/answer.h"
#include "vectors/parallel.h"
#include "vectors/suite.h"
#include "vectors/tests/support.h"

typedef struct {
    const char *line;
    int32_t type;
    int64_t count;
    assay_interval *portable;
    assay_interval *tuned;
    assay_oracle *oracles[2]; /* the portable one and a tuned one */
} Pair;

/* The next value of a type in a direction. */
static double next_value(int32_t type, double value, double direction) {
    const double inward = assay_ulp(type, nextafter(value, direction * INFINITY));
    return assay_round_to(type, value + direction * inward);
}

/* The last value of the type that is not beyond an end of an interval, on that side. */
static double last_inside(int32_t type, double end, double side) {
    const double nearest = assay_round_to(type, end);
    return side * nearest > side * end ? next_value(type, nearest, -side) : nearest;
}

/* One end of a portable interval. A value between it and a tuned end that is only 4 ULP of a double
 * away, the stated error of the vector math, may go either way, so this steps over those. */
static double end_of(const Pair *pair, int64_t i, double side, bool outer) {
    const double end = side < 0 ? pair->portable[i].lo : pair->portable[i].hi;
    const double tuned = side < 0 ? pair->tuned[i].lo : pair->tuned[i].hi;
    const bool close = fabs(tuned - end) <= 0x1p-50 * fabs(end);
    return close && (side * tuned > side * end) == outer ? tuned : end;
}

/* Judges the outputs that lie just inside one end of the intervals, or just beyond it. */
static int64_t wrong_at_end(const Pair *pair, double side, bool beyond) {
    g_autofree double *values = g_new(double, pair->count);
    for (int64_t i = 0; i < pair->count; i++) {
        const assay_interval *interval = &pair->portable[i];
        const double end = end_of(pair, i, side, beyond);
        values[i] = isfinite(end) ? last_inside(pair->type, end, side) : interval->expected;
        values[i] = beyond ? next_value(pair->type, values[i], side) : values[i];
    }
    assay_judgement found[2] = {{0}, {0}};
    for (size_t k = 0; k < 2; k++) {
        assert_true(assay_oracle_judge(pair->oracles[k], 0, pair->count, values, &found[k], NULL));
    }
    if (found[0].judged != found[1].judged || found[0].wrong != found[1].wrong ||
        found[0].index != found[1].index || found[0].last_index != found[1].last_index ||
        g_strcmp0(found[0].interval.clause, found[1].interval.clause) != 0) {
        fail_msg("%s: %" PRId64 " wrong from %" PRId64 ", but tuned %" PRId64 " from %" PRId64,
                 pair->line, found[0].wrong, found[0].index, found[1].wrong, found[1].index);
    }
    return found[1].wrong;
}

/* Returns how many of the barely wrong outputs were found wrong. */
static int64_t compare_builds(const char *line, const assay_policy *policy) {
    g_autoptr(Case) c = loaded_case("%s", line);
    const int64_t count = assay_tensor_count(&c->problem.out);
    g_autofree assay_interval *portable = g_new(assay_interval, count);
    g_autofree assay_interval *tuned = g_new(assay_interval, count);
    Pair pair = {line,  c->problem.out.type,
                 count, portable,
                 tuned, {assay_oracle_new(&c->problem, policy, NULL)}};
    assert_true(assay_oracle_evaluate(pair.oracles[0], 0, count, portable, NULL));
    int64_t caught = 0;
    /* Where there is no tuned build, the portable one stands in. */
    for (int32_t position = assay_build_at(1) ? 1 : 0; assay_build_at(position); position++) {
        pair.oracles[1] =
            assay_oracle_of_build(assay_build_at(position), &c->problem, policy, NULL);
        assert_true(assay_oracle_evaluate(pair.oracles[1], 0, count, tuned, NULL));
        for (int32_t side = -1; side <= 1; side += 2) {
            assert_int_equal(wrong_at_end(&pair, side, false), 0);
            caught += wrong_at_end(&pair, side, true);
        }
        assay_oracle_free(pair.oracles[1]);
    }
    assay_oracle_free(pair.oracles[0]);
    return caught;
}

static assay_policy policy_number(guint number) {
    static const int32_t accumulators[] = {0, 0, 0, ASSAY_F16, ASSAY_BF16};
    return (assay_policy){.level = (int32_t)(number % 2),
                          .declarations = {.rounding = (int32_t)(number % ASSAY_ROUNDING_COUNT),
                                           .accumulator = accumulators[number % 5],
                                           .winograd = number % 11 == 0}};
}

TEST(every_build_gives_the_same_verdicts_on_barely_right_and_barely_wrong_outputs) {
    const guint step = assay_build_at(1) ? 1 : 16;
    for (int32_t position = 0; assay_operator_at(position); position++) {
        const assay_operator *op = assay_operator_at(position);
        g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
        g_autoptr(GPtrArray) entries = entries_new();
        for (char **signature = signatures; *signature; signature++) {
            suite_generate(entries, SUITE_SMOKE, 1, op, *signature);
        }
        int64_t caught = 0;
        for (guint i = 0; i < entries->len; i += step) {
            const assay_policy policy = policy_number(i / step);
            caught += compare_builds(((const Entry *)entries->pdata[i])->line, &policy);
        }
        assert_true(caught > 0);
    }
}

TEST(vector_math_gives_the_same_verdicts_over_the_whole_range) {
    static const char *const functions[] = {"exp",       "tanh", "log",   "logistic",
                                            "soft_relu", "elu",  "swish", "gelu"};
    static const char *const data[] = {"x.range=-1,1",    "x.range=-40,40",   "x.range=18,21",
                                       "x.range=-38,-37", "x.range=-800,800", "data=special",
                                       "data=binades",    "data=extremes"};
    for (size_t i = 0; i < ASSAY_COUNT_OF(functions); i++) {
        int64_t caught = 0;
        for (size_t k = 0; k < ASSAY_COUNT_OF(data); k++) {
            g_autofree char *line = g_strdup_printf("%s f32 x=2001 %s", functions[i], data[k]);
            caught += compare_builds(line, &(assay_policy){.level = ASSAY_CORE});
            caught += compare_builds(line, &(assay_policy){.level = ASSAY_STRICT});
        }
        assert_true(caught > 0);
    }
}

static void assert_same_deviation(assay_deviation a, assay_deviation b) {
    assert_true(a.error == b.error && a.share == b.share);
    assert_int_equal(a.index, b.index);
}

/* A batch that sets no record is only counted. An element judged by itself is always measured. */
TEST(a_running_judgement_is_that_of_the_single_elements_in_either_order) {
    static const char *const lines[] = {"exp f32 x=20000", "tanh f16 x=20000",
                                        "exp f32 x=20000 data=binades",
                                        "log f32 x=20000 x.range=-1,9"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t k = 0; k < 2 * ASSAY_COUNT_OF(lines); k++) {
        g_autoptr(Case) c = loaded_case("%s", lines[k / 2]);
        const assay_policy policy = {.level = (int32_t)(k % 2)};
        assay_oracle *oracle = assay_oracle_new(&c->problem, &policy, NULL);
        const int64_t count = assay_tensor_count(&c->problem.out);
        g_autofree double *values = g_new(double, count);
        assay_judgement single = {0};
        for (int64_t i = 0; i < count; i++) {
            assay_interval interval;
            assert_true(assay_oracle_evaluate(oracle, i, 1, &interval, NULL));
            const double moved = next_value(c->problem.out.type, interval.expected, i % 2 ? 1 : -1);
            values[i] = g_rand_int_range(random, 0, 300) ? interval.expected : moved;
            values[i] = i == count - 700 ? -5 : values[i];
            assay_judgement own = {0};
            assert_true(assay_oracle_judge(oracle, i, 1, values + i, &own, NULL));
            assay_judgement_merge(&single, &own);
            if (i == count - 701 || i == count - 1) {
                for (int64_t split = 0; split < i; split += count / 2) {
                    assay_judgement running = {0};
                    assert_true(assay_oracle_judge(oracle, split, i + 1 - split, values + split,
                                                   &running, NULL));
                    assert_true(assay_oracle_judge(oracle, 0, split, values, &running, NULL));
                    assert_int_equal(running.judged, single.judged);
                    assert_int_equal(running.wrong, single.wrong);
                    assert_same_deviation(running.worst, single.worst);
                    assert_same_deviation(running.largest, single.largest);
                }
            }
        }
        assert_true(single.largest.error > 0);
        assay_oracle_free(oracle);
    }
}

static void count_visits(void *visits, int64_t first, int64_t count) {
    assert_in_range(count, 1, BLOCK_ELEMENTS);
    for (int64_t i = first; i < first + count; i++) {
        ((uint8_t *)visits)[i]++;
    }
}

TEST(blocks_cover_a_range_once) {
    static const int64_t counts[] = {0, 1, 2, 3, 255, 2049, 300001};
    for (size_t i = 0; i < ASSAY_COUNT_OF(counts); i++) {
        g_autofree uint8_t *visits = g_new0(uint8_t, counts[i] + 1);
        for_each_block(counts[i], 1 << 30, 3, count_visits, visits);
        for (int64_t k = 0; k <= counts[i]; k++) {
            assert_int_equal(visits[k], k < counts[i]);
        }
    }
}

TEST(threads_change_neither_the_answer_nor_the_judgement) {
    static const char *const lines[] = {
        "softmax f32 x=300x700",
        "layer_norm f32 x=300x700",
        "matmul f32 x=2x1x3000 y=2x3000x70",
        "conv2d qu8 x=1x3x3x128 w=300x3x3x128 w.type=qs8",
    };
    for (size_t i = 0; i < ASSAY_COUNT_OF(lines); i++) {
        g_autoptr(Case) c = loaded_case("%s", lines[i]);
        const size_t size = (size_t)assay_tensor_span(&c->problem.out);
        g_autofree char *bytes = g_malloc(2 * size);
        assay_tensor outs[2] = {c->problem.out, c->problem.out};
        assay_judgement found[2];
        const int64_t last = assay_tensor_count(outs) - 1;
        for (int32_t k = 0; k < 2; k++) {
            outs[k].data = bytes + (size_t)k * size;
            assert_true(case_compute(c, NULL, &outs[k], 1 + 2 * k, NULL));
            for (int64_t index = 1; index <= last; index += last - 1) {
                double value;
                read_tensor(&outs[k], index, 1, &value);
                value += value > 100 ? -90 : 90;
                assert_true(assay_tensor_write(&outs[k], index, 1, &value, NULL));
            }
            assert_true(case_judge(c, NULL, read_tensor, &outs[k], 1 + 2 * k, &found[k], NULL));
            assert_int_equal(found[k].wrong, 2);
            assert_int_equal(found[k].index, 1);
            assert_int_equal(found[k].last_index, last);
        }
        assert_memory_equal(outs[0].data, outs[1].data, size);
        assert_int_equal(found[0].worst.index, found[1].worst.index);
        assert_int_equal(found[0].largest.index, found[1].largest.index);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            every_build_gives_the_same_verdicts_on_barely_right_and_barely_wrong_outputs),
        cmocka_unit_test(vector_math_gives_the_same_verdicts_over_the_whole_range),
        cmocka_unit_test(a_running_judgement_is_that_of_the_single_elements_in_either_order),
        cmocka_unit_test(blocks_cover_a_range_once),
        cmocka_unit_test(threads_change_neither_the_answer_nor_the_judgement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
