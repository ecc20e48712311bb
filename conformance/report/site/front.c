#include "conformance/report/site/front.h"

#include "conformance/report/site/behaviour.h"
#include "conformance/report/site/certificate.h"
#include "conformance/report/site/clauses.h"
#include "conformance/report/site/detection.h"
#include "conformance/report/site/markup.h"
#include "conformance/report/site/operator.h"
#include "conformance/report/site/speed.h"
#include "conformance/report/site/sweeps.h"

/* The signatures of an operator in one run. */
typedef struct {
    int64_t counts[STATUS_ABSENT + 1];
    int64_t ran;
    bool lowered;
} Standing;

/* NULL stands for every operator. */
static Standing standing_of(const json_t *results, const char *op) {
    Standing standing = {0};
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        if (!op || strcmp(json_text(row, "op"), op) == 0) {
            standing.counts[row_status(row)]++;
            standing.ran++;
            standing.lowered = standing.lowered || *json_text(row, "qualifier");
        }
    }
    return standing;
}

/* A link to `target`, with the status in words where a pointer rests or a screen reader looks. */
static void put_count(GString *page, const char *target, Status status, int64_t count,
                      const char *tail) {
    g_string_append_printf(
        page, "<a href=\"%s\" class=\"status %s\" title=\"%s\">%s %" PRId64 "%s</a> ", target,
        status_names[status], status_names[status], status_signs[status], count, tail);
}

static void put_run_row(GString *page, const json_t *results, size_t number, const char *shortfall,
                        bool as_subpage) {
    const json_t *backend = json_object_get(results, "backend");
    g_string_append(page, "<tr><td>");
    put_run_link(page, results, number);
    put_between(g_string_append(page, NOTE), "", json_text(backend, "version"),
                *json_text(backend, "device") ? " &middot; " : "");
    put_between(page, "", json_text(backend, "device"), "");
    g_string_append(page, "</span></td>\n<td>");
    g_autofree char *statuses =
        g_strdup_printf(RUN_PAGE ".html#" RUN_PAGE "_status", number, number);
    const Standing standing = standing_of(results, NULL);
    for (int32_t status = 0; status <= STATUS_ABSENT; status++) {
        if (standing.counts[status]) {
            put_count(page, statuses, (Status)status, standing.counts[status], "");
        }
    }
    const size_t findings = json_array_size(json_object_get(results, "findings"));
    g_string_append_printf(page,
                           NOTE "<a href=\"" RUN_PAGE ".html#" RUN_PAGE "_findings\">%zu finding%s"
                                "</a>%s</span></td>\n<td>",
                           number, number, findings, findings == 1 ? "" : "s",
                           *json_text(results, "closing") ? ", and a crash on closing" : "");
    g_string_append_printf(page, "@ref " CERTIFICATE_PAGE " \"Certificate\" ", number);
    put_between(page, "at level ", json_text(results, "level"), "");
    put_between(page, shortfall ? NOTE "<b>Does not certify every operator:</b> " : NOTE,
                shortfall ? shortfall : "the whole full suite", "</span></td>");
    if (as_subpage) {
        g_string_append_printf(page, "<td>@subpage " RUN_PAGE " \"Details\"</td>", number);
    }
    g_string_append(page, "</tr>\n");
}

void put_run_table(GString *page, const SiteContent *content, bool as_subpages) {
    g_string_append_printf(page,
                           "<div class=\"runs\"><table>\n<tr><th>Run</th><th>Signatures</th><th "
                           "colspan=\"%d\">Scope</th></tr>\n",
                           as_subpages ? 2 : 1);
    for (size_t run = 0; run < json_array_size(content->runs); run++) {
        put_run_row(page, json_array_get(content->runs, run), run + 1,
                    g_ptr_array_index(content->shortfalls, run), as_subpages);
    }
    g_string_append(page, "</table></div>\n");
}

/* The operators of the catalogue, and then any others that ran. */
static json_t *matrix_rows(const json_t *runs) {
    json_t *rows = json_object();
    for (int32_t i = 0; assay_operator_at(i); i++) {
        json_object_set_new(rows, assay_operator_at(i)->name, json_null());
    }
    for (size_t run = 0; run < json_array_size(runs); run++) {
        size_t position;
        const json_t *row;
        json_array_foreach(json_object_get(json_array_get(runs, run), "operators"), position, row) {
            json_object_set_new(rows, json_text(row, "op"), json_null());
        }
    }
    return rows;
}

/* The worst status among the signatures that the backend has. */
static void put_cell(GString *page, const json_t *results, size_t number, const char *name) {
    const assay_operator *op = assay_operator_named(name);
    const Standing standing = standing_of(results, name);
    const Status worst = standing.counts[STATUS_NONCONFORMANT] ? STATUS_NONCONFORMANT
                         : standing.counts[STATUS_PARTIAL]     ? STATUS_PARTIAL
                         : standing.counts[STATUS_CONFORMANT]  ? STATUS_CONFORMANT
                                                               : STATUS_ABSENT;
    if (standing.ran == 0) {
        g_string_append(page, "<td>" NOTE "not run</span></td>\n");
    } else if (worst == STATUS_ABSENT) {
        g_string_append_printf(page, "<td><span title=\"absent\">%s</span></td>\n",
                               status_signs[worst]);
    } else {
        g_auto(GStrv) signatures = g_strsplit(op ? op->signatures : "", " ", -1);
        g_autofree char *tail =
            g_strdup_printf("/%" PRId64 "%s", MAX(standing.ran, (int64_t)g_strv_length(signatures)),
                            standing.lowered ? "†" : "");
        g_autofree char *target =
            op ? operator_results_address(op, number) : g_strdup_printf(RUN_PAGE ".html", number);
        put_count(g_string_append(page, "<td>"), target, worst, standing.counts[worst], tail);
        g_string_append(page, "</td>\n");
    }
}

/* Starts a family's rows, unless the operator is of the `current` one. */
static void put_family(GString *page, const assay_operator *op, const assay_family **current,
                       size_t columns) {
    const assay_family *family = op ? op->family : NULL;
    if (family != *current) {
        g_string_append_printf(page, "<tr><td class=\"family\" colspan=\"%zu\">%s%s </td></tr>\n",
                               columns, family ? "@ref " : "Others", family ? family->name : "");
    }
    *current = family;
}

static void put_matrix(GString *page, const json_t *runs) {
    size_t run;
    const json_t *results;
    g_string_append(page, "<div class=\"matrix\"><table>\n<tr><th>Operator</th>\n");
    json_array_foreach(runs, run, results) {
        g_string_append(page, "<th>");
        put_run_link(page, results, run + 1);
        g_string_append(page, "</th>\n");
    }
    g_string_append(page, "</tr>\n");
    g_autoptr(json_t) rows = matrix_rows(runs);
    const assay_family *family = NULL;
    const char *op;
    json_t *unused;
    json_object_foreach(rows, op, unused) {
        put_family(page, assay_operator_named(op), &family, json_array_size(runs) + 1);
        g_string_append(page, "<tr><td>");
        put_operator(page, op);
        g_string_append(page, "</td>\n");
        json_array_foreach(runs, run, results) {
            put_cell(page, results, run + 1, op);
        }
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</table></div>\n");
}

static void put_legend(GString *page) {
    static const char *const meanings[] = {
        [STATUS_CONFORMANT] = "No case failed, and no mandatory case was declined.",
        [STATUS_PARTIAL] = "No case failed, but some mandatory cases were declined.",
        [STATUS_NONCONFORMANT] = "A case failed, crashed or timed out.",
        [STATUS_ABSENT] = "Every case was declined."};
    g_string_append(page, "<ul class=\"legend\">\n");
    for (size_t status = 0; status < G_N_ELEMENTS(meanings); status++) {
        g_string_append(page, "<li>");
        put_status(page, (Status)status);
        g_string_append_printf(page, " %s</li>\n", meanings[status]);
    }
    g_string_append(page, "</ul>\n");
}

static void put_operator_list(GString *page) {
    g_string_append(page, "<h2>Operators</h2>\n"
                          "This site holds no results. `assay report` adds them.\n\n<table>\n");
    const assay_family *family = NULL;
    for (int32_t i = 0; assay_operator_at(i); i++) {
        put_family(page, assay_operator_at(i), &family, 2);
        g_string_append(page, "<tr><td>");
        put_operator(page, assay_operator_at(i)->name);
        put_between(page, "</td><td>", assay_operator_at(i)->formula, "</td></tr>\n");
    }
    g_string_append(page, "</table>\n");
}

static void put_contents(GString *page, const SiteContent *content) {
    const struct {
        bool present;
        const char *link;
    } links[] = {
        {true, "@ref spec \"Specification " ASSAY_SPEC_VERSION "\""},
        {true, "@ref api"},
        {true, "@ref site_manual"},
        {json_array_size(content->runs) > 0, "@ref site_runs"},
        {has_behaviour(content->runs), "@ref " BEHAVIOUR_PAGE},
        {json_array_size(content->sweeps) > 0, "@ref " SWEEPS_PAGE},
        {json_array_size(content->benches) > 0, "@ref " SPEED_PAGE},
        {content->detection != NULL, "@ref site_detection"},
        {true, "@ref " CLAUSES_PAGE},
        {true, "@ref site_sources"},
        {content->coverage != NULL, "<a href=\"coverage/index.html\">Test coverage</a>"},
    };
    g_string_append(page, "<ul class=\"links\">\n");
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        if (links[i].present) {
            g_string_append_printf(page, "<li>%s </li>\n", links[i].link);
        }
    }
    g_string_append(page, "</ul>\n");
}

void put_front_page(GString *page, const SiteContent *content) {
    g_string_append(
        page, "/** @mainpage Overview\n"
              "Assay is a specification of neural-network kernels, with a reference that gives "
              "each output an interval of acceptable values. It runs a library's kernels on seeded "
              "cases, and reports where they conform and which clause each failure breaks.\n\n");
    put_contents(page, content);
    if (json_array_size(content->runs) == 0) {
        put_operator_list(page);
    } else {
        g_string_append(page, "<h2>Results</h2>\nA status is for one *signature*: an operator with "
                              "its types, such as conv2d in qu8.\n");
        put_legend(page);
        put_run_table(page, content, false);
        g_string_append(page, "<h2>By operator</h2>\n"
                              "A cell gives the worst status among the signatures that a backend "
                              "implements, and how many of all the operator's signatures have it. "
                              "† marks a kernel with lowered precision.\n\n");
        put_matrix(page, content->runs);
    }
    if (content->detection) {
        put_detection_summary(page, content->detection);
    }
    g_string_append(page, "*/\n");
}
