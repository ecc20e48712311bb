#include "conformance/report/site/certificate.h"

#include "conformance/report/certificate.h"
#include "conformance/report/site/markup.h"
#include "conformance/report/terminal.h"

/* Doxygen would close a <div> of its own at each paragraph. */
#define OPEN_DIV(classes) "\n@htmlonly[block]<div class=\"" classes "\">@endhtmlonly\n"
#define CLOSE_DIV "\n@htmlonly[block]</div>@endhtmlonly\n"

static bool is_certified(const json_t *entry) {
    return json_is_true(json_object_get(entry, "certified"));
}

static void put_reasons(GString *page, const json_t *holder, const char *before,
                        const char *after) {
    size_t position;
    const json_t *reason;
    json_array_foreach(json_object_get(holder, "reasons"), position, reason) {
        put_between(page, before, json_string_value(reason), after);
    }
}

static void put_statement(GString *page, const json_t *results, const json_t *certificate) {
    json_t *operators = json_object_get(certificate, "operators");
    size_t certified = 0;
    const char *op;
    json_t *entry;
    json_object_foreach(operators, op, entry) {
        certified += is_certified(entry);
    }
    g_string_append_printf(page, OPEN_DIV("statement %s") "<p><b>",
                           certified ? "granted" : "refused");
    put_text(page, json_text(json_object_get(results, "backend"), "name"));
    if (certified) {
        g_string_append_printf(
            page,
            " is certified for %zu operator%s</b> of the %zu that ran, in the signatures "
            "that are conformant below and with its declarations.</p>\n",
            certified, certified == 1 ? "" : "s", json_object_size(operators));
    } else if (json_array_size(json_object_get(certificate, "reasons"))) {
        g_string_append(page, " is not certified by these results.</b> The reasons:</p>\n<ul>\n");
        put_reasons(page, certificate, "<li>", "</li>\n");
        g_string_append(page, "</ul>\n");
    } else {
        g_string_append(
            page,
            " is not certified by these results.</b> Each operator's reasons are below.</p>\n");
    }
    if (strcmp(json_text(results, "source"), "files") == 0) {
        g_string_append(page, "<p><b>This certificate covers values only.</b> The outputs were "
                              "handed in as files. Nothing shows which program made them, or how "
                              "it treats memory, layouts and repeated runs.</p>\n");
    }
    g_string_append(page, CLOSE_DIV);
}

void put_identity(GString *page, const json_t *results) {
    const json_t *backend = json_object_get(results, "backend");
    const char *suite = json_text(results, "suite");
    const int64_t number = json_count(results, "seed");
    g_autofree char *seed =
        g_strdup_printf("%" PRId64 "%s", number,
                        number ? "" : " (the default, which a vendor can know in advance)");
    g_autofree char *summary = summary_text(results);
    put_field(page, "Backend", json_text(backend, "name"), false);
    put_field(page, "Version", json_text(backend, "version"), false);
    put_field(page, "Options", json_text(backend, "options"), true);
    put_field(page, "Device", json_text(backend, "device"), false);
    put_field(page, "Specification", json_text(results, "spec_version"), false);
    put_field(page, "Level", json_text(results, "level"), false);
    put_field(page, "Suite", *suite ? suite : "chosen cases", false);
    put_field(page, "Seed", *suite ? seed : NULL, false);
    put_field(page, "Suite digest", json_text(results, "suite_digest"), true);
    put_field(page, "Cases", summary, false);
}

static void put_facts(GString *page, const json_t *results) {
    g_autofree char *commands = repeating_commands(results);
    g_string_append(page, "<table>\n");
    put_identity(page, results);
    put_field(page, "To repeat", commands, true);
    g_string_append(page, "</table>\n");
}

/* Adds a row's signature to a group. */
static void add_signature(json_t *groups, const char *group, const json_t *row) {
    if (!json_object_get(groups, group)) {
        json_object_set_new(groups, group, json_array());
    }
    json_array_append(json_object_get(groups, group), json_object_get(row, "signature"));
}

static void put_signatures(GString *page, const json_t *signatures) {
    size_t position;
    const json_t *signature;
    json_array_foreach(signatures, position, signature) {
        put_between(page, " " SIGNATURE, json_string_value(signature), "</span>\n");
    }
}

/* A line for each status and qualifier. */
static void put_statuses(GString *page, const json_t *rows) {
    for (int32_t status = 0; status_names[status]; status++) {
        g_autoptr(json_t) groups = json_object();
        size_t position;
        const json_t *row;
        json_array_foreach(rows, position, row) {
            if (row_status(row) == (Status)status) {
                add_signature(groups, json_text(row, "qualifier"), row);
            }
        }
        const char *qualifier;
        json_t *signatures;
        json_object_foreach(groups, qualifier, signatures) {
            g_string_append(page, "<span class=\"line\">");
            put_status(page, (Status)status);
            put_between(page, " <b>with ", qualifier, "</b>");
            put_signatures(page, signatures);
            g_string_append(page, "</span>\n");
        }
    }
}

static void put_operators(GString *page, const json_t *certificate) {
    json_t *operators = json_object_get(certificate, "operators");
    g_string_append(
        page,
        "<table>\n<tr><th>Operator</th><th>Certified</th><th>Status of each signature</th></tr>\n");
    const char *op;
    json_t *entry;
    json_object_foreach(operators, op, entry) {
        g_string_append(page, "<tr><td class=\"operator\">");
        put_operator(page, op);
        g_string_append_printf(page, "</td><td class=\"answer\">%s",
                               is_certified(entry) ? "<b>Yes</b>" : "No");
        put_reasons(page, entry, " " NOTE, "</span>");
        g_string_append(page, "</td><td>");
        put_statuses(page, json_object_get(entry, "rows"));
        g_string_append(page, "</td></tr>\n");
    }
    g_string_append(page, "</table>\n");
    const char *opening = "\nNot run, and so not certified: ";
    for (int32_t i = 0; assay_operator_at(i); i++) {
        if (!json_object_get(operators, assay_operator_at(i)->name)) {
            g_string_append(page, opening);
            put_operator(page, assay_operator_at(i)->name);
            opening = ",\n";
        }
    }
    g_string_append(
        page, "\n\nAn operator is certified by its whole suite `full` with no failure, and in its "
              "conformant signatures only. In those, every mandatory case passed; optional "
              "capabilities, such as dilation, may have been declined. In a partial signature "
              "some mandatory cases were declined, and in an absent one all cases.\n");
}

static void put_declarations(GString *page, const json_t *certificate) {
    const char *opening =
        "<table>\n<tr><th>Operator</th><th>Declared, and in which signatures</th></tr>\n";
    const char *op;
    json_t *entry;
    json_object_foreach(json_object_get(certificate, "operators"), op, entry) {
        g_autoptr(json_t) groups = json_object();
        const char *declared;
        json_t *value;
        size_t position;
        const json_t *row;
        json_array_foreach(json_object_get(entry, "rows"), position, row) {
            json_object_foreach(json_object_get(row, "declarations"), declared, value) {
                add_signature(groups, declared, row);
            }
        }
        if (json_object_size(groups) == 0) {
            continue;
        }
        g_string_append_printf(page, "%s<tr><td class=\"operator\">", opening);
        put_operator(page, op);
        g_string_append(page, "</td><td>");
        json_object_foreach(groups, declared, value) {
            put_between(page, "<span class=\"line\">", declared, "");
            put_signatures(page, value);
            g_string_append(page, "</span>\n");
        }
        g_string_append(page, "</td></tr>\n");
        opening = "";
    }
    g_string_append(page, *opening ? "None.\n" : "</table>\n");
}

static void put_digests(GString *page, const json_t *results) {
    json_t *libraries = json_object_get(json_object_get(results, "backend"), "libraries");
    if (json_object_size(libraries) == 0) {
        g_string_append(page, "None were recorded, so this page names no particular build.\n");
        return;
    }
    bool unknown = false;
    g_string_append(page, "<table>\n<tr><th>Loaded by the worker</th><th>SHA-256</th></tr>\n");
    const char *path;
    json_t *digest;
    json_object_foreach(libraries, path, digest) {
        g_autofree char *name = g_path_get_basename(path);
        put_between(page, "<tr><td>", name, "</td><td>");
        put_between(page, LITERAL,
                    *json_text(libraries, path) ? json_string_value(digest) : "not known",
                    "</span></td></tr>\n");
        unknown = unknown || !*json_text(libraries, path);
    }
    g_string_append_printf(
        page, "</table>\n%s",
        unknown ? "\n<b>Not every SHA-256 is known,</b> so this page names no particular "
                  "build. Under `--exec` the libraries are on the worker's side, "
                  "where Assay does not read them.\n"
                : "");
}

void put_certificate_page(GString *page, const json_t *results, size_t number) {
    g_autoptr(json_t) certificate = certificate_of(results);
    g_string_append_printf(
        page, "/** @page " CERTIFICATE_PAGE " Certificate\n" OPEN_DIV("certificate"), number);
    put_statement(page, results, certificate);
    put_facts(page, results);
    g_string_append(page, "<h2>Libraries</h2>\n");
    put_digests(page, results);
    g_string_append(page, "<h2>Operators</h2>\n");
    put_operators(page, certificate);
    g_string_append(page, "<h2>Declarations</h2>\n");
    put_declarations(page, certificate);
    g_string_append(page, CLOSE_DIV "*/\n");
}
