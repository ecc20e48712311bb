/* Writing bundles: assay vectors and assay run --save. */
#include "conformance/tests/support_bundle.h"

#define SUBTLE "assay run -b $PLUGINS/subtle.so:fault="

TEST(a_manifest_spells_everything_out) {
    put_file("cases",
             "avg_pool f32 x=1x3x5x2 global=1 layout=nchw\nadd bf16 x=2 y=2 clamp=0,inf\n"
             "transpose s8 x=2x3x4\nreduce_sum f32 x=2x3\npad u8 x=2x3 after=1,1\n"
             "requantize s32 x=4 out.type=qs8 multiplier=1610612736 shift=2\n"
             "fully_connected qs8 x=40x9 x.scale=0.1 x.zero=3 w=3x9 w.scale=0.01,0.02,0.3 bias=3\n"
             "requantize qu8 x=256 x.scale=0.3 x.zero=9 out.scale=0.7 data=all\n",
             -1);
    ASSERT_EXITS(0, "assay vectors --cases cases --level strict --declare rounding=rndnu -o b");
    with_numpy(
        "c = cases; p = [k['params'] for k in c]\n"
        "assert (m['level'], m['declarations']) == ('strict', 'rounding=rndnu')\n"
        "assert p[0]['window'] == [3, 5] and p[0]['stride'] == [1, 1] and 'clamp' not in p[0]\n"
        "assert load(c[0], 'x').shape == (1, 3, 5, 2) and 'nchw' in c[0]['needs']\n"
        "assert p[1]['clamp'] == [0, 'inf'] and p[1]['overflow'] == 'saturate'\n"
        "assert [load(c[1], n).dtype for n in ('x', 'out', 'lo', 'rule')] == ['u2', 'u2', 'f4', "
        "'u1']\n"
        "assert p[2]['perm'] == [2, 1, 0] and p[3]['axes'] == [0, 1] and p[4]['before'] == [0, 0]\n"
        "assert p[5] == {'multiplier': 1610612736, 'shift': 2, 'sigma': 0.1875}\n"
        "assert c[6]['tensors']['w']['scale'] == list(np.float32([0.01, 0.02, 0.3]))\n"
        "def real(k, n): return load(k, n).astype('i8') - k['tensors'][n]['zero'][0]\n"
        "for k, a in (c[6], real(c[6], 'x') @ real(c[6], 'w').T + load(c[6], 'bias')), (c[7], "
        "real(c[7], 'x')):\n"
        "    n = 31 + np.array(k['params']['shift'])\n"
        "    y = (a * k['params']['multiplier'] + (1 << n - 1) >> n) + "
        "k['tensors']['out']['zero'][0]\n"
        "    out = load(k, 'out'); ends = np.iinfo(out.dtype)\n"
        "    assert (y.clip(ends.min, ends.max) == out).all() and len(np.unique(out)) > 30\n");
}

TEST(the_bytes_do_not_depend_on_the_threads) {
    static const char *const selections[] = {"--suite smoke --op max_pool --type f32",
                                             "--case 'mul f32 x=99999 y=1 data=special'"};
    for (size_t i = 0; i < G_N_ELEMENTS(selections); i++) {
        ASSERT_EXITS(
            0, "assay vectors %s -j1 -o j1-%zu && assay vectors %s -j5 -o j5-%zu && diff -r j?-%zu",
            selections[i], i, selections[i], i, i);
    }
}

#define LARGER "assay vectors --case 'abs f32 x=5' --case 'abs f32 x=90000' -j1 -o kept"

TEST(a_failed_or_killed_write_leaves_the_earlier_bundle) {
    ASSERT_EXITS(0, "assay vectors --case 'abs f32 x=3' -o kept && echo mine | tee kept/notes "
                    "kept/arrays/notes && cp -R kept before");
    assert_bad_input("trap '' XFSZ; ulimit -f 64; " LARGER, "cannot write");
    ASSERT_EXITS(0, "diff -r before kept");
    ASSERT_EXITS(0, "ulimit -c 0; ulimit -f 64; " LARGER "; test $? -gt 128");
    ASSERT_EXITS(
        0,
        "diff -r before kept >differences; test $? = 1 && ! grep -v '^Only in kept' differences");
    assert_bad_input("flock kept " LARGER, "another command");
    /* The file that the kill cut off is written again, and the earlier bundle's go. */
    ASSERT_EXITS(0,
                 LARGER " && " LARGER "2 && rm kept/notes kept/arrays/notes && diff -r kept kept2");
}

TEST(so_does_a_failed_write_of_c) {
    ASSERT_EXITS(0, "assay vectors --case 'abs f32 x=3' --format c -o c1 && cp -R c1 c2");
    assert_bad_input(
        "trap '' XFSZ; ulimit -f 64; assay vectors --case 'abs f32 x=9000' --format c -o c1",
        "assay_vectors.c");
    ASSERT_EXITS(0, "diff -r c1 c2");
}

TEST(bad_requests_write_nothing) {
    ASSERT_EXITS(
        0,
        "mkdir mine linked && touch mine/file linked/.assay-bundle && ln -s ../mine linked/arrays");
    static const char *const requests[][2] = {{"-o mine", "not empty"},
                                              {"-o linked", "in its way"},
                                              {"", "-o DIR"},
                                              {"-o new --max-bytes 1K", "--format c"},
                                              {"-o new --format c --inputs-only", "--inputs-only"},
                                              {"-o new --format c --max-bytes 1G", "64K"},
                                              {"-o new --format c --max-bytes 100", "no case fits"},
                                              {"-o new --format h", "format"},
                                              {"-o new --declare rounding=odd", "rounding scheme"}};
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        g_autofree char *command =
            g_strconcat("assay vectors --case 'abs f32 x=3' ", requests[i][0], NULL);
        assert_bad_input(command, requests[i][1]);
    }
    assert_bad_input("assay run --case 'abs f32 x=3' --save mine", "not empty");
    ASSERT_EXITS(0, "test ! -e new && test \"$(ls -A mine)\" = file");
}

TEST(a_run_saves_its_failures) {
    ASSERT_EXITS(0, SUBTLE "remainder --case 'relu f32 x=8' --save none && test ! -e none");
    ASSERT_EXITS(
        1,
        SUBTLE "remainder --case 'relu f32 x=8' --case 'relu f32 x=3x45' --level strict --save b");
    with_numpy("assert [c['saved_as'] for c in cases] == ['minimal', 'failing'] and m['level'] == "
               "'strict'\n"
               "assert [load(c, 'x').size for c in cases] == [17, 135]\n");
    ASSERT_EXITS(0, "assay verify b --outputs o");
    ASSERT_EXITS(1, SUBTLE "cached --case 'add f32 x=9 y=9' --no-shrink --save b");
    with_numpy("assert [c['saved_as'] for c in cases] == ['failing', 'variant']\n"
               "assert (load(cases[0], 'x') != load(cases[1], 'x')).any()\n");
    ASSERT_EXITS(
        1, "assay run -b $PLUGINS/declaring.so --case 'requantize s32 x=1 x.values=1 out.type=qs8 "
           "out.scale=2 out.zero=0' --level strict --no-shrink --save b");
    with_numpy(
        "assert cases[0]['declarations'] == 'rounding=fp32' and load(cases[0], 'hi') == 0\n");
}

/* Compiles the bundle in the folder c with a kernel, and runs it. */
static Outcome run_in_c(int status, const char *kernel) {
    g_autofree char *source =
        g_strconcat("#include <stdio.h>\n#include <string.h>\n#include \"assay_vectors.h\"\n"
                    "static bool kernel(const assay_vector *v, void *out) {\n"
                    "  size_t size = v->out.count * assay_vector_size(v->out.type);\n",
                    kernel,
                    "\nreturn size && out;}\n"
                    "static void report(const assay_vector *v, uint32_t wrong, uint32_t first) {\n"
                    "  printf(\"%s: %u from %u\\n\", v->line, wrong, first); }\n"
                    "int main(void) { assay_vector_totals t; int status = "
                    "assay_vectors_run(kernel, report, &t);\n"
                    "  printf(\"%u kept, %u left out\\n\", assay_vector_count, "
                    "assay_vectors_left_out); return status; }\n",
                    NULL);
    put_file("main.c", source, -1);
    return shell(status, "cc -std=c99 -pedantic -Wall -Wextra -Werror -Ic main.c c/assay_vectors.c "
                         "-o checker || exit 9; ./checker");
}

#define COPIES "memcpy(out, v->out.data, size);"

TEST(c_keeps_to_its_budget_and_names_the_rest) {
    const char *selection = "--suite smoke --op copy,fully_connected,lu_brelu,cast";
    g_auto(Outcome) made = shell(0, "assay vectors %s --format c --max-bytes 96k -o c", selection);
    assert_contains(made.err, "did not fit");
    g_auto(Outcome) ran = run_in_c(0, COPIES);
    char *rest;
    const long kept = strtol(ran.out, &rest, 10);
    const long left_out = strtol(rest + strlen(" kept,"), NULL, 10);
    ASSERT_EXITS(0,
                 "test $(assay list cases %s | wc -l) = %ld && test $(assay list cases --cases "
                 "c/left-out.cases | wc -l) = %ld",
                 selection, kept + left_out, left_out);
    ASSERT_EXITS(0, "for op in copy fully_connected lu_brelu cast; do grep -q \"^ *.$op \" "
                    "c/assay_vectors.c || exit; done");
    /* It links with no library at all, even for a core that cannot divide. */
    put_file("start.c",
             "#include \"c/assay_vectors.c\"\nint32_t _start(assay_vector_kernel k, "
             "assay_vector_report r, "
             "assay_vector_totals *t) { return assay_vectors_run(k, r, t); }\n",
             -1);
    g_auto(Outcome) size = shell(
        0, "arm-none-eabi-gcc -mcpu=cortex-m0 -Os -ffreestanding -nostdlib start.c -o image && "
           "arm-none-eabi-size image | awk 'NR == 2 { print $4 }'");
    assert_in_range(strtol(size.out, NULL, 10), 40 << 10, 96 << 10);
}

TEST(c_fails_what_is_wrong_and_keeps_text_as_text) {
    put_file("\"?\?=\\n", "ZZ", 2);
    put_file("cases", "copy u8 x='\"?\?=\\n' x.shape=2\n", -1);
    ASSERT_EXITS(0, "assay vectors --cases cases --format c -o c");
    /* Z is the first filling, so only the second shows that nothing was written. */
    g_auto(Outcome) unwritten = run_in_c(1, "");
    assert_contains(unwritten.out, "copy u8 x='\"?\?=\\n' x.shape=2: 2 from 0\n");
    ASSERT_EXITS(0, "assay vectors --case 'copy f32 x=2 out=3' --format c -o c");
    outcome_clear((Outcome[]){run_in_c(0, "memcpy(out, v->inputs[0].data, 8);")});
    g_auto(Outcome) too_far = run_in_c(1, COPIES "((float *)out)[2] = 0;");
    assert_contains(too_far.out, ": 1 from 2\n");
    outcome_clear((Outcome[]){run_in_c(2, "size = 0;")});
    ASSERT_EXITS(0, "assay vectors --case 'copy f32 x=1 out=1x1' --format c -o c");
    outcome_clear((Outcome[]){run_in_c(1, "")});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_manifest_spells_everything_out),
        cmocka_unit_test(the_bytes_do_not_depend_on_the_threads),
        cmocka_unit_test(a_failed_or_killed_write_leaves_the_earlier_bundle),
        cmocka_unit_test(so_does_a_failed_write_of_c),
        cmocka_unit_test(bad_requests_write_nothing),
        cmocka_unit_test(a_run_saves_its_failures),
        cmocka_unit_test(c_keeps_to_its_budget_and_names_the_rest),
        cmocka_unit_test(c_fails_what_is_wrong_and_keeps_text_as_text),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
