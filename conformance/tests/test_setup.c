/* The script that installs missing packages, against stand-ins for the system's tools. */
#include "conformance/tests/support.h"

/* The only programs on the path. Of the packages, only `present` is installed. */
static Outcome run_script(int status, const char *tools, const char *user, const char *arguments) {
    return shell(status,
                 "rm -rf bin; mkdir bin; ln -s $(command -v grep) $(command -v env) bin; "
                 "tool() { printf '#!/bin/sh\\n%%s\\n' \"$2\" > bin/$1; chmod +x bin/$1; }; "
                 "tool id 'echo %s'; "
                 "for t in %s; do case $t in "
                 "dpkg-query) tool $t 'test $4 = present && echo installed';; "
                 "sudo) tool $t 'printf \"sudo \"; \"$@\"';; "
                 "*) tool $t \"echo $t \\$*\";; esac; done; "
                 "PATH=$PWD/bin $ASSAY_SOURCE/conformance/setup/packages.sh %s 2>&1",
                 user, tools, arguments);
}

TEST(root_installs_only_what_is_missing_after_naming_it) {
    g_auto(Outcome) outcome = run_script(0, "dpkg-query apt-get", "0", "install present lacking");
    assert_string_equal(outcome.out, "Installing the missing Debian packages: lacking\n"
                                     "apt-get update -qq\n"
                                     "apt-get install -y -qq --no-install-recommends lacking\n");
    g_auto(Outcome) nothing = run_script(0, "dpkg-query apt-get", "0", "install present");
    assert_string_equal(nothing.out, "");
}

TEST(another_user_goes_through_sudo) {
    g_auto(Outcome) outcome = run_script(0, "dpkg-query apt-get sudo", "1000", "install lacking");
    assert_contains(outcome.out, "\nsudo apt-get install ");
    g_auto(Outcome) without = run_script(1, "dpkg-query apt-get", "1000", "install lacking");
    assert_string_equal(without.out, "There is no sudo. As root, run: apt-get install lacking\n");
}

TEST(another_system_is_told_what_is_missing) {
    g_auto(Outcome) outcome = run_script(1, "doxygen", "0", "install doxygen libmpfr-dev");
    assert_contains(outcome.out, "Missing, by their Debian names: libmpfr-dev\n");
}

TEST(only_the_two_goals_install) {
    static const char *const goals[][2] = {
        {"all", "0\n"}, {"setup-test SETUP=no", "0\n"}, {"setup-test SETUP=yes", "1\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(goals); i++) {
        g_auto(Outcome) outcome = shell(0,
                                        "MAKEFLAGS= make -n -C $ASSAY_SOURCE BUILD=$PWD/b %s | "
                                        "grep -c 'packages.sh install'; true",
                                        goals[i][0]);
        assert_string_equal(outcome.out, goals[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(root_installs_only_what_is_missing_after_naming_it),
        cmocka_unit_test(another_user_goes_through_sudo),
        cmocka_unit_test(another_system_is_told_what_is_missing),
        cmocka_unit_test(only_the_two_goals_install),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
