/* assay report, and the script behind make conformance. */
#include "conformance/report/certificate.h"
#include "conformance/tests/support.h"
#include "vectors/suite.h"

/* Markup of C comments, Doxygen, Markdown, HTML, MathJax and paths. */
#define MARKUP                                                                                     \
    "@include secret.txt \\htmlinclude secret.txt \\endhtmlonly @endhtmlonly */ /** $(HOME) "      \
    "$title **b** [a](b.md) `c` <script>alert(1)</script> &amp; \"q\" \\(x\\) $$y$$ @f$ --> "      \
    "../../é\n\n# h\n```\n"

static char *contents(const char *path) {
    char *text = NULL;
    require(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return g_steal_pointer(&text);
}

/* What a reader sees: no tags, decoded numeric entities, and single spaces between words. */
static char *words_of(const char *html) {
    GString *text = g_string_new(NULL);
    for (const char *at = html; *at; at++) {
        if (*at == '<') {
            at += strcspn(at, ">") - (strchr(at, '>') ? 0 : 1);
        } else if (g_str_has_prefix(at, "&#")) {
            char *end;
            g_string_append_unichar(text, (gunichar)g_ascii_strtoull(at + 2, &end, 10));
            at = end;
        } else if (!g_ascii_isspace(*at)) {
            g_string_append_c(text, *at);
        } else if (text->len && text->str[text->len - 1] != ' ') {
            g_string_append_c(text, ' ');
        }
    }
    return g_string_free(text, FALSE);
}

static void assert_shows(const char *path, const char *const *parts) {
    g_autofree char *html = contents(path);
    g_autofree char *words = words_of(html);
    for (const char *const *part = parts; *part; part++) {
        assert_contains(words, *part);
    }
}
#define SHOWS(path, ...) assert_shows(path, (const char *[]){__VA_ARGS__, NULL})

static void succeed(const char *command) {
    Outcome outcome = shell(0, "%s", command);
    outcome_clear(&outcome);
}

static json_t *record(const char *op, const char *signature, const char *verdict, json_t *more) {
    json_t *made = json_pack("{ss++ ss ss ss}", "case", op, " ", signature, "op", op, "signature",
                             signature, "verdict", verdict);
    json_object_update_new(made, more ? more : json_object());
    return made;
}

static json_t *results_of(const char *suite, json_t *cases) {
    return json_pack("{si ss ss ss si sb ss s{ss} so}", "format", RESULTS_FORMAT, "spec_version",
                     ASSAY_SPEC_VERSION, "level", "core", "suite", suite, "seed", 7, "complete",
                     true, "command", "/opt/here/assay run -b mine.so", "backend", "name", "mine",
                     "cases", cases);
}

static void save(json_t *results, const char *path) {
    assert_int_equal(json_dump_file(results, path, 0), 0);
    json_decref(results);
}

static void save_mixed_results(const char *path) {
    json_t *cases = json_pack(
        "[ooooooo]", record("relu", "f32", "pass", NULL),
        record("relu", "qu8", "fail",
               json_pack("{ss s{s[i] si si si si}}", "clause", "ACT-3", "evidence", "at", 2, "got",
                         5, "expected", 4, "lo", 4, "hi", 4)),
        record("add", "f32", "pass", NULL),
        record("add", "f32", "unsupported", json_pack("{ss}", "reason", "too wide")),
        record("mul", "f32", "unsupported", json_pack("{ss}", "reason", "no kernel")),
        record("conv2d", "f32", "pass", json_pack("{ss}", "declarations", "winograd=1")),
        record("tanh", "f32", "crash", json_pack("{ss ss}", "clause", "RUN-1", "output", "oops")));
    json_t *results = results_of("smoke", cases);
    json_object_set_new(json_object_get(results, "backend"), "libraries",
                        json_pack("{ss sn}", "/opt/here/mine.so", "abc123", "/opt/here/far.so"));
    save(results, path);
}

static void shows_statuses_and_findings(G_GNUC_UNUSED void **state) {
    save_mixed_results("mixed.json");
    json_decref(run_results(0, "-b $PLUGINS/mirror.so --case 'relu f32 x=3'"));
    succeed("mkdir 'odd $(x) \"*' && cp -R $ASSAY_BUILD/assay $ASSAY_BUILD/share odd* && "
            "TMPDIR=$(echo $PWD/odd*) odd*/assay report mixed.json mixed.json results.json "
            "-o 'a $(b) \"c\"' && mv a\\ * site");
    SHOWS("site/index.html", "relu ✗ 1/6", "add ◐ 1/", "mul ○ ○ not run", "conv2d ✓ 1/9†",
          "matmul not run not run not run", "Does not certify", "mirror");
    SHOWS("site/run_2.html", "Run 2: mine", "Seed 7", "3 pass, 1 fail, 1 crash, 2 unsupported",
          "ACT-3 Quantized limits", "out[2]: got 5, expected 4, interval [4, 4]", "oops",
          "assay run -b mine.so --case 'relu qu8'", "too wide", "with winograd=1", "abc123",
          "not known");
    SHOWS("site/run_3.html", "chosen cases", "No case failed.", "mirror.so");
    SHOWS("site/group__op__relu.html", "relu, as the reference computes it", "reference/limiters.c",
          "✗ nonconformant qu8", "✓ conformant f32", "relu qu8: fail in 1 case, ACT-3");
    SHOWS("site/group__op__conv2d.html", "height,width between cells", "f32 with winograd=1",
          "not run");
    SHOWS("site/source_limiters_c.html", "assay_limiter_method");
    SHOWS("site/clause_ACT-3.html", "relu qu8: fail in 1 case");
    SHOWS("site/clause_POOL-7.html", "far_pads_are_counted", "--clauses | grep -w POOL-7");
    succeed(
        "count=$(assay list cases --op max_pool,avg_pool,l2_pool --clauses | grep -cw POOL-7) && "
        "grep -q \"[> ]$count cases of\" site/clause_POOL-7.html && "
        "grep -q '<a href=\"group__pooling.html#POOL-1\">POOL-1</a>' site/group__linear.html && "
        "grep -q 'href=\"clause_POOL-1.html\"' site/group__pooling.html && "
        "! grep -L 'href=\"source_' site/group__op__*.html | grep .");
    succeed("cd site && grep -q 'href=\"group__activation.html#ACT-3\"' run_1.html && "
            "grep -q 'id=\"ACT-3\"' group__activation.html && "
            "grep -q 'href=\"group__op__relu.html\"' index.html && test -s mathjax/MathJax.js && "
            "! grep -rlE \"assay-site-|opt&#47;here|$ASSAY_SOURCE/spec|src=.https?:\" *.html *.js");
    /* Doxygen does not warn of a Markdown link that leads nowhere. */
    succeed("cd site && grep -ohE '(href|src)=\"[^\":#]+[\"#]' *.html | sort -u | "
            "sed 's/^[a-z]*=.//; s/.$//' | xargs ls >/dev/null");
}

static json_t *full_suite_results(int64_t seed) {
    json_t *cases = json_array();
    for (int32_t i = 0; assay_operator_at(i); i++) {
        const assay_operator *op = assay_operator_at(i);
        g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
        for (char **signature = signatures; *signature; signature++) {
            g_autoptr(GPtrArray) entries = entries_new();
            suite_generate(entries, SUITE_FULL, seed, op, *signature);
            for (guint j = 0; j < entries->len; j++) {
                const Entry *entry = g_ptr_array_index(entries, j);
                json_array_append_new(cases, json_pack("{ss}", "case", entry->line));
            }
        }
    }
    return results_of("full", cases);
}

static void assert_shortfall(json_t *results, const char *key, json_t *value, const char *why) {
    g_autoptr(json_t) changed = json_copy(results);
    json_object_set_new(changed, key, value);
    assert_contains(run_shortfall(changed), why);
}

static void only_the_whole_full_suite_certifies(G_GNUC_UNUSED void **state) {
    g_autoptr(json_t) results = full_suite_results(7);
    assert_null(run_shortfall(results));
    assert_shortfall(results, "suite", json_string("smoke"), "not the full suite");
    assert_shortfall(results, "complete", json_false(), "cut short");
    assert_shortfall(results, "spec_version", json_string("0.0"), "another version");
    assert_shortfall(results, "seed", json_integer(8), "not every case");
    json_t *cases = json_object_get(results, "cases");
    json_array_remove(cases, json_array_size(cases) - 1);
    assert_contains(run_shortfall(results), "not every case");
}

static int64_t occurrences(const char *text, const char *part) {
    int64_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

static void text_of_a_results_file_stays_text(G_GNUC_UNUSED void **state) {
    const char *m = MARKUP;
    g_autofree char *long_text = g_strnfill(300000, '*');
    json_t *results = results_of(
        m, json_pack("[oo]",
                     record(m, m, "fail",
                            json_pack("{ss ss ss ss ss}", "clause", m, "message", m, "kernel", m,
                                      "declarations", m, "output", long_text)),
                     record("relu", "f32", "unsupported", json_pack("{ss}", "reason", m))));
    json_object_update_new(results, json_pack("{ss ss ss s{ss ss ss ss s{ss}}}", "level", m,
                                              "command", m, "spec_version", m, "backend", "name", m,
                                              "version", m, "device", m, "options", m, "libraries",
                                              "<script>alert(1).so", m));
    save(results, "markup.json");
    succeed("assay report markup.json -o markup && ! grep -rlE '<script>alert|\\$\\(HOME' markup");
    g_autofree char *html = contents("markup/run_1.html");
    g_autofree char *words = words_of(html);
    /* Identity 7, status 2, finding 10, declarations 3, declined 1, libraries 1. */
    assert_int_equal(occurrences(words, MARKUP), 24);
    assert_true(strstr(words, long_text) != NULL);
    /* MathJax must be told to pass over them. Three lie inside a longer text. */
    assert_int_equal(occurrences(html, "\"tex2jax_ignore\">&#64;include"), 21);
    SHOWS("markup/index.html", MARKUP);
}

static void replaces_only_its_own_files(G_GNUC_UNUSED void **state) {
    save_mixed_results("mixed.json");
    succeed(
        "mkdir own && assay report mixed.json -o own && echo mine | tee own/CNAME own/run_2.html "
        "outside && echo ../outside >>own/.assay-site && cp -R own before");
    assert_bad_input("assay report mixed.json mixed.json -o own", "run_2.html");
    succeed("diff -r own before && cd own && assay report -o . && test ! -e run_1.html && "
            "grep -q mine CNAME && grep -q mine run_2.html && grep -q mine ../outside");
    SHOWS("own/index.html", "This site holds no results", "depthwise_conv2d");
}

static void a_warning_is_an_error_and_keeps_the_earlier_site(G_GNUC_UNUSED void **state) {
    succeed("mkdir copy && cp -R $ASSAY_BUILD/assay $ASSAY_BUILD/share copy && cd copy && "
            "printf '# One {#first_page}\\n[next](two.md)\\n' >share/docs/one.md && "
            "printf '# Two {#second_page}\\nText.\\n' >share/docs/two.md && "
            "./assay report -o site && cp -R site before && "
            "grep -q 'href=\"second_page.html[^>]*>next<' site/first_page.html && "
            "echo 'ASSAY_API int assay_bare(void);' >>share/spec/assay/tensor.h");
    assert_bad_input("copy/assay report -o copy/site", "assay_bare");
    succeed("diff -r copy/site copy/before && echo '# No id' >copy/share/docs/one.md");
    assert_bad_input("copy/assay report -o new", "docs/one.md does not start with");
    assert_bad_input("PATH=/nowhere copy/assay report -o new", "install doxygen");
    assert_bad_input("rm -r copy/share/html; copy/assay report -o new", "libjs-mathjax");
    assert_bad_input("rm -r copy/share/awesome; copy/assay report -o new", "doxygen-awesome-css");
    succeed("test ! -e new");
}

static void refuses_bad_input(G_GNUC_UNUSED void **state) {
    assert_bad_input("assay report", "-o DIR");
    assert_bad_input("assay report missing.json -o new", "missing.json");
    assert_bad_input("echo '[]' >list.json; assay report list.json -o new", "not a results file");
    assert_bad_input("assay report -o list.json", "list.json");
    assert_bad_input("assay report -o list.json/site", "cannot write");
    assert_bad_input("mkdir used; echo mine >used/index.html; assay report -o used", "not empty");
    succeed("test ! -e new && grep -q mine used/index.html");
}

static void sets_behaviour_side_by_side(G_GNUC_UNUSED void **state) {
    succeed("for f in none other_scheme; do assay run -b $PLUGINS/subtle.so:fault=$f --observe "
            "--suite smoke "
            "--op conv2d --type qu8 -o $f.json; done; assay report none.json other_scheme.json -o "
            "sides");
    SHOWS("sides/site_behaviour.html", "fault=none precise", "fault=other_scheme double 1 out[");
    SHOWS("sides/index.html", "Behaviour side by side");
}

static void adds_maps_measurements_and_coverage(G_GNUC_UNUSED void **state) {
    json_decref(run_results(1, "-b $ASSAY_BUILD/faults/faults.so:fault=far_pads_are_counted --case "
                               "'avg_pool f16 x=1x4x4x2 window=2,2 pad=0,1,0,1 exclude_pad=1'"));
    succeed("grep -qF '\"...#/...#/...#/####\"' results.json && "
            "assay bench --case 'relu f32 x=64' -o speed.json && mkdir lcov && echo covered "
            ">lcov/index.html && "
            "assay report speed.json results.json --coverage lcov -o more && test ! -e "
            "more/run_2.html && "
            "test -e more/site_speed.html && grep -q covered more/coverage/index.html && "
            "grep -q 'href=\"coverage/index.html\"' more/index.html");
    SHOWS("more/run_1.html", "Before shrinking", "Output of shape 1x4x4x2");
    assert_bad_input("assay report --coverage nowhere -o new", "nowhere/index.html is missing");
}

/* A stand-in for assay: a backend's name ends in the status of its run. */
static void check_conformance(int status, const char *own, const char *others, const char *ending) {
    put_file("assay-stand-in",
             "#!/bin/sh\n"
             "[ $1 = report ] && { echo \"$@\"; exit; }\n"
             "[ $1 = run ] || { for last; do :; done; touch $last; exit $SWEPT; }\n"
             "[ ${3#b} = 2 ] || touch $7\n"
             "exit ${3#b}\n",
             -1);
    g_auto(Outcome) outcome =
        shell(status,
              "mkdir -p b/backends b/results && install assay-stand-in b/assay && "
              "touch b/backends/b1.so b/results/b2.json b/results/b9.json && "
              "\"$ASSAY_SOURCE\"/conformance/report/conformance.sh b smoke '%s' '%s'",
              own, others);
    assert_contains(outcome.out, ending);
}

static void only_our_own_backends_fail_make_conformance(G_GNUC_UNUSED void **state) {
    check_conformance(0, "b0", "b1 b9",
                      "b0         no case of the smoke suite failed\n"
                      "b1         NONCONFORMANT: its page lists the findings\n"
                      "b9         skipped: it was not built\n"
                      "report b/results/b0.json b/results/b1.json -o b/site\n");
    check_conformance(1, "b1 b0", "", "report b/results/b1.json b/results/b0.json -o");
    check_conformance(1, "b2", "", "status 2, for the reason above\nreport -o b/site");
    g_setenv("MEASURED", "b0", TRUE);
    g_setenv("SWEPT", "1", TRUE);
    check_conformance(1, "b0", "", "b0         NONCONFORMANT in the sweeps of f32 f16 bf16");
    g_setenv("SWEPT", "0", TRUE);
    check_conformance(0, "b0", "", "b0-f32.json b/results/measures/speed.json -o b/site");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shows_statuses_and_findings),
        cmocka_unit_test(sets_behaviour_side_by_side),
        cmocka_unit_test(adds_maps_measurements_and_coverage),
        cmocka_unit_test(only_the_whole_full_suite_certifies),
        cmocka_unit_test(text_of_a_results_file_stays_text),
        cmocka_unit_test(replaces_only_its_own_files),
        cmocka_unit_test(a_warning_is_an_error_and_keeps_the_earlier_site),
        cmocka_unit_test(refuses_bad_input),
        cmocka_unit_test(only_our_own_backends_fail_make_conformance),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
