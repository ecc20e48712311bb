/* A test is an operator and signature. CI servers choke on a test for each of 200,000 cases, and
 * follow a test by its name, which a case would change with the seed. */
#include "conformance/report/junit.h"

#include "conformance/report/terminal.h"
#include "vectors/files.h"

/* Up to this many chosen cases are a test each. */
#define MOST_SINGLE_TESTS 1000

typedef enum {
    TEST_PASSED,
    TEST_FAILED,
    TEST_SKIPPED,
    TEST_ENDINGS
} TestEnding;

typedef struct {
    const char *backend;
    GString *xml;
    int64_t counts[TEST_ENDINGS];
} Tests;

/* XML has no way to write most control characters, so escaping alone is not enough. */
static void put_xml(GString *xml, const char *markup, const char *text) {
    g_autofree char *clean = printable(text, -1);
    g_autofree char *escaped = g_markup_escape_text(clean, -1);
    g_string_append(g_string_append(xml, markup), escaped);
}

static void put_test(Tests *tests, const char *group, const char *name, TestEnding ending,
                     const char *message, const char *detail) {
    static const char *const elements[TEST_ENDINGS][2] = {
        [TEST_PASSED] = {"\"><system-out>", "</system-out>"},
        [TEST_FAILED] = {"\"><failure message=\"", "</failure>"},
        [TEST_SKIPPED] = {"\"><skipped message=\"", "</skipped>"}};
    put_xml(tests->xml, "<testcase classname=\"", tests->backend);
    put_xml(tests->xml, ".", group);
    put_xml(tests->xml, "\" name=\"", name);
    put_xml(tests->xml, elements[ending][0], message);
    put_xml(tests->xml, ending == TEST_PASSED ? "" : "\">", detail);
    g_string_append_printf(tests->xml, "%s</testcase>\n", elements[ending][1]);
    tests->counts[ending]++;
}

static void put_case(Tests *tests, const json_t *results, const json_t *record) {
    const int32_t verdict = record_verdict(record);
    const bool failed = verdict_is_failure(verdict);
    const bool unjudged = json_object_get(record, "unjudged") != NULL;
    const char *why = json_text(record, failed ? "message" : "reason");
    g_autofree char *message =
        g_strconcat(unjudged ? "unjudged" : verdict_names[verdict], *why ? ": " : "", why, NULL);
    g_autofree char *detail = failed ? failure_text(results, record, record) : g_strdup("");
    put_test(tests, json_text(record, "op"), json_text(record, "case"),
             failed                                 ? TEST_FAILED
             : verdict == VERDICT_PASS && !unjudged ? TEST_PASSED
                                                    : TEST_SKIPPED,
             message, detail);
}

static void put_signature(Tests *tests, const json_t *results, const json_t *row) {
    const char *op = json_text(row, "op");
    const char *signature = json_text(row, "signature");
    const char *status = json_text(row, "status");
    g_autoptr(GString) detail = g_string_new(NULL);
    size_t position;
    const json_t *finding;
    json_array_foreach(json_object_get(results, "findings"), position, finding) {
        if (strcmp(json_text(finding, "op"), op) == 0 &&
            strcmp(json_text(finding, "signature"), signature) == 0) {
            g_autofree char *text =
                failure_text(results, results_minimal_record(results, finding), finding);
            g_string_append_printf(detail, "%s\n", text);
        }
    }
    const json_t *counts = json_object_get(row, "summary");
    const bool passed = json_count(counts, "pass") && !json_count(counts, "waived");
    g_autofree char *summary = summary_text(row);
    g_autofree char *message = g_strconcat(status, ": ", summary, NULL);
    g_autofree char *name = g_strconcat(op, " ", signature, NULL);
    put_test(tests, op, name,
             results_failures(row) ? TEST_FAILED
             : passed              ? TEST_PASSED
                                   : TEST_SKIPPED,
             message, detail->str);
}

/* `complaints` has a line for each, and the first is the message. */
static void put_check(Tests *tests, const char *name, const char *complaints) {
    g_autofree char *message = g_strndup(complaints, strcspn(complaints, "\n"));
    put_test(tests, "run", name, *complaints ? TEST_FAILED : TEST_PASSED, message, complaints);
}

static void put_checks(Tests *tests, const json_t *results, const json_t *objections,
                       const char *trouble) {
    static const struct {
        const char *name;
        const char *member; /* without which there is nothing to check */
    } checks[CHECK_COUNT] = {[CHECK_CLOSING] = {"the backend closes", "closing"},
                             [CHECK_WAIVERS] = {"no waiver is stale", "waivers"},
                             [CHECK_REQUIREMENT] = {"the requirement is met", "require"}};
    put_check(tests, "the run is complete",
              trouble                     ? trouble
              : results_finished(results) ? ""
                                          : "it stopped before its last case");
    for (int32_t check = 0; check < CHECK_COUNT; check++) {
        g_autoptr(GString) complaints = g_string_new(NULL);
        size_t position;
        const json_t *objection;
        json_array_foreach(objections, position, objection) {
            if (json_count(objection, "check") == check) {
                g_string_append_printf(complaints, "%s\n", json_text(objection, "text"));
            }
        }
        if (json_object_get(results, checks[check].member)) {
            put_check(tests, checks[check].name, complaints->str);
        }
    }
}

bool junit_save(const json_t *results, const json_t *objections, const char *trouble,
                const char *path, GError **error) {
    g_autoptr(GString) body = g_string_new(NULL);
    Tests tests = {.backend = json_text(json_object_get(results, "backend"), "name"), .xml = body};
    const json_t *cases = json_object_get(results, "cases");
    const bool singly =
        !*json_text(results, "suite") && json_array_size(cases) <= MOST_SINGLE_TESTS;
    size_t position;
    const json_t *item;
    json_array_foreach(singly ? cases : json_object_get(results, "operators"), position, item) {
        (singly ? put_case : put_signature)(&tests, results, item);
    }
    put_checks(&tests, results, objections, trouble);

    const int64_t *counts = tests.counts;
    g_autoptr(GString) xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    put_xml(xml, "<testsuites>\n<testsuite name=\"", tests.backend);
    g_string_append_printf(xml,
                           "\" tests=\"%" PRId64 "\" failures=\"%" PRId64
                           "\" errors=\"0\" skipped=\"%" PRId64
                           "\">\n%s</testsuite>\n</testsuites>\n",
                           counts[TEST_PASSED] + counts[TEST_FAILED] + counts[TEST_SKIPPED],
                           counts[TEST_FAILED], counts[TEST_SKIPPED], body->str);
    return write_file(path, xml->str, xml->len, error);
}
