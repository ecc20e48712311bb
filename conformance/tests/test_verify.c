/* assay verify: no wrong output passes, and no bundle leads outside itself. */
#include "conformance/tests/support_bundle.h"
#include "vectors/manifest.h"

#define AFRESH "rm -rf b b? && "

TEST(records_are_those_of_a_run) {
    const char *selection = "--suite smoke --op add --type f32 --seed 5 --shard 2/3";
    g_autoptr(json_t) run = run_results(0, "%s", selection);
    ASSERT_EXITS(0, AFRESH "assay vectors %s -o b && assay vectors %s --inputs-only -o b2",
                 selection, selection);
    with_numpy("");
    for (int32_t withheld = 0; withheld < 2; withheld++) {
        g_autoptr(json_t) files = verify_results(0, withheld ? "b2 --outputs o" : "b --outputs o");
        static const char *const same[] = {"suite",        "seed",    "shard", "complete",
                                           "suite_digest", "planned", "level"};
        for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
            require(json_equal(json_object_get(run, same[i]), json_object_get(files, same[i])),
                    "%s differs", same[i]);
        }
        assert_ptr_equal(json_object_get(files, "answers_withheld"), json_boolean(withheld));
        assert_int_equal(verdicts(files, "pass"), json_count(run, "planned"));
        for (size_t i = 0; i < (size_t)json_count(run, "planned"); i++) {
            const json_t *a = case_record(run, i);
            const json_t *b = case_record(files, i);
            assert_string_equal(json_text(a, "needs"), json_text(b, "needs"));
            assert_string_equal(json_text(a, "aims"), json_text(b, "aims"));
            assert_int_equal(json_count(a, "size"), json_count(b, "size"));
        }
    }
}

TEST(only_a_whole_output_of_the_right_shape_and_type_is_judged) {
    ASSERT_EXITS(0, AFRESH
                 "yes 'relu f32 x=2x3' | head -n 17 >cases && assay vectors --cases cases -o b");
    with_numpy(
        "c = cases; y = load(c[0], 'out'); own = 'b/' + c[0]['tensors']['out']['file']\n"
        "put(c[1], np.asfortranarray(y.astype('>f8')))\n"
        "np.lib.format.write_array(open(path(c[2]), 'wb'), y, version=(3, 0))\n"
        "put(c[3], y.reshape(1, 2, 3)); put(c[4], y.T); put(c[5], y.astype('f2'))\n"
        "put(c[6], y.astype('i8')); put(c[7], y.astype(object)); os.truncate(path(c[8]), 140)\n"
        "put(c[9], y.astype('f8') * (1 + 2.0 ** -40))\n"
        "for i in range(10, 16): os.remove(path(c[i]))\n"
        "os.mkfifo(path(c[11])); os.symlink('../' + own, path(c[12])); os.link(own, path(c[13]))\n"
        "os.mkfifo(path(c[14], '.unsupported'))\n"
        "for i in 15, 16: open(path(c[i], '.unsupported'), 'w').write('\\ufeffno "
        "\\x1b[2J\\r\\nway\\r\\n')\n");
    g_autoptr(json_t) results = verify_results(1, "b --outputs o");
    static const char *const wanted[][2] = {{"pass", ""},
                                            {"pass", ""},
                                            {"pass", ""},
                                            {"fail", "shape 1x2x3"},
                                            {"fail", "shape 3x2"},
                                            {"fail", "type float16"},
                                            {"fail", "type int64"},
                                            {"fail", "Python objects"},
                                            {"fail", "cut off"},
                                            {"fail", "never rounded"},
                                            {"fail", "is missing"},
                                            {"fail", "not a regular file"},
                                            {"fail", "symbolic link"},
                                            {"fail", "bundle's own"},
                                            {"fail", "not a regular file"},
                                            {"unsupported", " no \\u001b[2J way "},
                                            {"fail", "both"}};
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        assert_verdict(results, i, wanted[i][0], wanted[i][1]);
    }
    ASSERT_EXITS(1, "assay verify b --outputs b");
    put_file("waivers", "relu f32 : known\n", -1);
    ASSERT_EXITS(0, "assay verify b --outputs o --waivers waivers");
    ASSERT_EXITS(1, "assay verify b --outputs o --waivers waivers --require conformant");
}

TEST(wrong_values_are_found_with_and_without_the_answers) {
    put_file("cases",
             "copy f32 x=2x2 out=3x3\nadd qu8 x=9 y=9\nadd qu8 x=8 y=8\nadd qu8 x=7 y=7\n"
             "relu f32 x=19 data=positive\nrelu bf16 x=5\nrelu f32 x=1 x.values=nan\n",
             -1);
    ASSERT_EXITS(
        0, AFRESH
        "assay vectors --cases cases -o b && assay vectors --cases cases --inputs-only -o b2");
    with_numpy(
        "c = cases; y = [load(k, 'out') for k in c]\n"
        "assert y[0][2, 2] == c[0]['prior']; y[0][2, 2] = 0; put(c[0], y[0])\n"
        "put(c[1], y[1].astype('i8')); put(c[2], y[2].astype('i8') + 256); put(c[3], y[3] + 1e-9)\n"
        "y[4][16:] = 0; put(c[4], y[4]); put(c[5], (y[5].astype('u4') << 16).view('f4'))\n");
    for (int32_t withheld = 0; withheld < 2; withheld++) {
        g_autoptr(json_t) results =
            verify_results(1, withheld ? "b2 --outputs o" : "b --outputs o");
        static const char *const wanted[] = {"fail", "pass", "fail", "fail", "fail", "pass"};
        for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
            assert_verdict(results, i, wanted[i], "");
        }
        assert_string_equal(json_text(case_record(results, 0), "clause"), "MOVE-2");
        assert_string_equal(json_text(case_record(results, 4), "pattern"), "last columns only");
        assert_true(json_is_true(json_object_get(case_record(results, 6), "unjudged")));
        g_autofree char *replay = results_replay(results, case_record(results, 4));
        g_auto(Outcome) again = shell(1, "%s", replay);
        assert_contains(again.out, "0 pass, 1 fail");
    }
    assert_bad_input("assay verify b --outputs o --case nothing", "no case of the bundle");
    assert_bad_input("assay verify b --outputs o -o b/manifest.json", "overwritten");
    assert_bad_input("assay verify b", "--outputs");
    assert_bad_input("assay verify b --outputs nowhere", "nowhere");
}

#define NEW_DIGEST                                                                                 \
    "import hashlib\n"                                                                             \
    "def sign(): m['digest'] = hashlib.sha256(''.join(c['case'] + '\\n' for c in "                 \
    "cases).encode()).hexdigest()\n"

TEST(an_old_bundle_verifies_from_its_own_files) {
    ASSERT_EXITS(0, AFRESH "assay vectors --case 'relu f32 x=3' -o b");
    with_numpy(
        NEW_DIGEST
        "c = cases[0]; np.save('b/lo.npy', np.full(3, 5, 'f4')); np.save('b/hi.npy', np.full(3, 6, "
        "'f4'))\n"
        "c.update(case='retired f32 x=3 old=1', op='retired', lo='lo.npy', hi='hi.npy', later=1)\n"
        "m['spec_version'] = '0.0'; sign(); write('b1'); shutil.copytree('o', 'b2')\n"
        "put(c, np.full(3, 5.5, 'f4'))\n");
    g_autoptr(json_t) results = verify_results(0, "b1 --outputs o");
    assert_string_equal(json_text(results, "spec_version"), "0.0");
    ASSERT_EXITS(1, "assay verify b1 --outputs b2");
}

TEST(withheld_answers_come_from_the_bundle_alone) {
    ASSERT_EXITS(0, AFRESH "assay vectors --case 'relu f32 x=3' -o b");
    with_numpy(
        "np.save('x.npy', np.arange(24).reshape(1, 2, 3, 4)); np.save('s.npy', [.1, .2, .3])\n");
    put_file("cases", "conv2d qu8 x=x.npy x.axes=nchw w=3x1x1x2 w.scale=s.npy\nrelu f32 x=3\n", -1);
    ASSERT_EXITS(0, "assay vectors --cases cases --level strict --declare rounding=fp32 -o b");
    with_numpy("shutil.copytree('o', 'b9')");
    ASSERT_EXITS(
        0, "assay vectors --cases cases --level strict --declare rounding=fp32 --inputs-only -o b"
           " && rm x.npy s.npy && test $(find b -name '*.npy' | wc -l) = 3");
    g_autoptr(json_t) results = verify_results(0, "b --outputs b9");
    assert_string_equal(json_text(case_record(results, 0), "declarations"), "rounding=fp32");
    with_numpy(
        NEW_DIGEST
        "c = cases[1]; m['spec_version'], now = '0.0', m['spec_version']; write('b1')\n"
        "m.update(spec_version=now, declarations='ROUNDING=FP32 ACCUMULATOR=F16'); write('b6')\n"
        "m['declarations'] = 'rounding=fp32'; np.save('b/easy.npy', np.zeros(3, 'f4'))\n"
        "c['tensors']['x']['file'] = 'easy.npy'; write('b2')\n"
        "c['needs'] = ['nchw']; write('b3'); c['needs'] = []\n"
        "c['tensors']['x']['shape'] = c['tensors']['out']['shape'] = [2]; write('b5')\n"
        "c['case'] = 'add f32 x=3 y=b/easy.npy'; sign(); write('b4')\n");
    g_auto(Outcome) qualified = shell(0, "assay verify b6 --outputs b9");
    assert_contains(qualified.out, "with accumulator=f16");
    assert_bad_input("assay verify b1 --outputs b9", "specification 0.0");
    static const char *const causes[] = {"not the x that the line gives", "disagree",
                                         "may not name a file", "disagree"};
    for (int32_t i = 0; i < 4; i++) {
        g_auto(Outcome) outcome = shell(2, "assay verify b%d --outputs b9", i + 2);
        assert_contains(outcome.err, causes[i]);
    }
}

TEST(a_damaged_or_straying_bundle_is_refused) {
    static const char *const changes[][2] = {
        {"cases.pop()", "digest"},
        {"m['answers_withheld'] = True", "have answers"},
        {"m['format'] = 2", "later Assay"},
        {"del m['level']", "not a manifest"},
        {"c['id'] = '../o'", "plain file name"},
        {"c['id'] = cases[1]['id']", "earlier case has the id"},
        {"c['lo'] = '../b/' + c['lo']", "plain path"},
        {"c['hi'] = os.path.abspath('b/' + c['hi'])", "plain path"},
        {"del c['rule']", "rule has no file"},
        {"c['tensors']['out']['shape'] = [1 << 16, 1 << 16]", "2^30"},
        {"c['tensors']['out']['type'] = 'f64'", "out: "},
        {"c['lo'] = cases[1]['lo']", "the manifest says"},
        {"c['lo'] = 'link/' + c['lo']; after = lambda: os.symlink('../b', at + '/link')",
         "symbolic link"},
        {"c['lo'] = 'pipe'; after = lambda: os.mkfifo(at + '/pipe')", "not a regular file"},
        {"after = lambda: np.save(at + '/' + c['lo'], np.zeros(3, 'f4'))", "has changed"},
        {"c['rule'] = 'r.npy'; after = lambda: np.save(at + '/r', np.full(3, 4, 'u1'))",
         "unknown rule"},
    };
    ASSERT_EXITS(0, AFRESH "assay vectors --case 'abs f32 x=3' --case 'abs f32 x=4' -o b");
    g_autoptr(GString) script = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_string_append_printf(
            script,
            "m = json.load(open('b/manifest.json')); cases = m['cases']; c = cases[0]\n"
            "at = 'd%zu'; after = int\n%s\nwrite(at); after()\n",
            i, changes[i][0]);
    }
    with_numpy(script->str);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree char *command = g_strdup_printf("assay verify d%zu --outputs o", i);
        assert_bad_input(command, changes[i][1]);
    }
    assert_bad_input("assay verify o --outputs o", "o/manifest.json");
    ASSERT_EXITS(
        0,
        "sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' b/manifest.json && assay verify b --outputs o");
}

TEST(no_part_of_a_manifest_is_one) {
    ASSERT_EXITS(0, AFRESH "assay vectors --case 'abs f32 x=3' -o b");
    g_autofree char *text = NULL;
    gsize size;
    assert_true(g_file_get_contents("b/manifest.json", &text, &size, NULL));
    for (gsize length = 0; length <= size + 1; length++) {
        g_autoptr(GBytes) bytes = g_bytes_new(text, length);
        g_autoptr(GError) error = NULL;
        g_autoptr(Manifest) manifest = manifest_parse(bytes, &error);
        assert_int_equal(manifest != NULL, length == size || length == size - 1);
        assert_int_equal(manifest != NULL, error == NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_are_those_of_a_run),
        cmocka_unit_test(only_a_whole_output_of_the_right_shape_and_type_is_judged),
        cmocka_unit_test(wrong_values_are_found_with_and_without_the_answers),
        cmocka_unit_test(an_old_bundle_verifies_from_its_own_files),
        cmocka_unit_test(withheld_answers_come_from_the_bundle_alone),
        cmocka_unit_test(a_damaged_or_straying_bundle_is_refused),
        cmocka_unit_test(no_part_of_a_manifest_is_one),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
