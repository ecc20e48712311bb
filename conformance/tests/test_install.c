/* `make install` and `make uninstall`, on the build that exists. .ci/check-install starts from nothing. */
#include "conformance/tests/installation.h"

static void assert_prints(const char *command, const char *expected) {
    g_auto(Outcome) outcome = shell(0, "%s", command);
    assert_string_equal(outcome.out, expected);
}

TEST(the_program_finds_its_worker_and_backends) {
    g_auto(Outcome) local = shell(0, "cd / && assay run -b simd --case 'relu f32 x=9'");
    assert_contains(local.out, " 1 pass, 0 fail");
    g_autoptr(json_t) results = run_results(0, "--case 'relu f32 x=9'");
    g_autofree char *text = json_dumps(json_object_get(results, "backend"), 0);
    assert_contains(text, "/my prefix/lib/assay/backends/simd.so");
    g_auto(Outcome) remote = shell(0, "assay run --case 'relu f32 x=9' --exec assay-worker");
    assert_contains(remote.out, " 1 pass, 0 fail");
    ASSERT_EXITS(0, "assay list cases --cases \"$INSTALLED/share/assay/models/resnet50.cases\"");
}

TEST(everyone_can_read_it_whatever_the_umask) {
    assert_prints("find \"$INSTALLED\" ! -type l \\( ! -perm -444 -o -perm /022 -o "
                  "-perm -100 ! -perm -011 \\)",
                  "");
}

TEST(both_libraries_have_exactly_the_public_symbols) {
    g_auto(Outcome) declared =
        shell(0, "cd \"$INSTALLED/include/assay\" && grep -h '^ASSAY_API' *.h | "
                 "grep -oE 'assay_[a-z0-9_]+(\\(|\\[|;)' | tr -d '([;' | "
                 "grep -vx assay_backend_table | sort");
    assert_contains(declared.out, "\nassay_judge\n");
    /* Names that start with an underscore are a sanitizer's. */
    assert_prints("nm -g --defined-only \"$INSTALLED/lib/libassay.a\" | "
                  "awk 'NF == 3 && $3 !~ /^_/ { print $3 }' | sort",
                  declared.out);
    assert_prints("nm -D --defined-only \"$INSTALLED/lib/libassay.so\" | "
                  "awk '$3 !~ /^_/ { print $3 }' | sort",
                  declared.out);
}

TEST(a_static_link_leaves_every_internal_name_to_the_user) {
    g_auto(Outcome) outcome = shell(
        0,
        "readelf -sW \"$BUILT/libassay.a\" | awk '$6 == \"HIDDEN\" && $7 != \"UND\" && "
        "$8 ~ /^[a-z][a-z0-9_]*$/ { print \"char \" $8 \" = 1;\" }' | sort -u >names.c && "
        "test -s names.c && "
        "printf '#include <assay/assay.h>\\nint main(void) { float x = -2, y = 1; "
        "assay_problem p = {.op = \"abs\"}; "
        "assay_tensor_init(&p.in[0], ASSAY_F32, 1, (int64_t[]){1}, &x, 0); "
        "p.out = p.in[0]; p.out.data = &y; return !assay_compute(&p, 0, 0) || y != 2; }' >main.c "
        "&& eval \"${CC:-cc} $CFLAGS main.c names.c $(pkg-config --static --cflags --libs assay | "
        "sed 's/-lassay/-l:libassay.a/')\" && ./a.out && readelf -d a.out");
    assert_null(strstr(outcome.out, "libassay"));
}

TEST(the_oracle_page_is_real) {
    assert_page_shows_real_output("oracle.md");
    ASSERT_EXITS(0, "readelf -d test_matmul | grep -F '[libassay.so.0]'");
}

TEST(the_man_page_has_every_option_and_example) {
    g_auto(Outcome) page = shell(0, "LC_ALL=C.UTF-8 groff -ww -man -Tutf8 -P-cbou -rLL=400n "
                                    "\"$INSTALLED/share/man/man1/assay.1\"");
    assert_string_equal(page.err, "");
    g_auto(Outcome) wanted =
        shell(0, "for command in $(assay --help | awk '/^  [a-z]/ { print $1 }'); do "
                 "assay $command --help; done | sed -n '/--help\\|OPTION/d; s/^  //p' | "
                 "sed 's/   */\\n/'");
    assert_contains(wanted.out, "\n--fail-fast\nStops at the first failure\n");
    g_auto(GStrv) lines = g_strsplit(wanted.out, "\n", -1);
    for (char **line = lines; *line; line++) {
        assert_contains(page.out, *line);
    }
}

TEST(bash_completes_from_the_program) {
    static const char *const rows[][2] = {
        {"ru", "run"},
        {"run --fail", "--fail-fast"},
        {"run --suite \"\"", "full large smoke"},
        {"run --level = s", "strict"},
        {"run -b si", "simd"},
        {"run --op add,max_", "add,max_pool"},
        {"run --type qs", "qs16 qs8"},
        {"run --cases \"\"", ""},
        {"list cl", "clauses"},
        {"ref log_", "log_softmax"},
        {"nonsense --", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Outcome) outcome =
            shell(0,
                  "bash -c '. \"$INSTALLED/share/bash-completion/completions/assay\"; "
                  "COMP_WORDS=(assay %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                  "_assay assay \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; "
                  "printf %%s \"${COMPREPLY[*]}\"'",
                  rows[i][0]);
        assert_string_equal(outcome.out, rows[i][1]);
        assert_string_equal(outcome.err, "");
    }
}

#define STAGED " DESTDIR=\"$PWD/it's staged\" PREFIX=/usr"

TEST(a_staged_copy_is_replaced_and_removed_but_for_the_users_files) {
    ASSERT_EXITS(0, MAKE_IN_SOURCE " install LIBDIR=/usr/lib64" STAGED);
    assert_prints(
        "cd it* && find . -lname '/*' && grep -v '^[A-KM-Z]' usr/lib64/pkgconfig/assay.pc "
        "| grep -v private",
        "prefix=/usr\nlibdir=/usr/lib64\nincludedir=${prefix}/include\n\n"
        "Libs: -L${libdir} -lassay\n");
    ASSERT_EXITS(0, "cd it*/usr && touch bin/other lib/assay/backends/mine.so");
    ASSERT_EXITS(0, MAKE_IN_SOURCE " install" STAGED);
    assert_prints("cd it* && find . -name 'libassay.a'", "./usr/lib/libassay.a\n");
    ASSERT_EXITS(0, MAKE_IN_SOURCE " uninstall" STAGED);
    assert_prints("cd it* && find . ! -type d | sort",
                  "./usr/bin/other\n./usr/lib/assay/backends/mine.so\n");
    g_auto(Outcome) again = shell(2, MAKE_IN_SOURCE " uninstall" STAGED);
    assert_contains(again.err, "Assay is not installed in");
}

TEST(a_prefix_that_cannot_work_is_refused) {
    static const char *const rows[][2] = {
        {"DESTDIR=$PWD/refused/ PREFIX=relative", "PREFIX must be an absolute path"},
        {"PREFIX=$PWD/refused/'a\"b'", "PREFIX cannot hold a double quote"},
        {"PREFIX=\"$INSTALLED/lib/libassay.a\"", "Cannot write to"},
        {"PREFIX=\"$INSTALLED\" CROSS=aarch64-linux-gnu-", "whose worker this would replace"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Outcome) outcome = shell(2, MAKE_IN_SOURCE " install %s", rows[i][0]);
        assert_contains(outcome.err, rows[i][1]);
    }
    ASSERT_EXITS(0, "test ! -e refused");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_finds_its_worker_and_backends),
        cmocka_unit_test(everyone_can_read_it_whatever_the_umask),
        cmocka_unit_test(both_libraries_have_exactly_the_public_symbols),
        cmocka_unit_test(a_static_link_leaves_every_internal_name_to_the_user),
        cmocka_unit_test(the_oracle_page_is_real),
        cmocka_unit_test(the_man_page_has_every_option_and_example),
        cmocka_unit_test(bash_completes_from_the_program),
        cmocka_unit_test(a_staged_copy_is_replaced_and_removed_but_for_the_users_files),
        cmocka_unit_test(a_prefix_that_cannot_work_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_installation, leave_scratch_folder);
}
