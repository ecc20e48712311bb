#include "conformance/report/site/finding.h"

#include "conformance/report/site/map.h"
#include "conformance/report/site/markup.h"

#define FINDING_ANCHOR "finding_%zu_%zu"

/* Where the program lay on the machine of the run means nothing to a reader. */
static void put_command(GString *page, const char *label, const char *command) {
    g_autoptr(GRegex) program = g_regex_new("^(/\\S*|'/.*?')(?= [a-z]+ )", 0, 0, NULL);
    g_autofree char *portable = g_regex_replace_literal(program, command, -1, 0, "assay", 0, NULL);
    put_field(page, label, portable, true);
}

static void put_extent(GString *page, const json_t *results, const json_t *finding) {
    const int64_t count = json_count(finding, "count");
    g_string_append_printf(page, ": %s in %" PRId64 " case%s",
                           verdict_names[record_verdict(results_minimal_record(results, finding))],
                           count, count == 1 ? "" : "s");
}

static void put_finding(GString *page, const json_t *results, const json_t *finding) {
    const json_t *original =
        json_array_get(json_object_get(results, "cases"), (size_t)json_count(finding, "record"));
    const json_t *record = record_minimal(original);
    g_autofree char *evidence = record_evidence_text(record);
    g_autofree char *replay = results_replay(results, record);
    g_string_append(page, "<table>\n<tr><th colspan=\"2\">");
    put_operator(page, json_text(finding, "op"));
    put_between(page, " ", json_text(finding, "signature"), "");
    put_extent(page, results, finding);
    g_string_append(page, "</th></tr>\n");
    put_label(page, "Clause");
    put_clause(page, json_text(finding, "clause"));
    g_string_append(page, "</td></tr>\n");
    put_field(page, "Minimal case", json_text(record, "case"), true);
    put_field(page, "Kernel", json_text(record, "kernel"), false);
    put_field(page, "What happened", json_text(record, "message"), false);
    put_field(page, "Evidence", evidence, true);
    put_field(page, "In the variant", json_text(record, "variant"), true);
    put_map(page, "Wrong elements", NULL, json_object_get(record, "map"));
    if (original != record) {
        put_map(page, "Before shrinking",
                json_text(original, *json_text(original, "variant") ? "variant" : "case"),
                json_object_get(original, "map"));
    }
    put_field(page, "Pattern", json_text(finding, "pattern"), false);
    put_field(page, "Note", json_text(record, "note"), false);
    put_field(page, "It printed", json_text(record, "output"), true);
    put_command(page, "Replay", replay);
    g_string_append(page, "</table>\n");
}

void put_findings(GString *page, const json_t *results, size_t number) {
    const json_t *findings = json_object_get(results, "findings");
    if (json_array_size(findings) == 0) {
        g_string_append(page, json_count(json_object_get(results, "summary"), "waived")
                                  ? "Every failure was waived.\n"
                                  : "No case failed.\n");
    }
    size_t position;
    const json_t *finding;
    json_array_foreach(findings, position, finding) {
        g_string_append_printf(page, "<div class=\"facts finding\" id=\"" FINDING_ANCHOR "\">",
                               number, position + 1);
        put_finding(page, results, finding);
        g_string_append(page, "</div>\n");
    }
}

size_t put_finding_links(GString *page, const json_t *results, size_t number, const char *key,
                         const char *value) {
    size_t count = 0;
    size_t position;
    const json_t *finding;
    json_array_foreach(json_object_get(results, "findings"), position, finding) {
        if (strcmp(json_text(finding, key), value) == 0) {
            g_string_append_printf(page, NOTE "<a href=\"" RUN_PAGE ".html#" FINDING_ANCHOR "\">",
                                   number, number, position + 1);
            put_between(page, "", json_text(finding, "op"), " ");
            put_text(page, json_text(finding, "signature"));
            put_extent(page, results, finding);
            g_string_append(page, "</a>");
            put_between(page, ", ", json_text(finding, "clause"), "");
            put_between(page, ", ", json_text(finding, "pattern"), "");
            g_string_append(page, "</span>\n");
            count++;
        }
    }
    return count;
}
