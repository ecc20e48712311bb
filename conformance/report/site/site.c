#include "conformance/report/site/site.h"

#include <stdlib.h>

#include "conformance/report/site/links.h"
#include "conformance/report/site/pages.h"
#include "vectors/files.h"
#include "vectors/folder.h"

static bool check_tools(const char *share, GError **error) {
    static const struct {
        const char *file;
        const char *remedy;
    } parts[] = {
        {"Doxyfile", "run make"},
        {"awesome/doxygen-awesome.css",
         "install doxygen-awesome-css and run make, or run make AWESOME_CSS=FOLDER"},
        {"html/mathjax/MathJax.js",
         "install libjs-mathjax (MathJax 2) and run make, or run make MATHJAX=FOLDER"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_build_filename(share, parts[i].file, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
            return REJECT(error, "the site needs %s; %s", path, parts[i].remedy);
        }
    }
    g_autofree char *doxygen = g_find_program_in_path("doxygen");
    return doxygen || REJECT(error, "the site needs Doxygen; install doxygen");
}

/* Doxygen turns a link between Markdown pages into a command that holds an absolute path, so it
 * must work in a folder whose path is one plain word. */
static char *make_work_folder(GError **error) {
    g_autofree char *wanted = realpath(g_get_tmp_dir(), NULL);
    const bool plain = wanted && g_regex_match_simple("^[\\w/.-]+$", wanted, G_REGEX_RAW, 0);
    return make_unique_folder(plain ? wanted : "/tmp", "assay-site-XXXXXX", error);
}

static bool run_doxygen(const char *work, GError **error) {
    g_autofree char *warnings = NULL;
    int status = 0;
    if (!g_spawn_sync(work, (char *[]){"doxygen", "Doxyfile", NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &warnings,
                      &status, error)) {
        return false;
    }
    /* Doxygen's status misses some warnings. Other versions' remarks on the Doxyfile's own settings
     * are not about the pages. */
    g_auto(GStrv) kept = g_regex_split_simple("warning: Tag .* has become obsolete.*\n.*\n",
                                              warnings, G_REGEX_RAW, 0);
    g_autofree char *complaints = g_strjoinv("", kept);
    return (status == 0 && !*complaints) ||
           REJECT(error, "Doxygen failed or warned:\n%s", g_strchomp(complaints));
}

/* The frame of Doxygen's search results reaches into its parent, which browsers forbid in a folder.
 * It sends messages to assay.js instead. */
static bool mend_search(const char *html, GError **error) {
    g_autofree char *path = g_build_filename(html, "search", "search.js", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error)) {
        return false;
    }
    g_autoptr(GString) script = g_string_new(text);
    g_string_replace(script, "parent.searchBox.CloseResultsWindow()",
                     "parent.postMessage(\"close search\", \"*\")", 0);
    g_string_replace(script, "parent.document.getElementById(\"MSearchField\").focus()",
                     "parent.postMessage(\"focus search\", \"*\")", 0);
    return write_file(path, script->str, script->len, error);
}

static bool check_coverage(const char *coverage, GError **error) {
    g_autofree char *index = coverage ? g_build_filename(coverage, "index.html", NULL) : NULL;
    return !coverage || g_file_test(index, G_FILE_TEST_IS_REGULAR) ||
           REJECT(error, "%s is missing; --coverage takes the folder that 'make coverage' writes",
                  index);
}

static bool add_coverage(const char *coverage, const char *html, GError **error) {
    g_autoptr(GPtrArray) files = list_files(coverage, error);
    g_autofree char *target = g_build_filename(html, "coverage", NULL);
    return files && copy_files(files, coverage, target, error);
}

static bool run_in(const char *work, const SiteContent *content, const char *share,
                   GError **error) {
    g_autoptr(GPtrArray) files = list_files(share, error);
    g_autofree char *pages = files ? site_pages(content, share, files, error) : NULL;
    g_autofree char *path = g_build_filename(work, "generated.dox", NULL);
    return pages && copy_files(files, share, work, error) &&
           write_file(path, pages, strlen(pages), error) && run_doxygen(work, error);
}

bool site_write(const SiteContent *content, const char *share, const char *folder, GError **error) {
    g_autofree char *work = check_folder("site", folder, error) && check_tools(share, error) &&
                                    check_coverage(content->coverage, error)
                                ? make_work_folder(error)
                                : NULL;
    if (!work) {
        return false;
    }
    g_autofree char *html = g_build_filename(work, "html", NULL);
    const bool written = run_in(work, content, share, error) && link_clauses(html, error) &&
                         mend_search(html, error) &&
                         (!content->coverage || add_coverage(content->coverage, html, error)) &&
                         publish_folder("site", html, folder, error);
    remove_tree(work);
    return written;
}
