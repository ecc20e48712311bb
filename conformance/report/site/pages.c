#include "conformance/report/site/pages.h"

#include "conformance/report/site/behaviour.h"
#include "conformance/report/site/clauses.h"
#include "conformance/report/site/detection.h"
#include "conformance/report/site/front.h"
#include "conformance/report/site/operator.h"
#include "conformance/report/site/run.h"
#include "conformance/report/site/speed.h"
#include "conformance/report/site/sweeps.h"

/* Lists the manual's pages by the ids in their titles, in the order of the files' names. */
static bool put_manual_page(GString *page, const char *share, const GPtrArray *files,
                            GError **error) {
    g_string_append(page, "/** @page site_manual Manual\n");
    for (guint i = 0; i < files->len; i++) {
        const char *name = g_ptr_array_index(files, i);
        if (!g_pattern_match_simple("docs/*.md", name)) {
            continue;
        }
        g_autofree char *path = g_build_filename(share, name, NULL);
        g_autofree char *text = NULL;
        if (!g_file_get_contents(path, &text, NULL, error)) {
            return false;
        }
        g_auto(GStrv) parts = g_regex_split_simple("^# .*\\{#([\\w-]+)\\}", text, G_REGEX_RAW, 0);
        if (g_strv_length(parts) < 2) {
            return REJECT(error, "%s does not start with '# Title {#id}'", name);
        }
        g_string_append_printf(page, "- @subpage %s\n", parts[1]);
    }
    g_string_append(page, "*/\n");
    return true;
}

/* The page of reference/lrn.c is source_lrn_c, where the Doxyfile's @source leads. */
static void put_source_pages(GString *page, const GPtrArray *files) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        const char *path = g_ptr_array_index(files, i);
        if (g_pattern_match_simple("reference/*", path)) {
            g_autofree char *name = g_path_get_basename(path);
            g_autofree char *id = g_strdelimit(g_strdup(name), ".", '_');
            g_string_append_printf(list, "<li>@subpage source_%s </li>\n", id);
            g_string_append_printf(page, "/** @page source_%s %s\n@include{lineno} %s\n*/\n", id,
                                   name, path);
        }
    }
    g_string_append_printf(page,
                           "/** @page site_sources Reference source\n"
                           "The files of libassay. Each operator's page leads to its own.\n"
                           "<ul class=\"columns\">\n%s</ul>\n*/\n",
                           list->str);
}

static void put_results_pages(GString *page, const SiteContent *content) {
    if (json_array_size(content->runs)) {
        g_string_append(page, "/** @page site_runs Runs\n");
        put_run_table(page, content, true);
        g_string_append(page, "*/\n");
    }
    size_t run;
    const json_t *results;
    json_array_foreach(content->runs, run, results) {
        put_run_page(page, results, run + 1, g_ptr_array_index(content->shortfalls, run));
        g_string_append(page, g_ptr_array_index(content->certificates, run));
    }
    if (has_behaviour(content->runs)) {
        put_behaviour_page(page, content->runs);
    }
    if (json_array_size(content->sweeps)) {
        put_sweeps_page(page, content->sweeps);
    }
    if (json_array_size(content->benches)) {
        put_speed_page(page, content->benches);
    }
    if (content->detection) {
        put_detection_page(page, content->detection);
    }
}

char *site_pages(const SiteContent *content, const char *share, const GPtrArray *files,
                 GError **error) {
    g_autoptr(GString) page = g_string_new(NULL);
    put_front_page(page, content);
    put_results_pages(page, content);
    for (int32_t i = 0; assay_operator_at(i); i++) {
        put_operator_facts(page, assay_operator_at(i), content);
    }
    if (!put_manual_page(page, share, files, error) ||
        !put_clause_pages(page, share, content->runs, error)) {
        return NULL;
    }
    put_source_pages(page, files);
    return g_string_free(g_steal_pointer(&page), FALSE);
}
