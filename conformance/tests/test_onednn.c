/* The options of the onednn backend. test_vendors.c runs its suite. */
#include "conformance/tests/support.h"

TEST(a_level_selects_its_kernels) {
    ASSERT_EXITS(0, "assay run -b onednn:isa=sse41 --case 'relu f32 x=99' -o r.json && "
                    "grep -q jit:sse41 r.json");
}

TEST(an_unknown_level_lists_the_known_ones) {
    ASSERT_EXITS(0, "assay run -b onednn:isa=avx3 2>&1 | grep -q \"'avx3' .* levels: sse41 avx \"");
}

TEST(idle_threads_do_not_spin) {
    ASSERT_EXITS(0, "env -u OMP_WAIT_POLICY -u GOMP_SPINCOUNT OMP_DISPLAY_ENV=verbose "
                    "assay run -b onednn --case 'relu f32 x=99 threads=2' "
                    "--exec \"sh -c 'exec $ASSAY_BUILD/assay-worker 2>>log'\" && "
                    "grep -q \"SPINCOUNT = '0'\" log");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_selects_its_kernels),
        cmocka_unit_test(an_unknown_level_lists_the_known_ones),
        cmocka_unit_test(idle_threads_do_not_spin),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
