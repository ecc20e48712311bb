#include "conformance/report/site/clauses.h"

#include "assay/words.h"
#include "conformance/report/site/finding.h"
#include "conformance/report/site/markup.h"
#include "vectors/clauses.h"
#include "vectors/suite.h"

static void put_cases(GString *page, const char *id, const json_t *entry) {
    const bool common = assay_has_word(COMMON_CLAUSES, id);
    g_string_append_printf(page, "<h2>Cases</h2>\n%s%" PRId64 " cases of the suite `full` %s.\n",
                           common ? "All " : "", json_count(entry, "cases"),
                           common ? "check it" : "aim at it");
    size_t position;
    const json_t *item;
    json_array_foreach(json_object_get(entry, "operators"), position, item) {
        g_string_append(page, position ? ",\n" : "Their operators: ");
        put_operator(page, json_is_string(item) ? json_string_value(item) : "");
    }
    g_string_append(page, "\n<ul>\n");
    json_array_foreach(json_object_get(entry, "samples"), position, item) {
        put_between(page, "<li>" LITERAL, json_string_value(item), "</span></li>\n");
    }
    g_string_append_printf(
        page, "</ul>\nThis lists them all:\n@code{.sh}\nassay list cases%s%s\n@endcode\n",
        common ? "" : " --clauses | grep -w ", common ? "" : id);
}

static void put_faults(GString *page, const json_t *faults) {
    g_string_append(page, "<h2>Planted faults</h2>\n");
    if (json_array_size(faults) == 0) {
        g_string_append(page, "None is filed under this clause.\n");
        return;
    }
    g_string_append(
        page, "<table>\n<tr><th>Operator</th><th>Fault, and a case that shows it</th></tr>\n");
    size_t position;
    const json_t *fault;
    json_array_foreach(faults, position, fault) {
        g_autofree char *witness =
            g_strjoin(" ", json_text(fault, "op"), json_text(fault, "witness"), NULL);
        g_string_append(page, "<tr><td>");
        put_operator(page, json_text(fault, "op"));
        put_between(page, NOTE "level ", json_text(fault, "level"), "</span>");
        put_between(page, "</td><td><b>", json_text(fault, "name"), "</b> ");
        put_text(page, json_text(fault, "description"));
        put_between(page, NOTE LITERAL, witness, "</span></span></td></tr>\n");
    }
    g_string_append(page, "</table>\n");
}

static void put_breaches(GString *page, const char *id, const json_t *runs) {
    g_autoptr(GString) rows = g_string_new(NULL);
    size_t run;
    const json_t *results;
    json_array_foreach(runs, run, results) {
        g_autoptr(GString) links = g_string_new(NULL);
        if (put_finding_links(links, results, run + 1, "clause", id)) {
            put_run_link(g_string_append(rows, "<tr><td>"), results, run + 1);
            g_string_append_printf(rows, "</td><td>%s</td></tr>\n", links->str);
        }
    }
    if (rows->len) {
        g_string_append_printf(page, "<h2>Findings</h2>\n<table>\n%s</table>\n", rows->str);
    }
}

bool put_clause_pages(GString *page, const char *share, const json_t *runs, GError **error) {
    g_autofree char *path = g_build_filename(share, "clauses.json", NULL);
    json_error_t cause;
    g_autoptr(json_t) index = json_load_file(path, 0, &cause);
    if (!index) {
        return REJECT(error, "the site needs %s (%s); run make", path, cause.text);
    }
    g_autoptr(GString) rows = g_string_new(NULL);
    for (const Clause *clause = clauses; clause->id; clause++) {
        const json_t *entry = json_object_get(index, clause->id);
        const json_t *faults = json_object_get(entry, "faults");
        g_string_append_printf(
            rows, "<tr><td>@subpage clause_%s </td><td>%" PRId64 "</td><td>%zu</td></tr>\n",
            clause->id, json_count(entry, "cases"), json_array_size(faults));
        g_string_append_printf(page,
                               "/** @page clause_%s %s %s\n"
                               "@ref %s \"Read the clause\" in the specification.\n",
                               clause->id, clause->id, clause->title, clause->id);
        put_cases(page, clause->id, entry);
        put_faults(page, faults);
        put_breaches(page, clause->id, runs);
        g_string_append(page, "*/\n");
    }
    g_string_append_printf(page,
                           "/** @page " CLAUSES_PAGE " Clauses\n"
                           "What checks each clause of the @ref spec \"specification\".\n<table>\n"
                           "<tr><th>Clause</th><th>Cases</th><th>Planted faults</th></tr>\n"
                           "%s</table>\n*/\n",
                           rows->str);
    return true;
}
