/* The simd backend on each instruction set that this processor has. */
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
        {"avx2", "avx2 fma"},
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

static void assert_conforms(const char *isa, const char *level) {
    json_t *results = run_results(0, "-b simd:isa=%s --suite smoke --level %s", isa, level);
    assert_string_equal(device_of(results), isa);
    assert_true(verdicts(results, "pass") > 0);
    assert_int_equal(verdicts(results, "pass"), json_array_size(json_object_get(results, "cases")));
    json_decref(results);
}

static void smoke_passes_with_nothing_declined(void **state) {
    (void)state;
    g_auto(GStrv) isas = present_isas();
    for (char **isa = isas; *isa; isa++) {
        assert_conforms(*isa, "core");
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
