/* The planted faults, the program that measures with them, and its page of the site. */
#include "conformance/report/detection.h"
#include "conformance/tests/support.h"
#include "vectors/clauses.h"

#define DRIVER "\"$ASSAY_BUILD/faults/assay-faults\""
#define PLUGIN "\"$ASSAY_BUILD/faults/faults.so\""

static void no_fault_is_legal_or_does_nothing(void **state) {
    (void)state;
    g_auto(Outcome) outcome = shell(0, DRIVER " --witnesses -o table.json");
    assert_contains(outcome.out, "witnesses fail with their faults, and pass without them");

    g_autoptr(json_t) table = detection_load("table.json");
    g_autoptr(GHashTable) classes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
    size_t position;
    const json_t *fault;
    json_array_foreach(json_object_get(table, "faults"), position, fault) {
        require(clause_title(json_text(fault, "clause")), "%s cites no clause",
                json_text(fault, "name"));
        g_hash_table_add(classes, (gpointer)json_text(fault, "class"));
        g_hash_table_add(families, (gpointer)assay_operator_named(json_text(fault, "op"))->family);
    }
    assert_true(detection_tally(table, NULL).faults >= 120);
    assert_int_equal(g_hash_table_size(classes), 11);
    for (int32_t i = 0; assay_operator_at(i); i++) {
        assert_true(g_hash_table_contains(families, assay_operator_at(i)->family));
    }
}

static const json_t *row_at(const json_t *figures, const char *list, size_t position) {
    return json_array_get(json_object_get(figures, list), position);
}

/* Uniform data stays in range, so only the second fault is gross enough for the usual method. */
static void the_driver_records_who_caught_what(void **state) {
    (void)state;
    g_auto(Outcome) outcome =
        shell(0, DRIVER " --only cast_wraps --only plain_char_is_unsigned -o figures.json");
    assert_contains(outcome.out, "catches 2 of 2 (100%), and smoke 2 of 2 (100%)");
    assert_contains(outcome.out, "allclose catch 1 of 2 (50%)");
    g_autoptr(json_t) figures = detection_load("figures.json");
    const json_t *cast = row_at(figures, "faults", 0);
    assert_false(is_caught(cast, BY_BASELINE));
    assert_true(is_caught(row_at(figures, "faults", 1), BY_BASELINE));

    const char *line = json_text(cast, "full");
    g_autoptr(json_t) planted = run_results(1, "-b " PLUGIN ":fault=cast_wraps --case '%s'", line);
    assert_int_equal(verdicts(planted, "fail"), 1);
    g_autoptr(json_t) control =
        run_results(0, "-b " PLUGIN ":control=cast_wraps --case '%s'", line);
    assert_int_equal(verdicts(control, "pass"), 1);
}

static void a_miss_is_named_and_fails_the_driver(void **state) {
    (void)state;
    g_auto(Outcome) outcome = shell(1, DRIVER " --only image_offset_in_32_bits");
    assert_contains(outcome.out, "missed by smoke          image_offset_in_32_bits");
    assert_contains(outcome.out, "catches 1 of 1 (100%), and smoke 0 of 1 (0%)");
}

static void an_honest_implementation_runs_on_each_seed(void **state) {
    (void)state;
    g_auto(Outcome) outcome = shell(0, DRIVER " --only winograd_2x2 --seeds 2 -o honest.json");
    assert_contains(outcome.out, "0 of 1 honest implementations fail");
    g_autoptr(json_t) figures = detection_load("honest.json");
    assert_int_equal(json_count(figures, "seeds"), 2);
    assert_true(json_count(row_at(figures, "honest", 0), "cases") > 100);
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    static const char *const arguments[][2] = {{"--only nothing", "'nothing' is no fault"},
                                               {"--seeds -1", "--seeds is 0 or more"},
                                               {"extra", "unexpected 'extra'"},
                                               {"-o absent/file", "absent"}};
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++) {
        g_auto(Outcome) outcome = shell(2, DRIVER " %s", arguments[i][0]);
        assert_contains(outcome.err, arguments[i][1]);
    }
    assert_bad_input("assay run --op abs -b " PLUGIN, "give one of");
    assert_bad_input("assay run --op abs -b " PLUGIN ":fault=nothing", "no such fault");
    assert_bad_input("assay run --op abs -b " PLUGIN ":honest=nothing", "no such honest");
}

static void the_site_publishes_the_figures_as_text(void **state) {
    (void)state;
    put_file("faults.json",
             "{\"format\": 1, \"source\": \"faults\", \"seeds\": 3, \"faults\": ["
             "{\"name\": \"first\", \"class\": \"rounding\", \"clause\": \"QUANT-2\", \"op\": "
             "\"add\", \"description\": \"*/ <script> @include x\", \"full\": \"add f32\"},"
             "{\"name\": \"second\", \"class\": \"rounding\", \"reported\": true, \"baseline\": "
             "true}, 7],"
             "\"honest\": [{\"name\": \"pairwise\", \"cases\": 9, \"alarms\": [\"abs f32 x=1\"]}]}",
             -1);
    g_auto(Outcome) outcome =
        shell(0, "assay report faults.json -o site && grep -q site_detection.html site/index.html "
                 "&& cat site/site_detection.html");
    assert_contains(outcome.out, "catches 1 of 3");
    assert_contains(outcome.out, "1 of 1 honest implementations fail");
    assert_contains(outcome.out, "abs f32 x=1");
    assert_contains(outcome.out, "#QUANT-2\"");
    assert_contains(outcome.out, "&#42;&#47; &#60;script&#62; &#64;include x");
    assert_bad_input("assay report faults.json faults.json -o site", "only one file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_fault_is_legal_or_does_nothing),
        cmocka_unit_test(the_driver_records_who_caught_what),
        cmocka_unit_test(a_miss_is_named_and_fails_the_driver),
        cmocka_unit_test(an_honest_implementation_runs_on_each_seed),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(the_site_publishes_the_figures_as_text),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
