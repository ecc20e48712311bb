/* Stored answers, in a bundle and in C, accept just what the oracle does. */
#include "vectors/answer_key.h"
#include "vectors/assay_vectors.h"
#include "vectors/suite.h"
#include "vectors/tests/support.h"

#define PROBES 12

/* The neighbours of both bounds, and the ends of the type. */
static double probe(int32_t type, const assay_interval *interval, int32_t which) {
    const double end = assay_round_to(type, which % 2 ? interval->hi : interval->lo);
    const double step = assay_ulp(type, end * 0.999);
    const double highest = assay_format_of(type)->highest;
    const double values[PROBES] = {end,        end,        end + step, end + step,
                                   end - step, end - step, highest,    -highest,
                                   INFINITY,   -INFINITY,  NAN,        interval->expected};
    return values[which];
}

static void compare_with_oracle(const char *line, int32_t level) {
    g_autoptr(Case) c = loaded_case("%s", line);
    const double prior = PRIOR_VALUE;
    const assay_policy policy = {.level = level, .prior = &prior};
    g_auto(AnswerKey) key = {0};
    assert_true(answer_key_compute(&key, c, &policy, 2, NULL));
    g_autofree assay_interval *intervals = intervals_of(c, level ? "strict" : "core");
    assay_problem problem = c->problem;
    assay_tensor *out = &problem.out;
    g_autoptr(ArrayFile) actual = array_new(out, NULL);
    out->quantization = c->problem.out.quantization;
    const assay_vector vector = {
        .out = {.type = out->type, .count = (uint32_t)assay_tensor_count(out)},
        .lo = key.parts[ANSWER_LO]->view.data,
        .hi = key.parts[ANSWER_HI]->view.data,
        .rule = key.parts[ANSWER_RULE]->view.data};
    for (int32_t which = 0; which < PROBES; which++) {
        for (int64_t i = 0; i < assay_tensor_count(out); i++) {
            const double value = probe(out->type, &intervals[i], which);
            assay_tensor_write(out, i, 1, &value, NULL);
        }
        assay_judgement wanted;
        assay_judgement got;
        uint32_t first = 0;
        assert_true(assay_judge(&problem, &policy, &wanted, NULL));
        assert_true(answer_key_judge(&key, out->type, actual, &got, NULL));
        require(got.wrong == wanted.wrong && got.judged == wanted.judged &&
                    got.index == wanted.index &&
                    (!got.wrong || strcmp(got.interval.clause, wanted.interval.clause) == 0),
                "%s: probe %d has %" PRId64 " wrong, not %" PRId64, line, which, got.wrong,
                wanted.wrong);
        require(assay_vector_check(&vector, out->data, &first) == wanted.wrong &&
                    first == wanted.index,
                "%s: the C checker differs at probe %d", line, which);
    }
}

TEST(every_signature_is_judged_as_by_the_oracle) {
    int32_t compared = 0;
    for (int32_t i = 0; assay_operator_at(i); i++) {
        g_auto(GStrv) signatures = g_strsplit(assay_operator_at(i)->signatures, " ", -1);
        for (char **signature = signatures; *signature; signature++) {
            g_autoptr(GPtrArray) entries = entries_new();
            suite_generate(entries, SUITE_SMOKE, 3, assay_operator_at(i), *signature);
            for (guint j = 0; j < entries->len; j += 5) {
                const char *line = ((const Entry *)g_ptr_array_index(entries, j))->line;
                g_autoptr(Case) c = case_parse(line, NULL);
                if (case_size(c) < 600) {
                    compare_with_oracle(line, compared++ % 2);
                }
            }
        }
    }
    assert_true(compared > 1000);
}

TEST(so_are_the_ends_of_the_types_and_the_rare_rules) {
    static const char *const lines[] = {
        "matmul f32 x=40x2 y=2x9 data=extremes",
        "add f16 x=300 y=300 data=extremes",
        "exp f32 x=3000 data=binades",
        "exp bf16 x=3000 data=binades",
        "mul f32 x=5000 y=5000 data=special",
        "mul bf16 x=500 y=500 data=subnormal",
        "copy u8 x=2x2 out=3x3",
        "copy bf16 x=2x2 out=3x3",
        "phase s16 x=2 x.values=30000 y=2 y.values=-1,1 range=unsigned"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(lines); i++) {
        compare_with_oracle(lines[i / 2], (int32_t)(i % 2));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_signature_is_judged_as_by_the_oracle),
        cmocka_unit_test(so_are_the_ends_of_the_types_and_the_rare_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
