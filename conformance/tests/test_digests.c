/* The committed digests of the golden vectors. */
#include "conformance/tests/support.h"

#define DIGESTS "\"$ASSAY_BUILD/tests/digests\" "
#define KEPT "\"$ASSAY_SOURCE/vectors/smoke.digests\""

/* One pass shows both that a changed row is caught and that no other has changed. */
TEST(the_vectors_are_those_of_this_version) {
    g_auto(Outcome) row = shell(0, "grep '^relu f32 ' " KEPT);
    g_auto(Outcome) outcome =
        shell(1, "sed '/^relu f32 /s/$/0/' " KEPT " >altered; " DIGESTS "check smoke altered 3");
    g_autofree char *expected = g_strconcat("changed: ", row.out, "the vectors are not", NULL);
    require(g_str_has_prefix(outcome.err, expected), "but for relu f32, which the test alters:\n%s",
            outcome.err);
}

TEST(new_digests_need_a_new_version) {
    g_auto(Outcome) outcome = shell(1, "cp " KEPT " kept; " DIGESTS "write smoke kept");
    assert_contains(outcome.err, "raise ASSAY_SPEC_VERSION");
    ASSERT_EXITS(0, "cmp kept " KEPT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vectors_are_those_of_this_version),
        cmocka_unit_test(new_digests_need_a_new_version),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
