/* The simd backend on each instruction set that this processor has. */
#include "assay/operator.h"
#include "assay/words.h"
#include "conformance/tests/support.h"

static const char *device_of(const json_t *results) {
    return json_string_value(json_object_get(json_object_get(results, "backend"), "device"));
}

/* The best comes first. The flags are the kernel's, so they do not rest on the backend's checks. */
static GStrv present_isas(void) {
    static const struct {
        const char *name;
        const char *flags;
    } known[] = {
        {"avx512", "avx512f avx512bw avx512dq avx512vl"},
        {"avx2", "avx2 fma f16c"},
        {"sse4.1", "sse4_1"},
        {"neon", "'asimd\\|neon'"},
    };
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g_auto(Outcome) missing =
            shell(0, "for flag in %s; do grep -qw \"$flag\" /proc/cpuinfo || echo no; done",
                  known[i].flags);
        if (!*missing.out) {
            g_strv_builder_add(names, known[i].name);
        }
    }
    g_strv_builder_add(names, "baseline");
    return g_strv_builder_end(names);
}

static bool is_promised(const assay_operator *op) {
    return assay_has_word("activation elementwise pooling normalization linear conversion",
                          op->family->name);
}

static const char *status_of(const json_t *results, const char *op, const char *signature) {
    size_t i;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), i, row) {
        if (g_str_equal(json_string_value(json_object_get(row, "op")), op) &&
            g_str_equal(json_string_value(json_object_get(row, "signature")), signature)) {
            return json_string_value(json_object_get(row, "status"));
        }
    }
    return "not run";
}

static void assert_each_signature_conforms(const json_t *results, const assay_operator *op) {
    g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
    for (char **signature = signatures; *signature; signature++) {
        const char *status = status_of(results, op->name, *signature);
        if (!g_str_equal(status, "conformant")) {
            fail_msg("%s %s on %s is %s", op->name, *signature, device_of(results), status);
        }
    }
}

static void assert_conforms(const char *isa, const char *level) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int32_t i = 0; assay_operator_at(i); i++) {
        if (is_promised(assay_operator_at(i))) {
            g_string_append_printf(names, "%s%s", names->len ? "," : "",
                                   assay_operator_at(i)->name);
        }
    }
    json_t *results =
        run_results(0, "-b simd:isa=%s --suite smoke --level %s --op %s", isa, level, names->str);
    assert_string_equal(device_of(results), isa);
    assert_true(verdicts(results, "pass") > 0);
    assert_int_equal(verdicts(results, "pass"), json_array_size(json_object_get(results, "cases")));
    for (int32_t i = 0; assay_operator_at(i); i++) {
        if (is_promised(assay_operator_at(i))) {
            assert_each_signature_conforms(results, assay_operator_at(i));
        }
    }
    json_decref(results);
}

static void smoke_passes_with_nothing_declined(void **state) {
    (void)state;
    g_auto(GStrv) isas = present_isas();
    assert_conforms(isas[0], "core");
    for (char **isa = isas; *isa; isa++) {
        assert_conforms(*isa, "strict");
    }
}

static void assert_chooses(const char *options, const char *isa) {
    json_t *results = run_results(0, "-b simd%s --case 'relu f32 x=19'", options);
    assert_string_equal(device_of(results), isa);
    json_decref(results);
}

static void the_best_isa_is_the_default(void **state) {
    (void)state;
    g_auto(GStrv) isas = present_isas();
    assert_chooses("", isas[0]);
}

static void names_take_any_case_and_aliases(void **state) {
    (void)state;
    g_auto(GStrv) isas = present_isas();
    for (char **isa = isas; *isa; isa++) {
        g_autofree char *upper = g_ascii_strup(*isa, -1);
        g_autofree char *options = g_strconcat(":isa=", upper, NULL);
        assert_chooses(options, *isa);
        if (g_str_equal(*isa, "sse4.1")) {
            assert_chooses(":isa=sse41", *isa);
        }
    }
}

static void a_bad_isa_gets_the_list_of_good_ones(void **state) {
    (void)state;
    g_auto(GStrv) isas = present_isas();
    g_autofree char *list = g_strjoinv(" ", isas);
    const char *foreign = g_strv_contains((const char *const *)isas, "neon") ? "avx2" : "neon";
    const char *const names[] = {foreign, "avx", "avx22", "", "%s"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *command = g_strconcat("assay run -b simd:isa=", names[i], NULL);
        g_autofree char *cause = g_strdup_printf(
            "isa '%s' is not an instruction set of this processor, which has: %s", names[i], list);
        assert_bad_input(command, cause);
    }
    assert_bad_input("assay run -b simd:isa=baseline,isa=baseline", "more than once");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smoke_passes_with_nothing_declined),
        cmocka_unit_test(the_best_isa_is_the_default),
        cmocka_unit_test(names_take_any_case_and_aliases),
        cmocka_unit_test(a_bad_isa_gets_the_list_of_good_ones),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
