/* The movement operators, through properties that do not use their formulas. */
#include "vectors/tests/support.h"

/* Applies a line to the elements of a tensor, and returns the case with its output. */
static Case *applied(const char *line, const assay_tensor *x) {
    Case *c = loaded_case("%s x=%s", line, shape_text(x).text);
    assert_true(assay_tensor_copy(&c->problem.in[0], x, NULL));
    c->problem.out.data = g_malloc0((gsize)assay_tensor_span(&c->problem.out));
    assert_true(assay_compute(&c->problem, NULL, NULL));
    return c;
}

static void assert_undone(const char *first, const char *second) {
    g_autoptr(Case) start = loaded_case("copy s32 x=2x3x12");
    g_autoptr(Case) there = applied(first, &start->problem.in[0]);
    g_autoptr(Case) back = applied(second, &there->problem.out);
    assert_memory_not_equal(there->problem.out.data, start->problem.in[0].data, 288);
    assert_memory_equal(back->problem.out.data, start->problem.in[0].data, 288);
}

TEST(an_inverse_undoes_a_permutation) {
    assert_undone("transpose s32 perm=1,2,0", "transpose s32 perm=2,0,1");
    assert_undone("channel_shuffle s32 groups=3", "channel_shuffle s32 groups=4");
}

TEST(padding_after_equals_a_copy_into_zeros) {
    g_autoptr(Case) start = loaded_case("copy s32 x=2x3");
    g_autoptr(Case) padded = applied("pad s32 after=1,2", &start->problem.in[0]);
    g_autoptr(Case) copied = applied("copy s32 out=3x5", &start->problem.in[0]);
    assert_memory_equal(padded->problem.out.data, copied->problem.out.data, 60);
}

TEST(the_rest_of_a_larger_output_is_kept_and_judged_when_it_is_known) {
    g_autoptr(Case) c = loaded_case("copy u8 x=2 x.values=1,2 out=2x3");
    c->problem.out.data = g_memdup2("\7\7\7\7\7\7", 6);
    assert_true(assay_compute(&c->problem, NULL, NULL));
    assert_memory_equal(c->problem.out.data, "\1\2\7\7\7\7", 6);
    assay_judgement judgement;
    assert_true(assay_judge(&c->problem, NULL, &judgement, NULL));
    assert_int_equal(judgement.judged, 2);
    assert_true(assay_judge(&c->problem, &(assay_policy){.prior = &(double){8}}, &judgement, NULL));
    assert_int_equal(judgement.wrong, 4);
    assert_string_equal(judgement.interval.clause, "MOVE-2");
}

TEST(parameters_that_do_not_fit_are_refused) {
    assert_refused("copy u8 x=2x3 out=3x2", "does not fit in out");
    assert_refused("copy qu8 x=2 out.scale=2", "quantized like x");
    assert_refused("transpose u8 x=2x3 perm=0", "each of the 2 axes");
    assert_refused("transpose u8 x=2x3 perm=0,2", "each axis from 0 to 1 once");
    assert_refused("transpose u8 x=2x3 perm=0,1,2,3,4,5,0", "up to 6 values");
    assert_refused("pad u8 x=2x3 after=1", "after takes a value for each");
    assert_refused("channel_shuffle u8 x=5", "2 groups do not divide 5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inverse_undoes_a_permutation),
        cmocka_unit_test(padding_after_equals_a_copy_into_zeros),
        cmocka_unit_test(the_rest_of_a_larger_output_is_kept_and_judged_when_it_is_known),
        cmocka_unit_test(parameters_that_do_not_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
