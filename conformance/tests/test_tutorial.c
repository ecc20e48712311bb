/* `assay init`, and the tutorial on an installed copy. */
#include "conformance/tests/installation.h"

#define ONE_CASE "assay run -b gpu/libmine.so --case 'relu f32 x=9'"

TEST(the_tutorial_is_real) {
    assert_page_shows_real_output("tutorial.md");
    static const char *const folders[] = {"mine", "gpu"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_auto(Outcome) page = shell(
            0, "sed 's/<[^>]*>/ /g' %s/site/certificate_1.html | tr -s ' \\n' ' '", folders[i]);
        assert_contains(page.out, " relu Yes ✓ conformant f32 ");
    }
    ASSERT_EXITS(0, "cd gpu && grep -qF \"$(cksum kernel.cl)\" site/certificate_1.html");
}

/* It uses the plug-in that the tutorial built, from another folder. */
TEST(a_kernel_file_is_read_as_editors_save_it) {
    ASSERT_EXITS(0, "mv gpu/kernel.cl right.cl");
    assert_bad_input(ONE_CASE, "cannot read kernel.cl from the plug-in's folder: No such file");
    ASSERT_EXITS(0, "iconv -t UTF-16 right.cl >gpu/kernel.cl");
    assert_bad_input(ONE_CASE, "kernel.cl must be UTF-8 text");
    ASSERT_EXITS(0, "sed '2s/^/slip/' right.cl >gpu/kernel.cl");
    assert_bad_input(ONE_CASE, "kernel.cl:2:1: unknown type name 'slip'");
    ASSERT_EXITS(0, "{ printf '\\357\\273\\277'; sed 's/$/\\r/' right.cl; } >gpu/kernel.cl");
    g_auto(Outcome) outcome = shell(0, ONE_CASE);
    assert_contains(outcome.out, " 1 pass, 0 fail");
}

TEST(the_program_need_not_be_installed_or_on_the_path) {
    ASSERT_EXITS(0, "mkdir 'odd #$ '\\' && cp -R \"$BUILT/assay\" \"$BUILT/assay-worker\" "
                    "\"$BUILT/kit\" odd*/ && odd*/assay init 'new/my kernel'");
    g_auto(Outcome) outcome = shell(0, "make -C 'new/my kernel' check");
    assert_contains(outcome.out, "/odd #$ ");
    assert_contains(outcome.out, "relu      conformant");
}

TEST(no_file_is_overwritten) {
    ASSERT_EXITS(0, "mkdir used linked && echo mine >used/kernel.c && ln -s gone linked/kernel.h");
    assert_bad_input("assay init used", "used/kernel.c exists, so nothing was written");
    assert_bad_input("assay init linked", "linked/kernel.h exists");
    assert_bad_input("assay init used/kernel.c", "cannot make the folder used/kernel.c");
    g_auto(Outcome) outcome = shell(0, "ls -A used; ls -A linked; cat used/kernel.c");
    assert_string_equal(outcome.out, "kernel.c\nkernel.h\nmine\n");
    ASSERT_EXITS(0, "assay init used --opencl && test -s used/kernel.cl");
}

TEST(bad_usage_is_named) {
    assert_bad_input("assay init", "name one folder");
    assert_bad_input("assay init ''", "name one folder");
    assert_bad_input("assay init a b", "name one folder");
    assert_bad_input("assay init a --print-kit", "takes no folder");
    assert_bad_input("assay init a --opencll", "--opencl");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tutorial_is_real),
        cmocka_unit_test(a_kernel_file_is_read_as_editors_save_it),
        cmocka_unit_test(the_program_need_not_be_installed_or_on_the_path),
        cmocka_unit_test(no_file_is_overwritten),
        cmocka_unit_test(bad_usage_is_named),
    };
    return cmocka_run_group_tests(tests, enter_installation, leave_scratch_folder);
}
