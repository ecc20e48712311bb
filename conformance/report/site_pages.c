#include "conformance/report/site_pages.h"

#include "conformance/report/certificate.h"
#include "conformance/report/site_behaviour.h"
#include "conformance/report/site_certificate.h"
#include "conformance/report/site_detection.h"
#include "conformance/report/site_markup.h"
#include "conformance/report/site_run.h"
#include "conformance/report/site_speed.h"
#include "conformance/report/site_sweeps.h"

/* What tells one run from another. */
static void put_run_notes(GString *page, const json_t *results, const char *shortfall) {
    const json_t *backend = json_object_get(results, "backend");
    put_between(page, NOTE, json_text(backend, "options"), "</span>");
    put_between(page, NOTE, json_text(backend, "device"), "</span>");
    put_between(page, NOTE "level ", json_text(results, "level"), "</span>");
    g_string_append_printf(page, NOTE "%s%s</span>", shortfall ? "<b>Does not certify:</b> " : "",
                           shortfall ? shortfall : "the whole full suite");
}

/* The operators of the catalogue and any others that ran, with their numbers of signatures. */
static json_t *matrix_rows(const json_t *runs) {
    json_t *rows = json_object();
    for (int32_t i = 0; assay_operator_at(i); i++) {
        g_auto(GStrv) signatures = g_strsplit(assay_operator_at(i)->signatures, " ", -1);
        json_object_set_new(rows, assay_operator_at(i)->name,
                            json_integer(g_strv_length(signatures)));
    }
    for (size_t run = 0; run < json_array_size(runs); run++) {
        size_t position;
        const json_t *row;
        json_array_foreach(json_object_get(json_array_get(runs, run), "operators"), position, row) {
            if (!json_object_get(rows, json_text(row, "op"))) {
                json_object_set_new(rows, json_text(row, "op"), json_integer(0));
            }
        }
    }
    return rows;
}

/* The worst status among the signatures that the backend has. */
static void put_cell(GString *page, const json_t *results, const char *op, int64_t signatures) {
    int64_t counts[STATUS_ABSENT + 1] = {0};
    int64_t ran = 0;
    bool lowered = false;
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        if (strcmp(json_text(row, "op"), op) == 0) {
            counts[row_status(row)]++;
            ran++;
            lowered = lowered || *json_text(row, "qualifier");
        }
    }
    if (ran == 0) {
        g_string_append(page, "<td>not run</td>\n");
        return;
    }
    const Status worst = counts[STATUS_NONCONFORMANT] ? STATUS_NONCONFORMANT
                         : counts[STATUS_PARTIAL]     ? STATUS_PARTIAL
                         : counts[STATUS_CONFORMANT]  ? STATUS_CONFORMANT
                                                      : STATUS_ABSENT;
    g_string_append(page, "<td>");
    put_status(page, worst);
    g_string_append_printf(page, " %" PRId64 "/%" PRId64 "%s</td>\n", counts[worst],
                           MAX(signatures, ran),
                           lowered ? NOTE "with lowered precision</span>" : "");
}

static void put_matrix(GString *page, const json_t *runs, const char *const *shortfalls) {
    size_t run;
    const json_t *results;
    g_string_append(page, "<table>\n<tr><th>Operator</th>\n");
    json_array_foreach(runs, run, results) {
        g_string_append_printf(page, "<th><a href=\"" RUN_PAGE ".html\">", run + 1);
        put_text(page, json_text(json_object_get(results, "backend"), "name"));
        g_string_append(page, "</a>");
        put_run_notes(page, results, shortfalls[run]);
        g_string_append_printf(page, NOTE "@ref " CERTIFICATE_PAGE " \"Certificate\"</span></th>\n",
                               run + 1);
    }
    g_string_append(page, "</tr>\n");
    g_autoptr(json_t) rows = matrix_rows(runs);
    const char *op;
    json_t *signatures;
    json_object_foreach(rows, op, signatures) {
        g_string_append(page, "<tr><td>");
        put_operator(page, op);
        g_string_append(page, "</td>\n");
        json_array_foreach(runs, run, results) {
            put_cell(page, results, op, json_integer_value(signatures));
        }
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</table>\n");
}

static void put_legend(GString *page) {
    static const char *const meanings[] = {
        [STATUS_CONFORMANT] = "No case failed, and no mandatory case was declined.",
        [STATUS_PARTIAL] = "No case failed, but some mandatory cases were declined.",
        [STATUS_NONCONFORMANT] = "A case failed, crashed or timed out.",
        [STATUS_ABSENT] = "Every case was declined."};
    g_string_append(page, "<table>\n");
    for (size_t status = 0; status < G_N_ELEMENTS(meanings); status++) {
        g_string_append(page, "<tr><td>");
        put_status(page, (Status)status);
        g_string_append_printf(page, "</td><td>%s</td></tr>\n", meanings[status]);
    }
    g_string_append(page, "</table>\n");
}

static void put_operator_list(GString *page) {
    g_string_append(page, "@section site_operators Operators\n"
                          "This site holds no results. `assay report` adds them.\n\n<table>\n");
    for (int32_t i = 0; assay_operator_at(i); i++) {
        g_string_append(page, "<tr><td>");
        put_operator(page, assay_operator_at(i)->name);
        put_between(page, "</td><td>", assay_operator_at(i)->formula, "");
        g_string_append(page, "</td></tr>\n");
    }
    g_string_append(page, "</table>\n");
}

static void put_front_page(GString *page, const json_t *runs, const json_t *detection,
                           const char *const *shortfalls) {
    g_string_append(
        page, "/** @mainpage Assay\n"
              "Assay is a specification of neural-network kernels, with a reference that gives "
              "each output an interval of acceptable values. It runs a library's kernels on seeded "
              "cases, and reports where they conform and which clause each failure breaks.\n\n"
              "@ref spec \"Specification " ASSAY_SPEC_VERSION "\" &middot; "
              "@ref api \"C interface\" &middot; @ref site_manual \"Manual\"\n\n");
    if (json_array_size(runs) == 0) {
        put_operator_list(page);
    } else {
        g_string_append(page, "@section site_matrix Results\n"
                              "A cell gives the worst status among the signatures that a backend "
                              "implements, and how many of the operator's signatures have that "
                              "status. A backend's name leads to its signatures and findings.\n\n");
        put_matrix(page, runs, shortfalls);
        put_legend(page);
        g_string_append(page, has_behaviour(runs)
                                  ? "\nThe page @ref " BEHAVIOUR_PAGE
                                    " shows why two libraries that both conform may differ.\n\n"
                                  : "");
    }
    if (detection) {
        put_detection_summary(page, detection);
    }
    g_string_append(page, "*/\n");
}

char *site_pages(const json_t *all, const json_t *detection, const char *const *manual) {
    g_autoptr(json_t) runs = json_array();
    g_autoptr(json_t) sweeps = json_array();
    g_autoptr(json_t) benches = json_array();
    for (size_t i = 0; i < json_array_size(all); i++) {
        const char *source = json_text(json_array_get(all, i), "source");
        json_array_append(strcmp(source, "sweep") == 0   ? sweeps
                          : strcmp(source, "bench") == 0 ? benches
                                                         : runs,
                          json_array_get(all, i));
    }
    const size_t count = json_array_size(runs);
    g_autofree const char **shortfalls = g_new0(const char *, count + 1);
    for (size_t run = 0; run < count; run++) {
        shortfalls[run] = run_shortfall(json_array_get(runs, run));
    }
    GString *page = g_string_new(NULL);
    put_front_page(page, runs, detection, shortfalls);
    g_string_append(page, "/** @page site_manual Manual\n");
    for (const char *const *id = manual; *id; id++) {
        g_string_append_printf(page, "- @subpage %s\n", *id);
    }
    g_string_append(page, "*/\n");
    if (count > 0) {
        g_string_append(page, "/** @page site_runs Runs\n<ul>\n");
        for (size_t run = 0; run < count; run++) {
            g_string_append_printf(page, "<li>@subpage " RUN_PAGE " ", run + 1);
            put_run_notes(page, json_array_get(runs, run), shortfalls[run]);
            g_string_append(page, "</li>\n");
        }
        g_string_append(page, "</ul>\n*/\n");
    }
    for (size_t run = 0; run < count; run++) {
        put_run_page(page, json_array_get(runs, run), run + 1, shortfalls[run]);
        put_certificate_page(page, json_array_get(runs, run), run + 1);
    }
    if (json_array_size(sweeps)) {
        put_sweeps_page(page, sweeps);
    }
    if (json_array_size(benches)) {
        put_speed_page(page, benches);
    }
    if (has_behaviour(runs)) {
        put_behaviour_page(page, runs);
    }
    if (detection) {
        put_detection_page(page, detection);
    }
    return g_string_free(page, FALSE);
}
