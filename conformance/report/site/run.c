#include "conformance/report/site/run.h"

#include "conformance/report/site/certificate.h"
#include "conformance/report/site/finding.h"
#include "conformance/report/site/markup.h"

static void put_facts(GString *page, const json_t *results, const char *shortfall) {
    g_string_append(page, "<div class=\"facts\"><table>\n");
    put_identity(page, results);
    put_field(page, "On closing", json_text(results, "closing"), false);
    put_label(page, "Whole full suite");
    g_string_append_printf(page, "<b>%s%s.</b>%s</td></tr>\n", shortfall ? "No: " : "Yes",
                           shortfall ? shortfall : "",
                           shortfall ? " A status covers only the cases that ran." : "");
    g_string_append(page, "</table></div>\n");
}

static json_t *member_object(json_t *object, const char *key) {
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_object());
    }
    return json_object_get(object, key);
}

/* Signatures with their numbers of cases. */
static void put_signatures(GString *page, json_t *counts) {
    const char *signature;
    json_t *count;
    int64_t total = 0;
    g_string_append(page, "<td>");
    json_object_foreach(counts, signature, count) {
        put_between(page, SIGNATURE, signature, "</span>\n");
        total += json_integer_value(count);
    }
    g_string_append_printf(page, "</td><td>%" PRId64 "</td></tr>\n", total);
}

/* The rows of a table from operator to heading to signature to count. */
static void put_groups(GString *page, json_t *groups,
                       void (*put_heading)(GString *, const char *)) {
    const char *op;
    json_t *headings;
    json_object_foreach(groups, op, headings) {
        g_string_append_printf(page, "<tr><td rowspan=\"%zu\">", json_object_size(headings));
        put_operator(page, op);
        const char *opening = "</td><td>";
        const char *heading;
        json_t *counts;
        json_object_foreach(headings, heading, counts) {
            g_string_append(page, opening);
            put_heading(page, heading);
            g_string_append(page, "</td>");
            put_signatures(page, counts);
            opening = "<tr><td>";
        }
    }
    g_string_append(page, "</table></div>\n");
}

static void add_to_group(json_t *groups, const json_t *row, const char *heading, int64_t count) {
    json_t *counts = member_object(member_object(groups, json_text(row, "op")), heading);
    json_object_set_new(counts, json_text(row, "signature"), json_integer(count));
}

static void put_table_head(GString *page, const char *heading) {
    g_string_append_printf(page,
                           "<div "
                           "class=\"groups\"><table>\n<tr><th>Operator</th><th>%s</"
                           "th><th>Signatures</th><th>Cases</th></tr>\n",
                           heading);
}

/* "STATUS QUALIFIER" */
static void put_qualified_status(GString *page, const char *heading) {
    g_auto(GStrv) parts = g_strsplit(heading, " ", 2);
    put_status(page, (Status)parse_name("status", parts[0], status_names, NULL));
    put_between(page, " with ", parts[1], "");
}

static void put_statuses(GString *page, const json_t *results) {
    g_autoptr(json_t) groups = json_object();
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        int64_t cases = 0;
        for (int32_t verdict = 0; verdict < VERDICT_COUNT; verdict++) {
            cases += json_count(json_object_get(row, "summary"), verdict_names[verdict]);
        }
        g_autofree char *heading =
            g_strjoin(" ", json_text(row, "status"), json_text(row, "qualifier"), NULL);
        add_to_group(groups, row, heading, cases);
    }
    put_table_head(page, "Status");
    put_groups(page, groups, put_qualified_status);
}

/* A table of the texts that the rows of `operators` count in a member. */
static void put_tally(GString *page, const json_t *results, const char *member, const char *title) {
    g_autoptr(json_t) groups = json_object();
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        const char *text;
        json_t *count;
        json_object_foreach(json_object_get(row, member), text, count) {
            add_to_group(groups, row, text, json_integer_value(count));
        }
    }
    if (json_object_size(groups) == 0) {
        g_string_append(page, "None.\n");
        return;
    }
    put_table_head(page, title);
    put_groups(page, groups, put_text);
}

static void put_declarations(GString *page, const json_t *results) {
    put_tally(page, results, "declarations", "Declared");
}

static void put_declined(GString *page, const json_t *results) {
    put_tally(page, results, "declined", "Reason");
}

static void put_libraries(GString *page, const json_t *results) {
    json_t *libraries = json_object_get(json_object_get(results, "backend"), "libraries");
    if (json_object_size(libraries) == 0) {
        g_string_append(page, "None were recorded.\n");
        return;
    }
    g_string_append(page, "<table>\n<tr><th>File</th><th>SHA-256</th></tr>\n");
    const char *path;
    json_t *digest;
    json_object_foreach(libraries, path, digest) {
        g_autofree char *name = g_path_get_basename(path);
        put_between(page, "<tr><td>", name, "</td><td>" LITERAL);
        put_text(page, json_is_string(digest) ? json_string_value(digest) : "not known");
        g_string_append(page, "</span></td></tr>\n");
    }
    g_string_append(page, "</table>\n");
}

/* Doxygen copies a title to scripts and indexes, and takes no escapes in it. So the title has only
 * the letters and digits of the name, and the page has the name itself. */
static char *title_of(const json_t *results) {
    g_auto(GStrv) words = g_regex_split_simple(
        "[^A-Za-z0-9]+", json_text(json_object_get(results, "backend"), "name"), 0, 0);
    return g_strstrip(g_strjoinv(" ", words));
}

/* A long table that few readers want. */
static void put_folded(GString *page, const char *title, const json_t *results,
                       void (*put)(GString *page, const json_t *results)) {
    g_string_append_printf(page, "@htmlonly[block]<details><summary>%s</summary>@endhtmlonly\n",
                           title);
    put(page, results);
    g_string_append(page, "@htmlonly[block]</details>@endhtmlonly\n");
}

void put_run_page(GString *page, const json_t *results, size_t number, const char *shortfall) {
    g_autofree char *title = title_of(results);
    g_string_append_printf(page,
                           "/** @page " RUN_PAGE " Run %zu: %.40s\n<ul class=\"links\">"
                           "<li>@subpage " CERTIFICATE_PAGE " \"Certificate\"</li>"
                           "<li>@ref " RUN_PAGE "_findings </li><li>@ref " RUN_PAGE "_status </li>"
                           "<li>@ref " RUN_PAGE "_details </li></ul>\n",
                           number, number, title, number, number, number, number);
    put_facts(page, results, shortfall);
    g_string_append_printf(page, "\n@section " RUN_PAGE "_findings Findings\n", number);
    put_findings(page, results, number);
    g_string_append_printf(page, "\n@section " RUN_PAGE "_status Status\n", number);
    put_statuses(page, results);
    g_string_append_printf(page, "\n@section " RUN_PAGE "_details Details\n", number);
    put_folded(page, "Declarations", results, put_declarations);
    put_folded(page, "Declined cases", results, put_declined);
    put_folded(page, "Libraries", results, put_libraries);
    g_string_append(page, "*/\n");
}
